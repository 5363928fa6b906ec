#pragma once

#include "java/dex/DexTables.h"
#include "model/JavaClass.h"

#include <set>

namespace jvmlayout::dex {

/// A `throw` or a call, with the classes that the method's own handlers stop there.
struct Step {
  /// Empty for a call.
  std::string thrown;
  bytecode::Reference callee;
  std::set<std::string> caught;
};

/// One class of a DEX file, whose bytes must outlive it.
class DexClass {
public:
  /// Both throw InputError for damage.
  DexClass(Tables tables, uint32_t index);
  std::vector<Step> getSteps(const Member &method) const;
  /// The binary names in its `throws` clause.
  std::vector<std::string> declaredExceptions(const Member &method) const;

  JavaClass javaClass;

private:
  struct Method {
    uint32_t code = 0;
    std::vector<std::string> exceptions;
  };
  /// The offsets of annotation sets, by the index of a field or a method.
  using Annotated = std::map<uint32_t, uint32_t>;

  void readAnnotations(uint32_t offset, Annotated &onFields, Annotated &onMethods);
  void readMembers(uint32_t offset, const Annotated &onFields, const Annotated &onMethods);
  void readStaticValues(uint32_t offset);

  Tables tables;
  /// By name and descriptor.
  std::map<std::string, Method> methods;
};

/// The steps of the code at that offset. A handler's rethrow of what it caught is none.
std::vector<Step> readSteps(Tables tables, uint32_t offset);

} // namespace jvmlayout::dex
