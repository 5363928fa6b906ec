# flake8: noqa: F821
"""lit supplies `config`. docs/architecture.md lists the substitutions."""

import glob
import importlib
import os
import pathlib
import shutil
import sys

import lit.formats

config.name = "jvm-layout"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]
config.test_source_root = os.path.dirname(__file__)

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_root, "bin"), config.llvm_tools, os.environ["PATH"]]
)
config.environment["HOME"] = os.path.join(config.test_exec_root, "home")
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
config.environment["LC_ALL"] = "C.UTF-8"

# The tests that need a JDK are written for release 17.
jdk = os.environ.get("JVM_LAYOUT_JDK17") or min(
    glob.glob("/usr/lib/jvm/java-17-openjdk*"), default=None
)
if jdk:
    config.available_features.add("jdk17")
    config.environment["JAVA_HOME"] = jdk
    config.environment["PATH"] = os.path.join(jdk, "bin") + os.pathsep + config.environment["PATH"]

JNA = "/usr/share/java/jna.jar"
if jdk and os.path.exists(JNA):
    config.available_features.add("jna")
if os.path.exists("/usr/share/mingw-w64/include") and os.path.exists("/usr/i686-linux-gnu/include"):
    config.available_features.add("cross-headers")
sys.dont_write_bytecode = True
sys.path.append(os.path.join(config.source_root, "tests", "jvm"))
jdk25 = importlib.import_module("jdks").installed().get(25)
if jdk25:
    config.available_features.add("jdk25")
# Android's jni.h, with what the tests take from the JDK's: stdio.h, a newer version, and any
# pointer as the argument of AttachCurrentThread.
ANDROID_JNI = pathlib.Path("/usr/include/android/nativehelper/jni.h")
if ANDROID_JNI.exists():
    config.available_features.add("android-jni")
    android_jni_directory = pathlib.Path(config.test_exec_root, "android-jni")
    android_jni_directory.mkdir(exist_ok=True)
    (android_jni_directory / "jni.h").write_text(
        "#include <stdio.h>\n#define JNI_VERSION_1_8 0x00010008\n"
        + ANDROID_JNI.read_text().replace("JNIEnv**", "void*"))
    config.environment["ANDROID_JNI_DIRECTORY"] = str(android_jni_directory)
else:
    lit_config.note(f"skipped the runs against Android's jni.h, as {ANDROID_JNI} is missing")
kotlinc = shutil.which("kotlinc")
if kotlinc:
    config.available_features.add("kotlin")

# An empty configuration keeps this project's own from reaching a build directory inside it.
SETUP = (
    "rm -rf %t && mkdir -p %t/.git && echo '{}' > %t/.clang-tidy"
    " && split-file --leading-lines %s %t && cd %t"
)
plugin = os.path.join(config.build_root, "lib", "jvm-layout-tidy.so")
config.substitutions += [
    # Unpacks the test's own files into a fresh directory that stands for a repository, and enters it.
    ("%{setup}", SETUP),
    ("%{status}", f"sh {config.test_source_root}/expect-status.sh"),
    ("%{expect}", f"sh {config.test_source_root}/expect-findings.sh {plugin} %s"),
    ("%{fixes}", f"sh {config.test_source_root}/expect-fix.sh {plugin}"),
    ("%{unsafe-fixes}", f"sh {config.test_source_root}/expect-fix.sh --unsafe {plugin}"),
    ("%{tidy}", f"clang-tidy --quiet --load={plugin} '--checks=-*,jvm-*'"),
    ("%{plugin}", plugin),
    ("%{jni}", f"-I{jdk}/include -I{jdk}/include/linux"),
    ("%{javac-jna}", f"javac -cp {JNA} -d classes"),
    ("%{javac-ffm}", f"{jdk25 and jdk25.tool('javac')} -d classes"),
    ("%{exactly}", "FileCheck %s '--implicit-check-not={{: (error|warning|remark|unchecked): }}'"),
    ("%{android-platform}", f"sh {config.test_source_root}/android/make-platform.sh"),
    ("%{kotlinc}", str(kotlinc)),
    ("%{jdk}", str(jdk)),
    ("%{python}", sys.executable),
    ("%{root}", config.source_root),
    ("%{build}", config.build_root),
]

for major in (14, 19, 22):
    if major != config.llvm_major and shutil.which(f"clang-tidy-{major}"):
        config.available_features.add("other-clang-tidy")
        config.substitutions.append(("%{other-tidy}", f"clang-tidy-{major}"))

FEATURES = {"jdk17", "jdk25", "jna", "cross-headers", "kotlin", "other-clang-tidy",
            "android-jni"}
missing = FEATURES - config.available_features
if missing and os.environ.get("JVM_LAYOUT_REQUIRE_ALL") == "1":
    lit_config.fatal(f"nothing may be skipped, but these are missing: {', '.join(missing)}")
