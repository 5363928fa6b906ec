"""`check .` and the hook's command on projects as their builds leave them."""

import json
import os
import shutil
import time

import jdks
from workspace import Workspace, program

PORT = """package demo;
public class Port { static final int MODE = 3; static native int open(long timeout); }
"""
OPEN = "JNIEXPORT jint JNICALL Java_demo_Port_open(JNIEnv *e, jclass c, jlong t) {{ return {}; }}\n"
SPEC = "version: 1\nvms: [17]\nclasspath: [target/classes]\n"
JNI = "#include <jni.h>\n"
ANDROID_CLASSES = "intermediates/javac/release/compileReleaseJavaWithJavac/classes"


class Project(Workspace):
    """A git repository that ignores `build` and `target`, with no spec."""

    def setUp(self):
        super().setUp()
        (self.root / "jvm-layout.yaml").unlink()
        self.environment.update(ANDROID_HOME="", ANDROID_SDK_ROOT="", ANDROID_NDK_HOME="",
                                JAVA_HOME=str(jdks.require(17).home))
        self.run_here(program("git"), "init", "-q")
        self.write(".gitignore", "build\ntarget\n.cxx\n")

    def compile_java(self, text=PORT, name="src/main/java/demo/Port.java", output="target/classes"):
        jdks.require(17).run("javac", "-d", self.root / output, self.write(name, text))

    def assert_passes(self, *words):
        status, output, errors = self.check(*(words or ["."]), "--fail-on-unchecked")
        self.assertEqual(status, 0, output + errors)
        return errors

    def assert_result(self, expected_status, expected_text, *words, **environment):
        status, output, errors = self.check(*(words or ["."]), **environment)
        self.assertEqual(status, expected_status, output + errors)
        self.assertIn(expected_text, output + errors)


class JavacHeaders(Project):
    def setUp(self):
        super().setUp()
        self.compile_java()

    def test_any_name_for_the_header(self):
        for name in ("demo_Port.h", "Port.h", "generated/bindings.h"):
            with self.subTest(name):
                self.write("port.cpp",
                           f'#include "{name}"\n' + OPEN.format("demo_Port_MODE"))
                self.assertIn("checked 1 native", self.assert_passes())
                self.write("port.cpp",
                           f'#include "{name}"\n' + OPEN.format(0).replace("jlong", "int"))
                self.assert_result(1, "[jvm-jni-native]")

    def test_a_library_header_is_still_reported_as_missing(self):
        for use in ("CODEC_VERSION", "codec_get_version()"):
            with self.subTest(use):
                self.write("port.c", JNI + '#include "codec.h"\n' + OPEN.format(use))
                self.assert_result(2, "'codec.h' file not found")

    def test_code_that_a_missing_macro_may_enable_is_unchecked(self):
        self.write("port.c", JNI + '#include "config.h"\n#ifdef HAVE_CODEC\nint codec;\n#endif\n'
                   + OPEN.format(0))
        self.assert_result(1, "'config.h' is missing", ".", "--fail-on-unchecked")

    def test_a_native_is_called_ahead_of_its_definition(self):
        self.write("port.c", '#include "demo_Port.h"\n'
                   "jint reopen(JNIEnv *e) { return Java_demo_Port_open(e, 0, 1); }\n"
                   + OPEN.format(0))
        self.assert_passes()

    def test_a_jdk_class(self):
        self.write("options.c", '#include "java_net_SocketOptions.h"\n'
                   "jint get(void) { return java_net_SocketOptions_SO_TIMEOUT; }\n"
                   '_Static_assert(java_net_SocketOptions_SO_TIMEOUT == 0x1006, "");\n')
        self.assert_passes("options.c")


