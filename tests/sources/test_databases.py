"""Compile databases as build tools write them, and the commands in them."""

import json
import os

import jdks
from workspace import Workspace, mirror, program

GCC_ONLY = ("-fconserve-stack -fno-var-tracking-assignments -fipa-pta -Wlogical-op -Werror "
            "-fanalyzer -flto=4 -fexec-charset=ISO-8859-1 -fdiagnostics-format=json")


def clang():
    return program(os.environ.get("CLANG", "clang-19"))


class BuildToolTest(Workspace):
    """The mirror reaches a.c only through a precompiled header, and its size through a flag."""

    def setUp(self):
        super().setUp()
        self.write("the headers/cell.h", "#pragma once\n" + mirror("SIZE"))
        self.write("pch/all.h", "#include <stddef.h>\n#include <cell.h>\n")
        self.write("src/a.c", "size_t size(void) { return sizeof(struct Cell); }\n")

    def build(self, *words, **environment):
        status, output, errors = self.run_here(program(words[0]), *words[1:], **environment)
        self.assertEqual(status, 0, output + errors)

    def expect_before_and_after_building(self, directory):
        self.assertEqual(self.wrong_offsets("-p", directory), [8])
        self.build("ninja", "-C", directory)
        self.assertEqual(self.wrong_offsets("-p", directory), [8])
        self.assertEqual(self.wrong_offsets("-p", directory, "src/a.c"), [8])

    def test_cmake(self):
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.16)
            project(cell C)
            add_library(cell src/a.c)
            target_include_directories(cell PRIVATE "the headers")
            target_compile_definitions(cell PRIVATE "SIZE=sizeof \\"a b c d\\"")
            target_precompile_headers(cell PRIVATE <stdio.h> pch/all.h)
            """)
        for compiler, flags in ((program("gcc"), GCC_ONLY), (clang(), "")):
            with self.subTest(compiler):
                directory = "build " + os.path.basename(compiler)
                self.build("cmake", "-GNinja", "-B", directory,
                           "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                           "-DCMAKE_C_COMPILER_WORKS=ON", CC=compiler, CFLAGS=flags)
                self.expect_before_and_after_building(directory)

    def test_meson_with_ccache(self):
        self.write("meson.build", """
            project('cell', 'c')
            library('cell', 'src/a.c', c_pch: 'pch/all.h', c_args: '-DSIZE=sizeof "a b c d"',
                    include_directories: 'the headers')
            """)
        for compiler in (program("gcc"), clang()):
            with self.subTest(compiler):
                directory = "build " + os.path.basename(compiler)
                self.build("meson", "setup", directory, CC=f"{program('ccache')} {compiler}")
                self.expect_before_and_after_building(directory)

    def test_bear_with_a_response_file(self):
        self.write("flags.rsp", '-DSIZE=8\n"-Ithe headers"\n')
        self.write("src/start.S", "#define NOTHING\n")
        self.write("build.sh", f"""set -e
            gcc @flags.rsp {GCC_ONLY} -x c-header pch/all.h -o pch/all.h.gch
            gcc @flags.rsp {GCC_ONLY} -include pch/all.h -Wp,-MMD,a.d -c src/a.c
            gcc -c src/start.S
            {clang()} @flags.rsp -x c-header pch/all.h -o pch/all.h.pch
            {clang()} @flags.rsp -include-pch pch/all.h.pch --serialize-diagnostics a.dia -c src/a.c
            """)
        self.build("bear", "--force-preload", "--", "sh", "build.sh")
        for output in ("a.d", "a.dia", "a.o"):
            (self.root / output).unlink()
        files = set(self.root.rglob("*"))
        self.assertEqual(self.wrong_offsets("-p", ".", "src/a.c"), [8])
        self.assertEqual(set(self.root.rglob("*")), files, "a check writes nothing")


class CommandTest(Workspace):
    def offsets_with(self, command, text):
        self.write("a.c", text)
        self.database("a.c", command=command)
        return self.wrong_offsets()

    def test_launchers(self):
        # Only a C++ compiler reads this file.
        for command in ("ccache g++", "/usr/bin/sccache clang++-19.1", "icecc c++",
                        "env CCACHE_DIR=/a/b ccache distcc g++-12", "LANG=C g++",
                        "env -i -u CPATH -C . X=1 g++", "zig c++ -target x86_64-linux-gnu.2.17",
                        "/bin/bash ../libtool --silent --tag=CXX --mode=compile g++ -prefer-pic",
                        "echo a.c; cd . && g++"):
            with self.subTest(command):
                self.assertEqual(self.offsets_with(command, "class C;\n" + mirror(8)), [8])

    def test_changing_the_directory(self):
        self.write("sub/a.c", "#include <cell.h>\n")
        self.write("sub/include/cell.h", mirror(8))
        for command in ("cd sub && cc -Iinclude -c a.c 2>log && touch done",
                        "sh -c 'cd sub; cc -Iinclude -c a.c'"):
            self.write("compile_commands.json", json.dumps(
                [{"directory": str(self.root), "file": "sub/a.c", "command": command}]))
            self.assertEqual(self.wrong_offsets(), [8])

    def test_c_takes_no_forced_header_from_a_cxx_neighbour(self):
        self.write("all.hpp", "class C;\n")
        self.database("b.cpp", command="c++ -DSIZE=8 -include all.hpp")
        self.assertEqual(self.wrong_offsets(self.write("a.c", mirror("SIZE"))), [8])

    def test_other_inputs(self):
        self.write("b.c", "#error\n")
        self.write("size.c", "#define SIZE 8\n")
        command = "cc -shared b.c unbuilt.o libx.a -include size.c -o x.so"
        self.assertEqual(self.offsets_with(command, mirror("SIZE")), [8])

    def test_two_architectures(self):
        text = "#ifdef __aarch64__\n#define SIZE 4\n#else\n#define SIZE 8\n#endif\n"
        text += mirror("SIZE")
        command = "clang --target=x86_64-apple-macos11 -arch x86_64 -arch arm64"
        self.assertCountEqual(self.offsets_with(command, text), [4, 8])

    def test_divided_include_paths(self):
        self.write("quoted/size.h", "#define QUOTED 1\n")
        self.write("angled/size.h", "#define ANGLED 7\n")
        text = '#include "size.h"\n#include <size.h>\n' + mirror("QUOTED + ANGLED")
        self.assertEqual(self.offsets_with("gcc -I quoted -I- -Iangled", text), [8])

    def test_nvcc(self):
        command = "nvcc -gencode arch=compute_80,code=sm_80 -Xcompiler -fPIC,-DA=4 -D B=4 -x cu"
        text = "__global__ void f() {}\n" + mirror("A + B")
        self.assertEqual(self.offsets_with(command, text), [8])

    def test_openmp(self):
        program("gcc")
        text = "#include <omp.h>\n#ifdef _OPENMP\nint f(void) { return omp_get_max_threads(); }\n"
        self.assertEqual(self.offsets_with("gcc -fopenmp", text + mirror(8) + "#endif\n"), [8])

    def test_cross_compilers(self):
        for command, macro, size in (("arm-none-eabi-gcc -mthumb -mcpu=cortex-m4", "__arm__", 4),
                                     ("aarch64-linux-gnu-g++-12", "__aarch64__", 8),
                                     ("/opt/bin/riscv64-unknown-linux-gnu-cc", "__riscv", 8),
                                     ("x86_64-w64-mingw32-gcc-posix", "_WIN64", 4),
                                     ("ccache i686-linux-android21-clang", "__ANDROID__", 4),
                                     ("x86_64-linux-gnu-gcc -m32", "__i386__", 4),
                                     ("clang-cl /W4 /WX", "_MSC_VER", 4)):
            with self.subTest(command):
                text = f"#include <stddef.h>\n#ifdef {macro}\n{mirror('sizeof(long)')}#endif\n"
                self.assertEqual(self.offsets_with(command, text), [size])

    def test_flags_that_only_gcc_takes(self):
        command = (f"x86_64-linux-gnu-gcc {GCC_ONLY} -mfpmath=both -mtune=intel -mno-fp-ret-in-387 "
                   "-mindirect-branch=thunk-extern -mpreferred-stack-boundary=3 -fprofile-use=x "
                   "-fsanitize=bounds-strict -Wa,--gdwarf-5 -specs=hardened -fplugin=annobin "
                   "-falign-functions=32:8 -dumpbase a -mfunction-return=thunk")
        self.assertEqual(self.offsets_with(command, mirror(8)), [8])

    def test_code_that_only_gcc_takes(self):
        text = mirror(8) + "old(void) { char *p = undeclared(); return p; }\n"
        self.assertEqual(self.offsets_with("gcc", text), [8])
        self.assertEqual(self.wrong_offsets("a.c", "--"), [8])

    def test_response_files(self):
        self.write("outer.rsp", "@inner.rsp")
        inner = self.write("inner.rsp", "'-DSIZE=4 + 4'\r\n")
        self.assertEqual(self.offsets_with("cc @outer.rsp @a.o.modmap", mirror("SIZE")), [8])
        self.assertEqual(self.wrong_offsets("a.c", "--", "@outer.rsp"), [8])
        inner.unlink()
        status, _, errors = self.check()
        self.assertEqual(status, 2)
        self.assertIn("a.c: error: cannot read its response file 'inner.rsp'", errors)

    def test_symbolic_links_and_relative_directories(self):
        self.write("src/a.c", '#include "cell.h"\n')
        self.write("include/cell.h", mirror("SIZE"))
        link = self.scratch / "a link"
        link.symlink_to(self.root)
        for directory in (link / "build", "."):
            self.write("build/compile_commands.json", json.dumps([{
                "directory": str(directory), "file": "../src/a.c",
                "arguments": ["cc", "-DSIZE=8", "-I../include", "-c", "../src/a.c"]}]))
            for words in ((), ("src/a.c",), (link / "src/a.c",), (link / "include/cell.h",)):
                with self.subTest(directory=directory, words=words):
                    self.assertRegex(self.check("-p", link / "build", *words)[1],
                                     "^include/cell.h:2:.* is at offset 8")

    def test_failing_files_hide_nothing(self):
        self.write("a.c", mirror(12) + "#pragma clang __debug parser_crash\n")
        self.write("b.c", mirror(12) + "nonsense here;\n")
        self.write("good.c", mirror(8))
        self.database("a.c", "b.c", "deleted.c", "good.c")
        status, output, errors = self.check("-p", ".", "-j1")
        self.assertEqual(status, 2)
        self.assertRegex(output, "^good.c:2:.* is at offset 8")
        for message in ("a.c: error: the parser crashed", "b.c:3:1: error", "deleted.c: error"):
            self.assertIn(message, errors)

    def test_deep_code_whatever_the_stack_limit(self):
        self.write("a.c", mirror(8) + "int f(int x) {" + "if (x) f(x); else " * 1000 + "return 0;}")
        self.database("a.c")
        status, _, errors = self.run_here("sh", "-c", 'ulimit -s 256; "$0" check -p .',
                                          jdks.TOOL)
        self.assertEqual(status, 1, errors)
