#pragma once

#include "mirrors/Arrangement.h"

namespace jvmlayout {

/// Thrown where a fix would change what the code means, or has no one right form.
class NoFix : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The one fix that all of a struct's findings share.
struct Repair {
  std::optional<Fix> fix;
  std::string obstacle;

  /// One finding of a struct is enough to have the note on a suggestion, or on why there is no fix.
  void attachTo(Finding &finding, bool addsNote) const;
};

/// Gives each member its right type and, in an overlay, its right offset.
Repair repairMembers(const Mirror &mirror);

/// The same, and puts a copy's members in the tightest order. A copy's types change only with
/// `correctTypes`.
Repair repairOrder(const Mirror &mirror, bool correctTypes);

/// The edits that give the struct these own members. A slot with no member is padding. Throws
/// NoFix.
std::vector<Edit> rewriteMembers(const RecordFact &record, ArrayRef<Slot> slots);

} // namespace jvmlayout