class Flags(Project):
    def setUp(self):
        super().setUp()
        self.compile_java()
        self.write("src/port.c", JNI + "#include <version.h>\n" + OPEN.format("VERSION"))

    def test_a_header_in_an_ignored_directory(self):
        self.write("build/generated/version.h", "#define VERSION 3\n")
        self.assert_passes()
        self.assert_passes("--only-related", "src/port.c")

    def test_a_system_directory_from_the_user_comes_first(self):
        self.write("src/port.c", JNI + "#include <version.h>\n#include <other.h>\n"
                   + OPEN.format("VERSION"))
        self.write("compat/version.h", "#error\n")
        self.write("compat/other.h",
                   JNI + 'static void f(JNIEnv *e) { (*e)->FindClass(e, "demo/Prot"); }')
        (self.scratch / "version.h").write_text("#define VERSION 3\n")
        self.assert_result(1, "compat/other.h:2:", ".", "--", "-isystem", self.scratch)

    def test_an_excluded_directory_supplies_no_header(self):
        self.write("vendor/version.h", "#define VERSION 3\n")
        self.write("jvm-layout.yaml", SPEC + "exclude: [vendor]\n")
        self.assert_result(2, "add '-- -Ivendor'")

    def test_a_macro_that_only_the_build_defines(self):
        self.write("src/version.h", "")
        self.assert_result(2, "add '-- -DVERSION=VALUE'")

    def test_a_flags_file(self):
        (self.scratch / "version.h").write_text("#define VERSION NUMBER\n")
        self.write("src/compile_flags.txt", "\ufeff-I\r\n../..\r\n\r\n-DNUMBER=3\r\n-std=c++20\r\n")
        self.assert_passes()
        self.assert_passes("src/port.c", "--classpath=target/classes")
        self.write("src/compile_flags.txt", "-I../.. -DNUMBER=3\n")
        self.assert_result(2, "write each argument on a line of its own")

    def test_each_language_gets_its_own_standard(self):
        self.write("src/version.h",
                   "#define VERSION 3\n_Static_assert(__STDC_VERSION__ == 199901, \"\");\n")
        self.write("src/other.cc", JNI + "static_assert(__cplusplus == 202002);\n")
        self.assert_result(0, "checked 1 native", ".", "--", "-std=c++20", "-std=c99")

    def test_inline_headers(self):
        for extension in ("inl", "ipp", "tcc"):
            name = f"find.{extension}"
            self.write(name, JNI + 'inline void f(JNIEnv *e) { e->FindClass("demo/Prot"); }\n')
            self.assert_result(1, "demo/Prot", name, "--classpath=target/classes")

    def test_the_hook_takes_the_databases_of_a_whole_run(self):
        (self.scratch / "version.h").write_text("#define VERSION 3\n")
        self.write("src/port.h", JNI + "#include <version.h>\n")
        entries = json.dumps([{"directory": str(self.root), "file": "src/port.c",
                               "arguments": ["cc", "-I..", "-c", "src/port.c"]}])
        self.write("build.gradle", "android {\n  minSdk 24\n}\n")
        self.compile_java(output=f"build/{ANDROID_CLASSES}")
        for directory in ("build/debug", ".cxx/tools/release/x86_64"):
            with self.subTest(directory):
                database = self.write(f"{directory}/compile_commands.json", entries)
                for words in (["."], ["--only-related", "src/port.c"],
                              ["--only-related", "src/port.h"]):
                    self.assert_passes(*words)
                database.unlink()


class ClassDirectories(Project):
    def setUp(self):
        super().setUp()
        self.write("native/port.c", JNI + OPEN.format(0))

    def test_beside_another_modules_classes(self):
        for build_file, main, other in (
                ("pom.xml", "target/classes", "target/test-classes"),
                ("build.gradle", "build/classes/java/main", "build/classes/java/test"),
                ("build.gradle.kts", "build/classes/kotlin/main", "build/classes/kotlin/jvm/main")):
            with self.subTest(other):
                shutil.rmtree(self.root / "lib", ignore_errors=True)
                self.write(f"lib/{build_file}", "")
                self.compile_java("package demo; class Main {}", "lib/Main.java", f"lib/{main}")
                self.compile_java(name="lib/Port.java", output=f"lib/{other}")
                self.assertIn("checked 1 native", self.assert_passes())

    def test_flutter(self):
        for name in ("pubspec.yaml", "android/settings.gradle", "android/app/src/main/cpp/.keep"):
            self.write(name, "")
        self.write("android/app/build.gradle", "android {\n  minSdk 24\n}\n")
        self.compile_java(name="android/app/src/main/java/demo/Port.java",
                          output=f"build/app/{ANDROID_CLASSES}")
        self.assertIn("checked 1 native", self.assert_passes())

    def test_gradle_levels(self):
        self.write("settings.gradle", "")
        self.write("app/src/main/cpp/.keep", "")
        self.compile_java(output=f"app/build/{ANDROID_CLASSES}")
        self.write("gradle/libs.versions.toml", '[versions]\nsdk = "30"\nandroid-min-sdk = "24"\n'
                   'compile_sdk = "36"\n[libraries]\nandroid-min-sdk = "1"\n')
        self.write("gradle.properties", "# app.oldest=21\napp.oldest=24\n")
        self.write("build.gradle", "ext { minSdkVersion = 24\n versions = [newest: 36] }\n")
        self.write("buildSrc/src/main/kotlin/Versions.kt", "const val MIN_SDK: Int = 24\n")
        for settings in (
                "compileSdk 36\nproductFlavors { dev { minSdk 30 } }\ndefaultConfig { minSdk 24 }",
                "compileSdk 36\ndefaultConfig { minSdk 26 }\nproductFlavors { old { minSdk 24 } }",
                "exclude '**/*.so'\nminSdk 24\n/*\nminSdk 21\n*/\ntargetSdk 36 // minSdk 22",
                "compileSdk {\n  version = release(36)\n}\nminSdk { version = release(24) }",
                "compileSdkVersion 'android-36'\nminSdkVersion(24)",
                "compileSdk = libs.versions.compile.sdk.get().toInt()\n"
                "minSdk = Integer.parseInt(libs.versions.android.min.sdk.get())",
                "compileSdkVersion versions.newest\nminSdkVersion rootProject.ext.minSdkVersion",
                "compileSdk safeExtGet('absent', 36)\nminSdk safeExtGet('minSdkVersion', 21)",
                'compileSdk = 36\nminSdk = (findProperty("app.oldest") as String).toInt()',
                "compileSdk = 36\nminSdk = Versions.MIN_SDK"):
            with self.subTest(settings):
                self.write("app/build.gradle", f"android {{\n{settings}\n}}\n")
                self.assertIn("for 'android 24' and 'android 36'", self.assert_passes())


