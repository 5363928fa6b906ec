"""Runs a Java program that fills its heap, and asks its JVM about that heap."""

import contextlib
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jdks import Jdk, Word

PRIMITIVES = dict(zip("ZBCSIFJD", "boolean byte char short int float long double".split()))


def java_name(name: str) -> str:
    """`a.B[]` for `[La.B;`."""
    element = name.lstrip("[")
    if element == name:
        return name
    return PRIMITIVES.get(element, element[1:-1]) + "[]" * (len(name) - len(element))


@dataclass(frozen=True)
class LiveHeap:
    jdk: Jdk
    pid: str

    def histogram(self) -> dict[str, tuple[int, int]]:
        """The instances and bytes of each class."""
        text = self.jdk.run("jcmd", self.pid, "GC.class_histogram")
        rows = re.findall(r"^ *\d+: +(\d+) +(\d+) +(\S+)", text, re.MULTILINE)
        return {java_name(name): (int(count), int(size)) for count, size, name in rows}

    def dump(self, path: Path, *options: str) -> Path:
        self.jdk.run("jcmd", self.pid, "GC.heap_dump", *options, path)
        return path


@contextlib.contextmanager
def running(jdk: Jdk, *arguments: Word) -> Iterator[LiveHeap]:
    """The program must print `ready`, and then wait for its input to end."""
    with subprocess.Popen([jdk.tool("java"), *arguments], text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        if "ready\n" not in (process.stdout or ()):
            raise AssertionError(f"JDK {jdk.release} did not get ready with {arguments}")
        yield LiveHeap(jdk, str(process.pid))
