// The symbolic execution of calls to JNI, to summarized functions and to external code.

#include "analysis/Limits.h"
#include "analysis/symbolic/Executor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

using namespace ir;

namespace {

TermId getResult(const JniFunction &function, const Instruction &call, State &state) {
  Terms &terms = state.terms;
  const bool isNewObject = llvm::is_contained(
      {JniFunction::Make, JniFunction::NewArray, JniFunction::NewObject, JniFunction::Allocate},
      function.kind);
  switch (function.result) {
  case JniFunction::Result::Nothing:
  case JniFunction::Result::Status:
    return 0;
  case JniFunction::Result::Count:
    return terms.add(
        {.kind = Term::Fresh, .min = 0, .max = getRange(call.type).max, .type = call.type});
  case JniFunction::Result::Truth:
    return terms.fresh(Type::Boolean);
  case JniFunction::Result::Number:
    return terms.fresh(call.type);
  case JniFunction::Result::PointerOrNull:
  case JniFunction::Result::LocalOrNull:
    return terms.fresh(Type::Pointer, 0, state.getCurrentTrace());
  default:
    return terms.object(isNewObject ? Term::OwnObject : 0, state.getCurrentTrace());
  }
}

} // namespace

GuardedValueSet Executor::callJni(const Instruction &instruction) {
  const JniFunction &function = jniFunctionAt({&procedure, state.at});
  if (instruction.is(Instruction::Synthetic) || function.name.empty() ||
      function.kind == JniFunction::CastHandle)
    return terms.fresh(instruction.type);
  if (function.kind == JniFunction::DeclareType)
    return operand(1);
  JniCall call{function, operand(0)};
  for (const GuardedValue &environment : call.environment)
    if (llvm::is_contained({Term::Initial, Term::Parameter}, terms[environment.term].kind))
      terms.assumeNotNull(environment.term);
  for (size_t index = 1; index < instruction.operands.size(); ++index)
    call.arguments.push_back(operand(index));
  call.arguments.resize(std::max(call.arguments.size(), function.roles.size()), 0);

  for (size_t position = 0; position + 1 < instruction.operands.size(); ++position) {
    const JniFunction::Role role = function.getRole(position);
    const bool escapesToJava =
        function.usesId() && position > function.idPosition() && role == JniFunction::Role::Plain &&
        !Point{&procedure, state.at}.typeOfOperand(position + 1).isJniReference();
    const bool isBuffer = role >= JniFunction::Role::Name && role <= JniFunction::Role::Out;
    if (isBuffer)
      state.require({Precondition::ValidPointer}, call.arguments[position]);
    // Java may keep the bytes of a variable that are copied into an array.
    const bool copiesVariable = isBuffer && role != JniFunction::Role::Out && !function.usesId() &&
                                procedure[instruction.operand(position + 1)].op == Op::Local;
    if (role == JniFunction::Role::Kept || escapesToJava || copiesVariable)
      state.require({.kind = Precondition::Escaped, .detail = Precondition::Owner},
                    call.arguments[position]);
    if (role == JniFunction::Role::Out && !function.is(JniFunction::NoEnvironment))
      overwrite(call.arguments[position], {Store::Overwrite::Unknown});
  }
  for (const std::unique_ptr<Checker> &checker : state.checkers)
    checker->before(call);
  if (state.paths.isNever())
    return 0;

  call.made = getResult(function, instruction, state);
  if (function.result == JniFunction::Result::Count && instruction.operands.size() == 2 &&
      call.arguments.front().size() == 1)
    call.made = lengths.try_emplace({&function, call.arguments.front().front().term}, call.made)
                    .first->second;
  if (function.failure != JniFunction::Failure::Never || function.testsType())
    std::tie(call.fails, call.isLikely) = state.createFailureVariable(state.getCurrentTrace());
  if (function.testsType()) {
    call.result = call.fails.isNever() ? call.made : terms.makeBoolean(call.fails);
    call.fails = false;
  } else {
    const bool isNumber = function.result < JniFunction::Result::Status;
    call.result.add(!call.fails, call.made);
    const int64_t failed = function.result == JniFunction::Result::Status ? -1 : 0;
    call.result.add(
        call.fails,
        isNumber
            ? call.made
            : terms.add({.kind = Term::Null, .number = failed, .trace = state.getCurrentTrace()}));
  }
  if (function.kind == JniFunction::NewReference || function.kind == JniFunction::PopFrame) {
    // A null argument yields null. So may a weak reference: any that is not known to be strong.
    GuardedValueSet result;
    for (const GuardedValue &given : call.arguments.front()) {
      const Term term = terms[given.term];
      Bdd isNull = terms.isKnownZero(given.term);
      if (term.kind == Term::Initial ||
          (term.min == 0 && term.max != 0 && term.kind != Term::Fresh))
        isNull = terms.isZero(given.term);
      result.add(given.when & isNull,
                 term.max == 0 ? given.term
                               : terms.add({.kind = Term::Null, .trace = state.getCurrentTrace()}));
      result.add(given.when & !isNull, call.result);
    }
    call.result = result;
  }
  // `IsSameObject(x, NULL)` is true if `x` is null.
  if (function.kind == JniFunction::Same && call.arguments[1].size() == 1 &&
      call.arguments[1].front().term == 0)
    call.result = terms.makeBoolean(terms.isZero(call.arguments[0]) | !terms.isZero(call.result));
  for (const std::unique_ptr<Checker> &checker : state.checkers)
    checker->after(call);
  if (function.kind == JniFunction::Fatal) {
    state.require({Precondition::NoFailedLookup});
    state.paths = false;
  }
  return call.result;
}

