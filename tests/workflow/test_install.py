"""The installed tree and the Debian package, away from the build directory."""

import gzip
import os
import re
import shutil

from project import BUILD, WRONG, WRONG_MESSAGE, ProjectTest, program

LLVM = os.environ.get("JVM_LAYOUT_LLVM", "19")
NOBODY = 65534


class Installed(ProjectTest):
    def do_the_main_job(self, prefix):
        """With both front ends, and not as root."""
        self.scratch.chmod(0o755)
        self.write("a.c", "#include <stddef.h>\n" + WRONG)
        options = {"env": {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent"}}
        if os.geteuid() == 0:
            options.update(user=NOBODY, group=NOBODY, extra_groups=[])
        # Only for Linux would Debian's fallback find stddef.h without our help.
        flags = ("--", "--target=x86_64-pc-windows-msvc")
        done = self.call(prefix / "bin/jvm-layout", "check", "a.c", *flags, status=1, **options)
        self.assertIn(WRONG_MESSAGE, done.stdout)
        done = self.call(program(f"clang-tidy-{LLVM}"), "--checks=-*,jvm-*",
                         f"--load={prefix}/lib/jvm-layout/jvm-layout-tidy.so", "a.c", *flags,
                         **options)
        self.assertIn(WRONG_MESSAGE, done.stdout)

    def test_cmake_install(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.scratch / "staged")
        prefix = shutil.move(self.scratch / "staged", self.scratch / "moved")
        self.do_the_main_job(prefix)
        self.assertTrue((prefix / "share/jvm-layout/jvm-layout.schema.json").is_file())

        page = self.call(program("man"), "--warnings", "-l", prefix / "share/man/man1/jvm-layout.1")
        self.assertEqual(page.stderr, "")
        for text in ("--write-baseline=<file>", "jvm-layout lsp -p build", "EXIT STATUS",
                     "--vm '21 -Xmx64g'", "sarif: SARIF 2.1.0"):
            self.assertIn(text, page.stdout)

        def complete(*words):
            script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                      '_jvm_layout "$1" "${*: -1}" "${*: -2:1}"; echo "${COMPREPLY[@]}"')
            return self.call("bash", "-c", script,
                             prefix / "share/bash-completion/completions/jvm-layout",
                             "jvm-layout", *words).stdout.split()

        self.assertEqual(complete("i"), ["import", "init"])
        self.assertEqual(complete("check", "--wr"), ["--write-baseline"])
        self.assertEqual(complete("check", "--format", "s"), ["sarif"])
        self.assertEqual(complete("show", "--format", "=", "h"), ["html"])
        self.assertEqual(complete("check", "a"), [])

    def test_debian_package(self):
        program("dpkg-shlibdeps")
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.scratch)
        [package] = self.scratch.glob("jvm-layout_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").stdout
        for name in (f"libclang-common-{LLVM}-dev", "libyaml-cpp", "libzip", "libz3",
                     "libstdc++6"):
            self.assertIn(name, depends)
        self.call("apt-get", "install", "--simulate", "--no-install-recommends", package)
        for line in self.call("dpkg-deb", "--contents", package).stdout.splitlines():
            self.assertTrue(re.match(r"(drwxr-xr-x|-rw.r-.r-.) root/root .* \./usr/", line), line)
        self.call("dpkg-deb", "--extract", package, self.scratch / "unpacked")
        prefix = self.scratch / "unpacked/usr"
        self.do_the_main_job(prefix)
        [page] = prefix.glob("share/man/man1/*")
        self.assertIn(b"EXIT STATUS", gzip.decompress(page.read_bytes()))
        self.assertIn("pie executable", self.call("file", prefix / "bin/jvm-layout").stdout)
        self.assertIn("LLVM Exceptions", (prefix / "share/doc/jvm-layout/copyright").read_text())
