#pragma once

// How C types must agree with Java's, where values cross between the two.

#include "ir/Function.h"
#include "java/Jvm.h"
#include "model/Descriptor.h"

namespace jvmlayout {

/// `jint` for `I`, `jstring` for a String, `jobject` for most other references.
std::string getJniType(StringRef descriptor);

/// What is wrong with the variadic arguments of a call to this method; empty if nothing is.
std::string variadicProblem(ArrayRef<NativeType> arguments, const MethodType &method,
                            StringRef methodName);

/// What is wrong with a function that implements a native method; empty if nothing is.
/// `declared` is null where the method is not known.
std::string signatureProblem(Jvm &jvm, const ir::Function &function, const MethodType &method,
                             StringRef methodName, const Member *declared);

/// The same, for JNI_OnLoad or JNI_OnUnload.
std::string hookProblem(const ir::Function &function);

} // namespace jvmlayout
