"""The cache saves work, and never changes a result."""

import os
import shutil
import subprocess
import time

import jdks
from workspace import SPEC, Workspace, mirror, program


class CacheTest(Workspace):
    def entries(self):
        """An entry that is written again gets a new time."""
        return {path.name: path.stat().st_mtime_ns for path in self.cache.glob("llvmcache-*")}

    def uncached(self, *words):
        return self.check("-p", ".", "-j1", *words, JVM_LAYOUT_CACHE_MIB="0")

    def one_unit(self, text, command="cc"):
        self.write("a.c", text)
        self.database("a.c", command=command)

    def many_units(self):
        self.write("cell.h", mirror(8))
        kinds = ['#include "cell.h"\n', mirror(16), "int plain;\n", mirror(12) + "nonsense here;\n"]
        files = [self.write(f"u{n:02}.c", kinds[n % 4]).name for n in range(24)]
        self.database(*files)
        expected = self.uncached()
        self.assertEqual(expected[0], 2)
        self.assertEqual(expected[1].count("[jvm-mirror-offset]"), 7)
        self.assertFalse(self.cache.exists())
        return expected

    def test_only_a_changed_unit_is_done_again(self):
        expected = self.many_units()
        self.assertEqual(self.check("-p", ".", "-j8"), expected)
        before = self.entries()
        self.assertEqual(len(before), 24)
        os.utime(self.root / "cell.h", (0, 0))
        self.assertEqual(self.check("-p", ".", "-j8"), expected)
        self.assertEqual(self.entries(), before)

        self.write("u02.c", mirror(4))
        self.assertEqual(self.check(), self.uncached())
        self.assertEqual(len(self.entries().items() - before.items()), 1)

    def test_examples_give_the_same_findings_and_fixes_from_the_cache(self):
        shutil.copytree(jdks.ROOT / "examples/wrong", self.root, dirs_exist_ok=True)
        self.database(*(path.name for path in self.root.glob("*.c")))
        self.assertEqual(self.check()[0], 1)
        for option in ("--format=json", "--verbose", "--diff"):
            self.assertEqual(self.check("-p", ".", option), self.uncached(option))

    def test_edit_in_one_file_changes_a_finding_in_a_cached_one(self):
        self.write("use.c", """#include <jni.h>
            extern jfieldID value;
            jint get(JNIEnv *env, jobject cell) { return (*env)->GetIntField(env, cell, value); }
            """)
        self.database("use.c", "load.c")
        self.write("jvm-layout.yaml", SPEC.replace("int value", "int value, long wide"))
        for field, status in (('"value", "I"', 0), ('"wide", "J"', 1)):
            self.write("load.c", """#include <jni.h>
                jfieldID value;
                void load(JNIEnv *env) {
                  value = (*env)->GetFieldID(env, (*env)->FindClass(env, "a/Cell"), %s);
                }""" % field)
            result = self.check("-p", ".", "use.c")
            self.assertEqual(result, self.uncached("use.c"))
            self.assertEqual(result[0], status, result)
        self.assertRegex(result[1], r"^use.c:3:.*\[jvm-jni-access\]")

    def test_header_edit_that_keeps_size_and_time(self):
        header = self.write("size.h", "#define SIZE 12\n")
        self.one_unit('#include "size.h"\n' + mirror("SIZE"))
        self.assertEqual(self.wrong_offsets(), [])
        old = header.stat()
        header.write_text("#define SIZE 16\n")
        os.utime(header, ns=(old.st_atime_ns, old.st_mtime_ns))
        self.assertEqual(self.wrong_offsets(), [16])

    def test_edited_flags(self):
        for size in (8, 16):
            self.one_unit(mirror("SIZE"), f"cc -DSIZE={size}")
            self.assertEqual(self.wrong_offsets(), [size])
        self.database("a.c", command="cc @flags.rsp")
        for size in (4, 20):
            self.write("flags.rsp", f"-DSIZE={size}")
            self.assertEqual(self.wrong_offsets(), [size])
            self.assertEqual(self.wrong_offsets("-p", ".", "--", f"-DSIZE={size + 4}"), [size + 4])

    def test_header_that_newly_shadows_another(self):
        self.write("second/size.h", "#define SIZE 4\n")
        self.one_unit('#include "size.h"\n' + mirror("SIZE"), "cc -Ifirst -Isecond")
        self.assertEqual(self.wrong_offsets(), [4])
        for name, size in (("first/size.h", 8), ("size.h", 16)):
            self.write(name, f"#define SIZE {size}\n")
            self.assertEqual(self.wrong_offsets(), [size])
        (self.root / "size.h").unlink()
        self.assertEqual(self.wrong_offsets(), [8])

    def test_header_that_appears(self):
        self.one_unit(f'#if __has_include("on.h")\n{mirror(8)}#else\n{mirror(12)}#endif\n')
        self.assertEqual(self.wrong_offsets(), [])
        self.write("on.h", "")
        self.assertEqual(self.wrong_offsets(), [8])

        self.one_unit('#include "generated.h"\n')
        self.assertIn("does not compile", self.check("-p", ".", "--verbose")[1])
        self.write("generated.h", mirror(16))
        self.assertEqual(self.wrong_offsets(), [16])

    def test_include_path_in_the_environment(self):
        self.one_unit("#include <size.h>\n" + mirror("SIZE"))
        for size, variable in ((4, "CPATH"), (8, "CPATH"), (16, "C_INCLUDE_PATH")):
            directory = self.write(f"{size}/size.h", f"#define SIZE {size}\n").parent
            self.assertEqual(self.wrong_offsets(**{variable: str(directory)}), [size])

    def test_link_that_turns_to_a_copy(self):
        self.one_unit('#include "cell.h"\n')
        for name in ("old.h", "new.h"):
            (self.root / "cell.h").unlink(missing_ok=True)
            (self.root / "cell.h").symlink_to(self.write(name, mirror(8)))
            self.assertRegex(self.check()[1], f"^{name}:2:")

    def test_spec_edits(self):
        self.one_unit("struct Cell { char header[12]; int value; };\n")
        self.assertEqual(self.check()[0], 0)
        spec = SPEC + "    mirror: Cell\n"
        self.write("jvm-layout.yaml", spec)
        self.assertEqual(self.wrong_offsets(), [])
        before = self.entries()
        self.write("jvm-layout.yaml", spec.replace("[17]", "[25 -XX:+UseCompactObjectHeaders]"))
        self.assertEqual(self.wrong_offsets(), [12])
        self.assertEqual(self.entries(), before, "facts do not depend on the Java side")

    def test_another_build_shares_no_entries(self):
        self.one_unit(mirror(8))
        tool = shutil.copy(jdks.TOOL, self.scratch)
        for count in (1, 2):
            os.utime(tool, (count, count))
            self.assertEqual(self.run_here(tool, "check", "-p", ".")[0], 1)
            self.assertEqual(len(self.entries()), count)

    def test_corrupt_entries(self):
        self.one_unit(mirror(8))
        expected = self.check()
        (entry,) = self.cache.glob("llvmcache-*")
        good = entry.read_bytes()
        for bad in (b"", good[:20], good[:-1], good + b"x", bytes(len(good)), b"\xff" * len(good),
                    good.replace(b"value", b"vague")):
            entry.write_bytes(bad)
            self.assertEqual(self.check(), expected)
            self.assertEqual(entry.read_bytes(), good)
        entry.unlink()
        entry.mkdir()
        self.assertEqual(self.check(), expected)

    def test_unwritable_directory(self):
        expected = self.many_units()
        self.assertEqual(self.check(XDG_CACHE_HOME=str(self.root / "cell.h")), expected)
        self.cache.mkdir(mode=0o500, parents=True)
        # Root writes anywhere, unless it gives that up.
        plain = [] if os.geteuid() else [program("setpriv"), "--bounding-set=-dac_override",
                                         "--inh-caps=-dac_override"]
        self.assertEqual(self.run_here(*plain, jdks.TOOL, "check", "-p", "."), expected)
        self.assertEqual(self.entries(), {})

    def start(self, *words):
        run = subprocess.Popen([jdks.TOOL, "check", "-p", ".", *words], cwd=self.root, text=True,
                               env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(run.kill)
        return run

    def test_runs_at_once(self):
        expected = self.many_units()
        for run in [self.start() for _ in range(4)]:
            output, errors = run.communicate()
            self.assertEqual((run.returncode, output, errors), expected)
        self.assertEqual(self.check(), expected)
        self.assertEqual(len(self.entries()), 24)

    def test_run_killed_half_way(self):
        expected = self.many_units()
        # The run stops at a pipe that nothing writes to.
        pipe = self.root / "u12.c"
        text = pipe.read_text()
        pipe.unlink()
        os.mkfifo(pipe)
        with self.start("-j1") as run:
            while len(self.entries_in_place()) < 12 and run.poll() is None:
                time.sleep(0.01)
            run.kill()
        kept = self.entries()
        self.assertEqual(len(kept), 12)
        pipe.unlink()
        pipe.write_text(text)
        self.assertEqual(self.check(), expected)
        self.assertLess(kept.items(), self.entries().items())

    def entries_in_place(self):
        return [path for path in self.cache.glob("llvmcache-*") if not path.suffix]

    def test_size_is_bounded(self):
        self.cache.mkdir(parents=True)
        for number in range(8):
            left = self.cache / f"llvmcache-{number}.half-written"
            left.write_bytes(bytes(400_000))
            os.utime(left, (time.time() - 60,) * 2)
        self.one_unit(mirror(8))
        self.assertEqual(self.wrong_offsets(JVM_LAYOUT_CACHE_MIB="1"), [8])
        self.assertLessEqual(sum(path.stat().st_size for path in self.cache.iterdir()), 2**20)
        self.assertEqual(len(self.entries_in_place()), 1)

    def test_settings(self):
        self.one_unit(mirror(8))
        status, _, errors = self.check(JVM_LAYOUT_CACHE_MIB="lots")
        self.assertEqual(status, 2)
        self.assertIn("JVM_LAYOUT_CACHE_MIB is 'lots'; it takes a number", errors)
        self.check(XDG_CACHE_HOME="", HOME=str(self.scratch))
        self.assertEqual(len(list(self.scratch.glob(".cache/jvm-layout/llvmcache-*"))), 1)
