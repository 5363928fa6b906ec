#include "java/evaluator/JdkModel.h"

#include "java/evaluator/Arithmetic.h"
#include "model/Descriptor.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout::bytecode {
namespace {

using Answer = std::optional<Value>;

bool isBox(StringRef owner) {
  return owner.consume_front("java.lang.") &&
         isOneOf(owner, {"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Number"});
}

std::string getLastParameter(const Invocation &call) {
  const std::optional<MethodType> type = parseMethodDescriptor(call.method.descriptor);
  return type && !type->parameters.empty() ? type->parameters.back() : "";
}

Value apply(Evaluator &evaluator, const Value &function, ArrayRef<Value> arguments) {
  if (!function.object || !function.object->target)
    return function.asUnknown();
  std::vector<Value> all{function};
  llvm::append_range(all, arguments);
  return evaluator.callVirtual("", "", all);
}

Answer callOnTwoStrings(Heap &heap, const Invocation &call) {
  const StringRef text = call[0].text;
  const StringRef other = call[1].text;
  if (call.is("equalsIgnoreCase"))
    return Value::of(text.equals_insensitive(other));
  if (call.isAnyOf({"startsWith", "endsWith"}))
    return Value::of(call.is("endsWith") ? text.ends_with(other) : text.starts_with(other));
  if (call.isAnyOf({"contains", "indexOf"}))
    return Value::of(call.is("contains") ? text.contains(other) : int64_t(text.find(other)));
  if (call.is("concat"))
    return heap.text(concat(text, other));
  // Only a pattern without metacharacters is followed.
  if (call.is("split") && !other.empty() &&
      other.find_first_of(".$|()[{^?*+\\") == StringRef::npos) {
    Object parts{"java.lang.String[]"};
    for (const StringRef part : llvm::split(text, other))
      parts.elements.push_back(heap.text(part));
    while (parts.elements.size() > 1 && parts.elements.back().text.empty())
      parts.elements.pop_back();
    parts.length = Value::of(parts.elements.size());
    return heap.make(std::move(parts));
  }
  return std::nullopt;
}

Answer callOnString(Heap &heap, const Invocation &call) {
  const StringRef text = call[0].text;
  heap.work += text.size() / 16;
  if (call.is("equals") && call[1].isKnown())
    return Value::of(call[0] == call[1]);
  if (call.isAnyOf({"toString", "intern"}))
    return call[0];
  // Beyond ASCII, Java's lengths and cases are not those of the bytes.
  if (!llvm::isASCII(text))
    return std::nullopt;
  if (call.isAnyOf({"toLowerCase", "toUpperCase"}))
    return heap.text(call.is("toLowerCase") ? text.lower() : text.upper());
  if (call.isAnyOf({"trim", "strip"}))
    return heap.text(text.trim());
  if (call.isAnyOf({"length", "isEmpty"}))
    return Value::of(call.is("length") ? text.size() : text.empty());
  if (call.is("hashCode")) {
    uint32_t hash = 0;
    for (const uint8_t letter : text.bytes())
      hash = hash * 31 + letter;
    return Value::of(int32_t(hash));
  }
  if (call.is("substring") && call[1].kind == Value::Number &&
      (call.size() == 2 || call[2].kind == Value::Number))
    return heap.text(text.slice(call[1].number, call.size() == 2 ? text.size() : call[2].number));
  return call.size() == 2 && call[1].kind == Value::Text ? callOnTwoStrings(heap, call) : Answer();
}

Answer callOnBuilder(Heap &heap, const Invocation &call) {
  const Object *builder = call[0].object;
  const Value content = call.is("<init>") ? heap.text("") : builder->field("content");
  if (call.is("toString"))
    return content;
  if (!call.isAnyOf({"<init>", "append"}) || call.size() > 2)
    return std::nullopt;
  const bool adds = call.size() == 2 && (call.is("append") || getLastParameter(call) != "I");
  const std::optional<std::string> part = adds ? asText(call[1], getLastParameter(call)) : "";
  heap.change(builder).fields["content"] = content.kind == Value::Text && part
                                               ? heap.text(concat(content.text, *part))
                                               : (part ? content : call[1]).asUnknown();
  return call[0];
}

Answer callOnNumbers(const Invocation &call) {
  if (call[0].kind != Value::Number)
    return std::nullopt;
  if (isBox(call.method.owner) && call.size() == 1 &&
      call.isAnyOf({"valueOf", "longValue", "booleanValue", "charValue"}))
    return call[0];
  if (call.is("toIntExact") || (isBox(call.method.owner) && call.is("intValue")))
    return Value::of(int32_t(call[0].number));
  if (call.owner == "java.lang.Math" && call.isAnyOf({"max", "min"}) && call[1].isKnown())
    return (call[0].number > call[1].number) == call.is("max") ? call[0] : call[1];
  return std::nullopt;
}

Answer callOnOptional(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  if (call.isAnyOf({"of", "ofNullable", "empty"}))
    return JdkModel::getOptional(heap, call.is("empty") ? Value::null() : call[0]);
  const Value content = call[0].object ? call[0].object->field("content") : call[0].asUnknown();
  const bool isEmpty = content.kind == Value::Null;
  if (call.isAnyOf({"map", "flatMap", "ifPresent", "ifPresentOrElse"}) && !isEmpty) {
    const Value mapped = apply(evaluator, call[1], content);
    if (!content.isKnown())
      return content;
    return call.is("map") ? JdkModel::getOptional(heap, mapped) : mapped;
  }
  if (!content.isKnown() || call.isAnyOf({"get", "orElseThrow"}))
    return content;
  if (call.isAnyOf({"isPresent", "isEmpty"}))
    return Value::of(isEmpty == call.is("isEmpty"));
  if (call.is("orElse"))
    return isEmpty ? call[1] : content;
  if (call.isAnyOf({"or", "orElseGet"}) && isEmpty)
    return apply(evaluator, call[1], {});
  if (call.isAnyOf({"or", "orElseGet"}))
    return call.is("or") ? call[0] : content;
  return std::nullopt;
}

void append(Heap &heap, const Value &container, const Value &more) {
  const std::optional<std::vector<Value>> elements = heap.getElements(more);
  if (elements && container.object &&
      container.object->elements.size() + elements->size() <= Heap::LongestContent)
    llvm::append_range(heap.change(container.object).elements, *elements);
  else
    heap.spoil(container, Heap::getInconclusiveReason(more));
}

/// The static methods that make lists and maps.
Answer makeContainer(Heap &heap, const Invocation &call) {
  const StringRef name = call.method.name;
  const StringRef owner = call.method.owner;
  const bool isKotlin = owner == "kotlin.collections.CollectionsKt";
  if (owner == "java.util.Collections" && name.starts_with("unmodifiable"))
    return call[0];
  if (owner == "java.util.Collections" && name == "addAll") {
    append(heap, call[0], call[1]);
    return Value();
  }
  if ((owner == "java.util.Map" && name == "of") || call.isAnyOf({"emptyMap", "singletonMap"}))
    return JdkModel::getMap(heap, call.arguments);
  const bool listsArguments =
      (isOneOf(owner, {"java.util.List", "java.util.stream.Stream"}) && name == "of") ||
      call.isAnyOf({"emptyList", "singletonList"}) ||
      (isKotlin && call.isAnyOf({"listOf", "mutableListOf", "arrayListOf"}));
  if (listsArguments && !StringRef(call.method.descriptor).starts_with("(["))
    return JdkModel::formatList(heap, call.arguments);
  if (listsArguments || (owner == "java.util.List" && name == "copyOf") ||
      (owner == "java.util.Arrays" && call.size() == 1 && call.isAnyOf({"asList", "stream"}))) {
    const std::optional<std::vector<Value>> elements = heap.getElements(call[0]);
    return elements ? JdkModel::formatList(heap, *elements) : Heap::getInconclusiveReason(call[0]);
  }
  return std::nullopt;
}

/// A stream and an iterator are lists too.
Answer callOnList(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  const Object &list = *call[0].object;
  if (call.is("<init>") && (call.size() == 1 || getLastParameter(call) == "I"))
    return Value();
  if (call.size() == 2 && call.isAnyOf({"<init>", "addAll", "add"})) {
    append(heap, call[0], call.is("add") ? JdkModel::formatList(heap, {call[1]}) : call[1]);
    return Value::of(1);
  }
  if (list.inconclusiveReason)
    return list.inconclusiveReason;
  if (call.isAnyOf({"size", "isEmpty"}))
    return Value::of(call.is("size") ? list.elements.size() : list.elements.empty());
  if (call.is("remove") && call[1].kind == Value::Text &&
      llvm::all_of(list.elements, [](const Value &element) { return element.isKnown(); })) {
    std::vector<Value> &elements = heap.change(&list).elements;
    heap.work += elements.size();
    const auto found = llvm::find(elements, call[1]);
    if (found == elements.end())
      return Value::of(0);
    elements.erase(found);
    return Value::of(1);
  }
  if (call.is("get"))
    return call[1].kind == Value::Number ? list.element(call[1].number) : call[1].asUnknown();
  if (call.isAnyOf({"hasNext", "next"})) {
    const Value position = list.field("position", "I");
    if (!position.isKnown())
      return position;
    if (call.is("hasNext"))
      return Value::of(size_t(position.number) < list.elements.size());
    heap.change(&list).fields["position"] = Value::of(position.number + 1);
    return list.element(position.number);
  }
  if (!call.isAnyOf({"iterator", "stream", "toList", "toArray", "map", "forEach"}))
    return std::nullopt;
  std::vector<Value> elements = list.elements;
  if (call.isAnyOf({"map", "forEach"}))
    for (Value &element : elements)
      element = apply(evaluator, call[1], element);
  if (call.is("toArray"))
    return heap.make({"java.lang.Object[]", {}, elements, Value::of(elements.size())});
  return JdkModel::formatList(heap, std::move(elements));
}

/// An entry is added even if its key is there, as look-ups start from the end.
Answer callOnMap(Heap &heap, const Invocation &call) {
  if (call.is("<init>") && getLastParameter(call).size() <= 1)
    return Value();
  if (call.isAnyOf({"<init>", "putAll", "put"})) {
    append(heap, call[0], call.is("put") ? JdkModel::getMap(heap, {call[1], call[2]}) : call[1]);
    return Value();
  }
  if (!call.isAnyOf({"get", "getOrDefault"}))
    return std::nullopt;
  const Value found = JdkModel::lookUp(heap, call[0], call[1]);
  return found.kind == Value::Null && call.is("getOrDefault") ? call[2] : found;
}

Answer callOnObject(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  const Object &object = *call[0].object;
  if (call.is("getClass"))
    return heap.classNamed(object.className);
  if (call.is("clone") && object.length)
    return heap.make(object);
  if (call.is("<init>") && isOneOf(call.owner, {ObjectClass, "java.lang.Record"}))
    return Value();
  if (call.owner == "java.lang.Enum" && call.is("<init>")) {
    heap.change(&object).fields.insert({{"$name", call[1]}, {"$ordinal", call[2]}});
    return Value();
  }
  if (call.owner == "java.lang.Enum" && call.isAnyOf({"name", "ordinal"}))
    return object.field("$" + call.method.name);
  if (isOneOf(call.owner, {"java.lang.StringBuilder", "java.lang.StringBuffer"}))
    return callOnBuilder(heap, call);
  if (isOneOf(call.owner, {"java.util.ArrayList", "java.util.LinkedList", "java.util.Vector"}))
    return callOnList(evaluator, call);
  if (isOneOf(call.owner, {"java.util.HashMap", "java.util.LinkedHashMap", "java.util.TreeMap",
                           "java.util.concurrent.ConcurrentHashMap"}))
    return callOnMap(heap, call);
  return std::nullopt;
}

} // namespace

