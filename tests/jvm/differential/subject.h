// What the generated natives and the recorder share.

#pragma once

#include <jni.h>
#include <pthread.h>
#include <stddef.h>

#ifdef __cplusplus
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>
#define CALL(receiver, function, ...) (receiver)->function(__VA_ARGS__)
#define EXPORT extern "C"
#else
#define CALL(receiver, function, ...) (*(receiver))->function(receiver, ##__VA_ARGS__)
#define EXPORT extern
#endif

enum { MinInput = -4, MaxInput = 7 };

/// The inputs of a native that continues on a new thread.
struct Task {
  JavaVM *vm;
  jint a, b;
};

typedef void Native(JNIEnv *env, jclass type, jint a, jint b, jstring string, jbyteArray array,
                    jthrowable error);

/// It ends with a null pointer.
EXPORT Native *const natives[];
