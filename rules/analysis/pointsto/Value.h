#pragma once

#include "ir/Location.h"
#include "jni/api/JniFunction.h"

#include <tuple>

namespace jvmlayout {

using ir::Point;
using ir::Procedure;
using ir::ValueId;

struct Lookup;

/// One abstract value of an expression.
struct Value {
  enum Kind : uint8_t {
    /// `text` is the reason, as the predicate of a sentence about the value.
    Unknown,
    /// Depends on a parameter, so each caller determines it.
    Symbolic,
    /// A null loaded from memory, where other code may have stored another value.
    Null,
    Integer,
    /// `origin` is the string's last literal.
    String,
    /// `number` is the function's key.
    Function,
    /// The address of `location`. For an element, `number` is the length of its array.
    Address,
    /// `text` is the FindClass name of the class, or of the object's class.
    Class,
    Object,
    /// The result of `lookup`, made by the call `origin`.
    Id,
    /// A pointer `number` bytes into an object of class `text`, read from its handle by `origin`.
    Raw,
    /// The running Java version, or a value derived from it. With `isExact` it is the device's API
    /// level, and with `isOpen` it is true at the levels in the bit mask `number`.
    Version,
    /// The variadic arguments that the call `origin` passes to the call context `number`.
    Arguments,
  };
  enum Handle : uint8_t { Local, Global, Weak };
  /// The placeholder in a String for a substring that is known only at run time.
  static constexpr char Placeholder = '\1';

  Kind kind = Unknown;
  StringRef text;
  int64_t number = 0;
  /// The class is exact, not an upper bound. For a String: it is one complete literal.
  bool isExact = false;
  /// For an Object, the receiver of a native method that may or may not be static. For an Address,
  /// one that depends on a parameter. For a Raw, one whose offset is not a constant.
  bool isOpen = false;
  /// For a Raw: the class depends on the caller; the reference is encoded as in a field.
  bool isCallerDependent = false;
  bool isEncoded = false;
  Handle handle = Local;
  /// The jvalue member that holds the value, if any. '0' for a zero-filled jvalue.
  char tag = 0;
  ir::LocationId location = 0;
  /// For a java.lang.String, its characters if they are constant.
  StringRef content;
  const Lookup *lookup = nullptr;
  Point origin;

  static Value unknown(StringRef why) { return {Unknown, why}; }
  static Value integer(int64_t number) { return {Integer, {}, number}; }
  static Value type(StringRef className, bool isExact = true) {
    return {Class, className, 0, isExact};
  }
  static Value object(StringRef className, bool isExact = false) {
    return {Object, className, 0, isExact};
  }
  static Value apiLevel() { return {Version, {}, 0, true}; }
  static Value address(ir::LocationId location, int64_t length = 0, bool isOpen = false) {
    return {.kind = Address, .number = length, .isOpen = isOpen, .location = location};
  }

  bool isNull() const { return tag == 0 && (kind == Null || (kind == Integer && number == 0)); }
  bool namesClass() const { return kind == Class || (kind == Object && isOpen); }
  bool dependsOnCaller() const {
    return kind == Symbolic || (kind == Address && isOpen) || isCallerDependent;
  }

  auto identity() const {
    return std::tie(kind, number, location, text, isExact, isOpen, isCallerDependent, isEncoded,
                    handle, tag, content, lookup, origin);
  }
  bool operator==(const Value &other) const {
    // Most unequal values differ in these members, which avoids comparing strings.
    return kind == other.kind && location == other.location && origin == other.origin &&
           lookup == other.lookup && text.size() == other.text.size() &&
           identity() == other.identity();
  }
};

inline const Value Opaque = Value::unknown("is computed in a way that is not followed");

/// The result of an unmodeled operation on `operand`.
Value derivedFrom(const Value &operand);

/// The arguments of a field or method ID lookup. `owner` may be unknown.
struct Lookup {
  bool isField = false;
  bool isStatic = false;
  Value owner;
  StringRef name;
  StringRef descriptor;

  /// `owner` and `name` are the call's unprocessed arguments.
  static Lookup of(const JniFunction &function, const Value &owner, const Value &name,
                   StringRef descriptor);
  static Lookup ofMethod(const Value &owner, const Value &name, StringRef descriptor,
                         bool isStatic = false);

  struct Hash {
    size_t operator()(const Lookup &lookup) const {
      return llvm::hash_combine(lookup.name, lookup.descriptor, lookup.owner.text,
                                lookup.owner.origin.id);
    }
  };
  bool operator==(const Lookup &) const = default;
};

/// Whether `method` is `Class.forName` or a class loader's `loadClass`.
bool loadsClass(const Lookup &method);

/// The possible values of an expression, in insertion order. Empty if it is never evaluated.
class Values {
public:
  Values() = default;
  Values(const Value &value) : items{value} {}
  static Values constant(const Value &value) {
    Values values(value);
    values.isConstant = true;
    return values;
  }

  /// Both overloads return whether a value was added.
  bool add(const Value &value);
  bool add(const Values &other);

  bool has(Value::Kind kind) const;
  Values withoutNulls() const;
  /// The only non-null value, if there is exactly one.
  std::optional<Value> only() const;
  /// The integer value, if constants alone determine it.
  std::optional<int64_t> number() const;
  /// Whether the value is nonzero, if constants alone determine that.
  std::optional<bool> truth() const;

  /// The Version value of a set that contains one. Integers in the set are assumed to be
  /// placeholders for a version that has not been read yet.
  Value version() const;

  template <typename Step>
  Values map(Step step) const {
    Values result;
    for (const Value &value : items)
      result.add(step(value));
    result.isConstant = false;
    return result;
  }

  bool empty() const { return items.empty(); }
  size_t size() const { return items.size(); }
  const Value *begin() const { return items.begin(); }
  const Value *end() const { return items.end(); }
  bool operator==(const Values &other) const { return items == other.items; }

  /// External code cannot change the value.
  bool isConstant = false;

private:
  llvm::SmallVector<Value, 2> items;
};

} // namespace jvmlayout
