"""Android Gradle modules, and classes that come as DEX files, APKs and AARs."""

import json
import struct
import zipfile
import zlib

import android
import class_files
import jdks
from workspace import Workspace

JAVAC = "app/build/intermediates/javac/{0}/compileJavaWithJavac/classes"
ABIS = {"arm64-v8a": "aarch64-none-linux-android24",
        "armeabi-v7a": "armv7-none-linux-androideabi24"}
#: A pointer is a jlong only on the 64-bit ABIs.
NATIVE = """typedef struct JNINativeInterface *JNIEnv;
__attribute__((visibility("default"))) void Java_app_Engine_stop(JNIEnv *e, void *self, long p) {}
"""


def smali(name, *members):
    return "\n".join([f".class public L{name};", ".super Ljava/lang/Object;", *members])


class Module(Workspace):
    def setUp(self):
        super().setUp()
        (self.root / "jvm-layout.yaml").unlink()
        self.environment.update(ANDROID_HOME="", ANDROID_SDK_ROOT="")
        self.write("settings.gradle", "")
        self.write("app/build.gradle.kts", "android {\n  compileSdk = 35\n  // minSdk = 19\n"
                   "  defaultConfig { minSdk = libs.versions.oldest.get().toInt() }\n}\n")
        self.write("gradle/libs.versions.toml", '[versions]\noldest = "26"\n')
        self.write("app/src/main/cpp/engine.c", NATIVE)
        self.source = self.write("app/src/main/java/app/Engine.java",
                                 "package app; class Engine { native void stop(long handle); }")

    def build(self, abis=ABIS):
        jdks.require(17).run("javac", "-d", self.root / JAVAC.format("release"), self.source)
        self.write(JAVAC.format("debug") + "/app/Engine.class", "another variant's")
        for abi in abis:
            self.write(f"app/.cxx/tools/release/{abi}/compile_commands.json", json.dumps([{
                "directory": str(self.root), "file": "app/src/main/cpp/engine.c",
                "command": f"/ndk/clang --target={ABIS[abi]} -c app/src/main/cpp/engine.c"}]))

    def test_every_abi_is_checked(self):
        self.build(["arm64-v8a"])
        status, _, errors = self.check(".")
        self.assertEqual(status, 0, errors)
        self.assertIn("checking for 'android 26' and 'android 35'", errors)
        self.assertIn("checked 1 native", errors)
        self.build()
        status, output, errors = self.check(".")
        self.assertEqual(status, 1, errors)
        self.assertRegex(output, r"engine.c:2:.*error: .*parameter 3 .*'jlong'")

    def test_the_merged_manifest_has_the_last_word(self):
        self.build()
        self.write("app/build/intermediates/merged_manifest/release/task/AndroidManifest.xml",
                   '<uses-sdk android:minSdkVersion="28" android:targetSdkVersion="35" />')
        self.assertIn("'android 28' and 'android 35'", self.check(".")[2])

    def test_init_writes_a_spec_that_gives_the_same_result(self):
        self.build()
        before = self.check(".")[:2]
        status, _, errors = self.run_here(jdks.TOOL, "init")
        self.assertEqual(status, 0, errors)
        spec = (self.root / "jvm-layout.yaml").read_text()
        for text in ("android 26", "android 35", JAVAC.format("release")):
            self.assertIn(text, spec)
        self.assertEqual(self.check(".")[:2], before)

    def test_a_module_that_is_not_built_fails(self):
        status, _, errors = self.check(".")
        self.assertEqual(status, 2)
        self.assertRegex(errors, "error: .*build")


