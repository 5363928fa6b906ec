"""Random hierarchies must come out as a real ART lays them out."""

import os
import random
import sys
import unittest

import android
import class_files
import live
import tool

SEED = int(os.environ.get("JVM_LAYOUT_SEED", "1"))
FAMILIES, DEPTH = 500, 4
TYPES = [*"JDIFCSZB", "Ljava/lang/Object;", "[I"]


def generate():
    """Gives each class's name, superclass and fields, which are in no order."""
    dice = random.Random(SEED)
    for family in range(FAMILIES):
        parent = "java/lang/Object"
        for depth in range(DEPTH):
            names = sorted({"".join(dice.choices("abAB_$é", k=dice.randint(2, 3)))
                            for _ in range(dice.randint(depth == 0, 7))})
            dice.shuffle(names)
            yield f"C{family}_{depth}", parent, [
                class_files.Field(name, dice.choice(TYPES),
                                  class_files.STATIC * (index > 0 and dice.random() < 0.1))
                for index, name in enumerate(names)]
            parent = f"C{family}_{depth}"


def as_smali(name, parent, fields):
    return f".class public L{name};\n.super L{parent};\n" + "\n".join(
        f".field {'static' * bool(field.flags)} {field.name}:{field.descriptor}"
        for field in fields)


class ArtLayouts(unittest.TestCase):
    def test_random_hierarchies(self):
        classes = list(generate())
        dex = android.assemble(as_smali(*each) for each in classes)
        directory = live.scratch()
        held = {}
        for name, parent, fields in classes:
            (directory / f"{name}.class").write_bytes(class_files.build(name, fields, parent))
            held[name] = held.get(parent, []) + [
                (name, field.name, field.descriptor) for field in fields if not field.flags]
        expected = android.shapes(dex, [(name, *row) for name in held for row in held[name]])
        self.assertEqual(len(expected), FAMILIES * DEPTH)

        vm = f"--vm=android {android.LEVEL}"
        (directory / "imported.yaml").write_text(
            tool.run("import", "--all", "--classpath", dex, vm), encoding="utf-8")
        for source in (["--classpath", dex], ["--classpath", directory],
                       ["--spec", directory / "imported.yaml"]):
            with self.subTest(source=source[1].name):
                tool.assert_same(expected, tool.shapes("--all", *source, vm))
        print(f"API level {android.LEVEL}: compared {len(expected)} classes", file=sys.stderr)

        # The two releases fill gaps differently, and these classes must be able to show it.
        other = tool.shapes("--all", "--classpath", dex, f"--vm=android {64 - android.LEVEL}")
        self.assertNotEqual(expected, other)
