"""`heap` on real dumps, against the class histograms of live JVMs."""

import functools
import json
import re
import tempfile
import unittest
from pathlib import Path

import jdks
from heaps import running

SOURCE = Path(__file__).parent / "heap/Sample.java"
VMS = ["8", "8 -XX:-UseCompressedOops", "11", "17", "17 -XX:ObjectAlignmentInBytes=64",
       "21 -Xmx40g", "25 -XX:+UseCompactObjectHeaders", "25 -XX:-UseCompressedClassPointers"]
TREE = ["sample.Sample$" + name for name in ("Tree", "Branch", "Branch[]", "Leaf")]


def setUpModule():
    global directory
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    directory = Path(scratch.name)
    (directory / "classes").mkdir()
    jdks.require(8).run("javac", "-d", directory / "classes", SOURCE)


def jdk_of(vm):
    return jdks.require(int(vm.split()[0]))


def sample_on(vm):
    return running(jdk_of(vm), *vm.split()[1:], "-cp", directory / "classes", "sample.Sample")


@functools.cache
def histogram_on(vm):
    with sample_on(vm) as heap:
        return heap.histogram()


@functools.cache
def dump_from(release):
    with sample_on(str(release)) as heap:
        return heap.dump(directory / f"{release}.hprof")


def report(dump, vm, *options):
    return json.loads(jdks.output_of(jdks.TOOL, "heap", dump, "--format", "json", "--vm", vm,
                                     "--java-home", jdk_of(vm).home, *options, cwd=directory))


def figures(entries):
    return {entry["class"]: (entry["instances"], entry["bytes"]) for entry in entries}


def own(by_name):
    """The program's classes and arrays. Each JVM numbers its lambdas in its own way."""
    return {re.sub(r"\$\$Lambda.*", "$$Lambda", name): row for name, row in by_name.items()
            if (name.startswith("sample.") and ("$$Lambda" not in name or row[0] > 1))
            or name in ("float[]", "double[]")}


class HeapTest(unittest.TestCase):
    maxDiff = None

    def test_one_dump_from_17_predicts_every_vm(self):
        for vm in VMS:
            with self.subTest(vm):
                expected = own(histogram_on(vm))
                self.assertGreaterEqual(len(expected), 30)
                entries = report(dump_from(17), vm)["classes"]
                self.assertEqual(own(figures(entries)), expected)
                self.assertEqual(own(figures(e for e in entries if "estimate" in e)), {})

    def test_dumps_from_other_releases_predict_17(self):
        for release in (8, 11, 21, 25):
            with self.subTest(release):
                entries = report(dump_from(release), "17")["classes"]
                self.assertEqual(own(figures(entries)), own(histogram_on("17")))

    def test_every_instance_size_that_is_not_called_an_estimate_is_exact(self):
        for vm in VMS:
            with self.subTest(vm):
                real = {name: size / count for name, (count, size) in histogram_on(vm).items()}
                ours = {e["class"]: e["bytes"] / e["instances"]
                        for e in report(dump_from(17), vm)["classes"]
                        if e["class"] in real and "estimate" not in e
                        and not re.search(r"\[|\$\$Lambda", e["class"])}
                self.assertGreater(len(ours), 100)
                self.assertEqual(ours, {name: real[name] for name in ours})

    def test_annotations_come_from_the_class_path(self):
        vm, name = "8 -XX:-RestrictContended", "sample.Sample$Padded"
        without, = (e for e in report(dump_from(17), vm)["classes"] if e["class"] == name)
        self.assertIn("@Contended", without["estimate"])
        self.assertLess(without["bytes"], histogram_on(vm)[name][1])
        entries = report(dump_from(17), vm, "--classpath", "classes")["classes"]
        self.assertEqual(own(figures(e for e in entries if "estimate" not in e)),
                         own(histogram_on(vm)))

    def test_jmap_and_gzip(self):
        with sample_on("17") as heap:
            heap.jdk.run("jmap", f"-dump:live,file={directory}/jmap.hprof", heap.pid)
            packed = heap.dump(directory / "packed.hprof.gz", "-gz=1")
        self.assertGreater(packed.read_bytes().count(b"\x1f\x8b\x08"), 1)
        for dump in (directory / "jmap.hprof", packed):
            entries = report(dump, "17", "--deep", TREE[0])["classes"]
            self.assertEqual(own(figures(entries)), own(histogram_on("17")))

    def test_deep_counts_each_object_once(self):
        for release, vm in [(17, vm) for vm in VMS] + [(8, "17"), (25, "17")]:
            with self.subTest(dump=release, vm=vm):
                deep, = report(dump_from(release), vm, "--deep", "sample.Sample.Tree")["deep"]
                rows = [histogram_on(vm)[name] for name in TREE]
                self.assertEqual((deep["instances"], deep["objects"], deep["bytes"]),
                                 (40, *map(sum, zip(*rows))))

    def test_deep_does_not_follow_a_referent(self):
        for release in (8, 17, 25):
            with self.subTest(release):
                watchers, idlers = report(dump_from(release), "17", "--deep=sample.Sample$Watcher",
                                          "--deep=sample.Sample$Idler")["deep"]
                self.assertGreater(watchers["objects"], 40)
                self.assertEqual(watchers["objects"], idlers["objects"])
                self.assertEqual(watchers["bytes"], idlers["bytes"])

    def test_hierarchy_gaps_are_ranked_by_cost(self):
        # Up to 14 each level starts on a multiple of 4, so these four bytes of fields take 24
        # bytes. One class would hold them in 16, as 17 does.
        name = "sample.Sample$FlaggedAgain"
        gaps = report(dump_from(17), "8")["hierarchy_gaps"]
        self.assertEqual((gaps[0]["class"], gaps[0]["bytes"]),
                         (name, histogram_on("8")[name][1] - histogram_on("17")[name][1]))
        self.assertEqual([gap["after"] for gap in gaps[0]["gaps"]],
                         ["sample.Sample$Flag.on", "sample.Sample$Flagged.also"])
        costs = [gap["bytes"] for gap in gaps]
        self.assertEqual(costs, sorted(costs, reverse=True))

    def test_fields_keep_their_order_whichever_way_the_dump_lists_them(self):
        def drawing(release, *options):
            page = jdks.output_of(jdks.TOOL, "heap", dump_from(release), "--vm", "17", "--top",
                                  "9999", "--format", "html", *options, cwd=directory)
            return re.findall(r"Sample\$Every\.(\w): \d bytes? at offset (\d+)", page)

        declared = drawing(17, "--classpath", "classes")
        self.assertEqual(len(declared), 8)
        for release in (8, 11, 17, 21, 25):
            with self.subTest(release):
                self.assertEqual(drawing(release), declared)
