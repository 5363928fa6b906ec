#include "foreign/ffm/FfmModel.h"

#include "java/evaluator/JdkModel.h"

#include "llvm/Support/MathExtras.h"

namespace jvmlayout::foreign {
namespace {

using namespace bytecode;
using Answer = std::optional<Value>;
using Descriptor = FfmModel::Descriptor;

constexpr StringRef Package = "java.lang.foreign.";
constexpr StringRef MemoryLayout = "java.lang.foreign.MemoryLayout";
constexpr StringRef ValueLayout = "java.lang.foreign.ValueLayout";
constexpr StringRef GroupLayout = "java.lang.foreign.GroupLayout";
constexpr StringRef DescriptorClass = "java.lang.foreign.FunctionDescriptor";
constexpr StringRef CanonicalLayouts = "java.lang.foreign.Linker$CanonicalLayouts";
constexpr StringRef ByteOrderClass = "java.nio.ByteOrder";
constexpr const char *Content = "#content";

std::string getClass(const Type &layout) {
  switch (layout.kind) {
  case Type::Struct:
    return concat(Package, "StructLayout");
  case Type::Union:
    return concat(Package, "UnionLayout");
  case Type::Array:
    return concat(Package, "SequenceLayout");
  case Type::Padding:
    return concat(Package, "PaddingLayout");
  case Type::Pointer:
    return concat(Package, "AddressLayout");
  default:
    const StringRef name = StringRef(layout.spelling).split('_').second.split('_').first;
    return concat(ValueLayout, "$Of", name.take_front(), name.substr(1).lower());
  }
}

Value wrap(Heap &heap, const TypeRef &layout) {
  heap.work += 8 + 4 * layout->members.size();
  Object object{getClass(*layout)};
  object.payload = layout;
  return heap.make(std::move(object));
}

Value wrap(Heap &heap, Descriptor descriptor) {
  heap.work += descriptor.parameters.size();
  Object object{DescriptorClass.str()};
  object.payload = std::make_shared<const Descriptor>(std::move(descriptor));
  return heap.make(std::move(object));
}

JavaSite getSite(const Evaluator &evaluator) {
  return {evaluator.position().className.str(), "", evaluator.position().line};
}

/// Appends an array's layouts. Gives the reason, if they are not all known.
Answer addLayouts(Heap &heap, const Value &array, std::vector<TypeRef> &layouts) {
  const std::optional<std::vector<Value>> elements = heap.getElements(array);
  if (!elements)
    return Heap::getInconclusiveReason(array);
  for (const Value &element : *elements) {
    if (!FfmModel::layoutIn(element))
      return element.asUnknown();
    layouts.push_back(FfmModel::layoutIn(element));
  }
  return std::nullopt;
}

Answer callOnDescriptor(Heap &heap, const Invocation &call) {
  const TypeRef nothing = share(scalar(Type::Void, 0, "void"));
  if (call.isAnyOf({"of", "ofVoid"})) {
    Descriptor made{call.is("of") ? FfmModel::layoutIn(call[0]) : nothing};
    if (!made.result)
      return call[0].asUnknown();
    const Answer inconclusiveReason =
        addLayouts(heap, call[call.is("of") ? 1 : 0], made.parameters);
    return inconclusiveReason ? *inconclusiveReason : wrap(heap, std::move(made));
  }
  const Descriptor *old = FfmModel::descriptorIn(call[0]);
  if (!old || old->isOpenEnded)
    return call[0].asUnknown();
  Descriptor changed = *old;
  if (call.is("argumentLayouts")) {
    std::vector<Value> layouts;
    layouts.reserve(old->parameters.size());
    for (const TypeRef &parameter : old->parameters)
      layouts.push_back(wrap(heap, parameter));
    return JdkModel::formatList(heap, std::move(layouts));
  }
  if (call.is("appendArgumentLayouts"))
    changed.isOpenEnded = addLayouts(heap, call[1], changed.parameters).has_value();
  else if (call.isAnyOf({"changeReturnLayout", "dropReturnLayout"}))
    changed.result = call.size() == 1 ? nothing : FfmModel::layoutIn(call[1]);
  else
    return std::nullopt;
  return changed.result ? wrap(heap, std::move(changed)) : call[1].asUnknown();
}

/// Follows a path of members' names.
Value select(Heap &heap, TypeRef layout, const Value &path) {
  const std::optional<std::vector<Value>> steps = heap.getElements(path);
  if (!steps)
    return Heap::getInconclusiveReason(path);
  for (const Value &step : *steps) {
    const Value name = step.object ? step.object->field(Content) : step;
    heap.work += layout->members.size();
    const auto member =
        llvm::find_if(layout->members, [&](const Slot &slot) { return slot.name == name.text; });
    if (name.kind != Value::Text || member == layout->members.end())
      return name.asUnknown();
    layout = TypeRef(member->type);
  }
  return wrap(heap, layout);
}

Value firstVariadicIn(Heap &heap, const Value &options) {
  const std::optional<std::vector<Value>> all = heap.getElements(options);
  if (!all)
    return Heap::getInconclusiveReason(options);
  for (const Value &option : *all)
    if (!option.object || option.object->field(Content).kind != Value::Null)
      return option.object ? option.object->field(Content) : option.asUnknown();
  return Value::null();
}

} // namespace

TypeRef FfmModel::layoutIn(const Value &value) {
  return value.object && value.object->className != DescriptorClass
             ? std::static_pointer_cast<const Type>(value.object->payload)
             : nullptr;
}

const Descriptor *FfmModel::descriptorIn(const Value &value) {
  return value.object && value.object->className == DescriptorClass
             ? static_cast<const Descriptor *>(value.object->payload.get())
             : nullptr;
}

Value FfmModel::constant(Heap &heap, StringRef key, const Type &layout) {
  const auto [entry, isNew] = constants.try_emplace(key);
  if (isNew)
    entry->second = wrap(heap, share(layout));
  return entry->second;
}

Value FfmModel::getByteOrder(Heap &heap, bool isLittleEndian) {
  const auto [entry, isNew] =
      constants.try_emplace(isLittleEndian ? "LITTLE_ENDIAN" : "BIG_ENDIAN");
  if (isNew)
    entry->second = heap.make({ByteOrderClass.str()});
  return entry->second;
}

Value FfmModel::makeGroup(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  std::vector<TypeRef> members;
  const Answer inconclusiveReason = addLayouts(heap, call[0], members);
  for (const TypeRef &member : members)
    if (const Type &inner = member->innermost(); inner.isGroup())
      groups[std::stoul(inner.origin)].isMember = true;
  Value layout = inconclusiveReason.value_or(Value());
  if (!inconclusiveReason) {
    Type group = ffmGroup(call.is("unionLayout") ? Type::Union : Type::Struct, members);
    group.origin = concat(groups.size());
    group.site = getSite(evaluator);
    for (Slot &member : group.members)
      if (member.name.empty())
        member.site = group.site;
    layout = wrap(heap, share(std::move(group)));
  }
  return groups.emplace_back(Group{getSite(evaluator), layout}).layout;
}

Answer FfmModel::makeLayout(Evaluator &evaluator, const Invocation &call) {
  if (call.isAnyOf({"structLayout", "unionLayout"}))
    return makeGroup(evaluator, call);
  if (!call.isAnyOf({"paddingLayout", "sequenceLayout"}))
    return std::nullopt;
  // JDK 21 has a sequence without a count, which is as long as can be.
  const TypeRef element = layoutIn(call[call.size() - 1]);
  const Value count = element && call.size() == 1
                          ? Value::of(INT64_MAX / std::max<uint64_t>(element->size, 1))
                          : call[0];
  if (count.kind != Value::Number || count.number < 0)
    return count.asUnknown();
  if (call.is("paddingLayout"))
    return wrap(evaluator.heap, share({Type::Padding, uint64_t(count.number), 1, "padding"}));
  return element ? wrap(evaluator.heap, share(ffmSequence(count.number, element)))
                 : call[1].asUnknown();
}

Answer FfmModel::callOnLayout(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  const TypeRef old = layoutIn(call[0]);
  if (call.isAnyOf({"byteSize", "byteAlignment", "elementCount"}))
    return Value::of(call.is("byteSize")        ? old->size
                     : call.is("byteAlignment") ? old->alignment
                                                : old->count);
  if (call.is("name"))
    return JdkModel::getOptional(heap, old->name.empty() ? Value::null() : heap.text(old->name));
  if (call.is("elementLayout") && old->kind == Type::Array)
    return wrap(heap, old->element);
  if (call.is("select"))
    return select(heap, old, call[1]);
  if (call.is("memberLayouts")) {
    std::vector<Value> members;
    for (const Slot &member : old->members)
      members.push_back(wrap(heap, member.type));
    return JdkModel::formatList(heap, std::move(members));
  }
  if (call.is("withOrder") && call[1].object && call[1].object->className == ByteOrderClass) {
    Type reordered = *old;
    reordered.hasForeignByteOrder =
        call[1].object != getByteOrder(heap, target.triple.isLittleEndian()).object;
    return wrap(heap, share(std::move(reordered)));
  }
  if (call.isAnyOf({"withOrder", "withoutTargetLayout"}))
    return call[0];
  if (!call.isAnyOf(
          {"withName", "withoutName", "withByteAlignment", "withTargetLayout", "withElementCount"}))
    return std::nullopt;
  if (call.size() > 1 && !call[1].isKnown())
    return call.is("withTargetLayout") ? call[0] : call[1];

  Type changed = *old;
  if (call.is("withByteAlignment")) {
    if (!llvm::isPowerOf2_64(call[1].number))
      return Value();
    changed.alignment = call[1].number;
    if (!old->isScalar() && old->kind != Type::Padding &&
        changed.alignment < getNaturalAlignment(*old))
      changed.defect = "it is given less alignment than what it holds";
  } else if (call.is("withElementCount")) {
    if (old->kind != Type::Array)
      return Value();
    changed = ffmSequence(call[1].number, old->element);
    changed.name = old->name;
    changed.site = old->site;
  } else if (const TypeRef pointee = layoutIn(call[1]); pointee && old->kind == Type::Pointer) {
    const Type &inner = pointee->innermost();
    changed.element = share(inner);
    changed.origin = inner.origin;
    changed.pointee = inner.isGroup()                ? Type::Structure
                      : pointee->kind == Type::Array ? Type::Elements
                                                     : Type::OneValue;
  } else {
    changed.name = call.is("withName") ? call[1].text : "";
    changed.site = getSite(evaluator);
  }
  const Value result = wrap(heap, share(std::move(changed)));
  if (old->isGroup())
    if (Value &kept = groups[std::stoul(old->origin)].layout;
        kept == call[0] && (old->name.empty() || !call.is("withName")))
      kept = result;
  return result;
}

void FfmModel::link(Evaluator &evaluator, const Invocation &call) {
  // The linker comes first, and the address or method handle is left out of one overload.
  const size_t descriptor = call.size() == 3 ? 1 : 2;
  Value symbol = Value::null();
  if (call.is("downcallHandle") && descriptor == 2)
    symbol = call[1].object ? call[1].object->field(Content) : call[1].asUnknown();
  links.push_back({getSite(evaluator), symbol, call[descriptor],
                   firstVariadicIn(evaluator.heap, call[call.size() - 1]), call.is("upcallStub")});
}

Answer FfmModel::call(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  if (call[0].object && call[0].object->className == CanonicalLayouts &&
      call.isAnyOf({"get", "getOrDefault"})) {
    const std::optional<Type> layout = ffmCanonical(call[1].text, target);
    return layout ? constant(heap, call[1].text, *layout) : call[1].asUnknown();
  }
  StringRef owner = call.method.owner;
  if (owner == ByteOrderClass && call.is("nativeOrder"))
    return getByteOrder(heap, target.triple.isLittleEndian());
  if (!owner.consume_front(Package))
    return std::nullopt;
  if (owner == "SymbolLookup" && call.isAnyOf({"find", "findOrThrow"})) {
    const Value symbol = heap.make({concat(Package, "MemorySegment"), {{Content, call[1]}}});
    return call.is("find") ? JdkModel::getOptional(heap, symbol) : symbol;
  }
  if (owner == "MemoryLayout$PathElement" && call.is("groupElement"))
    return heap.make({call.method.owner, {{Content, call[0]}}});
  if (owner == "Linker$Option")
    return heap.make(
        {call.method.owner, {{Content, call.is("firstVariadicArg") ? call[0] : Value::null()}}});
  if (owner == "Linker" && call.is("canonicalLayouts"))
    return heap.make({CanonicalLayouts.str()});
  if (owner == "Linker" && call.isAnyOf({"downcallHandle", "upcallStub"})) {
    link(evaluator, call);
    return heap.unknown("it depends on what a native function returns");
  }
  if (owner == "FunctionDescriptor")
    return callOnDescriptor(heap, call);
  if (!owner.contains("Layout"))
    return std::nullopt;
  try {
    if (const Answer made = makeLayout(evaluator, call))
      return made;
    return layoutIn(call[0]) ? callOnLayout(evaluator, call) : std::nullopt;
  } catch (const Undecided &reason) {
    return heap.unknown(reason.what());
  }
}

Answer FfmModel::staticField(Evaluator &evaluator, StringRef owner, StringRef name) {
  if (owner == ByteOrderClass && isOneOf(name, {"BIG_ENDIAN", "LITTLE_ENDIAN"}))
    return getByteOrder(evaluator.heap, name == "LITTLE_ENDIAN");
  const std::optional<Type> layout = intercepts(owner) ? ffmConstant(name, target) : std::nullopt;
  return layout ? Answer(constant(evaluator.heap, name, *layout)) : std::nullopt;
}

bool FfmModel::intercepts(StringRef className) const { return className.starts_with(Package); }

std::vector<StringRef> FfmModel::getSupertypes(StringRef className) const {
  if (!className.consume_front(Package))
    return {};
  if (isOneOf(className, {"StructLayout", "UnionLayout"}))
    return {GroupLayout};
  if (className == "AddressLayout" || className.starts_with("ValueLayout$"))
    return {ValueLayout};
  if (isOneOf(className, {"GroupLayout", "ValueLayout", "SequenceLayout", "PaddingLayout"}))
    return {MemoryLayout};
  return {};
}

} // namespace jvmlayout::foreign
