#include <jni.h>
#include <stdint.h>
#include <stdio.h>

// Written against JDK 11, where it is right. JDK 15 changed how fields are placed.
// jvm-layout: mirror shapes.Circle
struct Circle {
  unsigned char header[12];
  uint8_t visible;
  double radius;
  int16_t layer;
  uint8_t filled;
};

JNIEXPORT jstring JNICALL Java_shapes_Circle_describe(JNIEnv *env, jobject self) {
  // Sound only under Epsilon, the collector that never moves an object.
  const struct Circle *circle = *(struct Circle **)self;
  char text[100];
  snprintf(text, sizeof text, "visible=%d filled=%d layer=%d radius=%.1f", circle->visible,
           circle->filled, circle->layer, circle->radius);
  return (*env)->NewStringUTF(env, text);
}
