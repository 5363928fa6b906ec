"""Each directory of rules/ includes only the layers below it, as docs/architecture.md lists."""

import re
import unittest

import jdks

RULES = jdks.ROOT / "rules"
# The longest matching prefix names a file's layer. Each layer may also include those of its
# dependencies.
DEPENDENCIES = {
    "support/": (),
    "model/": ("support/",),
    "java/": ("model/",),
    "native/NativeType": ("support/",),
    "ir/": ("native/NativeType",),
    "analysis/Limits": (),
    "analysis/solver/": ("ir/",),
    "jni/api/": ("ir/", "model/"),
    "analysis/pointsto/": ("analysis/Limits", "jni/api/"),
    "analysis/symbolic/": ("analysis/Limits", "analysis/solver/", "jni/api/"),
    "jni/checkers/": ("analysis/symbolic/",),
    "native/": ("ir/",),
    "native/clang/": ("native/", "analysis/Limits", "jni/api/", "clang/"),
    "clang/": (),
    "engine/": ("java/", "native/"),
    "mirrors/": ("engine/",),
    "foreign/": ("engine/",),
    "generate/": ("java/", "native/"),
    "heap/": ("java/",),
    "jni/": ("analysis/pointsto/", "jni/checkers/", "mirrors/", "foreign/"),
    "jni/report/": ("jni/",),
    "checks/": ("jni/report/",),
}


def get_layer(path):
    return max((layer for layer in DEPENDENCIES if path.startswith(layer)), key=len)


def get_allowed_layers(layer):
    return {layer}.union(*map(get_allowed_layers, DEPENDENCIES[layer]))


def find_violations(path, source):
    allowed = get_allowed_layers(get_layer(path))
    return [header for header in re.findall(r'^#include "(?!llvm/)(\w+/.*)"', source, re.MULTILINE)
            if get_layer(header) not in allowed]


class LayersTest(unittest.TestCase):
    def test_an_upward_include_is_a_violation(self):
        source = '#include "jni/Analysis.h"\n#include "clang/AST/Decl.h"\n#include "ir/Type.h"\n'
        self.assertEqual(find_violations("analysis/symbolic/State.h", source),
                         ["jni/Analysis.h", "clang/AST/Decl.h"])

    def test_the_sources_have_no_violation(self):
        sources = [*RULES.rglob("*.h"), *RULES.rglob("*.cpp")]
        self.assertTrue(sources)
        for source in sources:
            path = source.relative_to(RULES).as_posix()
            self.assertEqual(find_violations(path, source.read_text()), [], path)
