#pragma once

#include "analysis/pointsto/Interpreter.h"
#include "java/Project.h"
#include "jni/lookups/Resolver.h"

namespace jvmlayout {

/// Answers the interpreter from a project's classes. Values are followed once for all VMs, so an
/// answer is given only where they agree.
class ProjectSide : public JavaSide {
public:
  ProjectSide(Project &project, Resolver &resolver) : project(project), resolver(resolver) {}

  std::vector<NativeCall> callsByName(const Procedure &procedure) override;
  std::optional<bool> isStatic(StringRef className, StringRef name, StringRef descriptor) override;
  std::optional<std::string> getSuperclass(StringRef className) override;
  bool hasWrongDescriptor(const Lookup &lookup) override;
  bool covers(StringRef className) override;
  std::string loadedName(StringRef written) override;
  std::string fieldAt(StringRef className, int64_t offset) override;

private:
  /// Empty where the VMs differ, or one cannot say.
  std::string agreed(llvm::function_ref<std::string(Jvm &)> ask);
  /// A multi-release jar may give each VM its own.
  std::vector<const JavaClass *> getVersions(StringRef className);

  Project &project;
  Resolver &resolver;
  llvm::StringSet<> names;
};

/// The native methods that the JVM would bind to a function of this name.
std::vector<const Member *> nativesNamed(const JavaClass &javaClass, StringRef function);

} // namespace jvmlayout
