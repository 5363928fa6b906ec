from collections.abc import Iterator

import class_files
import images


def seeds() -> Iterator[bytes]:
    fields = [class_files.Field("s", "Ljava/lang/String;")]
    classes = {name: class_files.build(name, fields) for name in ("a/B", "a/b/C")}
    for order in "<>":
        for methods in ((), ("zip",), ("compact-cp",), ("compact-cp", "zip")):
            yield images.build(classes, methods, order)
