#pragma once

#include "engine/Finding.h"
#include "model/foreign/Type.h"
#include "native/HeaderFacts.h"

#include <map>

namespace jvmlayout::foreign {

/// How one value differs from its C type. The clause goes on from the value's name.
struct Difference {
  /// Whose Java type another could put right.
  enum Cure : uint8_t { None, OfValue, OfPointee, OfElements };

  Level level = Level::Error;
  std::string clause;
  Cure cure = None;
  std::optional<int64_t> expected;
  std::optional<int64_t> actual;
  /// Advice that needs no other target's types.
  std::string hint;
};

/// A difference on one target, and where it lies.
struct Fault : Difference {
  JavaSite site;
  /// Such as `parameter 2 of a.B.f(int, int)`.
  std::string subject;
  std::optional<CLocation> cLocation;
  std::string note;
};

/// What a comparison finds on one target.
struct Verdict {
  std::vector<Fault> faults;
  /// Why some of it was not compared.
  std::string inconclusiveReason;
  /// The C type of each subject, at fault or not, as advice must hold on every target.
  std::map<std::string, const CType *> counterparts;
};

} // namespace jvmlayout::foreign
