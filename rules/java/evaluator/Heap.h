#pragma once

// The values and objects of an evaluation.

#include "java/bytecode/Constants.h"

#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"

#include <deque>
#include <map>
#include <memory>

namespace jvmlayout::bytecode {

struct Object;

/// Integers of every width, and their boxes, are numbers. Floating-point values are unknown.
struct Value {
  enum Kind : uint8_t { Unknown, Null, Number, Text, Class, Instance };

  Kind kind = Unknown;
  int64_t number = 0;
  /// A string, a class's name as source spells it, or why the value is unknown.
  StringRef text = "it depends on a value that is not followed";
  const Object *object = nullptr;

  static Value of(int64_t number) { return {Number, number, ""}; }
  static Value null() { return {Null, 0, ""}; }
  /// What a field or element of this type holds at first.
  static Value initial(StringRef descriptor);

  bool isKnown() const { return kind != Unknown; }
  /// Itself if it is unknown, so that the first cause is kept; else some unknown value.
  Value asUnknown() const { return isKnown() ? Value() : *this; }
  bool operator==(const Value &) const = default;
};

/// `a` if the two are the same. Otherwise one that is unknown, or else `doubt`.
Value merge(const Value &a, const Value &b, const Value &inconclusiveReason);

struct Object {
  /// Spelt as in source, for an array too: `int[]`.
  std::string className;
  std::map<std::string, Value, std::less<>> fields;
  /// An array's elements up to the last that was set, a list's, a map's keys and values in turn, or
  /// what a lambda captured.
  std::vector<Value> elements;
  /// Of an array.
  std::optional<Value> length;
  /// Set once something that was not followed may have changed it. It stands for every field that
  /// is not listed, and for all elements.
  std::optional<Value> inconclusiveReason;
  /// What a lambda calls.
  std::optional<Reference> target;
  /// What a model of a library keeps here.
  std::shared_ptr<const void> payload;

  Value field(StringRef name, StringRef descriptor = "L") const;
  Value element(size_t index) const;
};

/// Owns objects and strings, and can try out changes to them.
class Heap {
public:
  /// The most elements of an array, and bytes of a string, that are kept.
  static constexpr size_t LongestContent = 1U << 16;

  Value text(StringRef content);
  Value classNamed(StringRef name) { return {Value::Class, 0, strings.save(name)}; }
  Value unknown(StringRef reason) { return {Value::Unknown, 0, strings.save(reason)}; }
  Value make(Object object);

  /// The one way to change an object.
  Object &change(const Object *object);
  /// Gives up what is known of the contents.
  void spoil(const Value &value, const Value &inconclusiveReason);

  /// The elements of an array or a list; nothing if they are not all in view.
  std::optional<std::vector<Value>> getElements(const Value &value);
  /// Why `getElements` gave nothing.
  static Value getInconclusiveReason(const Value &value);

  /// Runs each of `count` alternatives from the present state, and merges what they leave. One that
  /// returns false has thrown, and leaves nothing.
  void tryEach(size_t count, llvm::function_ref<bool(size_t)> alternative,
               const Value &inconclusiveReason);
  /// Runs `action` as if no alternative were being tried.
  void forCertain(llvm::function_ref<void()> action);
  size_t alternativesInProgress() const { return trials.size(); }

  /// Counts the values that have been made or copied.
  uint64_t work = 0;

private:
  using Versions = std::map<const Object *, Object>;

  Versions undoTrial();

  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver strings{allocator};
  std::deque<Object> objects;
  /// For each alternative in progress, the objects that it has changed, as they were before.
  std::vector<Versions> trials;
};

} // namespace jvmlayout::bytecode
