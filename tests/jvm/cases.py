"""A base for tests that write their own input files and run the tool under resource caps."""

import io
import json
import resource
import subprocess
import tempfile
import unittest
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Union

import jdks
from jdks import Word

MEMORY_CAP = 2 << 30
CPU_SECONDS_CAP = 10


def _apply_caps() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))


def zip_of(entries: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, body in entries.items():
            archive.writestr(name, body)
    return content.getvalue()


class ToolCase(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.directory = Path(scratch.name).resolve()
        self.env = {"PATH": "", "HOME": str(self.directory)}

    def write(self, name: str, content: Union[str, bytes]) -> Path:
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def tool(self, *arguments: Word, status: int = 0) -> "subprocess.CompletedProcess[str]":
        # The timeout is for a run that waits for ever, which the CPU cap would not end.
        done = subprocess.run([jdks.TOOL, *arguments], cwd=self.directory,
                              env=self.env, capture_output=True, encoding="utf-8",
                              errors="replace", preexec_fn=_apply_caps, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr[:1000])
        return done

    def fields(self, *arguments: Word) -> dict[str, list[str]]:
        """The names of each shown class's fields, by offset."""
        shown = json.loads(self.tool("show", "--format=json", *arguments).stdout)
        return {entry["class"]: [field["name"] for field in entry["fields"]]
                for entry in shown["layouts"]}

    def assert_refused(self, pattern: str, *arguments: Word) -> None:
        done = self.tool(*arguments, status=2)
        self.assertRegex(done.stderr[:2000], pattern)
        self.assertEqual(done.stdout, "")
