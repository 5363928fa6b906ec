#pragma once

#include "native/clang/Bindings.h"
#include "native/clang/InactiveCode.h"

namespace jvmlayout {

/// Lowers the unit's own functions and initializers, and everything that they use. A unit that does
/// not use JNI is skipped unless `lowersWithoutJni` is true.
void lowerModule(clang::ASTContext &context, const UserCode &code, const InactiveCode &inactiveCode,
                 const Bindings &bindings, bool lowersWithoutJni, LocationMapper &locations,
                 UnitFacts &facts);

} // namespace jvmlayout
