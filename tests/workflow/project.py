"""A small project in a temporary directory, as a user would have it."""

import importlib
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import jdks

BUILD = jdks.TOOL.parents[1]

# HotSpot 17 has a 12-byte header, and puts the int in the gap ahead of the long.
SPEC = """\
version: 1
vms:
  server: 17
classes:
  a.Cell:
    fields:
      - long stamp
      - int value
"""
RIGHT = """\
// jvm-layout: mirror a.Cell
struct Cell {
  char header[12];
  int value;
  long long stamp;
};
"""
WRONG = RIGHT.replace("  int value;\n  long long stamp;", "  long long stamp;\n  int value;")
WRONG_CODES = ["jvm-field-order", "jvm-mirror-size", "jvm-mirror-offset"]
WRONG_MESSAGE = "'value' is at offset 24, but a.Cell.value is at 12 on 'server'"
CONSTANT = "// jvm-layout: offset a.Cell.value\nenum { /* é😀 */ VALUE = 16 };\n"


def program(name):
    return shutil.which(name) or jdks.missing(name)


def module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return jdks.missing(f"the Python module {name}")


class ProjectTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()
        self.root = self.scratch / "my prøject"
        self.write("jvm-layout.yaml", SPEC)
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
            "PATH": f"{jdks.TOOL.parent}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8",
            "XDG_CACHE_HOME": str(self.scratch / "cache"), "GIT_CONFIG_GLOBAL": os.devnull,
            **{f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER")
               for key in ("NAME", "EMAIL")}}

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def call(self, *command, status=0, **options):
        options = {"cwd": self.root, "env": self.environment, "timeout": 300, **options}
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace",
                              **options)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def check(self, *arguments, **options):
        return self.call(jdks.TOOL, "check", *arguments, **options)

    def compile_java(self, source, directory="classes"):
        jdks.require(17).run("javac", "-d", self.root / directory, self.write("Cell.java", source))