class Archives(Workspace):
    def pack(self, name, entries):
        with zipfile.ZipFile(self.root / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for entry, content in entries.items():
                archive.writestr(entry, content)
        return name

    def show(self, path):
        (self.root / "jvm-layout.yaml").unlink(missing_ok=True)
        return self.run_here(jdks.TOOL, "show", "--all", "--format=json", "--vm=android 30",
                             "--classpath", path)

    def sizes(self, path):
        status, output, errors = self.show(path)
        self.assertEqual(status, 0, errors)
        return {entry["class"]: entry["size"] for entry in json.loads(output)["layouts"]}

    def test_every_dex_file_of_an_app_is_read(self):
        first = android.assemble([smali("a/A", ".field x:J")]).read_bytes()
        second = android.assemble([smali("a/A"), smali("a/B")]).read_bytes()
        for name, directory in (("app.apk", ""), ("app.aab", "base/dex/")):
            with self.subTest(name):
                self.pack(name, {directory + "classes2.dex": second,
                                 directory + "classes.dex": first,
                                 "assets/other.dex": b"no class loader reads this"})
                self.assertEqual(self.sizes(name), {"a.A": 16, "a.B": 8})

    def test_a_library(self):
        self.pack("classes.jar", {"a/A.class": class_files.build("a/A")})
        self.pack("lib.aar", {"classes.jar": (self.root / "classes.jar").read_bytes()})
        self.assertEqual(self.sizes("lib.aar"), {"a.A": 8})

    def test_damage_is_named(self):
        good = android.assemble([smali("a/A", ".field x:J")]).read_bytes()
        many_classes = good[12:96] + struct.pack("<I", 2**31) + good[100:]
        for content, cause in (
                (good[:-1] + bytes([good[-1] ^ 1]), "its checksum is wrong"),
                (good[:150], "cannot read the DEX file"),
                (good[:4] + b"099" + good[7:], "its version is 99"),
                (good[:8] + struct.pack("<I", zlib.adler32(many_classes)) + many_classes,
                 "cannot read the DEX file")):
            with self.subTest(cause):
                status, _, errors = self.show(self.pack("app.apk", {"classes.dex": content}))
                self.assertEqual(status, 2)
                self.assertIn(cause, errors)
                self.assertIn("app.apk", errors)

    def test_whether_a_method_throws_is_read_from_its_code(self):
        dex = android.assemble([smali(
            "a/A", ".method static quiet()V\n.registers 0\nreturn-void\n.end method",
            ".method static loud()V\n.registers 1\nnew-instance v0, Ljava/lang/Error;\nthrow v0\n"
            ".end method")])
        self.write("jvm-layout.yaml", f"version: 1\nvms: [android 30]\nclasspath: [{dex}]\n")
        self.write("a.c", """#include <jni.h>
            jobject call(JNIEnv *e) {
              jclass type = (*e)->FindClass(e, "a/A");
              (*e)->CallStaticVoidMethod(e, type, (*e)->GetStaticMethodID(e, type, NAME, "()V"));
              return (*e)->NewGlobalRef(e, type);
            }""")
        for name, is_reported in (("quiet", False), ("loud", True)):
            _, output, errors = self.check("a.c", "--", f"-I{android.HEADER.parent}",
                                           f'-DNAME="{name}"')
            self.assertIn("0 unchecked", errors)
            self.assertEqual("[jvm-jni-exception]" in output, is_reported, output)


class Idioms(Workspace):
    def report(self, source, *flags):
        self.write("jvm-layout.yaml", "version: 1\nvms: [android 30]\nclasspath: [classes]\n")
        jdks.require(17).run("javac", "-d", self.root / "classes",
                             self.write("A.java", "class A { static void put(long wide) {} }"))
        _, output, errors = self.check(self.write("a.cpp", source), "--",
                                       f"-I{android.HEADER.parent}", *flags)
        self.assertIn("; 0 unchecked", errors)
        return output

    def test_a_va_list_is_followed_where_it_is_a_struct(self):
        source = """#include <jni.h>
            static void call(JNIEnv *e, jclass type, ...) {
              va_list list;
              va_start(list, type);
              e->CallStaticVoidMethodV(type, e->GetStaticMethodID(type, "put", "(J)V"), list);
              va_end(list);
            }
            void put(JNIEnv *e) { call(e, e->FindClass("A"), VALUE); }"""
        for target in ABIS.values():
            with self.subTest(target):
                flags = [f"--target={target}", "-ffreestanding"]
                self.assertEqual(self.report(source, *flags, "-DVALUE=1LL"), "")
                self.assertIn("[jvm-jni-access]", self.report(source, *flags, "-DVALUE=1"))

    def test_a_container_that_a_loop_fills_has_no_constant_size(self):
        source = """#include <jni.h>
            #include <vector>
            void send(JNIEnv *e, int count) {
              std::vector<const char *> lines;
              REPEAT lines.push_back("line");
              for (const char *line : lines)
                e->NewStringUTF(line);
            }"""
        self.assertEqual(self.report(source, "-DREPEAT="), "")
        self.assertIn("[jvm-jni-reference]", self.report(source, "-DREPEAT=while (count--)"))
