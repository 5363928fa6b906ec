"""`check`, cold, on ten times the input, in each direction in which a project grows."""

from collections.abc import Iterator
from pathlib import Path

import native_code
from harness import Benchmark, Command
from native_code import Project


def check_text(project: Project, text: str, status: int = 0) -> Command:
    project.write("all.c", text)
    return project.check("all.c", "--", *native_code.flags(), status=status)


def files(project: Project, count: int) -> Command:
    native_code.library(project.root, count, False)
    return project.check("-p", ".")


def mirrors(project: Project, count: int) -> Command:
    project.write_class_path(count)
    return check_text(project, "".join(map(native_code.mirror, range(count))))


def wrong_mirrors(project: Project, count: int) -> Command:
    project.write_class_path(count)
    return check_text(project, "".join(native_code.mirror(n, 16) for n in range(count)), status=1)


def jni_calls(project: Project, count: int) -> Command:
    project.write_class_path(count // 50)
    return check_text(project, "#include <jni.h>\n" + "".join(
        native_code.jni_calls(n // 10, False, f"_{n}") for n in range(count // 5)))


def spec_classes(project: Project, count: int) -> Command:
    project.write_spec(count, bound=range(count))
    return check_text(project, "".join(map(native_code.struct, range(count))))


def benchmarks(scratch: Path) -> Iterator[Benchmark]:
    for name, make, usual in (("files", files, 200),
                              ("mirrors", mirrors, 500),
                              ("wrong mirrors", wrong_mirrors, 500),
                              ("JNI calls", jni_calls, 5000),
                              ("spec classes, each with a mirror,", spec_classes, 500)):
        large, small = (make(Project(scratch / f"{make.__name__}-{count}"), count)
                        for count in (10 * usual, usual))
        yield Benchmark(f"`check`, {10 * usual:,} {name} against {usual:,}", large, small,
                        time_ratio=12, memory_ratio=12)
