#pragma once

#include "jni/Analysis.h"

namespace jvmlayout {

/// Which native methods the program implements, to find those that it does not.
class Implementations {
public:
  /// `location` is where the class's implementations are first met.
  void add(const JavaClass &owner, const Member *method, const FileLocation &location);
  /// A table that cannot be followed may implement anything in its class, or, with an empty name,
  /// in any class.
  void allowAnyIn(StringRef className) { openClasses.insert(className); }
  /// A row whose class cannot be followed may implement this in any class.
  void allowAnywhere(StringRef name, StringRef descriptor) {
    anywhere.insert(concat(name, descriptor));
  }

  void reportMissing(Context &context) const;

private:
  struct Implemented {
    FileLocation first;
    /// By name and descriptor.
    std::set<std::string> methods;
  };

  std::map<std::string, Implemented> classes;
  llvm::StringSet<> openClasses;
  llvm::StringSet<> anywhere;
};

/// `a.B.name(int, byte[])`.
std::string displayMethod(const JavaClass &owner, const Member &method);

/// Reports the objects that natives return, and that their Java methods cannot.
void checkReturnedObjects(Context &context);

/// Both report under the running check, and note what they find implemented.
void checkNamedNatives(Context &context, Implementations &implementations);
void checkRegisteredNatives(Context &context, Implementations &implementations);

} // namespace jvmlayout
