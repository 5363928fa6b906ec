"""A spec past a limit is refused, and one at the limits is read, within the caps."""

from cases import ToolCase

HEAD = "version: 1\nvms: [17]\nclasses:\n"


def names(count):
    return ",".join(f"f{index}" for index in range(count))


def aliased(fields, count, head=HEAD):
    return (head + f"  A: {{fields: &f '{fields}'}}\n"
            + "".join(f"  C{index}: {{fields: *f}}\n" for index in range(count)))


class SpecLimits(ToolCase):
    def refused(self, text, pattern):
        self.write("jvm-layout.yaml", text)
        self.assert_refused(rf"^jvm-layout.yaml(:\d+:\d+)?: error: .*{pattern}", "show", "--all")

    def read(self, text):
        self.write("jvm-layout.yaml", text)
        return self.fields("A")["A"]

    def test_size(self):
        self.refused(HEAD + "\n" * (16 << 20), "limit of 16 MiB")
        self.assertEqual(self.read(HEAD + "\n" * (15 << 20) + "  A: {}"), [])
        self.refused(HEAD + "  A: {fields: " + "x" * (5 << 20) + "}", "limit of 4 MiB")
        self.refused(HEAD + "  A: {extends: " + "a." * 100_000 + "B}", "at most 65535 bytes")
        self.refused(HEAD + "  A: {extends: " + "a." * 30_000 + "B}", "unknown superclass")

    def test_endless_file(self):
        self.assert_refused("not a regular file", "show", "--all", "--spec=/dev/zero")

    def test_number_of_values(self):
        self.refused("checks: [" + "a," * 1_100_000 + "]", "limit of 1000000 values")
        for unit in ("[", "{", "[a,", "? ", "- ", "[&a "):
            self.refused(unit * ((15 << 20) // len(unit)), "limit")

    def test_nesting(self):
        for unit in ("[", "{", "- ", "{a: b, c: "):
            self.refused(unit * 1_900_000 if len(unit) == 1 else unit * 5000 + "d", "nests deeper")
        self.refused(HEAD + "  A: {fields: &f [*f]}", "limit of 32")
        self.refused(HEAD + "  A: &a {<<: *a}", "limit of 32")
        self.refused(HEAD + "  A: {fields: 'int" + "[]" * 300 + " x'}", "255 dimensions")
        self.refused(HEAD + "  A: {fields: '" + "L<" * 20 + "T" + ">" * 20 + " x'}", "16 levels")

    def test_alias_expansion(self):
        levels = "".join(f"  L{n}: {{fields: &f{n} [{', '.join([f'*f{n - 1}'] * 9)}]}}\n"
                         for n in range(1, 25))
        self.refused(HEAD + "  L0: {fields: &f0 []}\n" + levels, "aliases expand the spec past")
        merges = "".join(f"  L{n}: &m{n} {{<<: [{', '.join([f'*m{n - 1}'] * 9)}]}}\n"
                         for n in range(1, 25))
        self.refused(HEAD + "  L0: &m0 {abstract: true}\n" + merges, "aliases expand the spec past")
        self.refused(aliased("int " + names(60_000), 1000), "limit of 500000 fields")
        self.refused(aliased("T" * 990 + " " + names(60_000), 1000), "aliases expand")

    def test_fields_of_one_class(self):
        self.refused(aliased("int " + names(70_000), 0), "at most 65535 fields")
        self.refused(aliased("T" * 60_000 + " " + names(60_000), 0), "limit of 1000 bytes")
        self.assertEqual(len(self.read(aliased("int " + names(65_535), 0))), 65_535)
        block = "".join(f"      private int field{index};\n" for index in range(65_535))
        self.assertEqual(len(self.read(HEAD + "  A:\n    fields: |\n" + block)), 65_535)

    def test_long_initializers_and_comments(self):
        for text in ("<" * 3_000_000, "(" * 1_000_000 + ")" * 1_000_000):
            self.assertEqual(self.read(aliased("int x = " + text, 0)), ["x"])
        self.assertEqual(self.read(HEAD + "  A: {}\n# " + "NOLINT(" * 500_000), [])

    def test_hierarchy(self):
        chain = "".join(f"  C{n}: {{extends: C{n + 1}}}\n" for n in range(50_000))
        self.refused(HEAD + chain + "  C50000: {}", "deeper than the limit of 1000")

    def test_vms(self):
        self.refused(f"version: 1\nvms: {list(range(6, 263))}", "from 1 to 256 VMs")
        vms = ", ".join(f"17.0.{update}" for update in range(256))
        self.write("jvm-layout.yaml",
                   aliased("int " + names(60_000), 7, HEAD.replace("17", vms)))
        self.assert_refused("limit of 768 MiB", "show", "--all")
