#pragma once

#include "jni/lookups/LookupAnswers.h"

namespace jvmlayout {

/// Sees that a corrected descriptor leaves no use of its ID wrong, where that would turn a clean
/// exception into a crash.
class DescriptorFixes {
public:
  explicit DescriptorFixes(Context &context);

  /// Adds the accessors that must change with the finding's fix. The fix becomes a suggestion
  /// if the ID may have other uses, and is removed if a use would be wrong.
  void complete(Finding &finding, const LookupAnswers::Judged &lookup);

private:
  std::string obstacleAt(const Site &use, const Lookup &old, const Lookup &corrected, Fix &fix);

  Context &context;
  JniAnalysis &jni;
  std::map<const Lookup *, std::vector<const Site *>> uses;
  /// For methods and for fields: whether some call gets an ID that could be any.
  std::array<bool, 2> hasUnknownUse{};
};

} // namespace jvmlayout
