"""`check DIR`, `exclude`, and several databases."""

import json
import shutil

from workspace import SPEC, Workspace, mirror, program


class DirectoryTest(Workspace):
    def files_with_findings(self, *words):
        report = json.loads(self.check("--format=json", *words)[1])
        return sorted({finding["file"] for finding in report["findings"]})

    def test_what_git_ignores_is_left_out(self):
        self.run_here(program("git"), "init", "-q")
        self.write(".gitignore", "out\n")
        for name in ("src/a.c", "out/b.c", "other/c.cpp", "include/alone.h"):
            self.write(name, mirror(8))
        self.assertEqual(self.files_with_findings("."),
                         ["include/alone.h", "other/c.cpp", "src/a.c"])
        self.assertEqual(self.files_with_findings("src"), ["src/a.c"])

    def test_the_nearest_header_serves_and_the_systems_stay(self):
        self.write("one/src/a.c", '#include <stddef.h>\n#include <lib/cell.h>\n')
        self.write("api/lib/cell.h", '#include "size.h"\n' + mirror("SIZE"))
        self.write("api/private/size.h", "#define SIZE 8\n")
        self.write("absent/size.h", "#error\n")
        self.write("compat/stddef.h", "#error\n")
        self.assertEqual(self.wrong_offsets("."), [8])

    def test_an_installed_copy_of_a_library_gives_way_to_the_projects(self):
        self.write("a.c", "#include <zip.h>\n")
        self.write("vendor/zip.h", mirror(8))
        self.assertEqual(self.files_with_findings("a.c", "."), ["vendor/zip.h"])
        self.write("a.c", "#include <zip.h>\n" + mirror("SIZE"))
        self.write("vendor/zip.h", "#define SIZE 8\n")
        self.assertEqual(self.wrong_offsets("."), [8])

    def test_a_source_that_another_includes(self):
        self.write("a.c", '#define SIZE 8\n#include "part.c"\n')
        self.write("part.c", mirror("SIZE"))
        self.assertEqual(self.wrong_offsets("."), [8])

    def test_a_database_is_found_and_what_it_lacks_is_listed(self):
        self.write("a.c", mirror("SIZE"))
        self.write("windows.c", mirror("SIZE"))
        self.database("a.c", command="cc -DSIZE=8")
        shutil.move(self.root / "compile_commands.json", self.write("out/debug/x", "").parent)
        status, output, errors = self.check(".", "--verbose")
        self.assertEqual(status, 1)
        self.assertIn("found 'out/debug/compile_commands.json'", errors)
        self.assertIn("windows.c: unchecked: the compile database lacks it", output)

    def test_an_unrelated_file_that_does_not_compile_fails_nothing(self):
        self.write("a.c", mirror(12))
        self.write("b.c", "#include <absent.h>\n")
        status, output, _ = self.check(".", "--verbose")
        self.assertEqual(status, 0)
        self.assertIn("b.c: unchecked: it does not compile without 'absent.h'", output)
        self.write("b.c", "#include <absent.h>\n" + mirror(12))
        self.assertEqual(self.check(".")[0], 2)
        (self.root / "b.c").rename(self.root / "b.h")
        self.assertEqual(self.check(".")[0], 2)

    def test_objective_c_is_listed(self):
        self.write("a.c", mirror(12))
        self.write("mac.m", "#include <jni.h>\n")
        self.assertIn("mac.m: unchecked: Objective-C", self.check(".", "--verbose")[1])

    def test_exclude(self):
        names = ["a.c", "src/b.gen.c", "src/lib/c.c", "third_party/x/d.c"]
        for name in names:
            self.write(name, mirror(8))
        self.database(*names)
        for glob, gone in (("third_party/**", [3]), ("./third_party/", [3]), ("*.gen.c", [1]),
                           ("src/*.c", [1]), ("src/**/*.c", [1, 2]), ("lib", [2]), ("third", [])):
            self.write("jvm-layout.yaml", SPEC + f"exclude: ['{glob}']\n")
            for words in (["."], ["-p", "."], names):
                with self.subTest(glob=glob, words=words):
                    self.assertEqual(self.files_with_findings(*words),
                                     [name for at, name in enumerate(names) if at not in gone])
        for glob, cause in (("a[", "not a glob"), ("a\\b", "write '/'"), ("**", "'exclude'")):
            self.write("jvm-layout.yaml", SPEC + f"exclude: ['{glob}']\n")
            status, _, errors = self.check(".")
            self.assertEqual(status, 2)
            self.assertIn(cause, errors)

    def test_an_excluded_user_keeps_a_struct_as_it_is(self):
        header = self.write("cell.h", mirror(8))
        self.write("a.c", '#include "cell.h"\n')
        self.write("old/b.c", '#include "../cell.h"\nstruct Cell cell = {{0}, 1};\n')
        self.write("jvm-layout.yaml", SPEC + "exclude: old\n")
        self.assertIn("b.c is not checked, and may use", self.check(".", "--fix")[1])
        self.write("old/b.c", "int other;\n")
        self.assertEqual(self.check(".", "--fix")[0], 0)
        self.assertIn("padding_at_8", header.read_text())

    def test_a_copied_checkout_leaves_the_original_alone(self):
        source = self.write("a.c", mirror(8))
        self.database("a.c")
        self.root = shutil.copytree(self.root, self.scratch / "copy")
        for _ in ("in a repository", "outside one"):
            status, output, _ = self.check("-p", ".", "--fix")
            self.assertEqual((status, source.read_text()), (1, mirror(8)))
            self.assertIn("no automatic fix: the file lies outside", output)
            shutil.rmtree(self.root / ".git", ignore_errors=True)
        self.assertEqual(self.check(".", "-p", ".")[0], 2)
        self.assertEqual(self.check(".", "--fix")[0], 0)
        self.assertEqual(source.read_text(), mirror(8))


class BuildsTest(Workspace):
    def test_a_fault_names_its_builds(self):
        source = self.write("a.c", mirror("SIZE"))
        for name, size in (("one", 8), ("two", 12), ("three", 8)):
            self.write(f"{name}/compile_commands.json", json.dumps(
                [{"directory": str(self.root), "file": "a.c", "command": f"cc -DSIZE={size} a.c"}]))
        words = ("-p", "one", "-p", "three", "-p", "two")
        [finding] = json.loads(self.check("--format=json", *words)[1])["findings"]
        self.assertEqual(finding["builds"], ["one", "three"])
        output = self.check("--fix", *words)[1]
        self.assertIn("note: in the builds 'one' and 'three'", output)
        self.assertIn("the build 'two' does not allow the same change", output)
        self.assertEqual(source.read_text(), mirror("SIZE"))
        self.assertEqual(self.check("--fix", *words[:4])[0], 0)
