"""Help, progress and `init`."""

import os
import pty
import re
import shlex
import subprocess

import jdks
from project import RIGHT, WRONG, WRONG_MESSAGE, ProjectTest


class Help(ProjectTest):
    def test_every_command_has_an_example_that_uses_its_options(self):
        commands = re.findall(r"^  ([a-z]+) +- ", self.call(jdks.TOOL, "--help").stdout, re.M)
        self.assertLessEqual({"check", "init", "lsp", "show"}, set(commands))
        for command in commands:
            options, examples = self.call(jdks.TOOL, command, "--help").stdout.split("EXAMPLE:")
            self.assertTrue(examples.strip())
            for example in examples.strip().splitlines():
                words = shlex.split(example.split(" -- ")[0])
                self.assertEqual(words[:2], ["jvm-layout", command])
                for option in (word for word in words if word.startswith("-")):
                    self.assertRegex(options, rf"\n  {option.split('=')[0]}\b")

    def test_version(self):
        self.assertRegex(self.call(jdks.TOOL, "--version").stdout,
                         r"^jvm-layout \d.*\nLLVM \d+\..*\nJDK 6 to \d+ \(measured: 8, ")


class Progress(ProjectTest):
    def test_on_a_terminal_only(self):
        files = [self.write(f"{name}.c", RIGHT) for name in "abc"]
        ours, theirs = pty.openpty()
        subprocess.run([jdks.TOOL, "check", *files], stderr=theirs, check=True, cwd=self.root,
                       env={**self.environment, "TERM": "xterm"})
        os.close(theirs)
        shown = b""
        while not shown.endswith(b"\n"):
            shown += os.read(ours, 4096)
        os.close(ours)
        *counts, summary = shown.decode().split("\r\x1b[K")
        self.assertIn("3 of 3 files", counts[-1])
        self.assertEqual(self.check(*files).stderr, summary.replace("\r", ""))


class Init(ProjectTest):
    def setUp(self):
        super().setUp()
        self.spec = self.root / "jvm-layout.yaml"
        self.spec.unlink()

    def test_maven_and_gradle_modules(self):
        self.environment["JAVA_HOME"] = str(jdks.require(17).home)
        for name in ("pom.xml", "core: #1/pom.xml", "app/build.gradle.kts", "later/pom.xml",
                     "later/src/main/java/A.java", "app/build/classes/java/main/B.txt"):
            self.write(name, "")
        self.compile_java("package a; class Cell { long stamp; int value; }",
                          "core: #1/target/classes")
        self.write("build/compile_commands.json", "[]")
        self.assertIn("jvm-layout check -p build", self.call(jdks.TOOL, "init").stderr)
        self.assertIn('classpath:\n  - "app/build/classes/java/main"\n'
                      '  - "core: #1/target/classes"\n  # Once they are built:\n'
                      '  # - "later/target/classes"\n', self.spec.read_text())
        self.assertIn(WRONG_MESSAGE.replace("server", "17"),
                      self.check(self.write("a.c", WRONG), status=1).stdout)

    def test_a_spec_in_another_directory_has_relative_paths(self):
        self.write("pom.xml", "")
        self.write("target/classes/.keep", "")
        spec = self.write("native/.keep", "").with_name("jvm-layout.yaml")
        self.call(jdks.TOOL, "init", "--vm", "17", "--spec", spec)
        self.assertIn('  - "../target/classes"\n', spec.read_text())

    def test_an_empty_directory_and_named_vms(self):
        self.call(jdks.TOOL, "init", "--vm", "8", "--vm", "21 -Xmx64g")
        self.assertRegex(self.call(jdks.TOOL, "show", "int[1]").stdout, "(?s)'8'.*'21 -Xmx64g'")

    def test_bad_input_loses_nothing(self):
        self.call(jdks.TOOL, "init", "--vm", "seventeen", status=2)
        self.assertFalse(self.spec.exists())
        self.spec.write_text("mine")
        self.assertIn("a spec already", self.call(jdks.TOOL, "init", "--vm=17", status=2).stderr)
        self.assertEqual(self.spec.read_text(), "mine")
