#include <jni.h>

JNIEXPORT void JNICALL Java_demo_Port_open(JNIEnv *env, jobject self, jint timeout) {}
