// The checks of JNI's protocol. Each tells of its own kinds among the faults that the paths show.

#include "checks/Checks.h"
#include "jni/report/PathDiagnosticBuilder.h"

namespace jvmlayout {

void checkJniException(Context &context) {
  emitBugReports(context, BugReport::Pending, BugReport::ExceptionUnknown);
}

void checkJniRelease(Context &context) {
  emitBugReports(context, BugReport::ReleasedTwice, BugReport::FrameNeverPushed);
}

void checkJniCritical(Context &context) {
  emitBugReports(context, BugReport::InCritical, BugReport::UnknownInCritical);
}

void checkJniReference(Context &context) {
  emitBugReports(context, BugReport::UsedAfterDelete, BugReport::GlobalEscaped);
}

void checkJniThread(Context &context) {
  emitBugReports(context, BugReport::ForeignEnvironment, BugReport::EndsAttached);
}

void checkJniNull(Context &context) {
  emitBugReports(context, BugReport::NullArgument, BugReport::WeakUsed);
}

} // namespace jvmlayout