std::vector<std::pair<Bdd, const Procedure *>>
Executor::getTargets(const Instruction &instruction) {
  const Instruction &called = procedure[instruction.operand(0)];
  const ArrayRef<const Procedure *> known = procedure.getCallees(state.at);
  if (called.op == Op::Function)
    return {{true, known.empty() ? nullptr : known.front()}};

  // Each target is identified by a term: the key of the object's class, or that of the function.
  std::vector<std::pair<TermId, const Procedure *>> ways;
  GuardedValueSet selector;
  bool isOpen = true;
  if (called.op == Op::Method) {
    GuardedValueSet addresses;
    for (const GuardedValue &object : operand(1 + ObjectParameter))
      addresses.add(object.when, terms.getAddress(terms.locations.member(
                                     terms.getPointeeLocation(object.term), ClassOfObject)));
    selector = state.load(addresses, Type::Pointer);
    const ArrayRef<Override> overrides = state.program.graph.getOverrides(called.key());
    if (overrides.size() > limits::Targets && llvm::all_of(selector, [&](const GuardedValue &each) {
          return terms[each.term].kind > Term::Function;
        }))
      return {{true, nullptr}};
    for (const Override &each : overrides) {
      const auto *target = llvm::find_if(
          known, [&](const Procedure *p) { return p->function.key == each.function; });
      ways.emplace_back(terms.constant(static_cast<int64_t>(each.owner)),
                        target == known.end() ? nullptr : *target);
    }
    isOpen = ways.empty() || called.is(Instruction::Library);
  } else {
    selector = operand(0);
    const Oracle::Targets targets = state.program.oracle.getTargets({&procedure, state.at});
    for (const Procedure *target : targets.procedures)
      ways.emplace_back(
          terms.add({.kind = Term::Function, .number = static_cast<int64_t>(target->function.key)}),
          target);
    isOpen = targets.isOpen || ways.empty();
  }

  llvm::MapVector<const Procedure *, Bdd> targets;
  state.forEach(selector, true, [&](Bdd rest, TermId chosen) {
    const bool isKnown = terms[chosen].kind <= Term::Function;
    for (const auto &[number, target] : ways) {
      if (!isKnown && ways.size() > limits::Targets)
        break;
      const bool isLast = !isOpen && !isKnown && number == ways.back().first;
      const Bdd when = isLast ? rest : rest & terms.test(Operator::Equal, chosen, number);
      targets[target] |= when;
      rest &= !when;
    }
    targets[nullptr] |= rest;
  });
  std::vector<std::pair<Bdd, const Procedure *>> result;
  for (const auto &[target, when] : targets)
    result.emplace_back(when, target);
  return result;
}

