#pragma once

#include "java/bytecode/Code.h"
#include "java/bytecode/Constants.h"
#include "java/classes/ClassSource.h"
#include "model/JavaClass.h"

#include "llvm/ADT/DenseMap.h"

#include <list>
#include <map>

namespace jvmlayout::bytecode {

/// What a class file holds beyond a JavaClass. Each part is decoded when it is first asked for.
/// Damage is an InputError that names the file.
class ClassCode {
public:
  explicit ClassCode(ClassBytes source);
  ClassCode(const ClassCode &) = delete;
  ClassCode &operator=(const ClassCode &) = delete;
  ~ClassCode() = default;

  /// The references that the instructions of `getCode` make are known to be sound.
  const Constants &constants() const { return *pool; }

  /// Null for an abstract or native method.
  const Code *getCode(const Member &method) const;
  /// The binary names in its `throws` clause.
  std::vector<std::string> declaredExceptions(const Member &method) const;
  /// The value that a static field has before any code runs, if the file gives one.
  Constant getInitialValue(const Member &field) const;

  struct Bootstrap {
    Reference method;
    std::vector<Constant> arguments;
  };
  Bootstrap bootstrap(uint16_t index) const;

  /// The class of which the class `name` is a member. Empty for any other kind of class.
  std::string getDeclaringClass(StringRef name) const;
  /// The strings that the class's annotation of this type holds.
  std::vector<std::string> annotationTexts(StringRef descriptor) const;

private:
  using Attributes = std::vector<Attribute>;
  /// By name and descriptor.
  using Members = llvm::DenseMap<std::pair<StringRef, StringRef>, Attributes>;

  Members readMembers(ByteReader &reader);
  static std::optional<StringRef> find(const Attributes &attributes, StringRef name);
  static std::optional<StringRef> find(const Members &members, const Member &member,
                                       StringRef name);
  template <typename Read>
  auto namingTheFile(Read read) const;

  ClassBytes source;
  std::optional<Constants> pool;
  /// The names that a class file spells otherwise than UTF-8 does.
  std::list<std::string> respelt;
  Members fields;
  Members methods;
  Attributes own;
  /// By the place of their bytes.
  mutable std::map<const char *, Code> decoded;
};

} // namespace jvmlayout::bytecode