Value JdkModel::formatList(Heap &heap, std::vector<Value> elements) {
  return heap.make({"java.util.ArrayList", {}, std::move(elements)});
}

Value JdkModel::getMap(Heap &heap, std::vector<Value> keysAndValues) {
  return heap.make({"java.util.HashMap", {}, std::move(keysAndValues)});
}

Value JdkModel::getOptional(Heap &heap, const Value &content) {
  return heap.make({"java.util.Optional", {{"content", content}}});
}

Value JdkModel::lookUp(Heap &heap, const Value &map, const Value &key) {
  const std::optional<std::vector<Value>> entries = heap.getElements(map);
  if (!entries || !key.isKnown())
    return entries ? key : Heap::getInconclusiveReason(map);
  for (size_t end = entries->size(); end >= 2; end -= 2)
    if (const Value &candidate = (*entries)[end - 2]; candidate == key || !candidate.isKnown())
      return candidate.isKnown() ? (*entries)[end - 1] : candidate;
  return Value::null();
}

std::optional<Value> JdkModel::readProperty(Heap &heap, const Invocation &call) const {
  if (call[0].kind != Value::Text)
    return call[0].asUnknown();
  const auto found = properties.find(std::string_view(call[0].text));
  if (found == properties.end())
    return heap.unknown("it depends on the system property " + quote(call[0].text));
  if (call.is("getBoolean"))
    return Value::of(found->second == "true");
  if (found->second)
    return heap.text(*found->second);
  return call.size() == 2 ? call[1] : Value::null();
}

