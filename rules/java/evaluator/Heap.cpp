#include "java/evaluator/Heap.h"

#include "model/Descriptor.h"

#include <set>

namespace jvmlayout::bytecode {
namespace {

void mergeInto(Object &merged, const Object &other, const Value &inconclusiveReason) {
  for (auto &[name, value] : merged.fields) {
    const auto found = other.fields.find(name);
    value = found == other.fields.end() ? inconclusiveReason
                                        : merge(value, found->second, inconclusiveReason);
  }
  for (const std::string &name : llvm::make_first_range(other.fields))
    merged.fields.try_emplace(name, inconclusiveReason);
  if (!merged.inconclusiveReason &&
      (other.inconclusiveReason || merged.elements.size() != other.elements.size()))
    merged.inconclusiveReason = other.inconclusiveReason.value_or(inconclusiveReason);
  for (auto [value, otherValue] : llvm::zip(merged.elements, other.elements))
    value = merge(value, otherValue, inconclusiveReason);
}

} // namespace

Value Value::initial(StringRef descriptor) {
  if (isReference(descriptor))
    return null();
  return isOneOf(descriptor, {"F", "D"}) ? Value() : of(0);
}

Value merge(const Value &a, const Value &b, const Value &inconclusiveReason) {
  if (a == b || !a.isKnown())
    return a;
  return b.isKnown() ? inconclusiveReason : b;
}

Value Object::field(StringRef name, StringRef descriptor) const {
  const auto found = fields.find(std::string_view(name));
  return found != fields.end() ? found->second
                               : inconclusiveReason.value_or(Value::initial(descriptor));
}

Value Object::element(size_t index) const {
  if (inconclusiveReason)
    return *inconclusiveReason;
  if (index < elements.size())
    return elements[index];
  const Primitive *primitive = primitiveNamed(StringRef(className).drop_back(length ? 2 : 0));
  return primitive ? Value::initial(primitive->descriptor) : Value::null();
}

Value Heap::text(StringRef content) {
  if (content.size() > LongestContent)
    return unknown("it depends on a very long string");
  work += content.size() / sizeof(Value);
  return {Value::Text, 0, strings.save(content)};
}

Value Heap::make(Object object) {
  constexpr size_t ValuesPerObject = 8;
  work += ValuesPerObject + object.elements.size();
  if (object.elements.size() > LongestContent) {
    object.elements = {};
    object.inconclusiveReason = unknown("it depends on a very long list");
  }
  return {Value::Instance, 0, "", &objects.emplace_back(std::move(object))};
}

Object &Heap::change(const Object *object) {
  if (!trials.empty() && trials.back().try_emplace(object, *object).second)
    work += object->fields.size() + object->elements.size();
  return const_cast<Object &>(*object);
}

void Heap::spoil(const Value &value, const Value &inconclusiveReason) {
  if (!value.object || value.object->payload || value.object->target)
    return;
  Object &object = change(value.object);
  object.fields.clear();
  object.inconclusiveReason = inconclusiveReason;
}

std::optional<std::vector<Value>> Heap::getElements(const Value &value) {
  const Object *object = value.object;
  if (!object || object->inconclusiveReason)
    return std::nullopt;
  std::vector<Value> elements = object->elements;
  if (object->length) {
    if (!object->length->isKnown() || uint64_t(object->length->number) > LongestContent)
      return std::nullopt;
    elements.resize(object->length->number, object->element(elements.size()));
  }
  work += elements.size();
  return elements;
}

Value Heap::getInconclusiveReason(const Value &value) {
  if (!value.object)
    return value.asUnknown();
  return value.object->inconclusiveReason.value_or(
      value.object->length.value_or(Value()).asUnknown());
}

Heap::Versions Heap::undoTrial() {
  Versions versions = std::move(trials.back());
  trials.pop_back();
  for (auto &[object, version] : versions)
    std::swap(const_cast<Object &>(*object), version);
  return versions;
}

void Heap::tryEach(size_t count, llvm::function_ref<bool(size_t)> alternative,
                   const Value &inconclusiveReason) {
  std::vector<Versions> outcomes;
  std::exception_ptr failure;
  for (size_t index = 0; index < count && !failure; ++index) {
    trials.emplace_back();
    bool completes = true;
    try {
      completes = alternative(index);
    } catch (const Undecided &) {
      failure = std::current_exception();
      outcomes.emplace_back();
    }
    Versions outcome = undoTrial();
    if (completes)
      outcomes.push_back(std::move(outcome));
  }

  std::set<const Object *> changed;
  for (const Versions &outcome : outcomes)
    for (const Object *object : llvm::make_first_range(outcome))
      changed.insert(object);
  for (const Object *object : changed) {
    std::optional<Object> merged;
    for (const Versions &outcome : outcomes) {
      const auto found = outcome.find(object);
      const Object &version = found == outcome.end() ? *object : found->second;
      work += version.fields.size() + version.elements.size();
      if (merged)
        mergeInto(*merged, version, inconclusiveReason);
      else
        merged = version;
    }
    change(object) = std::move(*merged);
  }
  if (failure)
    std::rethrow_exception(failure);
}

void Heap::forCertain(llvm::function_ref<void()> action) {
  std::vector<Versions> setAside = std::exchange(trials, {});
  try {
    action();
  } catch (...) {
    trials = std::move(setAside);
    throw;
  }
  trials = std::move(setAside);
}

} // namespace jvmlayout::bytecode
