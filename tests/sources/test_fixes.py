"""Initializers that no compiler of this build sees, and fixes that break the build."""

import signal

from workspace import Workspace, mirror, program

SAMPLE = "// jvm-layout: copy a.S\nstruct S { char first; long second; char third; };\n"
CALL = "void add(S);\n"
#: Each fills an S by position in some build, or some instantiation.
HIDDEN_IN_C = [
    "#define MAKE(n) ((struct S){1, n, 3})",
    "#define DEFAULTS {1, 2, 3}",
    "#define THREE {1, 2, 3}\nint three[] = THREE;\n#ifdef X\nstruct S s = THREE;\n#endif",
    "#define DROP(...)\n#define DEBUG(...) DROP(__VA_ARGS__)\nDEBUG(struct S s = {1, 2, 3};)",
    "struct S all[] = {\n{.first = 1},\n#ifdef X\n{1, 2, 3},\n#endif\n};",
    "struct Outer { int n; struct S s; };\n#if 0\nstruct Outer o = {.s = {1, 2}};\n#endif",
    "#ifdef X\ntypedef struct S Alias;\nAlias alias = {1, 2, 3};\n#endif",
    '#ifdef X\n#include "system/fill.h"\n#endif',
    "#include <fill.h>",
]
HIDDEN_IN_CXX = [
    "template <class T> struct Holder { S s; Holder(T n) : s{1, n, 3} {} };",
    "template <class T> struct Holder { S s = {1, T(), 3}; };",
    "template <class T> T make(char n) { return T{1, n, 3}; }",
    "template <class T> S *make(T n) { return new S{1, n}; }",
    CALL + "void f() { auto g = [](auto n) { add({1, n, 3}); }; }",
    "template <class T> void f(T &s) { auto &[a, b, c] = s; }",
    "#include <make.h>\nS s = make<S>();",
    CALL + "#ifdef X\nvoid f() { add({1, 2}); }\n#endif",
]
HARMLESS_IN_C = """
    #include <stdio.h>
    #include <time.h>
    #define PAIR(a, b) {a, b}
    #define SWAP(a, b) { int t = a; a = b; b = t; }
    #define EMPTY {0}
    struct Other { int a, b; } other = PAIR(1, 2);
    #ifdef X
    enum { A, B };
    static const int table[][2] = {{1, 2}, {3, 4}};
    struct Other more = {1, 2};
    struct timespec pause = {0, 1};
    struct S named = {.first = 1}, all[] = {{.first = 1}, {.third = 2}};
    int first(struct S *s) { if (s) { return s->first; } return 0; }
    #endif
"""
HARMLESS_IN_CXX = """
    template <class A, class B> struct Pair { Pair(A, B); };
    template <class T> struct Box { int count; T value; Box(T v) : count{v}, value{v} {} };
    template <class T> Pair<T, int> f(T n) { int two[] = {n, 2}; return {n, two[0]}; }
    namespace n { struct Empty { void f() {} }; Pair<int, int> pair{1, 2}; }
"""


class FixTest(Workspace):
    def setUp(self):
        super().setUp()
        self.write("jvm-layout.yaml", "version: 1\nvms: [17]\nclasses:\n"
                   "  a.S: {fields: [byte first, long second, byte third]}\n")
        self.write("system/fill.h", "static void fill(void) { struct S s = {1, 2, 3}; }\n")
        self.write("system/make.h", "template <class T> T make() { return {1, 2, 3}; }\n")

    def fix(self, name, text, *options):
        path = self.write(name, text + "\n")
        status, output, errors = self.check("--fix", *options, name, "--", "-isystem", "system")
        self.assertIn(status, (0, 1), errors)
        return path.read_text().count("{ long second;"), output

    def test_hidden_initializers(self):
        for name, texts in (("a.c", HIDDEN_IN_C), ("a.cpp", HIDDEN_IN_CXX)):
            for text in texts:
                with self.subTest(text):
                    reordered, output = self.fix(name, SAMPLE + text)
                    self.assertEqual(reordered, 0)
                    self.assertIn("depends on the order of the members", output)

    def test_other_lists_are_no_obstacle(self):
        self.assertEqual(self.fix("a.c", SAMPLE + HARMLESS_IN_C, "--unsafe-fixes"), (1, ""))
        self.assertEqual(self.fix("a.cpp", SAMPLE + HARMLESS_IN_CXX), (1, ""))

    def test_a_good_fix_is_made_among_many_that_break_the_build(self):
        text = "".join(SAMPLE.replace("struct S", f"struct S{n}") + f"typedef struct S{n} T{n};\n"
                       f'_Static_assert(sizeof(T{n}) == 24, "");\n' for n in range(40))
        reordered, output = self.fix("a.c", text + SAMPLE)
        self.assertEqual((reordered, output.count("would not compile after it\n")), (1, 40))

    def test_an_error_that_names_no_struct(self):
        text = SAMPLE + "enum { SIZE = sizeof(struct S) };\nchar proof[SIZE - 20];\n"
        reordered, output = self.fix("a.c", text + SAMPLE.replace("struct S", "struct Good"),
                                     "--unsafe-fixes")
        self.assertEqual((reordered, output.count("would not compile after it\n")), (1, 1))


#: Runs ACTION in place of the second call of FUNCTION on a temporary file.
INTERPOSER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
int FUNCTION(const char *path, const void *second) {
  static int callCount;
  if (strstr(path, ".tmp") && ++callCount == 2) { ACTION; }
  return ((int (*)(const char *, const void *))dlsym(RTLD_NEXT, __func__))(path, second);
}
"""


class InterruptedFixTest(Workspace):
    def count_fixed_files(self, function, action, expected_status):
        library = self.scratch / "interposer.so"
        (self.scratch / "interposer.c").write_text(INTERPOSER)
        self.run_here(program("cc"), "-shared", "-fPIC", f"-DFUNCTION={function}",
                      f"-DACTION={action}", "-o", library, self.scratch / "interposer.c")
        sources = [self.write(f"src/{name}.c", mirror(8)) for name in "abc"]
        status, _, errors = self.check("--fix", *sources, "--", LD_PRELOAD=str(library),
                                       JVM_LAYOUT_CACHE_MIB="0")
        self.assertEqual(status, expected_status, errors)
        self.assertEqual(sorted((self.root / "src").iterdir()), sources)
        return sum(source.read_text() != mirror(8) for source in sources)

    def test_a_signal_is_delivered_after_the_last_file(self):
        for function in ("chmod", "rename"):
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                with self.subTest(function=function, signal=number):
                    self.assertEqual(
                        self.count_fixed_files(function, f"raise({number})", -number), 3)

    def test_a_failed_rename_restores_the_earlier_files(self):
        self.assertEqual(self.count_fixed_files("rename", "errno = EPERM; return -1", 2), 0)
