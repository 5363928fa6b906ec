"""A scratch repository with a spec, a cache directory and a compile database of its own."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import jdks

#: On JDK 17, a.Cell.value is at 12.
SPEC = "version: 1\nvms: [17]\nclasses:\n  a.Cell:\n    fields: [int value]\n"


def mirror(header: object) -> str:
    """A struct whose `value` is at `header`, which may be a C expression."""
    return f"// jvm-layout: mirror a.Cell\nstruct Cell {{ char header[{header}]; int value; }};\n"


def program(name: str) -> str:
    return shutil.which(name) or jdks.missing(name)


class Workspace(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()
        self.root = self.scratch / "my project"
        (self.root / ".git").mkdir(parents=True)
        self.cache = self.scratch / "cache/jvm-layout"
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(self.cache.parent),
                            "CCACHE_DIR": str(self.scratch / "ccache"), "JVM_LAYOUT_CACHE_MIB": ""}
        self.write("jvm-layout.yaml", SPEC)

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def database(self, *files: str, command: str = "cc") -> None:
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.root), "file": file, "command": f"{command} -c {file}"}
             for file in files]))

    def run_here(self, *words: jdks.Word, **environment: str) -> tuple[int, str, str]:
        done = subprocess.run(words, cwd=self.root, env={**self.environment, **environment},
                              capture_output=True, encoding="utf-8", timeout=300)
        return done.returncode, done.stdout, done.stderr

    def check(self, *words: jdks.Word, **environment: str) -> tuple[int, str, str]:
        """`check -p .`, unless other words are given."""
        return self.run_here(jdks.TOOL, "check", *(words or ("-p", ".")), **environment)

    def wrong_offsets(self, *words: jdks.Word, **environment: str) -> list[int]:
        """Where `value` was found, when that is not 12. A mirror must be checked."""
        status, output, errors = self.check("--format=json", *(words or ("-p", ".")), **environment)
        self.assertIn(status, (0, 1), errors)
        report = json.loads(output)
        self.assertGreater(report["checked"]["mirrors"], 0, errors)
        return [finding["actual"] for finding in report["findings"]
                if finding["check"] == "jvm-mirror-offset"]
