"""Usage: run_samples.py ROOT

Runs the `console` blocks of the README and docs/ in the working directory, and compares what they
print with what the page shows. A line of `...` stands for any lines.
"""

import re
import subprocess
import sys
from pathlib import Path


def samples(page):
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        for sample in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, output = sample.partition("\n")
            yield command, output


def matches(shown, printed):
    lines = [r"(?:.*\n)*" if line == "..." else re.escape(line.rstrip()) + r" *\n"
             for line in shown.rstrip("\n").splitlines()]
    return re.fullmatch("".join(lines) + r"\n*", printed) is not None


def main(root):
    pages = [root / "README.md", *sorted(root.glob("docs/**/*.md"))]
    ran = failed = 0
    for page in pages:
        for command, shown in samples(page):
            printed = subprocess.run(command, shell=True, text=True, stdout=subprocess.PIPE,
                                     stderr=subprocess.STDOUT).stdout
            ran += 1
            if not matches(shown, printed):
                failed += 1
                print(f"{page}: '{command}' now prints:\n{printed}")
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
            if not (page.parent / link).exists():
                failed += 1
                print(f"{page}: the link to {link} is broken")
    return 1 if failed or ran == 0 else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
