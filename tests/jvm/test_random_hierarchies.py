"""Random hierarchies and arrays must come out as real JVMs lay them out.

Each set of classes reaches the tool three ways: as a spec, as class files, and as the spec that
`import` writes from those.
"""

import functools
import os
import re
import sys
import unittest

import hierarchies
import jdks
import live
import tool

SEED = int(os.environ.get("JVM_LAYOUT_SEED", "1"))
TREES = 300
COMPACT = "-XX:+UnlockExperimentalVMOptions -XX:+UseCompactObjectHeaders"
CONTENDED = "-XX:-RestrictContended"

# The first release, the last, and the flags.
FLAG_SETS = [
    (8, 27, ""),
    (8, 27, "-Xmx40g"),
    (8, 26, "-XX:-UseCompressedClassPointers"),
    (8, 27, "-XX:ObjectAlignmentInBytes=16"),
    (8, 27, CONTENDED),
    (8, 27, f"{CONTENDED} -Xmx40g -XX:ContendedPaddingWidth=24 -Xshare:off"),
    (24, 26, COMPACT),
    (24, 26, f"{COMPACT} {CONTENDED} -Xmx40g"),
    (26, 26, f"{COMPACT} {CONTENDED}"),
    (27, 27, f"-XX:-UseCompactObjectHeaders {CONTENDED}"),
    (27, 27, f"-XX:-UseCompactObjectHeaders {CONTENDED} -Xmx40g"),
    (8, 11, f"{CONTENDED} -XX:FieldsAllocationStyle=0"),
    (8, 11, f"{CONTENDED} -XX:FieldsAllocationStyle=2"),
    (8, 11, f"{CONTENDED} -XX:-CompactFields"),
    (17, 23, f"{CONTENDED} -XX:-UseEmptySlotsInSupers -Xshare:off"),
    (11, 17, f"{CONTENDED} -XX:ContendedPaddingWidth=0 -Xshare:off"),
    (27, 27, f"{CONTENDED} -XX:ContendedPaddingWidth=0 -Xshare:off"),
    (17, 17, f"{CONTENDED} -XX:-EnableContended -Xshare:off"),
    (21, 21, "-XX:+UseZGC -Xmx256m"),
    (25, 25, "-XX:ObjectAlignmentInBytes=256 -Xmx40g"),
]


def flag_sets(jdk):
    if jdk.is_zero:
        return [CONTENDED]
    return [flags for first, last, flags in FLAG_SETS if first <= jdk.release <= last
            and (jdk.is_64_bit or not re.search("Xmx|Compressed|Alignment|CompactObject", flags))]


@functools.cache
def compiled(jdk):
    """The class directory, the spec and the imported spec."""
    directory = live.scratch()
    compiler = live.compiler_for(jdk)
    events = jdk.release >= 11 or all(
        (each.home / "jre/lib/jfr.jar").exists() for each in (jdk, compiler))
    classes = hierarchies.generate(SEED * 100 + jdk.release, TREES, events)
    (directory / "Outer.java").write_text(hierarchies.as_java(classes, jdk.release))
    (directory / "spec.yaml").write_text(hierarchies.as_spec(classes))
    access = ("-XDignore.symbol.file" if jdk.release == 8
              else "--add-exports=java.base/jdk.internal.vm.annotation=ALL-UNNAMED")
    live.javac(compiler, directory / "classes", access, directory / "Outer.java")
    (directory / "imported.yaml").write_text(
        tool.run("import", "--all", "--classpath", directory / "classes", *jdk.vm()))
    return directory / "classes", directory / "spec.yaml", directory / "imported.yaml"


class RandomHierarchies(unittest.TestCase):
    def compare(self, jdk, flags):
        classes, spec, imported = compiled(jdk)
        roots = [hierarchies.EVENT, "jdk.internal.event.Event"]
        answer = live.ask(jdk, flags, [classes, "--arrays", *roots], [classes])
        self.assertLessEqual(set(answer.unloadable), set(roots))
        expected = {name: shape for name, shape in answer.classes.items() if name not in roots}
        self.assertGreater(len(expected), 3 * TREES)

        vm = jdk.vm(flags)
        for source in (["--spec", spec], ["--classpath", classes], ["--spec", imported]):
            with self.subTest(source=source[1].name):
                tool.assert_same(expected, tool.shapes("--all", *source, *vm))
        self.assertEqual(answer.arrays, {
            entry["class"]: (entry["header"], entry["element_size"], entry["size"])
            for entry in tool.layouts(*answer.arrays, *vm)})
        return len(expected)

    def test_every_release_and_flag_set(self):
        for name in jdks.compared("27-amd64 -zero"):
            with self.subTest(jvm=name):
                jdk = jdks.named(name)
                for flags in flag_sets(jdk):
                    with self.subTest(flags=flags):
                        count = self.compare(jdk, flags)
                        print(f"JDK {name} {flags}: compared {count} classes", file=sys.stderr)
