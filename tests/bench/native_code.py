"""Generated projects for the benchmarks of `check`. Unless asked otherwise, their code is right."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import class_files
import jdks
from harness import Command

C_HEADERS = "errno.h pthread.h stdint.h stdio.h stdlib.h string.h unistd.h".split()
CXX_HEADERS = "algorithm map memory string vector".split()
HEAVY_HEADERS = [*CXX_HEADERS, *"chrono functional future iostream random regex sstream".split()]


def includes(headers: Iterable[str]) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def plain_code(name: str, is_cxx: bool) -> str:
    """Twenty small functions that have nothing to do with Java."""
    if is_cxx:
        body = """(const std::map<std::string, int> &counts) {
  std::vector<std::string> keys;
  for (const auto &[key, count] : counts)
    if (count > 2)
      keys.push_back(key);
  std::sort(keys.begin(), keys.end());
  return keys.size();
}"""
    else:
        body = """(const char *path) {
  char line[256];
  int total = 0;
  FILE *file = fopen(path, "r");
  while (file && fgets(line, sizeof line, file))
    total += strlen(line) + strtol(line, NULL, 10);
  return file ? fclose(file) + total : errno;
}"""
    return "".join(f"int {name}_{index}{body}\n" for index in range(20))


def struct(number: int, header: int = 12) -> str:
    """The layout of bench.C<number> on JDK 17, if `header` is 12."""
    return (f"struct Overlay{number} {{\n  char header[{header}];\n  int count;\n  long long id;\n"
            "  double weight;\n};\n")


def mirror(number: int, header: int = 12) -> str:
    return f"// jvm-layout: mirror bench.C{number}\n{struct(number, header)}"


def jni_calls(number: int, is_cxx: bool, name: str = "") -> str:
    """Five JNI calls on bench.C<number>."""
    def call(function: str, arguments: str) -> str:
        return (f"env->{function}(" if is_cxx else f"(*env)->{function}(env, ") + f"{arguments})"

    return f"""jlong read{number}{name}(JNIEnv *env, jobject object) {{
  jclass type = {call("FindClass", f'"bench/C{number}"')};
  jfieldID count = {call("GetFieldID", 'type, "count", "I"')};
  jfieldID id = {call("GetFieldID", 'type, "id", "J"')};
  return {call("GetIntField", "object, count")} + {call("GetLongField", "object, id")};
}}
"""


@dataclass
class Project:
    root: Path

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def write_spec(self, classes: int, bound: Iterable[int] = ()) -> None:
        named = set(bound)
        self.write("jvm-layout.yaml", "version: 1\nvms: [17]\nclasses:\n" + "".join(
            f"  bench.C{number}:\n    fields: [int count, long id, double weight]\n    size: 32\n"
            + f"    mirror: Overlay{number}\n" * (number in named) for number in range(classes)))

    def write_class_path(self, classes: int) -> None:
        self.write("jvm-layout.yaml", "version: 1\nvms: [17]\nclasspath: [classes]\n")
        fields = [class_files.Field(*field) for field in zip(("count", "id", "weight"), "IJD")]
        (self.root / "classes/bench").mkdir(parents=True)
        for number in range(classes):
            (self.root / f"classes/bench/C{number}.class").write_bytes(
                class_files.build(f"bench/C{number}", fields, "java/lang/Object"))

    def write_database(self, files: list[str]) -> None:
        self.write("compile_commands.json", json.dumps([
            {"directory": str(self.root), "file": file, "arguments": ["clang-19", *flags(), file]}
            for file in files]))

    def check(self, *words: str, is_cold: bool = True, status: int = 0) -> Command:
        cache = self.root / "cache"
        return Command([jdks.TOOL, "check", *words], self.root, {"XDG_CACHE_HOME": str(cache)},
                       status, (lambda: shutil.rmtree(cache, True)) if is_cold else None)

    def compile(self, files: list[str]) -> Command:
        return Command(["clang-19", "-fsyntax-only", *flags(), *files], self.root)


def flags() -> list[str]:
    include = jdks.require(17).home / "include"
    return ["-Iinclude", f"-I{include}", f"-I{include}/linux"]


def library(root: Path, count: int, is_cxx: bool) -> tuple[Project, list[str]]:
    """Every tenth file matters: by JNI calls, a mirror in a header, or one that the spec binds."""
    project = Project(root)
    project.write_spec(count // 10, bound=range(3, count // 10, 4))
    project.write("include/common.h",
                  "#pragma once\n" + includes(CXX_HEADERS if is_cxx else C_HEADERS))
    files = [f"src/part{index // 20}/unit{index}.{'cpp' if is_cxx else 'c'}"
             for index in range(count)]
    for index, file in enumerate(files):
        header = f"int unit{index}_version(void);\n"
        text = f'#include "common.h"\n#include "unit{index}.h"\n' + plain_code(f"f{index}", is_cxx)
        number, rest = divmod(index, 10)
        if rest == 0 and number % 2 == 0:
            text += "#include <jni.h>\n" + jni_calls(number, is_cxx)
        elif rest == 0:
            header += mirror(number) if number % 4 == 1 else struct(number)
        project.write(f"include/unit{index}.h", header)
        project.write(file, text)
    project.write_database(files)
    return project, files
