"""The Java side of `show --foreign` against real JNA and the JDK's FFM."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

import foreign_code
import jdks
import tool

HERE = Path(__file__).resolve().parent / "foreign"
#: The JVM that stands for each target, and the target's names in Debian and in JNA.
JNA_TARGETS = {"x86_64-linux-gnu": ("17", "x86_64-linux-gnu", "linux-x86-64"),
               "i686-linux-gnu": ("17-i386", "i386-linux-gnu", "linux-x86")}

OPTIONS = """
import com.sun.jna.*;
import java.util.*;

public class Made {
  public interface ByField extends Library {
    int STRUCTURE_ALIGNMENT = Structure.ALIGN_NONE;
    @Structure.FieldOrder({"a", "b"}) class S extends Structure { public byte a; public int b; }
  }
  public interface ByMap extends Library {
    Map<String, Object> OPTIONS = Map.of(OPTION_STRUCTURE_ALIGNMENT, Structure.ALIGN_NONE);
    @Structure.FieldOrder({"a", "b"}) class S extends Structure { public byte a; public int b; }
  }
  public interface ByLoad extends Library {
    ByLoad INSTANCE = Native.load("c", ByLoad.class, Map.of(OPTION_STRUCTURE_ALIGNMENT, 1));
    @Structure.FieldOrder({"a", "b"}) class S extends Structure { public byte a; public int b; }
  }
  public interface LoadedWithoutOptions extends Library {
    int STRUCTURE_ALIGNMENT = Structure.ALIGN_NONE;
    LoadedWithoutOptions INSTANCE = Native.load("c", LoadedWithoutOptions.class);
    @Structure.FieldOrder({"a", "b"}) class S extends Structure { public byte a; public int b; }
  }
  @Structure.FieldOrder({"c"}) public static class Inherits extends ByField.S { public long c; }
}
"""


def members_of(java):
    return [f"{member['name']}:{member['offset']}:{member['size']}" for member in java["members"]]


class Foreign(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.directory = Path(scratch.name)
        self.classes = self.directory / "classes"

    def write(self, name, text):
        (self.directory / name).write_text(text)
        return self.directory / name

    def ours(self, classpath, target):
        """By name; None for what is not decided."""
        spec = self.write("jvm-layout.yaml", json.dumps({
            "version": 1, "classpath": [str(classpath)],
            "foreign": [{"headers": ["<stddef.h>"], "targets": [target]}]}))
        shown = json.loads(tool.run("show", "--foreign", "--all", "--format=json", "--spec", spec))
        return {entry["name"]: None if entry.get("java", {}).get("open-ended")
                else entry.get("java") for entry in shown["foreign"]}

    def real(self, jvm, probe, names, *flags):
        listed = self.write("names", "".join(f"{name}\n" for name in names))
        lines = jvm.run("java", *flags, probe, listed).splitlines()
        return {name: rest for name, *rest in map(str.split, lines)}

    def real_jna(self, target, names, *classpath):
        name, multiarch, prefix = JNA_TARGETS[target]
        jvm = jdks.named(name)
        root = Path("/") if name.isdigit() else jvm.home.parents[3]
        dispatch = root / f"usr/lib/{multiarch}/jni/libjnidispatch.system.so"
        if not dispatch.exists():
            jdks.missing(f"libjna-jni for {target}")
        # Debian's JNA seeks this only in the system's directory, and then on the class path.
        (self.classes / "com/sun/jna" / prefix).mkdir(parents=True)
        shutil.copy(dispatch, self.classes / "com/sun/jna" / prefix / "libjnidispatch.so")
        path = os.pathsep.join(map(str, [self.classes, jdks.debian_jar("jna"), *classpath]))
        stand_ins = Path(tempfile.mkdtemp(dir=self.directory))
        while True:
            real = self.real(jvm, "JnaLayouts", names, "-cp", path, "-XX:TieredStopAtLevel=1",
                             f"-Djna.library.path={stand_ins}")
            # Some classes load a library of another system, and any will do for them.
            expected = {stand_ins / f"lib{name}.so" for words in real.values()
                        for name in re.findall(r"load library '([\w.-]+)'", " ".join(words))}
            expected -= set(stand_ins.iterdir())
            if not expected:
                return real
            for library in expected:
                library.symlink_to(dispatch)

    def compile_jna(self, *sources):
        jdks.require(17).run("javac", "-cp", jdks.debian_jar("jna"), "-d", self.classes,
                             HERE / "JnaLayouts.java", *sources)

    def assert_as_jna(self, source, count):
        self.compile_jna(self.write("Made.java", source))
        for target in JNA_TARGETS:
            with self.subTest(target):
                ours = self.ours(self.classes, target)
                self.assertEqual(len(ours), count)
                real = self.real_jna(target, ours)
                for name, java in ours.items():
                    self.assertTrue(java, f"{name} is not decided")
                    self.assert_same_structure(name, java, real[name])

    def assert_same_structure(self, name, java, real):
        # A union's fields come in the order of reflection, which is not defined.
        self.assertEqual((str(java["size"]), sorted(members_of(java))),
                         (real[0], sorted(real[1:])), name)

    def test_random_structures(self):
        self.assert_as_jna(foreign_code.jna_structures(seed=1, count=400), 400)

    def test_options_of_the_library(self):
        self.assert_as_jna(OPTIONS, 5)

    def test_jna_platform(self):
        platform = jdks.debian_jar("jna-platform")
        self.compile_jna()
        jdks.require(17).run("javac", "-cp", f"{platform}{os.pathsep}{jdks.debian_jar('jna')}",
                             "-d", self.classes, HERE / "SharedObjectLoader.java")
        for target in JNA_TARGETS:
            with self.subTest(target):
                ours = self.ours(platform, target)
                decided = {name: java for name, java in ours.items() if java}
                real = self.real_jna(target, decided, platform)
                # Their constructors make stdcall callbacks, which only Windows has.
                unmade = [name for name in decided if real[name][-1] == "implementation"]
                print(f"{target}: {len(decided)} of {len(ours)} decided, {len(unmade)} not made")
                self.assertGreater(len(ours), 450)
                self.assertGreaterEqual(len(decided), 0.97 * len(ours))
                self.assertLessEqual(len(unmade), 2)
                for name in decided.keys() - unmade:
                    self.assert_same_structure(name, decided[name], real[name])

    def test_random_layouts(self):
        jdk = jdks.require(25)
        names = [f"Made$S{index}" for index in range(400)]
        jdk.run("javac", "-d", self.classes, HERE / "FfmLayouts.java",
                self.write("Made.java", foreign_code.ffm_layouts(seed=1, count=len(names))))
        for target, abi in (("x86_64-linux-gnu", "SYS_V"), ("x86_64-w64-mingw32", "WIN_64")):
            with self.subTest(target):
                ours = self.ours(self.classes, target)
                real = self.real(jdk, "FfmLayouts", names, "-cp", self.classes,
                                 f"-Djdk.internal.foreign.CABI={abi}")
                refused = [name for name in names if real[name][0] == "!"]
                self.assertTrue(20 < len(refused) < 200)
                for name in names:
                    java = ours[f"{name}.LAYOUT"]
                    self.assertTrue(java, f"{name} is not decided")
                    self.assertEqual("refused" in java, name in refused, f"{name}: {real[name]}")
                    if name not in refused:
                        self.assertEqual([str(java["size"]), str(java["alignment"]),
                                          *members_of(java)], real[name], name)
