#pragma once

#include "java/bytecode/Linking.h"

#include <map>
#include <set>

namespace jvmlayout {

/// Tells whether a call of a Java method is likely to leave an exception pending. Answers are kept,
/// so the classes must outlive this.
class Throwing {
public:
  /// A question that takes more than `mostMethods` methods to answer is answered with yes.
  explicit Throwing(size_t mostMethods) : mostMethods(mostMethods) {}

  /// True for a method that declares `throws`, that is abstract on the class path, or whose
  /// bytecode on the class path can reach a `throw` that it does not surely catch. The JDK's code
  /// is not read: a call into it counts only for the checked exceptions that it declares.
  bool canThrow(Classes &classes, const JavaClass &owner, const Member &method);

private:
  using Types = std::set<std::string>;

  /// A `throw` or a call, with the types that the method's own handlers stop there.
  struct Site {
    std::string thrown;
    bytecode::Linked callee;
    Types caught;
  };

  const std::vector<Site> &getSites(Classes &classes, bytecode::Linked method);
  bool reachesThrow(Classes &classes, bytecode::Linked start);

  size_t mostMethods;
  std::map<const Member *, bool> answers;
  std::map<const Member *, std::vector<Site>> sites;
};

} // namespace jvmlayout
