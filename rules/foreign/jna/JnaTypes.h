#pragma once

#include "foreign/jna/JnaLibraries.h"
#include "model/foreign/JnaLayout.h"

namespace jvmlayout::foreign {

/// What JNA makes of Java's types, which are named as in source. Each function throws Undecided
/// where that cannot be worked out.
class JnaTypes {
public:
  using Value = bytecode::Value;

  JnaTypes(bytecode::Evaluator &evaluator, JnaLibraries &libraries, const Target &target)
      : evaluator(evaluator), libraries(libraries), target(target) {}

  /// The layout of a new instance.
  TypeRef structure(const std::string &className);
  /// As a parameter or result, under a type mapper.
  TypeRef passed(StringRef javaType, const Value &mapper);

  /// The structures and callbacks that have been met, some of them more than once.
  std::vector<std::string> used;

private:
  Type construct(const JavaClass &javaClass);
  Type layOut(const bytecode::Object &instance);
  std::vector<bytecode::Linked> orderedFields(const bytecode::Object &instance,
                                              std::string &defect);
  JnaAlignment getAlignment(const bytecode::Object &instance);
  TypeRef stored(StringRef javaType, const Value &value, const Value &mapper);
  TypeRef storedArray(StringRef elementType, const Value &value);
  std::optional<Type> converted(StringRef javaType, const Value &mapper, const Value &value);
  Type getScalar(StringRef javaType);
  Type mapped(StringRef javaType);
  uint64_t sizeGivenBy(StringRef className);
  Type pointerTo(StringRef javaType, Type::Pointee pointee, TypeRef element = nullptr);

  bytecode::Evaluator &evaluator;
  JnaLibraries &libraries;
  const Target &target;
  /// With the reason, for those that are undecided.
  std::map<std::string, std::pair<TypeRef, std::string>> structures;
  std::map<const bytecode::Object *, TypeRef> instances;
  llvm::StringMap<Type> mappedTypes;
  unsigned depth = 0;
};

} // namespace jvmlayout::foreign
