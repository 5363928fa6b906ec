"""Editing sessions of the language server, on a C++ file that includes heavy headers."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import jdks
from harness import Benchmark, Command

HEADERS = ("algorithm chrono filesystem functional future iostream map memory random regex "
           "sstream string unordered_map vector jni.h").split()
SPEC = "version: 1\nvms: [17, 21 -Xmx64g]\nclasses: {a.Cell: {fields: [int value]}}\n"
MIRROR = "// jvm-layout: mirror a.Cell\nstruct Cell { char header[12]; int value; };\n"
FUNCTION = """
int length%d(JNIEnv *env, jstring text, const std::string &name) {
  jmethodID length = env->GetMethodID(env->FindClass("java/lang/String"), "length", "()I");
  return env->CallIntMethod(text, length) + static_cast<int>(name.size());
}
"""


def source(edit: int) -> str:
    """Every other edit makes the constant wrong."""
    return ("".join(f"#include <{header}>\n" for header in HEADERS) + '#include "cell.h"\n'
            + "".join(FUNCTION % number for number in range(20))
            + f"// jvm-layout: offset a.Cell.value\nconst int at{edit} = {12 + edit % 2};\n")


def session(file: Path, edits: int) -> Command:
    """A hover after each edit makes the server check it, and not only the last of the burst."""
    document = {"uri": file.as_uri()}
    messages: list[dict[str, object]] = [
        {"id": 0, "method": "initialize"},
        {"method": "textDocument/didOpen",
         "params": {"textDocument": {**document, "text": source(0)}}}]
    for edit in range(1, edits + 1):
        messages += [
            {"method": "textDocument/didChange",
             "params": {"textDocument": document, "contentChanges": [{"text": source(edit)}]}},
            {"id": edit, "method": "textDocument/hover",
             "params": {"textDocument": document, "position": {"line": 0, "character": 0}}}]
    messages += [{"id": -1, "method": "shutdown"}, {"method": "exit"}]
    script = file.with_name(f"{edits}.lsp")
    script.write_text("".join(f"Content-Length: {len(body)}\r\n\r\n{body}"
                              for body in map(json.dumps, messages)))
    words: list[jdks.Word] = ["sh", "-c", 'exec "$0" lsp <"$1"', jdks.TOOL, script]
    answers = subprocess.check_output(words, cwd=file.parent)
    if answers.count(b"jvm-offset-constant") != edits // 2:
        raise RuntimeError("the server did not check every edit")
    return Command(words, cwd=file.parent)


def benchmarks(scratch: Path) -> Iterator[Benchmark]:
    include = jdks.require(17).home / "include"
    (scratch / "jvm-layout.yaml").write_text(SPEC)
    (scratch / "cell.h").write_text(MIRROR)
    file = scratch / "heavy.cpp"
    file.write_text(source(0))
    parse = Command(["clang++-19", "-fsyntax-only", f"-I{include}", f"-I{include}/linux", file])
    hundred = session(file, 100)
    yield Benchmark("`lsp`, opening and 100 edits, against one full parse", hundred, parse,
                    time_ratio=100 * 0.1)
    yield Benchmark("`lsp`, 1,000 edits against 100", session(file, 1000), hundred,
                    memory_ratio=1.05, pairs=1)
