#include "checks/Checks.h"
#include "jni/natives/Implementations.h"
#include "jni/uses/VmSupport.h"

namespace jvmlayout {

void checkJniNative(Context &context) {
  Implementations implementations;
  checkNamedNatives(context, implementations);
  checkRegisteredNatives(context, implementations);
  checkReturnedObjects(context);
  checkRequestedVersions(context);
  if (context.options.wholeProgram)
    implementations.reportMissing(context);
}

} // namespace jvmlayout
