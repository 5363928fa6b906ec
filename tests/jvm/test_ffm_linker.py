"""A descriptor is reported exactly if the JDK's linker throws for it."""

import json
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import jdks

DESCRIPTOR_COUNT = 300
SCALARS = {"JAVA_BYTE": 1, "JAVA_SHORT": 2, "JAVA_INT": 4, "JAVA_LONG": 8, "JAVA_DOUBLE": 8}


def make_layout(rng, depth=0):
    """A layout that can be constructed, as Java code, with its size and alignment."""
    if depth == 2 or rng.random() < 0.2 + 0.4 * depth:
        name, size = rng.choice(sorted(SCALARS.items()))
        order = rng.choice([""] * 12 + ["BIG_ENDIAN", "LITTLE_ENDIAN", "nativeOrder()"])
        return name + (order and f".withOrder(ByteOrder.{order})"), size, size
    is_union = rng.random() < 0.2
    members, end, alignment = [], 0, 1

    def add_padding(boundary):
        excess = boundary * (rng.random() < 0.1)
        size = -end % boundary + excess
        members.extend([f"paddingLayout({size + end * is_union})"] * (size > 0))
        return size

    for _ in range(rng.randint(1, 3)):
        code, size, member_alignment = make_layout(rng, depth + 1)
        if not is_union:
            end += add_padding(member_alignment)
        members.append(code)
        end = max(end, size) if is_union else end + size
        alignment = max(alignment, member_alignment)
    if rng.random() < 0.9:
        end += add_padding(alignment)
    return f"{'union' if is_union else 'struct'}Layout({', '.join(members)})", end, alignment


def make_method(rng, index):
    option = rng.choice([""] * 6 + [f", Linker.Option.firstVariadicArg({n})" for n in range(4)])
    return f"""
  static Object link{index}() {{
    return Linker.nativeLinker().downcallHandle(LOOKUP.findOrThrow("f{index}"),
        FunctionDescriptor.ofVoid({make_layout(rng)[0]}, JAVA_INT){option});
  }}"""


class LinkerRejections(unittest.TestCase):
    def test_random_descriptors(self):
        jdk = jdks.require(25)
        rng = random.Random(1)
        methods = "".join(make_method(rng, index) for index in range(DESCRIPTOR_COUNT))
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            (directory / "Calls.java").write_text(f"""
import static java.lang.foreign.MemoryLayout.*;
import static java.lang.foreign.ValueLayout.*;
import java.lang.foreign.*;
import java.nio.ByteOrder;
public class Calls {{
  static SymbolLookup LOOKUP = name -> java.util.Optional.of(MemorySegment.ofAddress(8));
  {methods}
  public static void main(String[] arguments) throws Exception {{
    for (int index = 0; index < {DESCRIPTOR_COUNT}; ++index)
      try {{
        Calls.class.getDeclaredMethod("link" + index).invoke(null);
      }} catch (java.lang.reflect.InvocationTargetException rejection) {{
        System.out.println(index);
      }}
  }}
}}""")
            (directory / "calls.h").write_text(
                "".join(f"void f{index}();\n" for index in range(DESCRIPTOR_COUNT)))
            (directory / "jvm-layout.yaml").write_text(
                "version: 1\nclasspath: [classes]\n"
                "foreign: [{headers: [calls.h], targets: [x86_64-linux-gnu]}]\n")
            jdk.run("javac", "-d", "classes", "Calls.java", cwd=directory)
            rejected = set(jdk.run("java", "-cp", "classes", "Calls", cwd=directory).split())
            report = subprocess.run([jdks.TOOL, "check", "--format=json"], cwd=directory,
                                    capture_output=True).stdout
        reported = {match[1] for finding in json.loads(report)["findings"]
                    if (match := re.search(r"'f(\d+)' makes FFM throw", finding["message"]))}
        self.assertTrue(0.2 < len(rejected) / DESCRIPTOR_COUNT < 0.8, len(rejected))
        self.assertEqual(reported, rejected)
