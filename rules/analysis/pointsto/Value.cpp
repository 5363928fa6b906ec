#include "analysis/pointsto/Value.h"

#include "analysis/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

Value derivedFrom(const Value &operand) {
  if (operand.dependsOnCaller())
    return {Value::Symbolic};
  if (operand.kind == Value::Version)
    return {Value::Version};
  return operand.kind == Value::Unknown ? Value::unknown(operand.text) : Opaque;
}

Lookup Lookup::of(const JniFunction &function, const Value &owner, const Value &name,
                  StringRef descriptor) {
  Lookup lookup{function.is(JniFunction::Field), function.is(JniFunction::Static),
                Value::unknown("cannot be followed"), name.text, descriptor};
  if (name.kind != Value::String) {
    lookup.owner = Value::unknown("or name is not a compile-time constant");
    lookup.name = "";
  } else if (owner.namesClass()) {
    lookup.owner = Value::type(owner.text, owner.isExact || owner.isOpen);
  } else if (owner.kind == Value::Unknown || owner.kind == Value::Symbolic) {
    lookup.owner = {owner.kind, owner.text};
  }
  return lookup;
}

Lookup Lookup::ofMethod(const Value &owner, const Value &name, StringRef descriptor,
                        bool isStatic) {
  return of({.traits = static_cast<uint16_t>(isStatic ? JniFunction::Static : 0)}, owner, name,
            descriptor);
}

bool loadsClass(const Lookup &method) {
  return method.descriptor.starts_with("(Ljava/lang/String;") &&
         method.descriptor.ends_with(")Ljava/lang/Class;") &&
         (method.name == "loadClass" ||
          (method.name == "forName" && method.owner.text == "java/lang/Class"));
}

bool Values::add(const Value &value) {
  if (items.size() > limits::Values || llvm::is_contained(items, value))
    return false;
  items.push_back(items.size() < limits::Values ? value : Value::unknown("can be too many things"));
  return true;
}

bool Values::add(const Values &other) {
  if (!other.empty())
    isConstant = other.isConstant && (isConstant || empty());
  if (empty()) {
    items = other.items;
    return !empty();
  }
  bool grew = false;
  for (const Value &value : other)
    grew |= add(value);
  return grew;
}

bool Values::has(Value::Kind kind) const {
  return llvm::any_of(items, [&](const Value &value) { return value.kind == kind; });
}

Values Values::withoutNulls() const {
  Values result = *this;
  llvm::erase_if(result.items, [](const Value &value) { return value.isNull(); });
  return result;
}

std::optional<Value> Values::only() const {
  const Values rest = withoutNulls();
  return rest.size() == 1 ? std::optional(*rest.begin()) : std::nullopt;
}

Value Values::version() const {
  auto rest = llvm::make_filter_range(
      items, [](const Value &value) { return value.kind != Value::Integer && !value.isNull(); });
  return llvm::hasSingleElement(rest) ? *rest.begin() : Value{Value::Version};
}

std::optional<int64_t> Values::number() const {
  return isConstant && size() == 1 && has(Value::Integer) ? std::optional(begin()->number)
                                                          : std::nullopt;
}

std::optional<bool> Values::truth() const {
  std::optional<bool> agreed;
  for (const Value &value : items) {
    // An Address may be null, as it may come from an allocation that fails.
    if (!isConstant ||
        !llvm::is_contained({Value::Integer, Value::String, Value::Function}, value.kind) ||
        agreed == value.isNull())
      return std::nullopt;
    agreed = !value.isNull();
  }
  return agreed;
}

} // namespace jvmlayout
