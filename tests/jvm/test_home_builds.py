"""A VM follows the JVM that its Java home holds, wherever its string leaves that open.

The homes here are made up, and of a release that nobody installs, so that no other is in view.
test_every_class.py and test_random_hierarchies.py hold real ones against their JVMs.
"""

import json
import struct

import class_files
import images
from cases import ToolCase

SPEC = """
version: 1
classes:
  Padded: {contended: true, fields: [long value]}
  Happening: {extends: jdk.jfr.Event, fields: [int value]}
"""
IMAGE = images.build({name: class_files.build(name) for name in ("java/x/A", "jdk/jfr/Event")})


def elf(bits, order, machine):
    identity = b"\x7fELF" + bytes([bits // 32, 1 if order == "<" else 2, 1])
    return (identity.ljust(16, b"\0") + struct.pack(f"{order}2H", 3, machine)).ljust(64, b"\0")


class HomeBuilds(ToolCase):
    def home(self, name, release="", files=None):
        self.write(f"{name}/release", f'JAVA_VERSION="18.0.2"\n{release}\n')
        for path, content in {"lib/modules": IMAGE, **(files or {})}.items():
            self.write(f"{name}/{path}", content)
        return f"--java-home={self.directory / name}"

    def details(self, *arguments):
        return json.loads(self.tool("show", "--format=json", *arguments).stdout)["vms"]

    def word_sizes(self, *arguments):
        return [vm["mark_word"] for vm in self.details(*arguments)]

    def offsets(self, name, vm, home):
        self.write("spec.yaml", f"{SPEC}vms: [{vm} -XX:-RestrictContended]")
        shown = self.tool("show", name, "--format=json", "--spec=spec.yaml", home).stdout
        return {each["name"]: each["offset"] for each in json.loads(shown)["layouts"][0]["fields"]}

    def test_word_size_by_processor(self):
        for size, names in ((4, "x86 i386 i586 arm aarch32 ppc s390 sparc"),
                            (8, "x86_64 amd64 aarch64 ppc64le s390x sparcv9 riscv64")):
            for name in names.split():
                home = self.home(name, f'OS_ARCH="{name}"')
                self.assertEqual(self.word_sizes("--vm=18", home), [size], name)

    def test_home_is_named_where_it_changes_layouts(self):
        home = self.home("a", 'OS_ARCH="x86"')
        sentence = f"the Java home {self.directory}/a holds a 32-bit JVM"
        self.assertEqual(self.details(home)[0]["implications"], [sentence])
        self.assertIn(sentence, self.tool("show", "int[1]", home).stdout)
        self.assertNotIn(sentence, self.tool("show", "int[1]", "--vm=18 -d32", home).stdout)
        self.write("a.c", "// jvm-layout: array-base int[]\n#define BASE 16\n")
        report = self.tool("check", "a.c", home, status=1).stdout
        self.assertIn(f"note: on '18', {sentence}", report)

    def test_release_file_as_it_may_be_saved(self):
        text = 'OS_ARCH="x86"\nJAVA_VERSION="18.0.2"\n'
        for index, content in enumerate([
                text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.encode("utf-8-sig"),
                text.encode("utf-16"), text.replace('"', ""), text.replace('"', "'"), text.strip(),
                "# ours\n\n" + text.replace("=", " = ").replace("\n", " # edited\n\t")]):
            home = self.home(str(index), files={"release": content})
            self.assertEqual(self.word_sizes("--vm=18", home), [4], content)

    def test_libraries_tell_where_the_release_file_does_not(self):
        windows = b"MZ".ljust(60, b"\0") + struct.pack("<I4sH", 64, b"PE", 0x14C)
        for index, (path, content, size) in enumerate([
                ("lib/libjava.so", elf(32, "<", 3), 4), ("lib/libjava.so", elf(64, "<", 62), 8),
                ("lib/arm/libjava.so", elf(32, "<", 40), 4), ("bin/java.dll", windows, 4),
                ("bin/java.dll", windows[:-3], 8), ("lib/libjava.so", b"\x7fELF", 8)]):
            home = self.home(str(index), files={path: content})
            self.assertEqual(self.word_sizes("--vm=18", home), [size], index)

    def test_string_outranks_the_home(self):
        narrow, wide = self.home("a", 'OS_ARCH="x86"'), self.home("b", 'OS_ARCH="x86_64"')
        self.assertEqual(self.word_sizes("--vm=18 -d32", wide), [4])
        for flags, size in (("-d64", 8), ("-Xmx8g", 8), ("-XX:-UseCompressedOops", 8),
                            ("-Xmx1g", 4),
                            ("-XX:+IgnoreUnrecognizedVMOptions -XX:-UseCompressedOops", 4)):
            self.assertEqual(self.word_sizes(f"--vm=18 {flags}", narrow), [size], flags)

    def test_usual_jvm_comes_first_among_homes_of_one_source(self):
        narrow = self.home(".jdks/a", 'OS_ARCH="x86"')
        other = self.home(".jdks/b", 'JVM_VARIANT="Openj9"')
        wide = self.home(".jdks/c", 'OS_ARCH="x86_64"')
        for homes in ([], [narrow, other, wide]):
            self.assertEqual(self.word_sizes("--vm=18", "--vm=18 -d32", *homes), [8, 4])
        self.write("jvm-layout.yaml", "version: 1\nvms: [18]\njava-homes: [.jdks/c]")
        self.assertEqual(self.word_sizes(narrow), [4])
        self.env["JAVA_HOME"] = str(self.directory / ".jdks/a")
        self.assertEqual(self.word_sizes(), [8])
        self.write("jvm-layout.yaml", "version: 1\nvms: [18]")
        self.assertEqual(self.word_sizes(), [4])

    def test_padding_on_s390x(self):
        for home in (self.home("a", 'OS_ARCH="s390x"'),
                     self.home("b", files={"lib/libjava.so": elf(64, ">", 22)})):
            self.assertEqual(self.offsets("Padded", "18", home), {"value": 272})
            for vm in ("18 -XX:ContendedPaddingWidth=128", "18 -zero"):
                self.assertEqual(self.offsets("Padded", vm, home), {"value": 144})

    def test_zero_adds_no_fields_to_events(self):
        both = {"lib/server/libjvm.so": "", "lib/zero/libjvm.so": ""}
        zero_first = {**both, "lib/jvm.cfg": "-zero KNOWN\n-server KNOWN"}
        server = self.home("server", files=both)
        self.assertIn("duration", self.offsets("Happening", "18", server))
        for vm, home in (
                ("18 -zero", server), ("18", self.home("a", 'JVM_VARIANT="Zero"')),
                ("18 -server", self.home("b", files={"lib/zero/libjvm.so": ""})),
                ("18", self.home("c", files=zero_first))):
            self.assertEqual(self.offsets("Happening", vm, home), {"value": 12}, home)

    def test_no_layout_is_given_for_another_jvm(self):
        for index, (release, files, what) in enumerate([
                ('JVM_VARIANT="Openj9"', {}, "OpenJ9"),
                ('SOURCE="OpenJDK:1 OpenJ9:2 OMR:3"', {}, "OpenJ9"),
                ("", {"lib/j9vm/libjvm.so": ""}, "OpenJ9"),
                ('JVM_VARIANT="Novel"', {}, "the JVM 'Novel'"),
                ('OS_ARCH="vax"', {}, "a JVM for the processor 'vax'")]):
            home = self.home(str(index), release, files)
            for command in (["show"], ["show", "java.x.A"], ["show", "int[1]"], ["show", "--all"],
                            ["mark", "0x1"], ["generate", "java.x.A"]):
                self.assert_refused(f"/{index} holds {what}, whose layouts are not modelled",
                                    *command, "--vm=18", home)
        self.assertEqual(self.word_sizes("--vm=18", self.home("a", 'JVM_VARIANT="Hotspot"')), [8])
