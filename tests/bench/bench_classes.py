"""Reading and laying out classes: against a JVM that does the same, and at ten times the size."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

import class_files
import hierarchies
import jdks
import live
from harness import Benchmark, Command


def jar_of(count: int, directory: Path) -> Path:
    """Chains of five classes, each with eight fields."""
    jar = directory / f"{count}.jar"
    fields = [class_files.Field(f"field{index}", kind) for index, kind in enumerate("ZBCSIFJD")]
    with zipfile.ZipFile(jar, "w", zipfile.ZIP_DEFLATED) as archive:
        for index in range(count):
            name = f"p{index // 100}/C{index}"
            parent = f"p{index // 100}/C{index - 1}" if index % 5 else "java/lang/Object"
            archive.writestr(f"{name}.class", class_files.build(name, fields, parent))
    return jar


def spec_of(trees: int, directory: Path) -> Path:
    spec = directory / f"{trees}.yaml"
    spec.write_text(hierarchies.as_spec(hierarchies.generate(1, trees, events=False)))
    return spec


def benchmarks(scratch: Path) -> Iterator[Benchmark]:
    def show(*arguments: jdks.Word) -> Command:
        return Command([jdks.TOOL, "show", "--format=json", "--vm=17", *arguments], cwd=scratch)

    yield Benchmark("`show --all`, a jar of 100,000 classes against 10,000",
                    show("--all", "--classpath", jar_of(100_000, scratch)),
                    show("--all", "--classpath", jar_of(10_000, scratch)),
                    time_ratio=12, memory_ratio=12)
    yield Benchmark("`show --all`, a spec of 20,000 classes against 2,000",
                    show("--all", "--spec", spec_of(5000, scratch)),
                    show("--all", "--spec", spec_of(500, scratch)),
                    time_ratio=12, memory_ratio=12)

    jdk = jdks.require(17)
    yield Benchmark("`show --all`, JDK 17, against its JVM",
                    show("--all", "--java-home", jdk.home),
                    Command(live.probe_command(jdk, [], ["--jdk"])),
                    time_ratio=0.07, memory_mib=200)
    name = "java.util.concurrent.ConcurrentHashMap"
    yield Benchmark("`show`, one class of JDK 17, against its JVM",
                    show(name, "--java-home", jdk.home),
                    Command(live.probe_command(jdk, [], [name])),
                    time_ratio=0.3, pairs=15)
