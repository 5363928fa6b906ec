#pragma once

#include "model/Layout.h"
#include "native/RecordFacts.h"

namespace jvmlayout {

/// What one member of a struct stands for.
struct Match {
  /// From the least to the most serious fault; a member gets a finding for its most serious.
  enum Verdict : uint8_t { Filler, Right, Stray, Static, WrongType, WrongOffset, UnknownField };

  const MemberFact *member = nullptr;
  Verdict verdict = Filler;
  /// The field that it names, if it names one.
  const PlacedField *field = nullptr;
  /// For Static, the static field's qualified name.
  std::string staticField;
  /// Its fault is reported with another mirror that has the same member, such as the parent's.
  bool isRepeat = false;
  /// A comment on the member turns off the finding for its offset or type.
  bool isSuppressed = false;
};

/// One entry for each member, in order, with the members of a parent's mirror in its place.
std::vector<Match> matchMembers(const RecordFact &record, const Layout &layout, bool isCopy,
                                StringRef vmName);

bool typeFits(const NativeType &type, const PlacedField &field, bool isCopy);

/// The field that `name` or `Owner.name` means.
const PlacedField *findField(const Layout &layout, StringRef name);

/// "; did you mean ...?" for a name that findField does not find, or why it is no instance field.
std::string hintForField(const Layout &layout, StringRef name);

} // namespace jvmlayout
