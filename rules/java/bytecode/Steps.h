#pragma once

// What a method calls, whether a class file or a DEX file holds it.

#include "java/bytecode/Linking.h"
#include "java/dex/DexClass.h"

namespace jvmlayout::bytecode {

/// Throws InputError, which names the file, for damaged code.
std::vector<dex::Step> getDexSteps(Classes &classes, Linked method);
/// The binary names in its `throws` clause.
std::vector<std::string> getDeclaredExceptions(Classes &classes, Linked method);
/// Those that are in view, as the calls name them: overrides are not among them.
std::vector<Linked> getCallees(Classes &classes, Linked method);

} // namespace jvmlayout::bytecode
