#pragma once

#include "java/spec/Spec.h"
#include "java/spec/Yaml.h"

namespace jvmlayout {

/// Reads one entry of `classes`.
SpecClass readSpecClass(YamlDocument &yaml, const YamlEntry &entry, ArrayRef<Vm> vms);

SpecText readSpecText(YamlDocument &yaml, const YamlNode &node, StringRef what);

} // namespace jvmlayout
