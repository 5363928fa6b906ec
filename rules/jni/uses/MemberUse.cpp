#include "jni/uses/MemberUse.h"
#include "jni/lookups/JavaTypes.h"
#include "jni/natives/Signatures.h"
#include "model/art/ApiLevel.h"
#include "support/Errors.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

std::vector<NativeType> typesFrom(const Point &call, size_t first) {
  std::vector<NativeType> types;
  for (size_t index = first; index < call->operands.size(); ++index)
    types.push_back(call.typeOfOperand(index));
  return types;
}

std::string overwrittenIn(const Layout &layout, const PlacedField &field, unsigned width) {
  std::vector<std::string> victims;
  for (const PlacedField &other : layout.overlapping(field.offset, width))
    if (&other != &field)
      victims.push_back(other.qualifiedName());
  if (field.offset + width > layout.size)
    victims.emplace_back("the next object's header");
  return victims.empty() ? "" : ", so the write also overwrites " + formatList(victims);
}

} // namespace

MemberUse::MemberUse(Context &context, const Site &site, Jvm &jvm, const Lookup &lookup)
    : resolution(context.shared<JniAnalysis>().resolver.resolveMember(jvm, lookup)),
      jni(context.shared<JniAnalysis>()), site(site), function(site.function()), jvm(jvm),
      operands(context, site, jvm.classes()), lookup(lookup),
      method(parseMethodDescriptor(lookup.descriptor)) {}

bool MemberUse::hasWrongType() const {
  return function.kind != JniFunction::NewObject &&
         function.type != (isReference(valueType()) ? "L" : valueType());
}

std::string MemberUse::memberName() const {
  std::string owner = resolution.owner ? resolution.owner->name : "";
  if (owner.empty() && lookup.owner.kind == Value::Class)
    owner = displayClass(lookup.owner.text);
  if (lookup.name == "<init>")
    return owner.empty() ? "the constructor" : "the constructor of " + owner;
  if (lookup.name.empty())
    return concat("the ", lookup.isField ? "field" : "method", " of type ",
                  quote(lookup.descriptor));
  return owner.empty() ? quote(lookup.name) : concat(owner, ".", lookup.name);
}

MemberUse::Problem MemberUse::accessorProblem() const {
  if (function.is(JniFunction::Field) != lookup.isField)
    return {concat(function.name, " needs a ", lookup.isField ? "method" : "field",
                   " ID, but gets that of ", memberName())};
  if (function.kind == JniFunction::NewObject && !lookup.name.empty() && lookup.name != "<init>")
    return {concat(function.name, " needs a constructor, but gets ", memberName())};
  if (function.kind != JniFunction::NewObject &&
      function.is(JniFunction::Static) != lookup.isStatic)
    return {concat(memberName(), " is ", lookup.isStatic ? "static" : "not static", "; use ",
                   rightAccessor())};
  if (hasWrongType())
    return typeProblem();
  // System's three streams are final only for Java code.
  if (function.kind == JniFunction::SetField && lookup.isStatic && resolution.member &&
      (resolution.member->flags & access::Final) && !jvm.vm().jni().allowsStaticFinalWrites &&
      resolution.owner->name != "java.lang.System")
    return {concat(function.name, " writes the static final field ", memberName(),
                   "; ART aborts at that in an app that targets API level ",
                   android::UnmodifiableStaticFinals, " or later")};
  if (!method || function.packsArguments())
    return {};
  return {variadicProblem(typesFrom(site.call(), firstArgument() + 1), *method, memberName())};
}

MemberUse::Problem MemberUse::typeProblem() const {
  const std::string type = getJavaType(valueType());
  if (method)
    return {concat(memberName(), " returns ", type, ", but is called with ", function.name,
                   "; use ", rightAccessor())};
  const Primitive *accessed = getPrimitive(function.type);
  const Primitive *own = getPrimitive(valueType());
  const std::string victims = overwritten(accessed ? accessed->size : jvm.vm().referenceSize());
  return {concat(function.name, function.kind == JniFunction::SetField ? " writes " : " reads ",
                 accessed ? concat(formatCount(accessed->size, "byte"), " as ", accessed->name)
                          : "a reference",
                 ", but ", memberName(), " is ",
                 own ? concat(own->size == 8 ? "an " : "a ", own->size, "-byte ", type)
                     : withArticle(type),
                 victims, "; use ", rightAccessor()),
          !victims.empty()};
}

std::string MemberUse::overwritten(unsigned width) const {
  if (function.kind != JniFunction::SetField || lookup.isStatic || !resolution.member)
    return "";
  try {
    // A subclass may put its own fields into the bytes after this one.
    const std::optional<Value> receiver = jni.interpreter.argument(site.leaf(), 0).only();
    for (const StringRef name :
         {receiver && receiver->kind == Value::Object ? receiver->text : StringRef(),
          lookup.owner.text})
      if (const JavaClass *type = classNamed(jvm.classes(), name))
        for (const PlacedField &field : jvm.getLayout(*type).fields)
          if (field.field == resolution.member)
            return overwrittenIn(jvm.getLayout(*type), field, width);
  } catch (const Undecided &) {
    // The fault stands without the layout.
    return "";
  }
  return "";
}

std::optional<std::string> MemberUse::findReplacementAccessor() const {
  const bool bothPrimitive = getPrimitive(valueType()) && getPrimitive(function.type);
  const bool isOnlyFault = function.is(JniFunction::Field) == lookup.isField &&
                           function.is(JniFunction::Static) == lookup.isStatic && hasWrongType();
  const bool dropsResult =
      site.call()->is(ir::Instruction::Discarded) && function.kind != JniFunction::SetField;
  return isOnlyFault && (bothPrimitive || dropsResult) ? std::optional(rightAccessor())
                                                       : std::nullopt;
}

