#pragma once

// The states of the state machines that the JNI specification defines.

#include "ir/Instruction.h"

namespace jvmlayout {

/// The typestates of StateTrait::Exception. The trait is 0 if no exception is pending.
namespace exceptions {
enum : uint8_t {
  /// Treated as pending only once the code tests for it.
  Latent,
  /// Already reported.
  Stale,
  Likely,
  Thrown,
  Found,
  /// ExceptionDescribe has printed it, on a VM where that does not clear it.
  Described,
  /// External code has received the JNIEnv. `Term::left` may hold the previous state.
  Unknown,
  FailedLookup,
};
} // namespace exceptions

/// The typestates of StateTrait::Pinned, per pointer. `Term::left` is the array or the string.
namespace pointers {
enum : uint8_t { Held, Released, Settled };
} // namespace pointers

/// The typestates of StateTrait::Frame, per local frame or per JNIEnv of an attachment.
namespace frames {
enum : uint8_t { Pushed, Popped, Attached, Detached };
/// The key of the frame member that holds the enclosing frame.
constexpr ir::Key Outer = 4;
} // namespace frames

} // namespace jvmlayout
