"""The path checks against the executions of random natives, each run on every input.

JVM_LAYOUT_SEED and JVM_LAYOUT_NATIVES choose another sample.
"""

import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

import differential_programs as programs
import jdks

NATIVE_COUNT = int(os.environ.get("JVM_LAYOUT_NATIVES", "400"))
SEED = int(os.environ.get("JVM_LAYOUT_SEED", "1"))
SUPPORT = Path(__file__).resolve().parent / "differential"
CHECKS = "-*," + ",".join(f"jvm-jni-{name}" for name in (
    "exception", "release", "critical", "reference", "thread", "null"))


class DifferentialTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        include = jdks.require(17).home / "include"
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.root = Path(scratch.name).resolve()
        cls.flags = ["-w", f"-I{SUPPORT}", f"-I{include}", f"-I{include}/linux"]
        cls.generators = [programs.Generator(random.Random(f"{SEED}:{index}"), index)
                          for index in range(NATIVE_COUNT)]
        cls.sources = [generator.generate_source() for generator in cls.generators]
        owners = cls.write_sources()
        verdicts = cls.execute_natives()
        cls.correct, cls.faulty = ({index for index, verdict in enumerate(verdicts)
                                    if verdict == kind} for kind in ("correct", "faulty"))
        report = cls.run_linter()
        cls.reported, cls.unchecked = (
            {owners[entry["file"], entry["line"]]: f"{entry['line']}: {entry[message_key]}"
             for entry in report[key]}
            for key, message_key in (("findings", "message"), ("unchecked", "reason")))

    @classmethod
    def write_sources(cls):
        """Returns the index of the native that each file and line belongs to."""
        owners = {}
        for file, is_cxx in (("plain.c", False), ("rich.cpp", True)):
            lines = programs.PRELUDE.splitlines()
            for index, generator in enumerate(cls.generators):
                for line in cls.sources[index].splitlines() if generator.is_cxx == is_cxx else ():
                    lines.append(line)
                    owners[file, len(lines)] = index
            (cls.root / file).write_text("\n".join(lines) + "\n")
        names = ", ".join(generator.name for generator in cls.generators)
        (cls.root / "table.c").write_text(
            f'#include "subject.h"\nNative {names};\nNative *const natives[] = {{{names}, 0}};\n')
        return owners

    @classmethod
    def execute_natives(cls):
        jdks.output_of("gcc", "-ftrapv", "-pthread", *cls.flags, "rich.cpp", "plain.c", "table.c",
                       SUPPORT / "recorder.c", "-lstdc++", "-o", "recorder", cwd=cls.root)
        return jdks.output_of(cls.root / "recorder").split()

    @classmethod
    def run_linter(cls):
        done = subprocess.run(
            [jdks.TOOL, "check", "--format=json", "--vm=17", f"--checks={CHECKS}", "plain.c",
             "rich.cpp", "--", *cls.flags], cwd=cls.root, capture_output=True, text=True,
            env={**os.environ, "JVM_LAYOUT_CACHE_MIB": "0"})
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr)
        return json.loads(done.stdout)

    def assert_empty(self, indices):
        shortest = sorted(indices, key=lambda index: len(self.sources[index]))[:4]
        self.assertEqual(len(indices), 0, "".join(
            f"\n{self.reported.get(index, 'no finding')}\n{self.sources[index]}"
            for index in shortest))

    def test_each_state_machine_has_correct_and_faulty_natives(self):
        for indices in (self.correct, self.faulty):
            self.assertEqual({self.generators[index].machine_name for index in indices},
                             set(programs.MACHINES))

    def test_no_correct_native_has_a_finding(self):
        self.assert_empty(self.correct & self.reported.keys())

    def test_no_faulty_native_passes_silently(self):
        self.assert_empty(self.faulty - self.reported.keys() - self.unchecked.keys())

    def test_most_natives_are_decided(self):
        undecided = self.unchecked.keys() - self.reported.keys()
        print(f"{len(self.correct)} correct, {len(self.faulty)} faulty, {len(undecided)} unchecked")
        self.assertLessEqual(len(undecided), 0.1 * NATIVE_COUNT)
