"""A look-up is judged against each VM's own JDK, and a live JVM agrees with the verdict."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

import jdks

JAVA = """
public class Window {
    static native Object over(long address, int size);

    public static void main(String[] arguments) {
        System.load(arguments[0]);
        try {
            over(0, 0);
            System.out.print("found");
        } catch (NoSuchMethodError error) {
            System.out.print("missing");
        }
    }
}
"""

C = """
#include <jni.h>
JNIEXPORT jobject JNICALL Java_Window_over(JNIEnv *e, jclass c, jlong address, jint size) {
  jclass k = (*e)->FindClass(e, "java/nio/DirectByteBuffer");
  jmethodID make = (*e)->GetMethodID(e, k, "<init>", "(JI)V");
  return make ? (*e)->NewObject(e, k, make, address, size) : NULL;
}
"""


class ChangedSignature(unittest.TestCase):
    def test_reported_on_exactly_the_releases_where_it_fails(self):
        found = jdks.installed()
        for release in jdks.RELEASES:
            with self.subTest(release=release):
                if release not in found:
                    jdks.missing(f"JDK {release}")
                with tempfile.TemporaryDirectory() as directory:
                    self.compare(found[release], Path(directory))

    def compare(self, jdk, directory):
        (directory / "Window.java").write_text(JAVA)
        (directory / "window.c").write_text(C)
        jdk.run("javac", "Window.java", cwd=directory)
        include = jdk.home / "include"
        jdks.output_of("cc", "-shared", "-fPIC", f"-I{include}", f"-I{include}/linux",
                       "-o", "window.so", "window.c", cwd=directory)
        live = jdk.run("java", "-cp", ".", "Window", directory / "window.so", cwd=directory)
        self.assertEqual(live, "found" if jdk.release <= 17 else "missing")

        checked = subprocess.run(
            [jdks.TOOL, "check", "window.c", "--format=json", "--classpath=.",
             f"--java-home={jdk.home}", f"--vm={jdk.release}"], cwd=directory, capture_output=True)
        results = json.loads(checked.stdout)
        self.assertEqual(results["unchecked"], [])
        self.assertEqual(len(results["findings"]), 0 if live == "found" else 1)
        for finding in results["findings"]:
            self.assertIn("has no constructor '(JI)V'", finding["message"])
            self.assertIn("'(JJ)V'", finding["message"])
