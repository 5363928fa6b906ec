#pragma once

// The layouts of java.lang.foreign, which adds no padding by itself.

#include "model/foreign/Target.h"
#include "model/foreign/Type.h"

namespace jvmlayout::foreign {

/// A constant of `ValueLayout`, such as `JAVA_INT`.
std::optional<Type> ffmConstant(StringRef name, const Target &target);

/// An entry of `Linker.canonicalLayouts()`, such as `long`.
std::optional<Type> ffmCanonical(StringRef name, const Target &target);

/// What the JDK would refuse is laid out all the same, and has a defect.
Type ffmGroup(Type::Kind kind, ArrayRef<TypeRef> members);
Type ffmSequence(uint64_t count, const TypeRef &element);

/// The alignment that the layout has unless `withByteAlignment` changes it.
uint64_t getNaturalAlignment(const Type &layout);

/// What the layout is, such as "a sequence or padding by value", if a linker rejects it as a
/// parameter or a result. Otherwise empty.
std::string findLinkerRejection(const Type &layout, const Target &target);

} // namespace jvmlayout::foreign
