"""Writes small JDK images, to be damaged by tests and fuzzers. Real ones come from jlink."""

import struct
import zlib
from collections.abc import Mapping
from itertools import count

PRIME = 0x01000193


def _hash(name: str) -> int:
    value = PRIME
    for byte in name.encode():
        value = (value * PRIME ^ byte) & 0xFFFFFFFF
    return value & 0x7FFFFFFF


class _Strings:
    def __init__(self) -> None:
        self.table = b"\0"

    def add(self, text: str) -> int:
        offset = len(self.table)
        self.table += text.encode() + b"\0"
        return offset


def _with_shared_strings(content: bytes, strings: _Strings) -> bytes:
    """Moves the first constant, which must be text, and any String descriptor to the table."""
    length = int.from_bytes(content[11:13], "big")
    first = b"\x17" + struct.pack(">I", strings.add(content[13:13 + length].decode()))
    skeleton, package, name = (struct.pack(">H", 0xC000 | strings.add(text))
                               for text in ("L;", "java/lang", "String"))
    return content[:10] + first + content[13 + length:].replace(
        b"\x01\x00\x12Ljava/lang/String;", b"\x19" + skeleton + b"\xa4" + package + name)


def build(classes: Mapping[str, bytes], methods: tuple[str, ...] = (), order: str = "<") -> bytes:
    """`classes` are by slashed name. `methods` are compression layers, innermost first."""
    strings = _Strings()
    resources = {("m", *name.rsplit("/", 1), "class"): body for name, body in classes.items()}
    for name in classes:
        package = name.rpartition("/")[0].replace("/", ".")
        resources["packages", "", package, ""] = struct.pack(f"{order}2I", 0, strings.add("m"))

    locations, data, offsets = b"", b"", {}
    for parts, content in resources.items():
        module, parent, base, extension = parts
        stored = content
        for method in methods if extension else ():
            packed = (zlib.compress(stored) if method == "zip"
                      else _with_shared_strings(stored, strings))
            stored = struct.pack(f"{order}I2Q2IB", 0xCAFEFAFA, len(packed), len(stored),
                                 strings.add(method), 0, 1) + packed
        path = f"/{module}/{parent}/{base}.{extension}" if extension else f"/{module}/{base}"
        offsets[_hash(path)] = len(locations)
        values = [*map(strings.add, parts), len(data), len(stored) * (stored != content),
                  len(content)]
        locations += b"".join(struct.pack(">BI", kind << 3 | 3, value)
                              for kind, value in enumerate(values, 1)) + b"\0"
        data += stored

    # A table in which no two names collide needs no second hash. Spare slots repeat an entry.
    size = next(n for n in count(len(offsets)) if len({h % n for h in offsets}) == len(offsets))
    by_slot = {value % size: offset for value, offset in offsets.items()}
    header = struct.pack(f"{order}7I", 0xCAFEDADA, 1 << 16, 0, len(offsets), size, len(locations),
                         len(strings.table))
    redirects = [-1 - slot if slot in by_slot else 0 for slot in range(size)]
    tables = struct.pack(f"{order}{2 * size}i", *redirects,
                         *(by_slot.get(slot, 0) for slot in range(size)))
    return header + tables + locations + strings.table + data
