// Compiled as C and as C++, against a header that is generated for one VM.
#include "mirrors.h"

#include <stdio.h>

#define REPORT(name)                                                                               \
  printf(#name ": %s\n",                                                                           \
         probed_Probed_##name##_matches(env) ? "matches" : probed_Probed_##name##_mismatch(env))

#ifdef __cplusplus
extern "C"
#endif
    JNIEXPORT void JNICALL
    Java_probed_Probed_report(JNIEnv *env, jclass type, jobject circle) {
  (void)type;
  REPORT(Circle);
  REPORT(Point);
  REPORT(Empty);
  REPORT(Worker);
  REPORT(Failure);
  if (probed_Probed_Circle_matches(env)) {
    // The program has allocated too little for a collection to be moving the object.
    const struct probed_Probed_Circle *raw = *(const struct probed_Probed_Circle **)circle;
    printf("values: %lld %d %g\n", (long long)raw->Shape_id, raw->id, raw->radius);
  }
  fflush(stdout);
}
