#pragma once

// The keywords of the IR's textual form, which the printer and the parser share.

#include "support/Text.h"

#include <array>

namespace jvmlayout::ir {

/// In the order of Op, from Opaque on. A Binary is written with its operator.
inline constexpr auto Mnemonics = std::to_array<StringRef>(
    {"opaque", "", "cast", "load", "store", "copy", "clear", "allocate", "free", "escape", "call",
     "spawn", "intrinsic", "yield", "row", "text", "tag", "append", "entry"});
inline constexpr auto TypeNames = std::to_array<StringRef>(
    {"void", "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "pointer", "other"});
inline constexpr auto ExitNames =
    std::to_array<StringRef>({"stop", "jump", "branch", "invoke", "return", "unwind"});

} // namespace jvmlayout::ir
