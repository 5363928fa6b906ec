#pragma once

#include "model/JavaClass.h"

#include "llvm/ADT/StringMap.h"

namespace jvmlayout {

/// The `mapping.txt` of R8 or ProGuard, which says what was renamed.
class Mapping {
public:
  /// Throws InputError, with a place in `file`, for a text that is no mapping.
  Mapping(std::string text, const std::string &file);
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;
  ~Mapping() = default;

  /// Nothing for a class that it does not list.
  std::optional<StringRef> getNewName(StringRef className) const;
  /// Nothing for a member that it does not list, as it need not one that keeps its name.
  std::optional<StringRef> getNewName(StringRef className, const Member &member) const;

private:
  struct Class {
    StringRef newName;
    /// The lines that follow its own.
    StringRef members;
  };

  std::string text;
  llvm::StringMap<Class> classes;
};

/// `int rate` or `void onFormat(a.Format,int)`, as mappings and keep rules have members.
std::string getDeclaration(const Member &member, StringRef separator);

} // namespace jvmlayout
