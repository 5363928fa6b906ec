"""`heap` on a real dump of small objects, against md5sum on the same file."""

import json
from collections.abc import Iterator
from pathlib import Path

import jdks
from harness import Benchmark, Command
from heaps import running

#: With six objects for each, the dump comes to just over 1 GB.
ORDERS = 3_900_000
SUMMARY_MIB = 40
#: 24 for an object, 4 for each of the one or two references that it has here, and some overhead.
DEEP_BYTES_PER_OBJECT = 34


def benchmarks(scratch: Path) -> Iterator[Benchmark]:
    jdk = jdks.require(17)
    jdk.run("javac", "-d", scratch, Path(__file__).with_name("FullHeap.java"))
    for orders in (ORDERS // 10, ORDERS):
        with running(jdk, "-Xms2g", "-Xmx2g", "-XX:+UseParallelGC", "-cp", scratch, "FullHeap",
                     str(orders)) as heap:
            dump = heap.dump(scratch / f"{orders}.hprof")
        words: list[jdks.Word] = [jdks.TOOL, "heap", dump, "--java-home", jdk.home,
                                  "--vm", "17", "--vm", "17 -Xmx40g"]
        report = json.loads(jdks.output_of(*words, "--format=json", cwd=scratch))
        objects = report["totals"][0]["instances"]
        name = f"{dump.stat().st_size / 1e9:.2f} GB, {objects / 1e6:.1f} million objects"
        md5sum = Command(["md5sum", dump])
        yield Benchmark(f"`heap`, {name}", Command(words, cwd=scratch), md5sum,
                        time_ratio=1, memory_mib=SUMMARY_MIB, pairs=3)
    yield Benchmark(f"`heap --deep`, {name}",
                    Command([*words, "--deep", "java.util.HashMap"], cwd=scratch), md5sum, pairs=1,
                    memory_mib=SUMMARY_MIB + objects * DEEP_BYTES_PER_OBJECT // 2**20)
