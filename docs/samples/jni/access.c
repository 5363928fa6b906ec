#include <jni.h>

JNIEXPORT void JNICALL Java_demo_Port_open(JNIEnv *env, jobject self, jlong timeout) {
  jfieldID live = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, self), "live", "Z");
  (*env)->SetIntField(env, self, live, 1);
}
