// A JNIEnv and a JavaVM that record violations of the JNI specification. The program runs each
// generated native on every input, and prints a verdict for each on a line of its own.

#include "subject.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum Kind { Dead, Local, Global, Characters, Critical };
enum { MaxResources = 4096 };

/// The address of an element is the reference or pointer that the native receives.
static struct Resource {
  enum Kind kind;
} resources[MaxResources];

static struct {
  int resourceCount, monitorDepth, frameDepth, attachedThreads;
  int isPending, hasViolation;
} run;

static _Thread_local int isAttached;
static JNIEnv environment;
static JavaVM machine;

static void require(int condition) { run.hasViolation |= !condition; }

static void *createResource(enum Kind kind) {
  resources[run.resourceCount].kind = kind;
  return &resources[run.resourceCount++];
}

static enum Kind getKind(const void *resource) {
  return resource ? ((const struct Resource *)resource)->kind : Dead;
}

static int countResources(enum Kind kind) {
  int count = 0;
  for (int index = 0; index < run.resourceCount; ++index)
    count += resources[index].kind == kind;
  return count;
}

static void destroyResource(const void *resource, enum Kind kind) {
  if (!resource)
    return;
  require(getKind(resource) == kind);
  ((struct Resource *)resource)->kind = Dead;
}

/// The preconditions of every function that the specification does not exempt.
static void enterFunction(void) {
  require(isAttached && !run.isPending && countResources(Critical) == 0);
}

static jsize getLength(JNIEnv *env, jarray array) {
  enterFunction();
  require(getKind(array) != Dead);
  return 1;
}

static void setRegion(JNIEnv *env, jbyteArray array, jsize start, jsize size, const jbyte *from) {
  enterFunction();
  require(getKind(from) == Characters);
}

static jint throwError(JNIEnv *env, jthrowable error) {
  enterFunction();
  run.isPending = 1;
  return 0;
}

static void clearError(JNIEnv *env) { run.isPending = 0; }

static const char *getCharacters(JNIEnv *env, jstring string, jboolean *isCopy) {
  enterFunction();
  return createResource(Characters);
}

static void releaseCharacters(JNIEnv *env, jstring string, const char *characters) {
  destroyResource(characters, Characters);
}

static void *getCritical(JNIEnv *env, jarray array, jboolean *isCopy) {
  return createResource(Critical);
}

static void releaseCritical(JNIEnv *env, jarray array, void *elements, jint mode) {
  destroyResource(elements, Critical);
}

static jobject createLocal(JNIEnv *env, jobject object) { return createResource(Local); }
static void deleteLocal(JNIEnv *env, jobject object) { destroyResource(object, Local); }
static jobject createGlobal(JNIEnv *env, jobject object) { return createResource(Global); }
static void deleteGlobal(JNIEnv *env, jobject object) { destroyResource(object, Global); }

static jint enterMonitor(JNIEnv *env, jobject object) {
  ++run.monitorDepth;
  return 0;
}

static jint exitMonitor(JNIEnv *env, jobject object) {
  require(run.monitorDepth-- > 0);
  return 0;
}

static jint pushFrame(JNIEnv *env, jint capacity) {
  ++run.frameDepth;
  return 0;
}

static jobject popFrame(JNIEnv *env, jobject result) {
  require(run.frameDepth-- > 0);
  return NULL;
}

static jint getMachine(JNIEnv *env, JavaVM **result) {
  *result = &machine;
  return 0;
}

static jint attachThread(JavaVM *vm, void **result, void *arguments) {
  run.attachedThreads += !isAttached;
  isAttached = 1;
  *result = &environment;
  return 0;
}

static jint detachThread(JavaVM *vm) {
  run.attachedThreads -= isAttached;
  isAttached = 0;
  return 0;
}

static jint getVersion(JNIEnv *env) {
  enterFunction();
  return JNI_VERSION_1_6;
}

static int hasViolation(Native *native, jint a, jint b) {
  memset(&run, 0, sizeof run);
  jclass type = createResource(Local);
  jstring string = createResource(Local);
  jbyteArray array = createResource(Local);
  native(&environment, type, a, b, string, array, createResource(Local));
  require(countResources(Global) + countResources(Characters) + countResources(Critical) == 0);
  require(run.monitorDepth == 0 && run.frameDepth == 0 && run.attachedThreads == 0);
  return run.hasViolation;
}

static int isFaulty(Native *native) {
  int count = 0;
  for (jint a = MinInput; a <= MaxInput; ++a)
    for (jint b = MinInput; b <= MaxInput; ++b)
      count += hasViolation(native, a, b);
  return count > 0;
}

int main(void) {
  static const struct JNINativeInterface_ Functions = {
      .GetVersion = getVersion,
      .GetArrayLength = getLength,
      .SetByteArrayRegion = setRegion,
      .Throw = throwError,
      .ExceptionClear = clearError,
      .GetStringUTFChars = getCharacters,
      .ReleaseStringUTFChars = releaseCharacters,
      .GetPrimitiveArrayCritical = getCritical,
      .ReleasePrimitiveArrayCritical = releaseCritical,
      .NewLocalRef = createLocal,
      .DeleteLocalRef = deleteLocal,
      .NewGlobalRef = createGlobal,
      .DeleteGlobalRef = deleteGlobal,
      .MonitorEnter = enterMonitor,
      .MonitorExit = exitMonitor,
      .PushLocalFrame = pushFrame,
      .PopLocalFrame = popFrame,
      .GetJavaVM = getMachine,
  };
  static const struct JNIInvokeInterface_ Invocation = {.AttachCurrentThread = attachThread,
                                                        .DetachCurrentThread = detachThread};
  environment = &Functions;
  machine = &Invocation;
  isAttached = 1;
  for (int index = 0; natives[index]; ++index) {
    if (fork() == 0)
      _exit(isFaulty(natives[index]));
    int status = 0;
    wait(&status);
    // -ftrapv aborts at a signed overflow.
    puts(!WIFEXITED(status) ? "undefined" : WEXITSTATUS(status) ? "faulty" : "correct");
  }
  return 0;
}
