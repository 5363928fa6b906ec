#include "java/bytecode/Throwing.h"

#include "java/bytecode/ClassCode.h"
#include "java/bytecode/Steps.h"
#include "model/Descriptor.h"

#include <deque>

namespace jvmlayout {
namespace {

using bytecode::Op;

constexpr const char *Throwable = "java.lang.Throwable";
constexpr const char *RuntimeException = "java.lang.RuntimeException";

bool isAnyOf(Classes &classes, StringRef type, const std::set<std::string> &types) {
  return !types.empty() &&
         (types.contains(Throwable) ||
          llvm::any_of(bytecode::getSupertypes(classes, type),
                       [&](const std::string &super) { return types.contains(super); }));
}

/// The `throw`s and handlers of one method, as its source had them.
class Body {
public:
  Body(const bytecode::Code &code, const bytecode::Constants &constants)
      : code(code), constants(constants), isJoin(code.instructions.size()) {
    for (unsigned index = 0; index < code.instructions.size(); ++index)
      for (const unsigned next : code.getSuccessors(index))
        if (next != index + 1)
          isJoin[next] = true;
    for (const bytecode::Handler &handler : code.handlers)
      handlersAt.emplace(handler.target, &handler);
    for (unsigned index = 0; index < code.instructions.size(); ++index)
      if (code.instructions[index].op == Op::AThrow)
        if (const std::optional<unsigned> handler = handlerPassedOnBy(index)) {
          rethrows.insert(index);
          passingHandlers.insert(*handler);
        }
  }

  /// With assertions off, as they are by default.
  std::vector<unsigned> reachable() const {
    std::vector<unsigned> found{0};
    std::vector<bool> seen(code.instructions.size());
    seen[0] = true;
    for (size_t done = 0; done < found.size(); ++done) {
      const unsigned index = found[done];
      llvm::SmallVector<unsigned, 2> next = code.getSuccessors(index);
      if (skipsAssertion(index))
        next = {unsigned(code.instructions[index].operand)};
      for (const bytecode::Handler &handler : code.handlers)
        if (handler.covers(index))
          next.push_back(handler.target);
      for (const unsigned target : next)
        if (!seen[target]) {
          seen[target] = true;
          found.push_back(target);
        }
    }
    return found;
  }

  bool isRethrow(unsigned index) const { return rethrows.contains(index); }

  /// A handler that passes everything on stops nothing, but those around its rethrow cover this
  /// instruction too.
  std::set<std::string> caughtAt(unsigned index) const {
    std::set<std::string> types;
    for (const bytecode::Handler &handler : code.handlers)
      if (handler.covers(index) && !passingHandlers.contains(handler.target))
        types.insert(handler.type.empty() ? Throwable : handler.type);
    return types;
  }

  /// A class of which the value on top of the stack before `index` is surely an instance.
  std::string typeBefore(unsigned index) const {
    while (index > 0 && !isJoin[index] && !handlersAt.contains(index)) {
      const bytecode::Instruction &last = code.instructions[--index];
      if (last.op == Op::CheckCast)
        return constants.className(last.operand);
      if (last.op == Op::GetStatic || last.op == Op::GetField)
        return getJavaType(constants.field(last.operand).descriptor);
      if (last.isCall()) {
        const bytecode::Reference callee = constants.method(last.operand);
        return callee.name == "<init>"
                   ? callee.owner
                   : getJavaType(parseMethodDescriptor(callee.descriptor)->result);
      }
      const std::optional<unsigned> store = last.op == Op::ALoad ? storeFor(index) : std::nullopt;
      if (!store)
        return Throwable;
      if (!handlersAt.contains(*store) &&
          std::find(isJoin.begin() + *store + 1, isJoin.begin() + index + 1, true) !=
              isJoin.begin() + index + 1)
        return Throwable;
      index = *store;
    }
    if (handlersAt.count(index) == 1 && !handlersAt.find(index)->second->type.empty())
      return handlersAt.find(index)->second->type;
    return Throwable;
  }

private:
  bool skipsAssertion(unsigned index) const {
    return index > 0 && code.instructions[index].op == Op::IfNe &&
           code.instructions[index - 1].op == Op::GetStatic &&
           constants.field(code.instructions[index - 1].operand).name == "$assertionsDisabled";
  }

