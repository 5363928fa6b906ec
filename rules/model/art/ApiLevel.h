#pragma once

// The API levels at which ART's rules change.

#include "model/Vm.h"

namespace jvmlayout::android {

/// Before this, Android ran Dalvik.
constexpr unsigned OldestLevel = 21;
constexpr unsigned FieldsByType = 22;
constexpr unsigned NarrowFields = 23;
constexpr unsigned FourByteText = 23;
constexpr unsigned LargestGapFirst = 24;
constexpr unsigned CriticalNatives = 26;
constexpr unsigned GrowingLocals = 26;
constexpr unsigned SmallestGapFirst = 31;
constexpr unsigned CriticalByName = 31;
constexpr unsigned UnmodifiableStaticFinals = 37;
/// A set of levels is a 64-bit mask.
constexpr unsigned HighestLevel = 63;

/// Whether a VM string is meant as `android N`.
bool namesArt(StringRef text);
/// Throws InputError unless it is well formed.
Vm parseArt(StringRef text);

} // namespace jvmlayout::android
