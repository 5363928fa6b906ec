"""Times a command against a baseline. The two take turns, so both meet the same machine load."""

import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Union


@dataclass(frozen=True)
class Command:
    words: Sequence[Union[str, Path]]
    cwd: Optional[Path] = None
    #: Added to the environment.
    env: Optional[Mapping[str, str]] = None
    status: int = 0
    #: Runs before each run, untimed: to clear a cache, or touch a file.
    prepare: Optional[Callable[[], object]] = None


@dataclass(frozen=True)
class Benchmark:
    name: str
    work: Command
    baseline: Command
    #: The most that the work may take, as a multiple of the baseline's CPU time.
    time_ratio: Optional[float] = None
    #: The most for its peak memory, as a multiple of the baseline's, or in MiB.
    memory_ratio: Optional[float] = None
    memory_mib: Optional[float] = None
    pairs: int = 5


@dataclass(frozen=True)
class Usage:
    #: User and system time, child processes included.
    seconds: float
    #: Peak resident memory, mapped files included.
    mib: float


@dataclass(frozen=True)
class Result:
    work: Usage
    baseline: Usage
    time_ratio: float

    @property
    def memory_ratio(self) -> float:
        return self.work.mib / self.baseline.mib


def usage_of(command: Command) -> Usage:
    if command.prepare:
        command.prepare()
    # Linux counts a parent's memory towards its child's peak, so a small program must start it.
    with tempfile.TemporaryFile() as errors, tempfile.NamedTemporaryFile() as peak:
        process = subprocess.Popen(
            ["time", "--quiet", "--format=%M", f"--output={peak.name}", *command.words],
            cwd=command.cwd, env={**os.environ, **(command.env or {})},
            stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != command.status:
            errors.seek(0)
            raise RuntimeError(f"{command.words[0]} exited with {process.returncode}:\n"
                               + errors.read().decode(errors="replace")[-2000:])
        return Usage(usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024)


def measure(benchmark: Benchmark) -> Result:
    """The medians over the pairs, after one untimed run of the work to warm the page cache."""
    usage_of(benchmark.work)
    pairs = [(usage_of(benchmark.work), usage_of(benchmark.baseline))
             for _ in range(benchmark.pairs)]
    work, baseline = (
        Usage(statistics.median(run.seconds for run in runs), max(run.mib for run in runs))
        for runs in zip(*pairs))
    return Result(work, baseline, statistics.median(a.seconds / b.seconds for a, b in pairs))


def misses(benchmark: Benchmark, result: Result) -> bool:
    return any(target is not None and figure > target for figure, target in (
        (result.time_ratio, benchmark.time_ratio),
        (result.memory_ratio, benchmark.memory_ratio),
        (result.work.mib, benchmark.memory_mib)))
