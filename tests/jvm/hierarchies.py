"""Seeded random class hierarchies, each written both as Java and as a spec."""

import json
import random
from dataclasses import dataclass
from typing import Optional

PRIMITIVES = ["boolean", "byte", "char", "short", "int", "float", "long", "double"]
REFERENCES = ["Object", "String", "int[]", "long[][]", "java.util.Map<String, int[]>"]
# The last two are also a field's name and a descriptor, which javac pools ahead of a new group.
GROUPS = ["", "", "", "hot", "cold", "a", "f0", "I"]
EVENT = "jdk.jfr.Event"


@dataclass
class Class:
    simple_name: str
    parent: Optional[str]
    declarations: list[str]
    contended: bool
    abstract: bool
    #: 0 for a top-level class, 1 inside Outer, 2 inside Outer.Middle.
    nesting: int

    @property
    def name(self) -> str:
        return "gen." + "".join(["Outer$", "Middle$"][:self.nesting]) + self.simple_name


def _declaration(dice: random.Random, name: str, contention: float, statics: bool) -> str:
    words = []
    if dice.random() < contention:
        group = dice.choice(GROUPS)
        words.append(f'@Contended("{group}")' if group else "@Contended")
    words += dice.choice([[], [], [], ["private"], ["volatile"], ["public", "transient"]])
    words += ["static"] * (dice.random() < 0.12 and statics)
    words.append(dice.choice(REFERENCES if dice.random() < 0.25 else PRIMITIVES))
    return " ".join([*words, name])


def generate(seed: int, count: int, events: bool) -> list[Class]:
    """`count` trees of one to seven classes, parents first."""
    dice = random.Random(seed)
    classes: list[Class] = []
    for tree in range(count):
        contention = dice.choice([0, 0, 0.1, 0.4])
        # Before 16, an inner class may have no static fields.
        nesting = dice.choice([0, 0, 0, 0, 1, 2])
        root = EVENT if dice.random() < 0.08 and events else None
        family: list[Class] = []
        for member in range(dice.randint(1, 7)):
            parent = dice.choice(family[-2:]).name if family else root
            names = [f"f{index}" for index in range(dice.choice([0, 1, 1, 2, 3, 4, 6, 12]))]
            declarations = [_declaration(dice, name, contention, not nesting) for name in names]
            if root and not nesting and dice.random() < 0.2:
                declarations.append(dice.choice(["long duration", "static long startTime",
                                                 "int duration"]))
            family.append(Class(f"C{tree}_{member}", parent, declarations,
                                dice.random() < contention / 2, dice.random() < 0.15, nesting))
        classes += family
    return classes


def as_java(classes: list[Class], release: int) -> str:
    bodies = ["", "", ""]
    for each in classes:
        parent = f" extends {each.parent.replace('$', '.')}" if each.parent else ""
        members = "".join(f"{declaration}; " for declaration in each.declarations)
        # From 19, javac drops an outer reference that nothing uses.
        members += "Object outer() { return Outer.this; }" if each.nesting else ""
        bodies[each.nesting] += ("@Contended " * each.contended + "abstract " * each.abstract
                                 + f"class {each.simple_name}{parent} {{ {members} }}\n")
    package = "sun.misc" if release == 8 else "jdk.internal.vm.annotation"
    return (f"package gen;\nimport {package}.Contended;\n{bodies[0]}"
            f"class Outer {{\n{bodies[1]}class Middle {{\n{bodies[2]}}}\n}}\n")


def as_spec(classes: list[Class]) -> str:
    lines = ["version: 1", "vms: [17]", "classes:", "  gen.Outer: {}",
             "  gen.Outer$Middle: {outer: gen.Outer}"]
    for index, each in enumerate(classes):
        lines.append(f"  {each.name}:")
        lines += [f"    extends: {each.parent}"] * bool(each.parent)
        lines += [f"    outer: {each.name.rpartition('$')[0]}"] * bool(each.nesting)
        lines += ["    contended: true"] * each.contended + ["    abstract: true"] * each.abstract
        if index % 2 or not each.declarations:
            lines.append(f"    fields: {json.dumps(each.declarations)}")
        else:
            lines += ["    fields: |"] + [f"      {text};" for text in each.declarations]
    return "\n".join(lines) + "\n"
