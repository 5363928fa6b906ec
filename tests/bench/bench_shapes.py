"""`check`, cold, on ten times the input, in the shapes of JNI code that are hard on an analysis."""

from collections.abc import Iterator
from pathlib import Path

import native_code
from harness import Benchmark, Command
from native_code import Project

FIELD = '(*env)->GetFieldID(env, type, "count", "I")'
TYPE = 'jclass type = (*env)->FindClass(env, "bench/C0");\n'


def check(project: Project, name: str, text: str) -> Command:
    project.write_class_path(1)
    project.write(name, "#include <jni.h>\n" + text)
    return project.check(name, "--", *native_code.flags())


def callers_of_init(project: Project, count: int) -> Command:
    return check(project, "all.c", (
        f"static jfieldID ids[{count}];\nstatic int init(JNIEnv *env) {{\n{TYPE}"
        + "".join(f"if (!(ids[{n}] = {FIELD})) return -1;\n" for n in range(count))
        + "return 0;\n}\n"
        + "".join(f"jint use{n}(JNIEnv *env, jobject o) {{ return init(env) < 0 ? 0 : "
                  f"(*env)->GetIntField(env, o, ids[{n}]); }}\n" for n in range(count))))


def probes(project: Project, count: int) -> Command:
    return check(project, "all.c", (
        "".join(f"jfieldID id{n};\n" for n in range(count)) + f"void init(JNIEnv *env) {{\n{TYPE}"
        + "".join(f'id{n} = (*env)->GetFieldID(env, type, "old{n}", "I");\n'
                  f"if (!id{n}) {{ (*env)->ExceptionClear(env); id{n} = {FIELD}; }}\n"
                  for n in range(count)) + "}\n"))


def copied_ids(project: Project, count: int) -> Command:
    return check(project, "all.c", (
        "static struct Ids {" + "".join(f" jfieldID id{n};" for n in range(count)) + " } ids;\n"
        f"void init(JNIEnv *env) {{\n{TYPE}"
        + "".join(f"ids.id{n} = {FIELD};\n" for n in range(count)) + "}\n"
        + "".join(f"jint use{n}(JNIEnv *env, jobject o) {{ struct Ids copy = ids; "
                  f"return (*env)->GetIntField(env, o, copy.id{n}); }}\n" for n in range(count))))


def guards(project: Project, count: int) -> Command:
    return check(project, "all.cpp", (
        "struct Ref { JNIEnv *env; jobject ref; ~Ref() { env->DeleteLocalRef(ref); } };\n"
        "int expected(int);\nvoid all(JNIEnv *env) {\n"
        + "".join(f'Ref r{n}{{env, env->NewStringUTF("x")}};\nif (!expected({n})) return;\n'
                  for n in range(count)) + "}\n"))


def shared_header(project: Project, count: int) -> Command:
    project.write_class_path(1)
    project.write("include/helpers.h", "#include <jni.h>\n" + "".join(
        "static inline " + native_code.jni_calls(0, False, f"_{n}") for n in range(300)))
    files = [f"unit{n}.c" for n in range(count)]
    for n, file in enumerate(files):
        project.write(file, f'#include "helpers.h"\njlong use{n}(JNIEnv *env, jobject o) '
                      f"{{ return read0_{n % 300}(env, o); }}\n")
    project.write_database(files)
    return project.check("-p", ".")


def benchmarks(scratch: Path) -> Iterator[Benchmark]:
    for name, make, usual in (("callers of an `init` with as many look-ups", callers_of_init, 100),
                              ("probes with fallbacks in one function", probes, 100),
                              ("copies of a struct with as many IDs", copied_ids, 100),
                              ("guards with early returns in one function", guards, 20),
                              ("files that share 300 inline helpers", shared_header, 50)):
        large, small = (make(Project(scratch / f"{make.__name__}-{count}"), count)
                        for count in (10 * usual, usual))
        yield Benchmark(f"`check`, {10 * usual:,} {name} against {usual:,}", large, small,
                        time_ratio=15, memory_ratio=12, pairs=3)
