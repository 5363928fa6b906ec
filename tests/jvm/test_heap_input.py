"""`heap` on dumps that are odd, cut short or corrupt. These need no JVM."""

import gzip
import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import jdks
from hprof import HEADER, NODE, NODES, Dump, record, small_dump, u4


class HeapInputTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.directory = Path(scratch.name)

    def heap(self, content, *options, vm="17", path="a.hprof"):
        # Overwriting a file makes some file systems wait for the disk.
        (self.directory / "a.hprof").unlink(missing_ok=True)
        (self.directory / "a.hprof").write_bytes(content)
        done = subprocess.run([jdks.TOOL, "heap", path, "--vm", vm, *options], cwd=self.directory,
                              input=content, capture_output=True)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    def report(self, content, *options, **settings):
        status, output, errors = self.heap(content, "--format=json", *options, **settings)
        self.assertEqual((status, errors), (0, ""))
        return json.loads(output)

    def assert_refused(self, content, message, *options, **settings):
        status, output, errors = self.heap(content, *options, **settings)
        self.assertEqual((status, output), (2, ""))
        self.assertRegex(errors, message)

    def test_bytes_and_padding(self):
        # 17: a node is 12 + 1 + 2 * 4 in 24, and arrays start at 16.
        expected = [("a.Node", 2, 48, 6), ("a.Node[]", 1, 32, 4), ("byte[]", 1, 24, 5)]
        for id_size in (4, 8):
            report = self.report(small_dump(id_size).to_bytes(), "--deep", "a.Node")
            self.assertEqual([(e["class"], e["instances"], e["bytes"], e["padding"])
                              for e in report["classes"]], expected)
            self.assertEqual(report["totals"],
                             [{"vm": "17", "instances": 4, "bytes": 104, "padding": 15}])
            self.assertEqual((report["deep"][0]["objects"], report["deep"][0]["bytes"]), (3, 72))

    def test_text_has_the_vms_side_by_side(self):
        _, text, _ = self.heap(small_dump().to_bytes(), "--vm", "21 -Xmx64g", "--top", "1")
        self.assertEqual(text.splitlines()[:5], [
            "Classes",
            "                         17      21 -Xmx64g",
            "  instances  bytes  padding  bytes  padding  class",
            "          2     48        6     64        6  a.Node",
            "          4    104       15    128       11  (all 3 classes)"])
        self.assertRegex(text, r"128 +\+23.1% .* 21 -Xmx64g")

    def test_records_in_any_order_and_one_unsegmented_dump(self):
        dump = small_dump()
        expected = self.report(dump.to_bytes(), "--deep", "a.Node")
        content = dump.start() + record(0x0C, b"".join(reversed(dump.heap)))
        self.assertEqual(self.report(content, "--deep", "a.Node"), expected)

    def test_a_pipe(self):
        content = gzip.compress(small_dump().to_bytes())
        self.assertEqual(self.report(content, path="/dev/stdin"), self.report(content))
        self.assert_refused(content, "cannot be a pipe", "--deep", "a.Node", path="/dev/stdin")

    def test_namesakes_from_two_loaders_share_a_row(self):
        dump = small_dump()
        dump.add_class(0x400, "a/Node", loader=16)
        dump.add_instance(0x2000, 0x400)
        report = self.report(dump.to_bytes(), "--deep", "a.Node")
        nodes = report["classes"][0]
        self.assertEqual((nodes["instances"], nodes["bytes"]), (3, 64))
        self.assertEqual(report["deep"][0]["bytes"], 88)

    def test_a_long_chain(self):
        dump = small_dump()
        dump.add_class(0x400, "a/Head", ["Lfirst"])
        dump.add_instance(0x2000, 0x400, dump.ids(0x10000))
        for address in range(0x10000, 0x10000 + 24 * 200_000, 24):
            dump.add_instance(address, NODE, b"\0" + dump.ids(address + 24, 0))
        deep, = self.report(dump.to_bytes(), "--deep=a.Head")["deep"]
        self.assertEqual(deep["objects"], 200_001)

    def test_a_missing_jdk_makes_estimates_of_subclasses_only(self):
        dump = small_dump()
        dump.add_class(0x400, "java/lang/ClassLoader", ["Lparent"], loader=0)
        dump.add_class(0x500, "a/Loader", super_id=0x400)
        dump.add_instance(0x2000, 0x500, dump.ids(0))
        report = self.report(dump.to_bytes(), vm="7")
        self.assertEqual([e["class"] for e in report["classes"] if "estimate" in e], ["a.Loader"])
        # The dump's one field, and the pointer that the JVM injects.
        self.assertEqual(report["totals"][0]["estimated_bytes"], 24)
        self.assertRegex(self.heap(dump.to_bytes(), vm="7")[1], r"~24 +~0  a.Loader")

    def test_names_stay_text(self):
        dump = Dump()
        dump.add_class(NODE, 'ä/<img src=x>"&\x1b', ['I"><b>'])
        dump.add_instance(0x1000, NODE, u4(0))
        page = self.heap(dump.to_bytes(), "--format=html")[1]
        self.assertIn("ä.&lt;img src=x&gt;&quot;&amp;\\x1B", page)
        self.assertNotRegex(page, '<img|"><b>')
        self.assertNotIn("\x1b", self.heap(dump.to_bytes())[1])
        self.assertEqual(self.report(dump.to_bytes())["classes"][0]["class"], 'ä.<img src=x>"&\x1b')

    def test_every_truncation_names_its_offset(self):
        content = small_dump(4).to_bytes()
        for length in range(1, len(content)):
            self.assert_refused(content[:length], f"a.hprof: .*at byte {length}: .* cut short")

    def test_damaged_gzip(self):
        packed = gzip.compress(small_dump().to_bytes())
        for length in (5, 40, len(packed) - 1):
            self.assert_refused(packed[:length], r"at byte \d+ of the unpacked dump: .* cut short")
        self.assert_refused(packed[:-8] + bytes(8), r"at byte \d+ .* gzip data is corrupt")

    def test_corrupt_heap_records_name_their_offset(self):
        cases = {
            "unknown heap record 0x77": lambda d: d.heap.append(b"\x77"),
            "lacks the class 0x999": lambda d: d.add_instance(0x2000, 0x999),
            "impossible identifier": lambda d: d.add_instance(0x2000, 2**64 - 1),
            "but the first of its class has 17": lambda d: d.add_instance(0x2000, NODE),
            "but its fields take 0": lambda d: d.add_instance(0x2000, d.OBJECT, u4(0)),
            "has the array class a.Node[]": lambda d: d.add_instance(0x2000, NODES),
            "references has the class a.Node": lambda d: d.add_references(0x2000, NODE, []),
            "is a cycle": lambda d: d.add_class(0x400, "a/Loop", super_id=0x400),
            "lacks the class 0x998": lambda d: d.add_class(0x400, "a/B", super_id=0x998),
            "past the end of its segment":
                lambda d: d.heap.append(b"\x23" + d.ids(0x2000) + u4(0) + u4(2**32 - 1) + b"\x0b"),
        }
        for message, damage in cases.items():
            with self.subTest(message):
                dump = small_dump()
                damage(dump)
                content = dump.to_bytes()
                offset = len(content) - len(record(0x2C, b"")) - len(dump.heap[-1])
                self.assert_refused(content, f"at byte {offset}: .*{re.escape(message)}")

    def test_other_faults(self):
        whole = small_dump().to_bytes()
        self.assert_refused(b"", "at byte 0: the file is empty")
        self.assert_refused(b"PK\3\4" + bytes(40), "at byte 0: this is not an HPROF heap dump")
        self.assert_refused(whole.replace(b"1.0.2", b"1.0.3"), "at byte 17: the HPROF version")
        self.assert_refused(HEADER + u4(3) + bytes(8), "at byte 19: .* 4 or 8 bytes, not 3")
        self.assert_refused(whole + record(0x55, b""), f"at byte {len(whole)}: unknown record 0x55")
        self.assert_refused(whole + record(0x1C, b""), f"at byte {len(whole)}: a second heap dump")
        self.assert_refused(whole.replace(b"[La/Node;", b"[La//ode;"), "is no class name")
        self.assert_refused(whole, "cannot read the file: No such file", path="b.hprof")
        self.assert_refused(whole, "cannot read the file: Is a directory", path=".")
        self.assert_refused(whole, "no class 'Node'; did you mean 'a.Node'", "--deep", "Node")
        self.assert_refused(whole, "JDK 99 are not modelled", vm="99")
