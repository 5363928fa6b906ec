"""Default fixes change nothing but the faulty operation, as a JVM shows by running the code."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import fix_programs
import jdks

SEED = 1
NATIVE_COUNT = 250
BUILD_FLAGS = ("-UVARIANT", "-DVARIANT")


def get_lines(output, tag):
    return [line for line in output.splitlines() if line.startswith(tag)]


class SafeFixes(unittest.TestCase):
    def setUp(self):
        self.jdk = jdks.require(17)
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)
        self.natives = fix_programs.generate_natives(SEED, NATIVE_COUNT)
        (self.directory / "Target.java").write_text(fix_programs.write_java_source(NATIVE_COUNT))
        self.jdk.run("javac", "-d", "classes", "Target.java", cwd=self.directory)

    def run_natives(self, source, build_flag):
        """The output of each native."""
        (self.directory / "run.c").write_text(source)
        include = self.jdk.home / "include"
        jdks.output_of("cc", "-w", "-fwrapv", "-shared", "-fPIC", build_flag, f"-I{include}",
                       f"-I{include}/linux", "-o", "run.so", "run.c", cwd=self.directory)
        outputs = self.jdk.run("java", "-ea", "-cp", "classes", "Target", self.directory / "run.so",
                               cwd=self.directory).split("//native\n")[1:]
        self.assertEqual(len(outputs), NATIVE_COUNT)
        return outputs

    def apply_fixes(self, source, *options):
        path = self.directory / "natives.c"
        path.write_text(source)
        done = subprocess.run([jdks.TOOL, "check", "--fix", *options, "--classpath=classes",
                               *self.jdk.vm(), path, "--"], cwd=self.directory, capture_output=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return path.read_text()

    def find_changed_behaviour(self, *options):
        """The indices of the natives that were edited, and of those that then misbehave."""
        original = fix_programs.write_c_source(self.natives)
        fixed = self.apply_fixes(original, *options)
        pairs = zip(original.split("//native\n")[1:], fixed.split("//native\n")[1:], strict=True)
        edited = [index for index, (old, new) in enumerate(pairs) if old != new]
        misbehaving = set()
        for flag in BUILD_FLAGS:
            before, after, reference = (self.run_natives(source, flag) for source in (
                original, fixed, fix_programs.write_c_source(self.natives, use_reference=True)))
            for index, native in enumerate(self.natives):
                expected = (get_lines(reference[index], "fault") if native.reference_body
                            else ["fault 1"] * ("fault" in native.body + native.declarations))
                if get_lines(after[index], "other") != get_lines(before[index], "other") or (
                        index in edited and get_lines(after[index], "fault") != expected):
                    misbehaving.add(index)
        return edited, sorted(misbehaving)

    def assert_each_generator_occurs(self, indices):
        count = len(fix_programs.GENERATORS)
        self.assertEqual({index % count for index in indices}, set(range(count)))

    def test_default_fixes_change_only_the_faulty_operation(self):
        edited, misbehaving = self.find_changed_behaviour()
        self.assertEqual([self.natives[index] for index in misbehaving], [])
        self.assert_each_generator_occurs(edited)

    def test_the_comparison_detects_each_kind_of_unsafe_fix(self):
        self.assert_each_generator_occurs(self.find_changed_behaviour("--unsafe-fixes")[1])