  /// The nearest store above a load of the same local.
  std::optional<unsigned> storeFor(unsigned load) const {
    for (unsigned index = load; index-- > 0;)
      if (code.instructions[index].op == Op::AStore &&
          code.instructions[index].operand == code.instructions[load].operand)
        return index;
    return std::nullopt;
  }

  /// Compilers end `finally`, `synchronized` and try-with-resources with a handler that takes
  /// everything, and throws it again from a local or from the stack.
  std::optional<unsigned> handlerPassedOnBy(unsigned athrow) const {
    std::optional<unsigned> start = athrow;
    if (athrow >= 2 && code.instructions[athrow - 1].op == Op::MonitorExit)
      start = athrow - 2;
    else if (athrow >= 1 && code.instructions[athrow - 1].op == Op::ALoad)
      start = storeFor(athrow - 1);
    const auto handler = start ? handlersAt.find(*start) : handlersAt.end();
    if (handler != handlersAt.end() && isOneOf(handler->second->type, {"", Throwable}))
      return start;
    return std::nullopt;
  }

  const bytecode::Code &code;
  const bytecode::Constants &constants;
  std::vector<bool> isJoin;
  std::multimap<unsigned, const bytecode::Handler *> handlersAt;
  std::set<unsigned> rethrows;
  std::set<unsigned> passingHandlers;
};

} // namespace

const std::vector<Throwing::Site> &Throwing::getSites(Classes &classes, bytecode::Linked method) {
  if (const auto known = sites.find(method.member); known != sites.end())
    return known->second;
  const bool isOwn = method.owner->origin == ClassOrigin::ClassPath;
  std::vector<Site> found;
  for (const std::string &type : getDeclaredExceptions(classes, method))
    if (isOwn || !isAnyOf(classes, type, {RuntimeException, "java.lang.Error"}))
      found.push_back({type, {}, {}});
  if (isOwn && (method.member->flags & access::Abstract))
    found.push_back({RuntimeException, {}, {}});
  if (isOwn && method.owner->isFromDex)
    for (const dex::Step &step : getDexSteps(classes, method))
      if (const bytecode::Linked callee = bytecode::linkMethod(classes, step.callee);
          callee || !step.thrown.empty())
        found.push_back({step.thrown, callee, step.caught});

  const bytecode::ClassCode *file =
      isOwn && !method.owner->isFromDex ? classes.getCode(*method.owner) : nullptr;
  if (const bytecode::Code *code = file ? file->getCode(*method.member) : nullptr) {
    const Body body(*code, file->constants());
    for (const unsigned index : body.reachable()) {
      const bytecode::Instruction &instruction = code->instructions[index];
      if (instruction.op == Op::AThrow && !body.isRethrow(index))
        found.push_back({body.typeBefore(index), {}, body.caughtAt(index)});
      else if (instruction.isCall())
        if (const bytecode::Linked callee =
                linkMethod(classes, file->constants().method(instruction.operand)))
          found.push_back({"", callee, body.caughtAt(index)});
    }
  }
  return sites[method.member] = std::move(found);
}

bool Throwing::reachesThrow(Classes &classes, bytecode::Linked start) {
  // A method is visited with the types that its callers catch.
  std::deque<std::pair<bytecode::Linked, Types>> waiting{{start, {}}};
  std::set<std::pair<const Member *, Types>> seen{{start.member, {}}};
  for (size_t visited = 0; !waiting.empty(); waiting.pop_front()) {
    const auto &[method, caughtAbove] = waiting.front();
    if (method.owner->origin == ClassOrigin::ClassPath && ++visited > mostMethods)
      return true;
    for (const Site &site : getSites(classes, method)) {
      Types caught = caughtAbove;
      caught.insert(site.caught.begin(), site.caught.end());
      if (!site.callee && !isAnyOf(classes, site.thrown, caught))
        return true;
      if (site.callee && !caught.contains(Throwable) &&
          seen.emplace(site.callee.member, caught).second)
        waiting.emplace_back(site.callee, std::move(caught));
    }
  }
  return false;
}

bool Throwing::canThrow(Classes &classes, const JavaClass &owner, const Member &method) {
  if (const auto known = answers.find(&method); known != answers.end())
    return known->second;
  const bytecode::Linked linked{&owner, &method};
  const bool answer =
      !getDeclaredExceptions(classes, linked).empty() || reachesThrow(classes, linked);
  return answers[&method] = answer;
}

} // namespace jvmlayout
