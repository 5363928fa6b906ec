"""The generated keep rules, given to a real ProGuard: all are needed, and together they suffice.

Each shrunk jar is run on a JVM. The check must agree with that run, from the jar and the rules.
"""

import json
import re
import subprocess
import unittest
from pathlib import Path

import jdks
import live

SOURCES = Path(__file__).parent / "shrinking"
#: It keeps the entry point without its class's name, which the native code must ask for itself.
ENTRY = """-keep class Start { public static void main(java.lang.String[]); }
-dontwarn
-dontnote
-dontoptimize
"""


def without_one(rules):
    """Each way to leave out a whole rule, or one member of a rule that has several."""
    for index, rule in enumerate(rules):
        others = rules[:index] + rules[index + 1:]
        yield rule, others
        members = re.findall(r"(?<=[{;]) [^;}]+;", rule)
        for member in members if len(members) > 1 else []:
            yield member, [*others, rule.replace(member, "")]


class KeepRules(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.jdk = jdks.require(8)
        cls.proguard = jdks.debian_jar("proguard")
        cls.directory = live.scratch()
        start = cls.directory / "Start.java"
        start.write_text("public class Start {"
                         " public static void main(String[] words) { app.App.main(words); } }")
        live.javac(cls.jdk, cls.directory / "classes", SOURCES / "App.java", start)
        cls.flags = [f"-I{cls.jdk.home}/include", f"-I{cls.jdk.home}/include/linux"]
        jdks.output_of("gcc", "-shared", "-fPIC", *cls.flags, SOURCES / "app.c", "-o",
                       cls.directory / "libapp.so")
        # ProGuard reads the whole class library for each run, unless it gets only this much.
        needed = [f"java/lang/{name}.class" for name in ("Object", "Throwable", "Exception")]
        cls.jdk.run("jar", "xf", cls.jdk.home / "jre/lib/rt.jar", *needed, cwd=cls.directory)

    def tool(self, android, *words):
        (self.directory / "jvm-layout.yaml").write_text(
            f"version: 1\nvms: [8]\njava-homes: [{self.jdk.home}]\nclasspath: [classes]\n"
            f"android: {{{android}}}\n")
        done = subprocess.run([jdks.TOOL, *words, SOURCES / "app.c", "--spec=jvm-layout.yaml", "--",
                               *self.flags], cwd=self.directory, capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done.stdout

    def findings(self, android):
        report = self.tool(android, "check", "--checks=-*,jvm-jni-shrinker", "--format=json")
        return json.loads(report)["findings"]

    def works_with(self, rules):
        (self.directory / "rules.pro").write_text(ENTRY + "\n".join(rules))
        (self.directory / "shrunk.jar").unlink(missing_ok=True)
        self.jdk.run("java", "-XX:TieredStopAtLevel=1", "-cp", self.proguard, "proguard.ProGuard",
                     "-injars", "classes", "-outjars", "shrunk.jar", "-libraryjars",
                     ".(java/**)", "-printmapping", "mapping.txt", "@rules.pro", cwd=self.directory)
        return subprocess.run([self.jdk.tool("java"), "-cp", "shrunk.jar", "Start",
                               self.directory / "libapp.so"],
                              cwd=self.directory, capture_output=True).returncode == 0

    def test_every_rule_is_needed_and_no_other(self):
        rules = re.findall(r"(?m)^-.*", self.tool("", "generate", "--keep-rules"))
        self.assertGreaterEqual(len(rules), 10)
        self.assertTrue(self.works_with(rules))
        self.assertEqual(self.findings("shrunk: shrunk.jar, mapping: mapping.txt"), [])
        self.assertEqual(self.findings("keep-rules: rules.pro"), [])

        for dropped, rest in without_one(rules):
            with self.subTest(dropped=dropped):
                self.assertFalse(self.works_with(rest))
                self.assertNotEqual(self.findings("shrunk: shrunk.jar, mapping: mapping.txt"), [])
                self.assertNotEqual(self.findings("keep-rules: rules.pro"), [])
