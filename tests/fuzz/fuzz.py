"""Usage: fuzz.py BUILD/bin/fuzz-NAME [LIBFUZZER FLAGS, such as -max_total_time=600]

Runs a fuzzer on a fresh corpus: the byte strings that `seeds()` yields in seeds/NAME.py, with
underscores for NAME's hyphens. A failing input is saved in the working directory.
"""

import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

# Passing one of these counts as a hang or a huge allocation.
LIMITS = ["-timeout=10", "-rss_limit_mb=2048", "-malloc_limit_mb=512"]
QUIET = ["-verbosity=0", "-print_funcs=0", "-print_final_stats=1"]


def main(fuzzer: str, *flags: str) -> int:
    tests = Path(__file__).resolve().parents[1]
    sys.path.append(str(tests / "jvm"))
    name = Path(fuzzer).name.removeprefix("fuzz-").replace("-", "_")
    seeds = runpy.run_path(str(tests / "fuzz/seeds" / f"{name}.py"))["seeds"]
    with tempfile.TemporaryDirectory() as corpus:
        for index, seed in enumerate(seeds()):
            Path(corpus, f"seed-{index:04}").write_bytes(seed)
        return subprocess.run([fuzzer, *LIMITS, *QUIET, *flags, corpus]).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
