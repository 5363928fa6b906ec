"""Writes small HPROF dumps, for the cases that no JVM would write on request."""

import struct
from collections.abc import Sequence

CODES = {"L": 2, "Z": 4, "C": 5, "F": 6, "D": 7, "B": 8, "S": 9, "I": 10, "J": 11}
HEADER = b"JAVA PROFILE 1.0.2\0"


def u2(number: int) -> bytes:
    return struct.pack(">H", number)


def u4(number: int) -> bytes:
    return struct.pack(">I", number)


def record(tag: int, body: bytes) -> bytes:
    return bytes([tag]) + u4(0) + u4(len(body)) + body


class Dump:
    OBJECT = 0x100

    def __init__(self, id_size: int = 8) -> None:
        self.id_size = id_size
        self.records: list[bytes] = []
        self.heap: list[bytes] = []
        self.add_class(self.OBJECT, "java/lang/Object", super_id=0, loader=0)

    def ids(self, *numbers: int) -> bytes:
        return b"".join(number.to_bytes(self.id_size, "big") for number in numbers)

    def name(self, text: str) -> bytes:
        name_id = self.ids(len(self.records) + 1)
        self.records.append(record(0x01, name_id + text.encode()))
        return name_id

    def add_class(self, class_id: int, name: str, fields: Sequence[str] = (),
                  super_id: int = OBJECT, loader: int = 8) -> None:
        """A field is a type letter and a name, such as `Icount`."""
        self.records.append(record(0x02, u4(1) + self.ids(class_id) + u4(0) + self.name(name)))
        self.heap.append(
            b"\x20" + self.ids(class_id) + u4(0) + self.ids(super_id, loader, 0, 0, 0, 0) + u4(0)
            + u2(0) + u2(1) + self.name("count") + bytes([CODES["I"]]) + u4(7) + u2(len(fields))
            + b"".join(self.name(field[1:]) + bytes([CODES[field[0]]]) for field in fields))

    def add_instance(self, object_id: int, class_id: int, values: bytes = b"") -> None:
        self.heap.append(
            b"\x21" + self.ids(object_id) + u4(0) + self.ids(class_id) + u4(len(values)) + values)

    def add_references(self, object_id: int, class_id: int, elements: Sequence[int]) -> None:
        self.heap.append(b"\x22" + self.ids(object_id) + u4(0) + u4(len(elements))
                         + self.ids(class_id, *elements))

    def add_bytes(self, object_id: int, length: int) -> None:
        self.heap.append(b"\x23" + self.ids(object_id) + u4(0) + u4(length) + bytes([CODES["B"]])
                         + bytes(length))

    def start(self) -> bytes:
        return HEADER + u4(self.id_size) + bytes(8) + b"".join(self.records)

    def to_bytes(self) -> bytes:
        return self.start() + record(0x1C, b"".join(self.heap)) + record(0x2C, b"")


NODE, NODES = 0x200, 0x300


def small_dump(id_size: int = 8) -> Dump:
    """Two nodes that hold each other, one array of nodes and one of three bytes."""
    dump = Dump(id_size)
    dump.add_class(NODE, "a/Node", ["Bflag", "Lnext", "Ldata"])
    dump.add_class(NODES, "[La/Node;")
    dump.heap.append(b"\x03" + dump.ids(0x1000) + u4(1) + u4(0))
    dump.add_instance(0x1000, NODE, b"\1" + dump.ids(0x1020, 0x1060))
    dump.add_instance(0x1020, NODE, b"\0" + dump.ids(0x1000, 0))
    dump.add_references(0x1040, NODES, [0x1000, 0, 0x1020])
    dump.add_bytes(0x1060, 3)
    return dump
