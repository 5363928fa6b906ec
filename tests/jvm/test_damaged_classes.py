"""Damage and excess get exit status 2 and a message that names the place, within the caps."""

import os
import struct
import zipfile

import images
from cases import ToolCase, zip_of
from class_files import Field, build, u2

GOOD = build("a/B", [Field("x", "J"), Field("y", "Ljava/lang/String;", group="g")])


def chain(length, first_fields=()):
    return {f"C{level}.class": build(f"C{level}", first_fields if level == 0 else (),
                                     f"C{level - 1}" if level else "java/lang/Object")
            for level in range(length)}


class Damage(ToolCase):
    def refused(self, name, content, pattern, subject="--all"):
        self.write(name, content)
        self.assert_refused(pattern, "show", subject, "--vm=17", "--classpath", name)

    def test_class_cut_at_every_byte(self):
        for length in range(len(GOOD)):
            self.refused("B.class", GOOD[:length], r"B.class: error: damaged class file: .*short")

    def test_damaged_class_in_each_container(self):
        self.write("classes/a/B.class", GOOD[:-1])
        self.assert_refused(r"classes/a/B.class: error: damaged class file", "show", "a.B",
                            "--vm=17", "--classpath=classes")
        self.refused("x.jar", zip_of({"a/B.class": GOOD[:-1]}), r"x.jar: error: .*'a/B.class'")
        self.refused("x.jmod", b"JM\x01\x00" + zip_of({"classes/a/B.class": GOOD[:-1]}),
                     r"x.jmod: error: .*'classes/a/B.class'")
        self.refused("lib/modules", images.build({"a/B": GOOD[:-1]}),
                     r"lib/modules: error: .*'a/B.class'")

    def test_malformed_classes(self):
        nested = u2(1, 1, 1, 1) + (b"[" + u2(1)) * 100_000
        for content, cause in (
                (b"PK" + GOOD[2:], "does not start as a class file"),
                (GOOD + b"\0", "extra data"),
                (GOOD[:10] + b"\x63" + GOOD[11:], "unknown constant pool tag 99 at byte 10"),
                (build("a/B", [Field("x", "Q")]), "field 'x' has a malformed descriptor"),
                (build("a//B"), "is not a class name"),
                (build("a/B")[:-6] + u2(65535), "cut short"),
                (build("a/B", annotations=u2(1, 999)), "entry 999 is missing"),
                (build("a/B", annotations=nested), "nest deeper than the limit"),
                (build("a/B", [Field("n" * 60_000, "I")] * 2000), "limit of 64 MiB")):
            with self.subTest(cause):
                self.refused("B.class", content, f"B.class: error: damaged class file: .*{cause}")

    def test_damaged_jars(self):
        stored = zip_of({"a/B.class": GOOD}, zipfile.ZIP_STORED)
        deflated = zip_of({"a/B.class": GOOD})
        for content in (b"", b"<html>404</html>", stored[:len(stored) // 2], stored[:-1]):
            self.refused("x.jar", content, "x.jar: error: cannot read the jar")
        self.refused("x.jmod", b"JM", "x.jmod: error: cannot read the jmod")
        entry = "x.jar: error: cannot read entry 'a/B.class'"
        self.refused("x.jar", stored.replace(b"String", b"Strong"), f"{entry}: CRC")
        self.refused("x.jar", deflated[:45] + b"\xff" * 20 + deflated[65:], entry)

    def test_entry_that_inflates_past_the_limit(self):
        bomb = zip_of({"a/B.class": bytes(65 << 20)})
        self.refused("x.jar", bomb, "'a/B.class': it inflates to more than the limit of 64 MiB")
        understated = bomb.replace(struct.pack("<I", 65 << 20), struct.pack("<I", 100))
        self.refused("x.jar", understated, "x.jar: error: cannot read entry 'a/B.class'")

    def test_damaged_images(self):
        image = images.build({"a/B": GOOD}, ("zip",))
        for length in range(0, len(image) - 8, 7):
            self.refused("lib/modules", image[:length], "lib/modules: error: ")
        huge = b"\xff\xff\xff\x7f"
        size_at = image.index(struct.pack("<I", 0xCAFEFAFA)) + 12
        for offset, patch, cause in ((0, b"JUNK", "does not start as a JDK image"),
                                     (6, b"\x02", "format version 2"),
                                     (16, huge, "cut short"), (24, huge, "cut short"),
                                     (size_at, huge, "'a/B.class': .*limit of 64 MiB"),
                                     (size_at + 20, b"\xff" * 9, "'a/B.class'")):
            damaged = image[:offset] + patch + image[offset + len(patch):]
            self.refused("lib/modules", damaged, f"lib/modules: error: .*{cause}")

    def test_pipe_on_the_class_path(self):
        os.mkfifo(self.directory / "x.jar")
        self.assert_refused("x.jar: error: .*regular file", "show", "A", "--vm=17",
                            "--classpath=x.jar")

    def test_inheritance_cycle(self):
        self.refused("x.jar", zip_of({"A.class": build("A", parent="B"),
                                      "B.class": build("B", parent="A")}), "inheritance cycle")

    def test_hierarchy_depth(self):
        self.refused("x.jar", zip_of(chain(3000)), "deeper than the limit of 1000", "C2999")
        self.assertEqual(self.fields("C998", "--vm=17", "--classpath=x.jar"), {"C998": []})

    def test_many_subclasses_of_a_huge_class(self):
        entries = chain(1, [Field(f"f{index}", "B") for index in range(60_000)])
        entries |= {f"S{index}.class": build(f"S{index}", parent="C0") for index in range(5000)}
        self.refused("x.jar", zip_of(entries), "the layouts pass the limit of 768 MiB")