bool Executor::mayCallJni(const GuardedValueSet &argument) const {
  return llvm::any_of(argument, [&](const GuardedValue &guardedValue) {
    const Term &term = terms[guardedValue.term];
    const Procedure *callback = term.kind == Term::Function
                                    ? state.program.graph.find(term.number, &procedure.module)
                                    : nullptr;
    return callback && callback->reachesIntrinsic;
  });
}

void Executor::requireValidMembers(const GuardedValueSet &object) {
  auto isBuffer = [&](TermId id) { return state.hasTrait(StateTrait::Pinned, terms.getBase(id)); };
  state.forEach(object, true, [&](Bdd when, TermId address) {
    for (const LocationId part : terms.locations.getSubtree(terms.getPointeeLocation(address)))
      if (state.store.mayHold(part, isBuffer))
        state.requireOfContents({.kind = Precondition::ValidPointer,
                                 .when = when & terms.createAtom({Atom::Free, true})},
                                part);
  });
}

std::optional<GuardedValueSet>
Executor::evaluatePureCall(const Instruction &instruction,
                           ArrayRef<std::pair<GuardedValueSet, Operand>> arguments) {
  const Instruction &called = procedure[instruction.operand(0)];
  auto isPointer = [&](const auto &argument) {
    return procedure[argument.second.value].type == Type::Pointer;
  };
  // The C libraries define `errno` by such a function.
  if (arguments.empty() && instruction.type == Type::Pointer) {
    if (errorNumber == 0) {
      errorNumber = terms.locations.make(Location::Local, 0, state.at);
      state.store.write(errorNumber, true, terms.object(), 0);
    }
    return state.store.read(errorNumber, Type::Pointer, state.paths);
  }
  if (arguments.size() == 1 && isPointer(arguments.front())) {
    // The result is modeled as a member of the object.
    GuardedValueSet addresses;
    for (const GuardedValue &object : arguments.front().first)
      addresses.add(object.when, terms.getAddress(terms.locations.member(
                                     terms.getPointeeLocation(object.term), called.key())));
    for (const GuardedValue &address : addresses)
      terms.pureResults.insert(terms.getPointeeLocation(address.term));
    return state.load(addresses, instruction.type);
  }
  if (arguments.empty() || llvm::any_of(arguments, isPointer))
    return std::nullopt;
  GuardedValueSet result = arguments.front().first;
  for (const GuardedValueSet &argument : llvm::make_first_range(arguments.drop_front()))
    result = terms.operate(Operator::Uninterpreted, result, argument, Type::Other);
  return terms.operate(Operator::Uninterpreted, result, terms.constant(called.number),
                       instruction.type);
}

