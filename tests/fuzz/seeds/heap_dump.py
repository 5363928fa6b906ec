"""Small dumps with every kind of record, both identifier sizes, plain and gzipped."""

import gzip
from collections.abc import Iterator

from hprof import NODE, record, small_dump


def seeds() -> Iterator[bytes]:
    for id_size in (4, 8):
        dump = small_dump(id_size)
        yield dump.to_bytes()
        yield gzip.compress(dump.to_bytes(), mtime=0)
        yield dump.start() + record(0x0C, b"".join(reversed(dump.heap)))

        dump.add_class(0x400, "java/lang/ref/Reference", ["Lreferent"], loader=0)
        dump.add_class(0x500, "java/lang/ref/WeakReference", super_id=0x400, loader=0)
        dump.add_class(0x600, "java/lang/Class", ["Lname"], loader=0)
        dump.add_class(0x700, "java/lang/String", ["Bcoder", "Lvalue"], loader=0)
        dump.add_class(0x800, "a/Sub+0x01", ["Jwide", "Sshort"], super_id=NODE)
        dump.add_instance(0x2000, 0x500, dump.ids(0x1000))
        dump.add_instance(0x2020, 0x600, dump.ids(0))
        dump.add_instance(0x2040, 0x800, bytes(11) + dump.ids(0x2000, 0x2020))
        dump.add_instance(0x2060, NODE, bytes(1) + dump.ids(0x2040, 0x1040))
        yield dump.to_bytes()
