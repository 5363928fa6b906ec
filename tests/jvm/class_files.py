"""Writes class files (JVMS 4), for names, sizes and faults that javac would never produce."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Optional

STATIC, INTERFACE, ABSTRACT = 0x8, 0x200, 0x400


@dataclass(frozen=True)
class Field:
    name: str
    descriptor: str
    flags: int = 0
    #: The @Contended group; empty for the bare annotation.
    group: Optional[str] = None


def u2(*values: int) -> bytes:
    return struct.pack(f">{len(values)}H", *values)


def modified_utf8(text: str) -> bytes:
    units = struct.iter_unpack(">H", text.encode("utf-16-be"))
    encoded = b"".join(chr(unit).encode("utf-8", "surrogatepass") for unit, in units)
    return encoded.replace(b"\0", b"\xc0\x80")


def build(name: str, fields: Sequence[Field] = (), parent: str = "java/lang/Object", *,
          flags: int = 0x21, major: int = 52, pooled_first: Sequence[str] = (),
          annotations: bytes = b"") -> bytes:
    """Names have slashes. `annotations` is the body of the class's own annotation attribute."""
    pool: dict[bytes, int] = {}

    def constant(entry: bytes) -> int:
        return pool.setdefault(entry, len(pool) + 1)

    def text(value: str) -> int:
        encoded = value.encode() if value.isascii() and "\0" not in value else modified_utf8(value)
        return constant(b"\x01" + u2(len(encoded)) + encoded)

    def attributes(body: bytes) -> bytes:
        if not body:
            return u2(0)
        return u2(1, text("RuntimeVisibleAnnotations")) + struct.pack(">I", len(body)) + body

    def contended(group: Optional[str]) -> bytes:
        if group is None:
            return b""
        value = u2(1, text("value")) + b"s" + u2(text(group)) if group else u2(0)
        return u2(1, text("Ljdk/internal/vm/annotation/Contended;")) + value

    body = u2(flags, *(constant(b"\x07" + u2(text(each))) for each in (name, parent)), 0)
    for value in pooled_first:
        text(value)
    body += u2(len(fields)) + b"".join(
        u2(field.flags, text(field.name), text(field.descriptor))
        + attributes(contended(field.group)) for field in fields)
    body += u2(0) + attributes(annotations)
    return b"\xca\xfe\xba\xbe" + u2(0, major, len(pool) + 1) + b"".join(pool) + body