class SilentPasses(Project):
    def setUp(self):
        super().setUp()
        self.compile_java()
        self.write("port.c", JNI + OPEN.format(0))

    def test_a_run_that_checks_nothing_fails(self):
        self.write("plain.c", "int plain(void) { return 0; }\n")
        self.write("windows.c", JNI + "#ifdef _WIN32\n" + OPEN.format(0) + "#endif\n")
        for words in (["plain.c"], ["windows.c"], [".", "--checks=-*"]):
            self.assert_result(2, "nothing was checked", *words)
        self.assert_passes("--only-related", "plain.c")

    def test_pins_with_no_native_code(self):
        (self.root / "port.c").unlink()
        self.write("jvm-layout.yaml", SPEC + "classes: {demo.Port: {size: 64}}\n")
        self.assert_result(1, "[jvm-pinned-layout]")

    def test_jnr_is_unchecked(self):
        self.compile_java("package jnr.ffi; public class Pointer {}", "Pointer.java", "build/jnr")
        jdks.require(17).run("javac", "-cp", self.root / "build/jnr",
                             "-d", self.root / "target/classes",
                             self.write("Libc.java", "interface Libc { jnr.ffi.Pointer get(); }"))
        self.write("pom.xml", "")
        self.assert_result(1, "JNR is not supported, so Libc is not checked", ".",
                           "--fail-on-unchecked")

    def test_stale_classes(self):
        source = "src/main/java/demo/Port.java"
        self.assert_passes("--only-related", "port.c", source)
        os.utime(self.root / source, (time.time() + 5,) * 2)
        self.assert_result(2, "is older than its source", "--only-related", "port.c", source)
        self.assertEqual(self.check(".")[0], 0)
        self.assert_result(1, f"{source}: unchecked: ", ".", "--fail-on-unchecked")

    def test_an_ignored_source_with_natives_of_its_own_is_checked(self):
        (self.root / "port.c").unlink()
        self.write("build/port_wrap.c", JNI + OPEN.format('!(*e)->FindClass(e, "demo/Prot")'))
        self.assert_result(1, "build/port_wrap.c:2:")

    def test_other_ignored_sources_are_listed(self):
        shutil.copy(self.root / "port.c", self.write("build/copy/port.c", ""))
        self.write("build/deps/other.c",
                   JNI + "#include <absent.h>\nvoid Java_other_A_b(void) {}\n")
        report = json.loads(self.check(".", "--format=json")[1])
        self.assertEqual((report["findings"], [each["file"] for each in report["unchecked"]]),
                         ([], ["build/copy/port.c", "build/deps/other.c"]))

    def test_git_is_missing_or_refuses_the_checkout(self):
        self.assertNotIn("git", self.assert_passes())
        self.assert_result(0, "git is not on PATH", ".", PATH=str(self.scratch))
        self.assert_result(0, "git refuses the checkout (fatal: detected dubious ownership", ".",
                           GIT_TEST_ASSUME_DIFFERENT_OWNER="1", GIT_CONFIG_GLOBAL=os.devnull,
                           GIT_CONFIG_NOSYSTEM="1")

    def test_a_file_that_clang_rejects(self):
        self.write("complex.cpp", JNI + "double f(JNIEnv *e, _Complex double z) { return z; }\n")
        self.assert_result(2, "implicit conversion from '_Complex double'", "complex.cpp")


class MissingNative(Project):
    def setUp(self):
        super().setUp()
        self.compile_java(PORT.replace(" }", "\n  native void close(); }"))
        self.write("port.c", JNI + OPEN.format(0))

    def test_it_is_reported_at_its_declaration(self):
        self.assert_result(1, "src/main/java/demo/Port.java:3:15: warning: the native method")

    def test_a_baseline_entry_at_the_first_implementation_still_applies(self):
        # With no Java source the finding stands there, as it does in older baselines.
        source = self.root / "src/main/java/demo/Port.java"
        moved = source.rename(self.scratch / "Port.java")
        self.assert_passes(".", "--write-baseline", "known.json")
        self.assertIn('"file": "port.c"', (self.root / "known.json").read_text())
        moved.rename(source)
        self.assert_passes(".", "--baseline", "known.json")

    def test_a_suppression_at_the_first_implementation(self):
        self.write("port.c", JNI + "// NOLINTNEXTLINE(jvm-jni-native)\n" + OPEN.format(0))
        self.assert_passes()
