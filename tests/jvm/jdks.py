"""Finds JDKs and the built tool, for the tests and benchmarks that need a real JVM.

JVM_LAYOUT_JDKS  a directory of JDKs, searched before the usual install directories
JVM_LAYOUT_JVMS  the JVMs to compare the model with, as comma-separated names for `named`
JVM_LAYOUT_BIN   the jvm-layout executable (default: build/bin/jvm-layout)
JVM_LAYOUT_REQUIRE_ALL=1  a missing JDK or tool is a failure instead of a skip
"""

import functools
import os
import re
import subprocess
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, Optional, Union

RELEASES = (8, 11, 17, 21, 22, 23, 24, 25)
#: Directories of JVM_LAYOUT_JDKS, as .ci/unpack-debian-jdk makes them. They have no javac.
DEBIAN_JRES = ("26-amd64", "27-amd64", "17-i386")
ROOT = Path(__file__).resolve().parents[2]
TOOL = Path(os.environ.get("JVM_LAYOUT_BIN", ROOT / "build/bin/jvm-layout")).resolve()

Word = Union[str, Path]


@dataclass(frozen=True)
class Jdk:
    release: int
    home: Path
    #: `-zero`, or nothing for the home's default VM.
    launcher_flags: str = ""

    def vm(self, flags: str = "") -> list[Word]:
        """The tool's options for this JVM. The rest is for the tool to find in the home."""
        return ["--vm", f"{self.release} {self.launcher_flags} {flags}", "--java-home", self.home]

    @functools.cached_property
    def properties(self) -> dict[str, str]:
        done = subprocess.run([self.tool("java"), *self.launcher_flags.split(), "-Xint",
                               "-XshowSettings:properties", "-version"], capture_output=True)
        return dict(re.findall(r"(\S+) = (.*)", done.stderr.decode(errors="replace")))

    @property
    def is_64_bit(self) -> bool:
        return self.properties["sun.arch.data.model"] == "64"

    @property
    def is_zero(self) -> bool:
        return "Zero" in self.properties["java.vm.name"]

    def tool(self, name: str) -> Path:
        return self.home / "bin" / name

    def run(self, name: str, *arguments: Word, cwd: Optional[Word] = None) -> str:
        """The standard output of one of this JDK's programs, which must succeed."""
        return output_of(self.tool(name), *arguments, cwd=cwd)


def output_of(*command: Word, cwd: Optional[Word] = None) -> str:
    """The standard output of a command that must succeed."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode != 0:
        words = " ".join(map(str, command))[:1000]
        raise AssertionError(
            f"{words}: exit status {done.returncode}\n{done.stdout[-2000:]}{done.stderr[-4000:]}"
        )
    return done.stdout


def _release_of(home: Path) -> int:
    # Some packaged builds have no `release` file.
    if (home / "release").is_file():
        text = (home / "release").read_text()
    else:
        text = subprocess.run([home / "bin/java", "-version"], capture_output=True).stderr.decode()
    version = re.search(r'(?:JAVA_VERSION=|version )"(?:1\.)?(\d+)', text)
    return int(version[1]) if version else 0


@functools.cache
def installed() -> dict[int, Jdk]:
    """The first JDK found of each release."""
    named = os.environ.get("JVM_LAYOUT_JDKS")
    directories = sorted(Path(named).glob("*")) if named else []
    directories += [Path(os.environ["JAVA_HOME"])] if os.environ.get("JAVA_HOME") else []
    for parent in ("/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "~/.sdkman/candidates/java"):
        directories += sorted(Path(parent).expanduser().glob("*"))
    jdks: dict[int, Jdk] = {}
    for directory in directories:
        # From 9, a conda environment keeps the home further down.
        homes = [home for home in (directory / "lib/jvm", directory)
                 if (home / "bin/javac").exists()]
        if homes:
            release = _release_of(homes[0])
            jdks.setdefault(release, Jdk(release, homes[0].resolve()))
    return jdks


def missing(what: str) -> NoReturn:
    """Skips the running test or subtest, or fails it where nothing may be skipped."""
    if os.environ.get("JVM_LAYOUT_REQUIRE_ALL") == "1":
        raise AssertionError(f"{what} was not found, and JVM_LAYOUT_REQUIRE_ALL is set")
    raise unittest.SkipTest(f"{what} was not found")


def require(release: int) -> Jdk:
    return installed().get(release) or missing(f"JDK {release}")


def compared(*more: str) -> list[str]:
    """The names of the JVMs that a test holds the model against."""
    chosen = os.environ.get("JVM_LAYOUT_JVMS")
    return chosen.split(",") if chosen else [*map(str, RELEASES), *DEBIAN_JRES, *more]


@functools.cache
def named(name: str) -> Jdk:
    """A release such as `17` or a Debian JRE such as `17-i386`, and then perhaps ` -zero`."""
    build, _, launcher_flags = name.strip().partition(" ")
    if build.isdigit():
        return Jdk(int(build), require(int(build)).home, launcher_flags)
    directory = Path(os.environ.get("JVM_LAYOUT_JDKS", "/"), build)
    if (directory / "home").exists():
        return Jdk(_release_of(directory / "home"), (directory / "home").resolve(), launcher_flags)
    # Nothing in this project can bring it back, so this is no failure even in CI.
    if (directory / "gone").exists():
        raise unittest.SkipTest(f"JRE {build} is gone from Debian, so it was not compared")
    missing(f"JRE {build}")


def debian_jar(name: str) -> Path:
    path = Path(f"/usr/share/java/{name}.jar")
    return path if path.exists() else missing(path.name)
