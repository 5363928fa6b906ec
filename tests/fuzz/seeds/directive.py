"""Every verb, in each style of comment, and some slips."""

from collections.abc import Iterator

BODIES = ("mirror a.B", "copy a.B$C vm=x,y", "field radius", 'offset a.B.c vm=x, "17 -Xmx40g"',
          "size a.B", "header", "header vm=x", "array-base int[]", "array-scale Object[]", "miror")


def seeds() -> Iterator[bytes]:
    for body in BODIES:
        for form in ("// jvm-layout: {}", "/** jvm-layout:{} */", " * JVM_layout {}\r"):
            yield form.format(body).encode()