std::optional<Value> JdkModel::call(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  const StringRef owner = call.method.owner;
  if ((owner == "java.lang.System" && call.is("getProperty")) ||
      (owner == "java.lang.Boolean" && call.is("getBoolean")))
    return readProperty(heap, call);
  if (owner == "java.util.Objects" && call.is("requireNonNull"))
    return call[0];
  if (owner == "kotlin.jvm.internal.Intrinsics" && call.method.name.starts_with("check"))
    return Value();
  if (owner == "java.util.Optional")
    return callOnOptional(evaluator, call);
  if (owner == "java.lang.Class" && call.is("desiredAssertionStatus"))
    return Value::of(0);
  if (owner == "java.lang.Class" && call.is("getName") && call[0].kind == Value::Class)
    return heap.text(call[0].text);
  if (call.is("equals") && call[0].kind == Value::Class && call[1].isKnown())
    return Value::of(call[0] == call[1]);
  if (owner.starts_with("java.util.") || owner.starts_with("kotlin."))
    if (const Answer container = makeContainer(heap, call))
      return container;
  if (call[0].kind == Value::Text && isOneOf(owner, {"java.lang.String", ObjectClass}))
    return callOnString(heap, call);
  return call[0].object ? callOnObject(evaluator, call) : callOnNumbers(call);
}

std::optional<Value> JdkModel::staticField(Evaluator &evaluator, StringRef owner, StringRef name) {
  if (owner == "java.lang.Boolean" && isOneOf(name, {"TRUE", "FALSE"}))
    return Value::of(name == "TRUE");
  if (owner == "java.util.Collections" && name == "EMPTY_MAP")
    return getMap(evaluator.heap, {});
  if (name != "TYPE" || !owner.consume_front("java.lang."))
    return std::nullopt;
  if (isOneOf(owner, {"Integer", "Character"}))
    return evaluator.heap.classNamed(owner == "Integer" ? "int" : "char");
  return evaluator.heap.classNamed(owner.lower());
}

bool JdkModel::replaces(StringRef className) const { return className.starts_with("kotlin."); }

} // namespace jvmlayout::bytecode
