#pragma once

#include "java/SpecClasses.h"
#include "java/classes/ClassPath.h"
#include "java/classes/JavaHome.h"

#include "java/android/Platform.h"
#include "support/Errors.h"

#include <memory>

namespace jvmlayout {

namespace bytecode {
class ClassCode;
} // namespace bytecode

constexpr size_t DeepestHierarchy = 1000;

class MissingJdk : public Undecided {
public:
  using Undecided::Undecided;
};

/// Every class that one JDK, or Android, can see: its own, the class path's and the spec's. Classes
/// are read when first asked for, and live as long as this does.
///
/// Look-ups throw MissingJdk when they need a JDK that is not there, and InputError for damage.
class Classes {
public:
  Classes(const SpecClasses &spec, std::vector<std::string> classpath, unsigned release,
          std::optional<JavaHome> home);
  Classes(const SpecClasses &spec, std::vector<std::string> classpath, android::Platform &platform);

  /// By binary name. Null when there is no such class. A class file outranks the spec's entry.
  const JavaClass *find(StringRef binaryName);
  /// By a name as people write it: `a.b.C$D`, `a.b.C.D` or `a/b/C$D`.
  const JavaClass *resolve(StringRef name);
  /// Null for java.lang.Object. Throws Undecided when the superclass is missing.
  const JavaClass *getSuperclass(const JavaClass &javaClass);
  /// The rest of the class's file, which is read again for it. Null for a class from the spec.
  /// Throws Undecided for one from a DEX file, which has `getDex` instead.
  const bytecode::ClassCode *getCode(const JavaClass &javaClass);
  const ClassBytes &getDex(const JavaClass &javaClass);

  /// The spec's classes in their order, then the class path's. Interfaces are among them.
  std::vector<std::string> ownNames();
  std::vector<std::string> jdkNames();
  /// "; did you mean ...?", or nothing.
  std::string suggestFor(StringRef name);

  /// The class path's classes that differ from this name in their package alone.
  std::vector<const JavaClass *> findSameNamed(StringRef binaryName);
  /// The class path's classes that have been asked for so far, by name.
  std::vector<const JavaClass *> loadedFromClassPath() const;

  /// The class file or archive on the class path that holds the class; empty if none does.
  std::string getFile(StringRef binaryName) {
    return classpath.read(binaryName).value_or(ClassBytes()).file;
  }

  /// The class path's file of the class, read afresh; empty if there is none.
  std::string getBytes(StringRef binaryName) {
    return classpath.read(binaryName).value_or(ClassBytes()).bytes;
  }

  /// Whether the JDK's file of the class has this text, which costs far less than reading the
  /// class.
  bool jdkClassMentions(StringRef binaryName, StringRef text) {
    return StringRef(jdk.read(binaryName).value_or(ClassBytes()).bytes).contains(text);
  }

  bool hasClassPath() const { return !classpath.empty(); }
  /// Whether all of this package's classes are in view, so that an absent one does not exist.
  bool coversPackage(StringRef package);
  /// Whether the JDK's classes, or the platform's, were found.
  bool hasJdk() const { return !jdk.empty(); }
  /// Null unless these are Android's classes.
  android::Platform *platform() const { return androidPlatform; }
  /// Whether a class that is not in view would be the platform's, and so may be hidden.
  bool wouldBePlatforms(StringRef binaryName);

  /// For a job that needs only layouts: the classes that are read from now on list no methods.
  void leaveOutMethods() { parts = ClassParts::WithoutMethods; }

private:
  bool mayBeInJdk(StringRef name) const;
  std::optional<JavaClass> load(StringRef name);
  std::optional<JavaClass> loadFromJdk(StringRef name);
  [[noreturn]] void failWithoutJdk(StringRef neededFor) const;

  const SpecClasses &spec;
  ClassPath classpath;
  unsigned release;
  android::Platform *androidPlatform = nullptr;
  ClassPath jdk;
  ClassParts parts = ClassParts::All;
  llvm::StringMap<std::unique_ptr<JavaClass>> loaded;
  llvm::StringMap<std::vector<StringRef>> byNameInPackage;
  llvm::StringMap<std::shared_ptr<const bytecode::ClassCode>> code;
  llvm::StringMap<ClassBytes> dexCode;
};

} // namespace jvmlayout
