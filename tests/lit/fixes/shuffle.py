"""Usage: shuffle.py SEED VM EXTENSION [CLANG-TIDY COMMAND...]"""

import json
import random
import subprocess
import sys
from pathlib import Path

CLASSES = 60
NATIVE = {"boolean": "uint8_t", "byte": "signed char", "char": "uint16_t", "short": "short",
          "int": "int32_t", "long": "int64_t", "float": "float", "double": "double",
          "Object": "void *"}
HEADERS = ["", "char header[8];", "char header[12];", "char header[16];", "uint32_t mark, klass;"]


def random_classes(rng):
    classes = {}
    for index in range(CLASSES):
        fields = [f"{rng.choice(list(NATIVE))} f{index}x{n}" for n in range(rng.randint(1, 6))]
        classes[f"C{index}"] = {"fields": fields}
        if index and rng.random() < 0.5:
            classes[f"C{index}"]["extends"] = f"C{rng.randrange(index)}"
    return classes


def shuffled_struct(rng, kind, layout):
    fields = rng.sample(layout["fields"], len(layout["fields"]))
    members = [rng.choice(HEADERS)] if kind == "mirror" else []
    on_one_line = rng.random() < 0.3
    for index, field in enumerate(fields):
        native = NATIVE.get(field["type"], NATIVE["Object"])
        if rng.random() < 0.2:
            native = rng.choice(list(NATIVE.values()))
        name = field["name"]
        members.append(f"{native} {name};" if on_one_line else
                       f"// above {name}\n  {native} {name}; // beside {name}")
        if kind == "mirror" and rng.random() < 0.2:
            members.append(f"char pad{index}[{rng.randint(1, 7)}];")
    packed = "__attribute__((packed)) " if rng.random() < 0.2 else ""
    body = (" " if on_one_line else "\n  ").join(["", *members])
    return (f"// jvm-layout: {kind} {layout['class']}\n"
            f"struct {packed}{kind}_{layout['class']} {{{body}\n}};\n")


def assertions(layout):
    mirror, copy = (f"struct {kind}_{layout['class']}" for kind in ("mirror", "copy"))
    for field in layout["fields"]:
        name = field["name"]
        yield f"offsetof({mirror}, {name}) == {field['offset']}"
        yield f"sizeof((({mirror} *)0)->{name}) == {field['size']}"
        if field["type"] in NATIVE.keys() - {"Object"}:
            yield f"sizeof((({copy} *)0)->{name}) == {field['size']}"


def check_comments(before, after):
    lines = [line.strip() for line in after.splitlines()]
    for above, line in zip(lines, lines[1:]):
        if "// beside " in line:
            name = line.split()[-1]
            assert above == f"// above {name}" and f"{name};" in line, (above, line)
    assert before.count("//") == after.count("//")


def main(seed, vm, extension, *tidy):
    rng = random.Random(int(seed))
    classes = random_classes(rng)
    spec = {"version": 1, "vms": [vm], "checks": ["-jvm-hierarchy-gap"], "classes": classes}
    Path("jvm-layout.yaml").write_text(json.dumps(spec))
    shown = subprocess.check_output(["jvm-layout", "show", "--format=json", *classes])
    layouts = json.loads(shown)["layouts"]
    assert len(layouts) == CLASSES

    source = Path(f"mirrors.{extension}")
    before = "#include <stddef.h>\n#include <stdint.h>\n" + "".join(
        shuffled_struct(rng, kind, layout) for layout in layouts for kind in ("mirror", "copy"))
    source.write_text(before)
    flags = ["-ffreestanding", *(["--target=i386-linux-gnu"] if "-d32" in vm else [])]
    fix = ["jvm-layout", "check", "--fix", source, "--", *flags]
    subprocess.run([*tidy, *fix[2:]] if tidy else fix, check=True, stdout=subprocess.DEVNULL)
    after = source.read_text()
    check_comments(before, after)

    proof = Path(f"proof.{extension}")
    proof.write_text(after + "".join(f'_Static_assert({claim}, "");\n'
                                     for layout in layouts for claim in assertions(layout)))
    subprocess.run(["clang", "-fsyntax-only", proof, *flags], check=True)
    # clang-tidy makes one pass, and a copy's new types may make another order the tightest.
    subprocess.run([*fix[:2], *(["--checks=-jvm-field-order"] if tidy else []), *fix[2:]],
                   check=True)
    assert source.read_text() == after, "a second run changed the file"


if __name__ == "__main__":
    main(*sys.argv[1:])
