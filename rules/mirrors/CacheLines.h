#pragma once

#include "java/Jvm.h"

namespace jvmlayout {

/// Two fields of one class on one VM.
struct FieldPair {
  const Jvm *jvm = nullptr;
  const Layout *layout = nullptr;
  const PlacedField *first = nullptr;
  const PlacedField *second = nullptr;
};

/// Whether they fall into one line at some address that the VM may give the object.
bool canShareLine(const FieldPair &pair, unsigned lineSize);

/// The field that the algorithm of JDK 15 moved into a superclass's hole, if the older one would
/// have kept the two apart.
const PlacedField *movedIntoHole(const FieldPair &pair, unsigned lineSize);

/// A change to the Java classes that has been laid out, and keeps the two apart on all these VMs.
std::optional<std::string> findCure(ArrayRef<FieldPair> pairs, unsigned lineSize);

} // namespace jvmlayout
