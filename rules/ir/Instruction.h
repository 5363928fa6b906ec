#pragma once

// A small, typed intermediate representation of C and C++, independent of Clang, JNI and Java.

#include "ir/Type.h"

#include "llvm/ADT/SmallVector.h"

#include <compare>
#include <cstdint>

namespace jvmlayout::ir {

/// Identifies an instruction and its result. 0 is the unknown value.
using ValueId = uint32_t;
using BlockId = uint32_t;
/// Identifies a function, variable, member or class across modules.
using Key = uint64_t;

enum class Op : uint8_t {
  // Constants and addresses have no side effects, and so belong to no block.
  Unknown,
  /// The constant `number`. A null pointer is 0.
  Integer,
  /// The string constant `text`.
  String,
  /// The function whose key is `number`.
  Function,
  /// The implementation of the virtual method `number` in the receiver's dynamic class.
  Method,
  /// The address of the intrinsic `text`.
  IntrinsicAddress,
  /// Parameter `number`.
  Parameter,
  /// The variadic arguments (`...`) of the function.
  Rest,
  /// The address of the variable whose key is `number`.
  Global,
  Local,
  /// The address of the member whose key is `number`, in the object at operand 0.
  Member,
  /// The address of the first element of the array at operand 0, whose length is `number`.
  Array,
  /// The address operand 0, offset by operand 1 elements of `number` bytes.
  Element,

  /// A value that lowering does not model. It is imprecise, and may differ on each execution.
  Opaque,
  /// Applies the Operator `number` to operands 0 and 1.
  Binary,
  /// The integer operand 0, converted to the instruction's type.
  Cast,
  /// Loads from the address operand 0.
  Load,
  /// Stores operand 1 to the address operand 0.
  Store,
  /// Copies the object at operand 1 to operand 0. Operand 2, if any, is an array's element count.
  Copy,
  /// Fills the object at operand 0 with zeros.
  Clear,
  /// Heap allocation and deallocation.
  Allocate,
  Free,
  /// Transfers operand 0 to an owner that is not tracked.
  Escape,
  /// Calls operand 0. The other operands are the arguments.
  Call,
  /// Like Call, but on a new thread.
  Spawn,
  /// Calls `text`, a function that the analysis models by name.
  Intrinsic,
  /// Sets the function's return value to operand 0.
  SetResult,

  // Row, Text and Tag evaluate to operand 0 and annotate it.
  /// Operand 0 is an induction variable with the initial value operand 1 and the step `number`.
  Row,
  /// The relevant value is the string that operand 0 points to.
  Text,
  /// Operand 0 is stored as the union member `text`.
  Tag,

  /// The address of a new element of the container at operand 0.
  Append,
  /// The address of the entry for operand 1 in the container at operand 0.
  Entry,
};

/// Every function has two implicit parameters before its declared ones, even if they are unused.
constexpr unsigned ObjectParameter = 0, ResultParameter = 1, FirstParameter = 2;

/// The `number` of an Array that is a container, and of one whose length is unknown.
constexpr int64_t DynamicLength = -1, UnknownLength = INT32_MAX;

/// The globals that hold the current exception, and the member that holds an object's dynamic
/// class.
constexpr Key ThrownObject = 1, ThrownType = 2, ClassOfObject = 3;
/// The synthetic members in which the path analysis stores array and container elements.
constexpr Key ArrayItems = 0, ContainerItems = 1;

/// `file` is an index into `Module::texts`.
struct Position {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const Position &) const = default;
};

struct Operand {
  enum Flag : uint8_t {
    /// The callee may modify the pointee.
    Writable = 1,
    /// The pointee is a single pointer or string, which the callee may assign.
    Settable = 2,
    /// The callee can call intrinsics through this operand.
    ReachesEnv = 4,
    /// The operand is, or points to, an ID that an intrinsic returned.
    IsMemberId = 8,
    /// No handle, ID, name or function is reachable from the pointee's type.
    NoJniData = 16,
  };

  ValueId value = 0;
  /// An index into `Module::types`, set where the declared type is needed.
  uint32_t type = 0;
  uint8_t flags = 0;

  bool is(Flag flag) const { return flags & flag; }
};

struct Instruction {
  enum Flag : uint32_t {
    /// A Store that initializes a constant, or a Global that is a constant with an initializer.
    Constant = 1,
    /// A Store that only the first call executes, or the Escape of the static local that it sets.
    Once = 2,
    /// A Local whose address is never taken.
    Plain = 4,
    PerThread = 8,
    /// A Load or Store of one character.
    Character = 16,
    /// A call whose result is discarded: an expression statement.
    Discarded = 32,
    /// A Function that a system header declares, and one that a system header also defines.
    Library = 64,
    LibraryBody = 128,
    /// A Function that has no side effects and returns the same result for the same object.
    Pure = 256,
    /// A Call that the code expects to throw.
    MayThrow = 512,
    /// A Call that cannot throw.
    NoThrow = 8192,
    /// An Intrinsic that models the preceding Call. It is ignored if that callee is analyzed.
    Synthetic = 1024,
    /// A Load or Store through a pointer, with an access type that the source code chose.
    Indirect = 2048,
    /// A Load of a member that is part of a struct copy.
    Copied = 4096,
    /// A Global that no other module can reference.
    Internal = 16384,
    /// A Store of a pointer from whose type no argument of an intrinsic is reachable.
    StoresNoJniData = 32768,
    /// An Opaque value that can take every value of its type, and so is not imprecise.
    Nondeterministic = 1 << 16,
    /// A Function of the C++ standard library. Its results are imprecise, as no model covers it.
    Unmodeled = 1 << 17,
    /// A Member that only a library model has, such as the size of a container.
    Ghost = 1 << 18,
    /// A Function that can return again after a non-local jump, as `setjmp` does.
    ReturnsTwice = 1 << 19,
    /// A Join whose result is a view of operand 0, and not a copy.
    Aliasing = 1 << 20,
    /// A Function that ends the calling thread, as `pthread_exit` does.
    ExitsThread = 1 << 21,
  };

  Op op = Op::Unknown;
  Type type = Type::Other;
  uint32_t flags = 0;
  /// An index into `Module::texts`.
  uint32_t text = 0;
  /// For a String or an Intrinsic, the packed file range of its token; see `Point::range`.
  int64_t number = 0;
  BlockId block = 0;
  Position position;
  llvm::SmallVector<Operand, 2> operands;

  bool is(Flag flag) const { return flags & flag; }
  bool isOrdered() const { return op >= Op::Opaque; }
  bool isCall() const { return op == Op::Call || op == Op::Spawn; }
  Key key() const { return static_cast<Key>(number); }
  /// Returns 0 if `index` is out of range.
  ValueId operand(size_t index) const {
    return index < operands.size() ? operands[index].value : 0;
  }
};

} // namespace jvmlayout::ir
