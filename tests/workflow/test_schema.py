"""Holds the spec's JSON Schema to the reader."""

import json
import re

import jdks
from project import ProjectTest, module

SCHEMA = json.loads((jdks.ROOT / "schema/jvm-layout.schema.json").read_text())
HEAD = "version: 1\nvms: {a: 17}\n"


def with_class(entry):
    return f"{HEAD}classes: {{p.B: {{fields: long z}}, p.A: {{{entry}}}}}"


def with_field(field):
    return with_class(f"fields: [{field}]")


def with_key(key):
    return with_class(f"fields: [int x, int y], {key}")


GOOD = [
    HEAD, "version: 1\nvms: 17", "version: '1'\nvms: [1.8, 21 -Xmx64g]",
    *(HEAD + line for line in (
        "classpath: .", "classpath: [.]", "classpath:", "java-homes: []", "cache-line: 128",
        "checks: ['*', -jvm-binding]", "implemented-elsewhere: p.A.win*", "classes:",
        "exclude: [third_party/**]", "sources: [.]", "android:", "android: {keep-rules: []}")),
    "version: 1\nvms: [android 26]",
    "version: 1\nforeign: {headers: <stddef.h>}",
    "version: 1\nforeign: [{headers: [<stddef.h>], targets: [i686-linux-gnu], flags: -DA,"
    " classes: [p.*], bind: {p.A: a}}]",
    with_class("fields: "), with_class("fields: 'int x; int y;'"),
    with_class("fields: {name: x, type: int, contended: g}, group-order: [g]"),
    *map(with_field, (
        "int x", "[int x, int y]",
        "{name: x, type: int, contended: group}", "{name: x, type: int, static: true}",
        "{name: x, descriptor: '[I', holds: 'int[4]', contended: true}")),
    *map(with_key, (
        "extends: p.B", "outer: p.B", "contended: true", "abstract: true", "mirror: A",
        "copy: [A, B]", "size: 24", "size: {a: 24}", "offsets: {x: 12, y: {a: 16}}",
        "apart: [x, y]", "apart: [[x, y], [y, x]]")),
]
BAD = [
    "vms: 17", "version: 1", "version: 2\nvms: 17", "version: 1\nvms: []", "version: 1\nvms: {a: }",
    *(HEAD + line for line in (
        "vm: 17", "classpath: {a: b}", "classpath: ['']", "cache-line: 48", "classes: [p.A]",
        "exclude: {a: b}", "foreign: [a.h]", "foreign: [{targets: [i686-linux-gnu]}]",
        "foreign: {headers: a.h, bind: [a]}", "sources: {a: b}", "android: [a]",
        "android: {mapping: [a, b]}")),
    "version: 1\nforeign: {headers: <stddef.h>}\nclasses: {p.A: {fields: int x}}",
    *map(with_field, (
        "{name: x}", "{type: int}", "{name: x, type: int, descriptor: I}",
        "{name: x, type: int, size: 4}")),
    *map(with_key, (
        "extend: p.B", "extends: [p.B]", "abstract: maybe", "contended: [a]", "size: big",
        "size: -8", "size: [24]", "offsets: [x]", "offsets: {x: {a: b}}", "apart: [x]",
        "apart: x", "mirror: {a: b}")),
]


class Schema(ProjectTest):
    def is_valid(self, text):
        validator = module("jsonschema").Draft7Validator
        validator.check_schema(SCHEMA)
        return validator(SCHEMA).is_valid(module("yaml").safe_load(text))

    def get_error(self, text):
        """Returns the linter's objection to the spec `text`, or None if it is accepted."""
        self.write("jvm-layout.yaml", text)
        error = self.check("--checks=-*", status=2).stderr
        return None if "every check is turned off" in error else error

    def test_same_keys(self):
        definitions = SCHEMA["definitions"]
        for level, text in ((SCHEMA, HEAD + "qqqqqq: 1"),
                            (definitions["library"], HEAD + "foreign: {qqqqqq: 1}"),
                            (SCHEMA["properties"]["android"], HEAD + "android: {qqqqqq: 1}"),
                            (definitions["class"], with_class("qqqqqq: 1")),
                            (definitions["field"], with_field("{name: x, qqqqqq: 1}"))):
            keys = self.get_error(text).split("the keys are")[1]
            self.assertCountEqual(level["properties"], re.findall("'(.*?)'", keys))

    def test_same_verdicts(self):
        for text in GOOD + BAD:
            with self.subTest(text):
                self.assertEqual(self.get_error(text) is None, text in GOOD)
                self.assertEqual(self.is_valid(text), text in GOOD)

    def test_the_specs_in_this_repository(self):
        specs = [*jdks.ROOT.glob("examples/*/jvm-layout.yaml"),
                 *jdks.ROOT.glob("docs/samples/*.yaml")]
        self.assertTrue(specs)
        for spec in specs:
            self.assertTrue(self.is_valid(spec.read_text()), spec)