std::string MemberUse::valueProblem(const Values &values, size_t index, StringRef type) const {
  const std::optional<std::string> wrong =
      isReference(type) ? operands.misfit(values.withoutNulls(), classNameIn(type)) : std::nullopt;
  return wrong ? concat(method ? concat("argument ", index + 1, " of ") : "", memberName(), " is ",
                        withArticle(getJavaType(type)), ", but gets ", withArticle(*wrong))
               : "";
}

std::string MemberUse::objectProblem() const {
  std::string problem =
      function.getRole(0) == JniFunction::Role::Class ? classProblem(0) : receiverProblem();
  if (problem.empty() && function.is(JniFunction::Nonvirtual))
    problem = classProblem(1);
  std::vector<std::string> types =
      method && !function.packsArguments() ? method->parameters : std::vector<std::string>();
  if (function.kind == JniFunction::SetField)
    types = {lookup.descriptor.str()};
  for (size_t index = 0; index < types.size() && problem.empty(); ++index)
    if (isReference(types[index]))
      problem = valueProblem(operands.at(firstArgument() + index), index, types[index]);
  return problem;
}

std::string MemberUse::receiverProblem() const {
  const std::optional<std::string> wrong =
      resolution.owner ? operands.misfit(operands.at(0), withSlashes(resolution.owner->name))
                       : std::nullopt;
  if (!wrong)
    return "";
  return concat(memberName(), " needs ", withArticle(resolution.owner->name), ", but gets ",
                withArticle(*wrong),
                *wrong == "java.lang.Class" ? "; pass the object, not its class" : "");
}

std::string MemberUse::classProblem(size_t position) const {
  const Values types = operands.at(position);
  if (const std::optional<std::string> wrong = operands.misfit(types, "java/lang/Class"))
    return concat(function.name, " needs a class, but gets ", withArticle(*wrong));
  const bool noneFits =
      resolution.owner && !types.empty() && llvm::none_of(types, [&](const Value &type) {
        return type.kind != Value::Class ||
               canBeInstanceOf(jvm.classes(), Value::object(type.text, type.isExact),
                               withSlashes(resolution.owner->name));
      });
  if (noneFits)
    return concat(memberName(), " is used with the class ", displayClass(types.begin()->text),
                  ", which does not have it");
  const std::optional<Value> type = types.only();
  const bool makesOwner = function.kind == JniFunction::NewObject && resolution.owner && type &&
                          type->isExact && withDots(type->text) == resolution.owner->name;
  return makesOwner && resolution.owner->isAbstract()
             ? concat(function.name, " cannot make ", withArticle(resolution.owner->name),
                      ", which is abstract")
             : "";
}

void MemberUse::judgeList(const Value &list, Verdict &verdict) const {
  if (list.kind != Value::Arguments) {
    verdict.markInconclusive("its va_list cannot be followed");
    return;
  }
  const size_t first = 1 + ir::FirstParameter + jni.interpreter.getFunction(list).parameters.size();
  std::string problem = variadicProblem(typesFrom(list.origin, first), *method, memberName());
  for (size_t index = 0; index < method->parameters.size() && problem.empty(); ++index)
    problem = valueProblem(jni.interpreter.variadicArgument(list, index), index,
                           method->parameters[index]);
  verdict.judge(std::move(problem));
}

void MemberUse::judgeArray(const Value &array, Verdict &verdict) const {
  for (const auto &[index, type] : llvm::enumerate(method->parameters)) {
    const std::optional<Values> slot =
        array.kind == Value::Address
            ? jni.interpreter.getJvalueAt(site.leaf(), array, static_cast<int64_t>(index))
            : Values();
    if (!slot) {
      verdict.fail(concat(memberName(), " takes ",
                          formatCount(method->parameters.size(), "argument"),
                          ", but its array of jvalue has ", index));
      return;
    }
    const char right = isReference(type) ? 'l' : llvm::toLower(type.front());
    auto fits = [&](const Value &value) {
      return value.tag == right || value.tag == '0' || value.isNull();
    };
    const bool isKnown = !slot->empty() && llvm::all_of(*slot, [&](const Value &value) {
      return value.tag != 0 || fits(value);
    });
    if (isKnown && llvm::none_of(*slot, fits)) {
      verdict.fail(concat("argument ", index + 1, " of ", memberName(), " is ",
                          withArticle(getJavaType(type)), ", but its jvalue was last written as '.",
                          slot->begin()->tag, "'; write '.", right, "'"));
      return;
    }
    if (!isKnown || !llvm::all_of(*slot, fits)) {
      verdict.markInconclusive(
          concat("what its array of jvalue holds for argument ", index + 1, " cannot be followed"));
      return;
    }
    if (std::string problem = valueProblem(*slot, index, type); !problem.empty()) {
      verdict.fail(std::move(problem));
      return;
    }
  }
  verdict.pass();
}

Verdict MemberUse::packedArguments() const {
  Verdict verdict;
  if (!method || !function.packsArguments() ||
      (method->parameters.empty() && function.is(JniFunction::ByArray)))
    return verdict;
  const Values given = jni.interpreter.argument(site.leaf(), firstArgument());
  if (function.is(JniFunction::ByList)) {
    for (const Value &list : jni.interpreter.resolveVaList(given))
      if (!method->parameters.empty() || list.kind == Value::Arguments)
        judgeList(list, verdict);
  } else if (given.number() == 0) {
    verdict.fail(concat(memberName(), " takes ", formatCount(method->parameters.size(), "argument"),
                        ", but its array of jvalue is null"));
  } else {
    for (const Value &array : given.withoutNulls())
      judgeArray(array, verdict);
  }
  return verdict;
}

} // namespace jvmlayout