/// A callee without a summary is assumed to affect only its arguments.
SummaryInstantiation::Outcome Executor::callUnknown(const Instruction &instruction,
                                                    const Procedure *callee) {
  const Instruction &called = procedure[instruction.operand(0)];
  llvm::SmallVector<std::pair<GuardedValueSet, Operand>> given;
  bool canCallJni = callee && callee->reachesIntrinsic;
  for (const Operand &each : llvm::drop_begin(instruction.operands)) {
    if (each.value == 0)
      continue;
    given.emplace_back(getValue(each.value), each);
    canCallJni |= each.is(Operand::ReachesEnv) ||
                  (!called.is(Instruction::Library) && mayCallJni(given.back().first));
  }
  if (called.op == Op::Method)
    canCallJni |= llvm::any_of(procedure.getCallees(state.at),
                               [&](const Procedure *each) { return each->reachesIntrinsic; }) &&
                  state.program.graph.getOverrides(called.key()).size() > limits::Targets;

  SummaryInstantiation::Outcome outcome{state.paths};
  // The outputs of a function that has a definition, but no summary or model, are not arbitrary.
  const bool isImprecise = callee || called.is(Instruction::Unmodeled);
  const TermId identity = terms.object();
  if (called.is(Instruction::ReturnsTwice) && procedure.reachesIntrinsic)
    state.report({BugReport::NonLocalJump, state.getCurrentTrace()}, true);
  if (called.is(Instruction::ExitsThread))
    state.require({Precondition::DetachedThread});
  const bool isPure =
      called.is(Instruction::Pure) && !canCallJni && instruction.operand(1 + ResultParameter) == 0;
  const Precondition::EscapeKind escapeKind = canCallJni ? Precondition::UnknownJniCallee
                                              : called.is(Instruction::Library)
                                                  ? Precondition::Library
                                                  : Precondition::UnknownCallee;
  for (const auto &[value, each] : given) {
    if (procedure[each.value].type != Type::Pointer && procedure[each.value].op == Op::Integer)
      continue;
    if (procedure[each.value].type != Type::Pointer && !called.is(Instruction::Library))
      state.recordPossibleAssertion(value);
    // An input pointer whose type holds no JNI data creates no preconditions for callers.
    const bool isPlain =
        each.is(Operand::NoJniData) && llvm::all_of(value, [&](const GuardedValue &guardedValue) {
          return terms[guardedValue.term].isInput;
        });
    if (procedure[each.value].type == Type::Pointer && !isPlain)
      state.require({Precondition::ValidPointer}, value);
    if (procedure[each.value].type == Type::Pointer && !isPlain && !each.is(Operand::Writable))
      requireValidMembers(value);
    if ((!isPure || given.size() > 1) && !isPlain)
      state.require({.kind = Precondition::Escaped, .detail = escapeKind}, value);
    // An object that holds the JNIEnv tracks its own state, which the callee may leave unchanged.
    if (each.is(Operand::Writable) && !isPure)
      overwrite(value,
                {.kind = isImprecise || each.is(Operand::ReachesEnv) ? Store::Overwrite::Imprecise
                         : isPlain                                   ? Store::Overwrite::Plain
                                                                     : Store::Overwrite::Unknown,
                 .call = identity});
  }
  if (canCallJni)
    for (const std::unique_ptr<Checker> &checker : state.checkers)
      checker->afterUnknownCall();

  const std::optional<GuardedValueSet> pureResult = isPure && instruction.type != Type::Void
                                                        ? evaluatePureCall(instruction, given)
                                                        : std::nullopt;
  outcome.result = pureResult.value_or(
      terms.createOutput(instruction.type, isImprecise ? Term::Imprecise : 0, identity));
  if (instruction.is(Instruction::MayThrow) && !isPure) {
    outcome.throws = state.paths & terms.createAtom({.isImprecise = callee != nullptr});
    outcome.returns &= !outcome.throws;
    for (const Key key : {ThrownObject, ThrownType})
      state.store.write(terms.locations.global(key), outcome.throws, terms.object(), 0);
  }
  return outcome;
}

GuardedValueSet Executor::call(const Instruction &instruction) {
  std::vector<GuardedValueSet> arguments;
  for (const Operand &each : llvm::drop_begin(instruction.operands))
    arguments.push_back(getValue(each.value));
  const Bdd before = state.paths;
  state.firstAtomOfCall = terms.atoms.size();
  const auto targets = getTargets(instruction);
  Bdd after;
  GuardedValueSet result;
  for (const auto &[when, target] : targets) {
    state.paths = before & when;
    if (state.paths.isNever())
      continue;
    const Summary *summary = target ? getSummary(*target) : nullptr;
    auto instantiation =
        summary ? std::make_unique<SummaryInstantiation>(state, summary->terms, arguments)
                : nullptr;
    SummaryInstantiation::Outcome outcome{state.paths};
    if (instruction.op == Op::Call) {
      outcome = summary ? instantiation->apply(*summary) : callUnknown(instruction, target);
    } else {
      if (summary)
        instantiation->applyOnNewThread(*summary);
      else if (procedure.function.isRelevant)
        state.report({BugReport::UnknownThreadStart, state.getCurrentTrace()}, true);
      for (const GuardedValueSet &argument : arguments)
        state.require({.kind = Precondition::Escaped, .detail = Precondition::Untracked}, argument);
    }
    after |= outcome.returns;
    thrown |= outcome.throws;
    result.add(when, outcome.result);
    if (retainsInstantiations && instantiation)
      instantiations.try_emplace({state.at, target}, std::move(instantiation));
  }
  state.paths = after;
  if (errorNumber != 0 && !procedure[instruction.operand(0)].is(Instruction::Pure))
    state.store.write(errorNumber, after, terms.object(), 0);
  return result.empty() ? 0 : terms.widenValueSet(result, limits::GuardedValues);
}

} // namespace jvmlayout
