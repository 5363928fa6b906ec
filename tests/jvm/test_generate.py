"""Generated headers in real compilers, and their probes in real JVMs."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

import class_files
import jdks

HERE = Path(__file__).parent / "generate"
CLASSES = ["Circle", "Point", "Empty", "Worker", "Failure"]
COMPACT = "25 -XX:+UseCompactObjectHeaders"
WARNINGS = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wcast-qual -Wundef -Werror".split()
C11 = ["-xc", "-std=c11"]
CXX17 = ["-xc++", "-std=c++17", "-Wold-style-cast", "-Wzero-as-null-pointer-constant"]
SYSTEM_HEADERS = ("complex errno inttypes iso646 limits math netdb signal stdbool stdio stdlib "
                  "stdnoreturn termios sys/stat unistd").split()
AWKWARD = (
    "auto register signed union typedef restrict _Bool _Atomic delete operator template namespace "
    "and xor_eq bool nullptr asm typeof errno stdin NULL EOF I complex noreturn linux unix "
    "st_mtime sa_handler h_addr PRId64 B0 M_PIf assert offsetof static_assert int32_t uint8_t "
    "header padding_12 a$b a_b a$$b this$0 $ $1 __x _X _ x x_ m_x X errno_ größe 名前 𝑥 "
    "a_Awkward_SIZE"
).split()
# No Java compiler writes these, but a class file can hold them.
HOSTILE = ["two words", "back\\", "line\nend", "??", "*", 'quo"te', "\u202eflip", "vm=a", "1st"]


def compiler(*names):
    return next(filter(None, map(shutil.which, names)), None) or jdks.missing(names[-1])


def jni_flags():
    include = jdks.require(17).home / "include"
    return [f"-isystem{include}", f"-isystem{include}/linux"]


def class_file(name, fields):
    """A class with the given names and descriptors for fields."""
    return class_files.build(name, [class_files.Field(*field) for field in fields])


class InDirectory(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.directory = Path(scratch.name)

    def run_here(self, *command):
        return jdks.output_of(*command, cwd=self.directory)

    def generate(self, *arguments, into="mirrors.h"):
        header = self.run_here(jdks.TOOL, "generate", *arguments)
        (self.directory / into).write_text(header, encoding="utf-8")
        return header


class CompileTest(InDirectory):
    def assert_compiles(self, file, *flags):
        for names in (["gcc"], ["clang-19", "clang"]):
            for language in (C11, CXX17, ["-xc", "-std=gnu11", "-D_GNU_SOURCE"]):
                with self.subTest(names[-1], language=language[1]):
                    self.run_here(compiler(*names), "-fsyntax-only", *WARNINGS, *flags, *language,
                                  file)

    def assert_passes_check(self, file, *options):
        report = json.loads(self.run_here(jdks.TOOL, "check", file, "--format=json", *options,
                                          "--checks=*,-jvm-hierarchy-gap", "--", *jni_flags()))
        self.assertEqual((report["findings"], report["unchecked"]), ([], []))
        self.assertEqual(report["checked"]["mirrors"],
                         (self.directory / file).read_text("utf-8").count("// jvm-layout: mirror"))

    def test_awkward_names(self):
        (self.directory / "classes/a").mkdir(parents=True)
        (self.directory / "classes/a/*Hostile.class").write_bytes(class_file(
            "a/*Hostile", [(name, "I") for name in HOSTILE] + [("twin", "I"), ("twin", "J")]))
        fields = [{"name": name, "type": ("byte", "long", "Object")[index % 3]}
                  for index, name in enumerate(AWKWARD)]
        classes = {"a.Awkward": {"fields": fields},
                   "a.Sub$größe": {"extends": "a.Awkward", "fields": fields[::4]},
                   "a_Awkward": {"fields": ["int x"]}, "a.Empty": {"fields": []},
                   "FILE": {"fields": ["int FILE"]}, "jobject": {"fields": ["int x"]}}
        vms = {"a */ b": "8", "ends\\": "21 -Xmx64g", "why??/": COMPACT, "x,y /*": "17",
               "ü": "17 -XX:ObjectAlignmentInBytes=32"}
        (self.directory / "jvm-layout.yaml").write_text(json.dumps(
            {"version": 1, "vms": vms, "classpath": ["classes"], "classes": classes},
            ensure_ascii=False), encoding="utf-8")
        self.generate(*classes, "a.*Hostile")
        (self.directory / "use.c").write_text(
            "".join(f"#include <{name}.h>\n" for name in SYSTEM_HEADERS) + '#include "mirrors.h"\n')
        self.assert_compiles("mirrors.h")
        self.assert_passes_check("mirrors.h")
        self.assert_compiles("use.c", *jni_flags())

    def test_a_class_that_no_comment_can_name_is_refused(self):
        (self.directory / "Star*.class").write_bytes(class_file("Star*", [("x", "I")]))
        with self.assertRaisesRegex(AssertionError, "a comment cannot name the class 'Star\\*'"):
            self.generate("Star*", "--vm", "17", "--classpath", ".")

    def test_two_headers_of_jdk_classes_in_one_file(self):
        options = ["--vm", "17", "--vm", "17 -Xmx40g", "--java-home", jdks.require(17).home]
        self.generate("java.lang.Thread", "java.lang.Class", *options, into="one.h")
        self.generate("java.lang.String", "java.util.HashMap.Node", *options, into="two.h")
        self.assert_passes_check("one.h", *options)
        (self.directory / "use.c").write_text(
            '#include "one.h"\n#include "two.h"\n#include "one.h"\n'
            "int f(JNIEnv *e) { return java_lang_Class_17_matches(e) + "
            "java_util_HashMap_Node_17_Xmx40g_matches(e); }\n")
        self.assert_compiles("use.c", *jni_flags())

    def test_the_assertions_notice_another_packing(self):
        self.generate("java.lang.Long", "--vm", "17", "--java-home", jdks.require(17).home)
        header = self.directory / "mirrors.h"
        header.write_text(header.read_text().replace("uint8_t header[12];", "uint8_t header[16];"))
        with self.assertRaisesRegex(AssertionError, "(?s)JVM's offset.*JVM's size"):
            self.run_here(compiler("gcc"), "-fsyntax-only", *C11, header)


class ProbeTest(InDirectory):
    maxDiff = None

    def setUp(self):
        super().setUp()
        self.compile_java("classes")

    def compile_java(self, into, old="", new=""):
        (self.directory / into).mkdir()
        source = self.directory / into / "Probed.java"
        source.write_text((HERE / "Probed.java").read_text().replace(old, new))
        jdks.require(17).run("javac", "--release", "8", "-d", self.directory / into, source)

    def build_for(self, vm, language=C11):
        self.generate(*(f"probed.Probed${name}" for name in CLASSES), "--vm", vm, "--classpath",
                      "classes", "--java-home", jdks.require(int(vm.split()[0])).home)
        self.run_here(compiler("gcc"), "-shared", "-fPIC", "-I.", *jni_flags(), *language[:2],
                      "-fno-exceptions", HERE / "report.c", "-o", "report.so")

    def answers_on(self, vm, classes="classes"):
        release, *flags = vm.split()
        # Given an argument, the launcher of JDK 8 draws a warning from -Xcheck:jni itself.
        output = self.run_here(jdks.require(int(release)).tool("java"), *flags, "-Xcheck:jni",
                               f"-Dlibrary={self.directory}/report.so", "-cp", classes,
                               "probed.Probed")
        self.assertNotIn("WARNING", output)
        return dict(line.split(": ") for line in output.splitlines())

    def test_yes_on_its_own_vm(self):
        expected = {**dict.fromkeys(CLASSES, "matches"), "values": f"{2**40} -7 2.5"}
        for vm, language in (("8", C11), ("11 -Xmx40g", CXX17), ("17", CXX17), (COMPACT, C11),
                             ("21 -Xmx40g -XX:ObjectAlignmentInBytes=16", C11)):
            with self.subTest(vm):
                self.build_for(vm, language)
                self.assertEqual(self.answers_on(vm), expected)

    def test_no_under_other_flags(self):
        self.build_for("17")
        header, fields = "the object header has another size", "the class has other fields"
        cases = {
            "17 -Xmx40g": {"Circle": "references have another size", "Point": "matches"},
            COMPACT: dict.fromkeys(CLASSES, header),
            "17 -XX:-UseCompressedClassPointers": dict.fromkeys(CLASSES, header),
            "17 -XX:ObjectAlignmentInBytes=16": {"Point": "the object align", "Empty": "matches"},
            "17 --limit-modules=java.base": dict.fromkeys(CLASSES, "matches"),
            # 8 leaves the superclass's gap empty, and 21 has another Thread.
            "8": {"Circle": fields, "Point": "matches"},
            "21": {"Circle": "matches", "Worker": fields},
        }
        for vm, expected in cases.items():
            with self.subTest(vm):
                answers = self.answers_on(vm)
                self.assertEqual({name: answers[name][:len(start)]
                                  for name, start in expected.items()}, expected)

    def test_no_when_the_class_has_changed(self):
        self.build_for("17")
        for index, fields in enumerate(("int y, x;", "float x, y;", "int x;", "int x, y, z;")):
            with self.subTest(fields):
                self.compile_java(f"changed{index}", "int x, y;", fields)
                answers = self.answers_on("17", f"changed{index}")
                self.assertEqual((answers["Point"], answers["Circle"]),
                                 ("the class has other fields, or other offsets", "matches"))
        (self.directory / "classes/probed/Probed$Point.class").unlink()
        self.assertEqual(self.answers_on("17")["Point"], "the class cannot be loaded")
