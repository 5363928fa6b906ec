"""Runs jvm-layout, and compares what it says with what a JVM said."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jdks
from jdks import Word
from live import Shape


def run(*arguments: Word) -> str:
    # No spec can lie above the root directory.
    return jdks.output_of(jdks.TOOL, *arguments, cwd=Path("/"))


def layouts(*arguments: Word) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = json.loads(run("show", "--format=json", *arguments))["layouts"]
    return entries


def shapes(*arguments: Word) -> dict[str, Shape]:
    """For one VM. Injected fields are left out, as reflection leaves them out."""
    return {
        entry["class"]: Shape(entry["size"], [
            (field["offset"], field["owner"], field["name"])
            for field in entry["fields"] if "injected" not in field])
        for entry in layouts(*arguments)}


def assert_same(expected: Mapping[str, Shape], actual: Mapping[str, Shape]) -> None:
    """Every expected class must be there, with the same size and offsets."""
    assert expected, "there is nothing to compare"
    wrong = [name for name, shape in expected.items() if actual.get(name) != shape]
    assert not wrong, f"{len(wrong)} of {len(expected)} classes differ:" + "".join(
        f"\n{name}\n  expected {expected[name]}\n  actual   {actual.get(name)}"
        for name in sorted(wrong, key=lambda name: len(expected[name].fields))[:3])
