#pragma once

#include "jni/Analysis.h"

namespace jvmlayout {

/// What one site comes to on one VM, over all the values that can reach it. Which of them really
/// does may hang on a condition, so there is a fault only if every one is at fault.
class Verdict {
public:
  void pass() { passed = true; }
  void fail(std::string message);
  void markInconclusive(std::string reason);
  /// Passes if there is no problem.
  void judge(std::string problem) { problem.empty() ? pass() : fail(std::move(problem)); }

  bool isMixed() const { return passed && !faults.empty(); }
  bool isFault() const { return !faults.empty() && !passed && inconclusiveReasons.empty(); }
  bool isRight() const { return passed && faults.empty() && inconclusiveReasons.empty(); }
  const std::string &fault() const { return faults.front(); }
  /// Why it is neither; empty when it is one of the two, or when nothing reaches the site.
  std::string whyOpen() const;

private:
  bool passed = false;
  std::vector<std::string> faults;
  std::vector<std::string> inconclusiveReasons;
};

/// Counts the site as checked, or lists it as unchecked if any VM leaves it open.
/// `subject` is the member or class that it is about, if that is known.
void account(Context &context, CheckCounts::Kind kind, const Site &site,
             ArrayRef<std::string> reasons, StringRef subject = {});

/// Lists as unchecked the pointers to such JNI functions that are passed on, kept or chosen among.
void listIndirectCalls(Context &context, bool (JniFunction::*predicate)() const);

/// Lists as unchecked the functions that could not be read, and the calls that hand the JNIEnv to a
/// system header's code.
void listUnreadCode(Context &context);

} // namespace jvmlayout
