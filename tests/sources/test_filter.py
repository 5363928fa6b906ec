"""Which units are parsed. A unit that does not compile shows it only if it is."""

from workspace import SPEC, Workspace, mirror

BROKEN = "nonsense here;\n"
MEMBERS = "{ char header[8]; int value; }"


class FilterTest(Workspace):
    def is_parsed(self, text, command="cc", name="a.c"):
        self.write(name, text + BROKEN)
        self.database(name, command=command)
        return "unchecked: it does not compile" in self.check("-p", ".", "--verbose")[1]

    def test_units_that_cannot_matter(self):
        self.write("cell.h", mirror(8))
        for text in ("", "#include <stdio.h>\n", '#ifdef OFF\n#include "cell.h"\n#endif\n',
                     f"struct Cell {MEMBERS};\n"):
            with self.subTest(text):
                self.assertFalse(self.is_parsed(text))
        self.assertFalse(self.is_parsed("#include <vector>\n#include <iostream>\n", "c++", "a.cpp"))

    def test_every_way_to_reach_a_directive(self):
        self.write("cell.h", mirror(8))
        self.write("outer.h", '#include "cell.h"\n')
        for text, flags in (('#include "outer.h"\n', ""),
                            ('#ifdef ON\n#include "cell.h"\n#endif\n', "-DON"),
                            ('#define NAME(x) #x\n#include NAME(cell.h)\n', ""),
                            ('# /* */ inc\\\nlude "cell.h"\n', ""),
                            ('%:include "cell.h"\n', ""),
                            ('??=include "cell.h"\n', "-std=c11"),
                            ('#include <limits.h>\n#if CHAR_BIT\n#include "cell.h"\n#endif\n', ""),
                            ("", "-include cell.h")):
            with self.subTest(text + flags):
                self.write("a.c", text)
                self.database("a.c", command="cc " + flags)
                self.assertEqual(self.wrong_offsets(), [8])

    def test_jni_and_doubt(self):
        self.write("jni.h", "typedef struct JNINativeInterface_ *JNIEnv;\n")
        for text in ('#include "jni.h"\n', "void Java_a_Cell_f(void) {}\n", "// JVM Layout: size\n",
                     '#include "absent.h"\n', "#if 1\n"):
            with self.subTest(text):
                self.assertTrue(self.is_parsed(text))
        self.assertTrue(self.is_parsed("void F(void) {}\n", "cc -DF=Java_a_Cell_f"))
        self.assertTrue(self.is_parsed("import bridge;\n", "c++ -std=c++20", "a.cpp"))

    def test_every_way_to_declare_a_struct_that_the_spec_names(self):
        self.write("jvm-layout.yaml", SPEC + "    mirror: struct cell_v2\n")
        self.write("system/cell.h", f"struct cell_v2 {MEMBERS};\n")
        paste = "#define JOIN(a, b) a##b\n#define PASTE(a, b) JOIN(a, b)\n"
        for text, flags in (("#include <cell.h>\n", "-isystem system"),
                            (f"typedef struct {MEMBERS} cell_v2;\n", ""),
                            (f"struct cel\\\nl_v2 {MEMBERS};\n", ""),
                            (f"struct NAME {MEMBERS};\n", "-DNAME=cell_v2"),
                            (f"{paste}struct PASTE(cell, _v2) {MEMBERS};\n", ""),
                            (f"{paste}#line 2\nstruct PASTE(cell_v, __LINE__) {MEMBERS};\n", "")):
            with self.subTest(text + flags):
                self.write("a.c", text)
                self.database("a.c", command="cc " + flags)
                self.assertEqual(self.wrong_offsets(), [8])
        self.assertFalse(self.is_parsed("#include <stdio.h>\n// cell_v2\nint cell, cell_v22;\n"))

    def test_a_named_file_is_parsed_and_leaves_no_trace_on_other_runs(self):
        self.write("a.c", BROKEN)
        self.database("a.c")
        for _ in range(2):
            self.assertEqual(self.check()[0], 0)
            status, _, errors = self.check("-p", ".", "a.c")
            self.assertEqual(status, 2)
            self.assertIn("a.c:1:1: error: unknown type name 'nonsense'", errors)

    def test_a_named_header_is_parsed_as_its_includer_sees_it(self):
        self.write("a.c", 'typedef int number;\n#include "part.h"\n')
        self.database("a.c")
        self.write("part.h", "number here;\n")
        self.assertEqual(self.check("-p", ".", "part.h")[0], 0)
        self.write("part.h", BROKEN)
        status, _, errors = self.check("-p", ".", "part.h")
        self.assertEqual(status, 2)
        self.assertIn("part.h:1:1: error: unknown type name 'nonsense'", errors)
