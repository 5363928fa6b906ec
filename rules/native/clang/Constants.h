#pragma once

#include "native/clang/Bindings.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace jvmlayout {

/// Evaluates each bound macro, constant and enumerator. The parser must still be alive.
void collectConstants(clang::ASTContext &context, clang::Preprocessor &preprocessor,
                      const UserCode &code, const Bindings &bindings, LocationMapper &locations,
                      UnitFacts &facts);

} // namespace jvmlayout
