"""What `import` writes must read back, with no class file in view, to the same layouts.

test_random_hierarchies.py holds imported @Contended classes and events against the JVMs.
"""

import subprocess

import jdks
import live
import tool
from cases import ToolCase, zip_of
from class_files import STATIC, Field, build
from test_every_class import JARS

ODD_NAMES = ["int", "static", "null", "~", "true", "1", "a b", " ", " a", "a,b", "a: b", "#", "*a",
             "-", "<<", "a=1", '"', "'", "\\", "a\nb", "a\tb", "\0", "\x1b", "\x85", "\xa0",
             "\u2028", "größe", "😀", "this$0", "x" * 2000]


def tool_finds_jdk(release):
    command = [jdks.TOOL, "show", "java.lang.Long", f"--vm={release}"]
    return subprocess.run(command, capture_output=True, cwd="/").returncode == 0


class Import(ToolCase):
    def round_trip(self, *options, then=()):
        """The imported spec is read with only the options in `then`."""
        spec = self.write("imported.yaml", tool.run("import", "--all", *options, *then))
        expected = tool.layouts("--all", *options, *then)
        actual = tool.layouts("--all", "--spec", spec, *then)
        self.assertEqual(len(expected), len(actual))
        for before, after in zip(expected, actual):
            self.assertEqual(before, after)
        return spec, len(expected)

    def jar(self, classes):
        return self.write("a.jar", zip_of({f"{name}.class": build(name, **options)
                                           for name, options in classes.items()}))

    def test_odd_names(self):
        fields = [Field(name, "BSIJ"[index % 4]) for index, name in enumerate(ODD_NAMES)]
        fields += [Field("twice", "I"), Field("twice", "J"), Field("a-b", "J", STATIC),
                   Field("c-d", "I", group="a \"group\""), Field("e", "I", group="true"),
                   Field("f", "Lint;"), Field("g", "[Llower;"), Field("h", "La/my type;")]
        classes = {"a/Odd": {"fields": fields}, "a/Test$my test$1": {"parent": "a/Odd"},
                   "null": {"parent": "a/Test$my test$1"}, "a/Größe": {}, "a/package-info": {},
                   "a/b: #c": {}, "17": {}}
        _, count = self.round_trip("--classpath", self.jar(classes),
                                   "--vm=17 -XX:-RestrictContended")
        self.assertEqual(count, len(classes))

    def test_group_order_that_javac_would_not_give(self):
        fields = [Field("a", "I", group="first"), Field("b", "J", group="second")]
        jar = self.jar({"A": {"fields": fields, "pooled_first": ["second"]}})
        spec, _ = self.round_trip("--classpath", jar, "--vm=11 -XX:-RestrictContended")
        self.assertEqual(self.fields("A", "--spec", spec), {"A": ["b", "a"]})
        loaded = live.ask(jdks.require(11), "-XX:-RestrictContended", ["A"], [jar])
        tool.assert_same(loaded.classes, tool.shapes("A", "--spec", spec))

    def test_names_that_a_spec_cannot_hold_are_refused(self):
        for classes in ({"a/b$c": {}, "a/b/c": {}}, {"a/B<T>": {}}):
            self.assert_refused("cannot be written as a spec", "import", "--all", "--vm=17",
                                "--classpath", self.jar(classes))

    def test_class_that_differs_between_vms_is_refused(self):
        jar = self.jar({"A": {"fields": [Field("a", "I", group="")]}})
        self.assert_refused("A is not the same class on all of the VMs", "import", "A", "--vm=8",
                            "--vm=17", "--classpath", jar)

    def test_real_jars(self):
        if not all(jar.exists() for jar in JARS):
            jdks.missing(" or ".join(map(str, JARS)))
        _, count = self.round_trip("--classpath", ":".join(map(str, JARS)), "--vm=17",
                                   then=["--java-home", jdks.require(17).home])
        self.assertGreater(count, 2000)

    def test_whole_jdks(self):
        """A JDK's own classes outrank a spec's, so this needs one that the tool cannot find."""
        for releases in ((11, 8), (24, 23, 22, 21, 25)):
            with self.subTest(releases=releases):
                hidden = [release for release in releases
                          if release in jdks.installed() and not tool_finds_jdk(release)]
                if not hidden:
                    jdks.missing(f"outside the usual directories, a JDK among {releases}")
                jdk = jdks.require(hidden[0])
                _, count = self.round_trip(f"--vm={jdk.release}", "--java-home", jdk.home)
                self.assertGreater(count, 17000)
