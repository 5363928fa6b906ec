#!/usr/bin/env python3
"""Runs the benchmarks and prints a Markdown table. Exits with 1 when a target is missed.

A suite is a module bench_NAME.py beside this file. Its `benchmarks(scratch)` gets a new directory
and yields harness.Benchmark values. It may import from tests/jvm.
"""

import argparse
import importlib
import sys
import tempfile
import unittest
from pathlib import Path

from harness import Benchmark, Result, measure, misses

HERE = Path(__file__).resolve().parent


def row(benchmark: Benchmark, result: Result) -> str:
    targets = [form.format(value) for form, value in (
        ("{:g}x time", benchmark.time_ratio),
        ("{:g}x memory", benchmark.memory_ratio),
        ("{:g} MiB", benchmark.memory_mib)) if value is not None]
    verdict = "missed" if misses(benchmark, result) else "met"
    return " | ".join([
        f"| {benchmark.name}",
        f"{result.work.seconds:.3f} s",
        f"{result.baseline.seconds:.3f} s",
        f"{result.time_ratio:.3g}x",
        f"{result.work.mib:.0f} MiB ({result.memory_ratio:.2g}x)",
        f"{', '.join(targets)}: {verdict} |" if targets else "none |"])


def main() -> int:
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of: {', '.join(known)} (default: all)")
    parser.add_argument("--only", default="", metavar="TEXT", help="those with TEXT in their name")
    options = parser.parse_args()
    if not set(options.suites) <= set(known):
        parser.error(f"the suites are: {', '.join(known)}")
    sys.path.append(str(HERE.parent / "jvm"))

    print("| Work | CPU time | Baseline | Ratio | Peak memory | Target |\n" + "|---" * 6 + "|")
    missed = False
    for suite in options.suites or known:
        module = importlib.import_module(f"bench_{suite}")
        with tempfile.TemporaryDirectory() as scratch:
            try:
                for benchmark in module.benchmarks(Path(scratch)):
                    if options.only in benchmark.name:
                        result = measure(benchmark)
                        missed |= misses(benchmark, result)
                        print(row(benchmark, result), flush=True)
            except unittest.SkipTest as reason:
                print(f"skipped {suite}: {reason}", file=sys.stderr)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
