"""JNI's versions and its function table, against each JDK."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import jdks

JAVA = """
public class Loader {
    public static void main(String[] libraries) {
        for (String library : libraries) {
            try {
                System.load(library);
                System.out.println(true);
            } catch (UnsatisfiedLinkError error) {
                System.out.println(false);
            }
        }
    }
}
"""
VERSIONS = [0, 1, -1, 0x10001, 0x10002, 0x10003, 0x10004, 0x10006, 0x10008,
            *(major << 16 for major in (9, 10, 11, 17, 19, 20, 21, 22, 24, 25))]
NEW_FUNCTIONS = ("GetModule", "IsVirtualThread", "GetStringUTFLengthAsLong")


class JniVersions(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name).resolve()

    def check(self, source, release):
        """The newest JDK's jni.h has every function."""
        include = jdks.require(max(jdks.RELEASES)).home / "include"
        (self.directory / "checked.c").write_text("#include <jni.h>\n" + source)
        done = subprocess.run([jdks.TOOL, "check", "--format=json", f"--vm={release}", "checked.c",
                               "--", f"-I{include}", f"-I{include}/linux"],
                              cwd=self.directory, capture_output=True)
        return json.loads(done.stdout)

    def test_a_result_of_the_load_hook_is_reported_where_the_jvm_rejects_it(self):
        libraries = [self.directory / f"{index}.so" for index in range(len(VERSIONS))]
        for version, library in zip(VERSIONS, libraries):
            (self.directory / "hook.c").write_text(f"int JNI_OnLoad() {{ return {version}; }}")
            jdks.output_of("cc", "-shared", "-o", library, "hook.c", cwd=self.directory)
        (self.directory / "Loader.java").write_text(JAVA)
        jdks.require(8).run("javac", "Loader.java", cwd=self.directory)
        for release in jdks.RELEASES:
            with self.subTest(release=release):
                loaded = jdks.require(release).run("java", "-cp", self.directory, "Loader",
                                                   *libraries).split()
                accepted = [not self.check("JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *unused) "
                                           f"{{ return {version}; }}", release)["findings"]
                            for version in VERSIONS]
                self.assertEqual(dict(zip(VERSIONS, accepted)),
                                 dict(zip(VERSIONS, (word == "true" for word in loaded))))

    def test_a_failure_code_beside_a_version_is_correct(self):
        report = self.check("""
            static jint initialize(JavaVM *vm) { return vm ? JNI_VERSION_1_6 : JNI_ERR; }
            JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *unused) {
              JNIEnv *env;
              if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_OK) return JNI_FALSE;
              return initialize(vm);
            }""", 8)
        self.assertEqual((report["findings"], report["unchecked"]), ([], []))

    def test_a_function_is_reported_where_the_header_lacks_it(self):
        calls = "".join(f"(*env)->{name}(env, object);\n" for name in NEW_FUNCTIONS)
        for release in jdks.RELEASES:
            with self.subTest(release=release):
                header = (jdks.require(release).home / "include/jni.h").read_text()
                report = self.check(f"void use(JNIEnv *env, jobject object) {{\n{calls}}}", release)
                self.assertEqual([finding["message"].split()[0] for finding in report["findings"]],
                                 [name for name in NEW_FUNCTIONS
                                  if not re.search(rf"\*{name}\)", header)])

    def test_a_call_behind_a_test_of_the_version_is_no_finding(self):
        report = self.check("""
            jboolean isVirtual(JNIEnv *env, jobject thread) {
              return (*env)->GetVersion(env) >= JNI_VERSION_21
                  && (*env)->IsVirtualThread(env, thread);
            }""", 17)
        self.assertEqual(report["findings"], [])
