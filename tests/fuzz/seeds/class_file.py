from collections.abc import Iterator

from class_files import STATIC, Field, build, u2


def seeds() -> Iterator[bytes]:
    yield build("a/B")
    yield build("a/B", [Field(f"f{kind}", kind) for kind in "ZBCSIFJD"], "a/A")
    yield build("java/lang/String", [Field("é\0😀", "[[La/B;"), Field("s", "J", STATIC)])
    yield build("jdk/jfr/Event", [Field("a", "I", group=""), Field("b", "J", group="g"),
                                  Field("c", "B", group="g")], pooled_first=["Signature", "TT;"])
    # One annotation, whose value is an array of an enum constant and a nested annotation.
    value = b"[" + u2(2) + b"e" + u2(1, 1) + b"@" + u2(1, 1, 1) + b"I" + u2(1)
    yield build("a/B", annotations=u2(1, 1, 1, 1) + value)
