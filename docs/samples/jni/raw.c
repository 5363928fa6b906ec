#include <jni.h>

// jvm-layout: mirror demo.Port
struct Port {
  char header[12];
  jint rate;
};

jint rate(jobject port) { return ((struct Port *)port)->rate; }
