#include <jni.h>

jfieldID label(JNIEnv *env) {
  jclass type = (*env)->FindClass(env, "demo/Port");
  return (*env)->GetFieldID(env, type, "label", "Ljava/lang/Object;");
}
