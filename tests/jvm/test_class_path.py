"""Where classes are found, and under which names."""

import json
import zipfile

import class_files
import jdks
import live
from cases import ToolCase, zip_of


def having(name, field, parent="java/lang/Object", **options):
    """A class that is known by its one field."""
    return class_files.build(name, [class_files.Field(field, "I")], parent, **options)


def jar_of(name, field):
    return zip_of({f"{name}.class": having(name, field)})


class Sources(ToolCase):
    def on_path(self, classpath, *arguments):
        return self.fields("--vm=17", "--classpath", classpath, *arguments or ["--all"])

    def test_each_kind_of_entry(self):
        self.write("my classes/a/A.class", having("a/A", "a"))
        self.write("my classes/notes.txt", "")
        self.write("b.jar", zip_of({"b/B.class": having("b/B", "b", "a/A"), "b/": b"",
                                    "module-info.class": b""}, zipfile.ZIP_STORED))
        self.write("c.jmod", b"JM\x01\x00" + zip_of({"classes/c/C.class": having("c/C", "c")}))
        self.write("Loose.class", having("d/D", "d"))
        self.assertEqual(self.on_path("my classes/:b.jar:c.jmod:Loose.class"),
                         {"a.A": ["a"], "b.B": ["a", "b"], "c.C": ["c"], "d.D": ["d"]})

    def test_first_entry_wins_and_the_option_precedes_the_spec(self):
        self.write("1.jar", jar_of("A", "first"))
        self.write("2.jar", jar_of("A", "second"))
        self.assertEqual(self.on_path("1.jar:2.jar"), {"A": ["first"]})
        self.assertEqual(self.on_path("2.jar:1.jar"), {"A": ["second"]})
        self.write("jvm-layout.yaml", "version: 1\nvms: [17]\nclasspath: [1.jar]")
        self.assertEqual(self.fields("A"), {"A": ["first"]})
        self.assertEqual(self.on_path("2.jar"), {"A": ["second"]})

    def test_globs(self):
        self.write("libs/b.jar", zip_of({"A.class": having("A", "b"), "B.class": having("B", "b")}))
        self.write("libs/a.jar", jar_of("A", "a"))
        self.write("libs/README", "")
        self.write("libs/deeper/c.jar", jar_of("C", "c"))
        for glob in ("libs/*", "libs/*.jar", "l*/*.jar"):
            self.assertEqual(self.on_path(glob), {"A": ["a"], "B": ["b"]})
        self.assert_refused(r"'lib/\*.jar' matches nothing", "show", "A", "--vm=17",
                            "--classpath=lib/*.jar")

    def test_paths_are_relative_to_the_spec(self):
        self.write("java [x]/out.jar", jar_of("A", "a"))
        self.write("java [x]/spec.yaml", "version: 1\nvms: [17]\nclasspath: ['*.jar']")
        self.assertEqual(self.fields("A", "--spec=java [x]/spec.yaml"), {"A": ["a"]})

    def test_symbolic_links(self):
        self.write("classes/m/A.class", having("m/A", "a"))
        self.write("elsewhere/B.class", having("linked/B", "b"))
        for name, target in (("a", "m"), ("z", "m"), ("m/up", "../.."), ("m/loop", "."),
                             ("linked", "../elsewhere"), ("dangling", "nowhere")):
            (self.directory / "classes" / name).symlink_to(target)
        (self.directory / "elsewhere/again").symlink_to(".")
        (self.directory / "link").symlink_to("classes")
        self.assertEqual(self.on_path("link"), {"linked.B": ["b"], "m.A": ["a"]})

    def test_directories_of_class_directories_and_of_jars(self):
        self.write("build/classes/java/it/a/A.class", having("a/A", "later"))
        self.write("build/classes/java/main/a/A.class", having("a/A", "a"))
        self.write("build/classes/kotlin/main/K.class", having("K", "k"))
        self.write("libs/b.jar", jar_of("B", "b"))
        self.assertEqual(self.on_path("build/classes:libs"), {"a.A": ["a"], "K": ["k"], "B": ["b"]})

    def test_packaged_applications(self):
        def packaged(directory):
            return zip_of({f"{directory}/classes/a/A.class": having("a/A", "a"),
                           f"{directory}/lib/b.jar": jar_of("B", "b"),
                           "other.jar": jar_of("C", "c")})

        script = b"#!/bin/sh\nexec java -jar $0\n"
        for name, content in (
                ("boot.jar", packaged("BOOT-INF")), ("app.war", packaged("WEB-INF")),
                ("launcher", script + packaged("BOOT-INF")),
                ("lib.aar", zip_of({"classes.jar": jar_of("a/A", "a"), "lint.jar": jar_of("C", "c"),
                                    "libs/b.jar": jar_of("B", "b")}))):
            with self.subTest(name):
                self.write(name, content)
                self.assertEqual(self.on_path(name), {"a.A": ["a"], "B": ["b"]})
        # Appended so, the jar's offsets count the script.
        with zipfile.ZipFile(self.write("counted", script), "a") as archive:
            archive.writestr("BOOT-INF/classes/A.class", having("A", "a"))
        self.assertEqual(self.on_path("counted"), {"A": ["a"]})

    def test_bad_jars_within_jars(self):
        self.write("x.aar", zip_of({"classes.jar": b"junk"}))
        self.assert_refused("x.aar: error: cannot read the jar 'classes.jar' within it",
                            "show", "A", "--vm=17", "--classpath=x.aar")
        content = zip_of({"classes.jar": bytes(12345)})
        self.write("x.aar", content.replace((12345).to_bytes(4, "little"), b"\0\0\0\x7f"))
        self.assert_refused("limit of 1024 MiB", "show", "A", "--vm=17", "--classpath=x.aar")

    def test_a_manifests_class_path_as_the_jvm_reads_it(self):
        self.write("app/thin.jar", zip_of({
            "META-INF/MANIFEST.MF": "Class-Path: gone.jar my%20libs/a.j\r\n ar ../out/\r\n"}))
        self.write("app/my libs/a.jar", zip_of({
            "META-INF/MANIFEST.MF": "Class-Path: ../thin.jar\n", "A.class": having("A", "linked")}))
        self.write("out/B.class", having("B", "b"))
        self.write("later.jar", jar_of("A", "later"))
        self.assertEqual(self.on_path("app/thin.jar:later.jar"), {"A": ["linked"], "B": ["b"]})
        jars = [self.directory / "app/thin.jar", self.directory / "later.jar"]
        self.assertEqual(live.ask(jdks.require(17), "", ["A"], jars).classes["A"].fields,
                         [(12, "A", "linked")])

    def test_zip64(self):
        entries = {str(index): b"" for index in range(66_000)} | {"A.class": having("A", "a")}
        jar = self.write("big.jar", zip_of(entries, zipfile.ZIP_STORED))
        self.assertIn(b"PK\x06\x06", jar.read_bytes()[-200:])
        self.assertEqual(self.on_path("big.jar"), {"A": ["a"]})

    def test_multi_release_jars_as_each_jvm_reads_them(self):
        entries = {"A.class": having("A", "base")} | {
            f"META-INF/versions/{version}/A.class": having("A", f"v{version}")
            for version in (9, 17, 22, 99)}
        manifests = {
            "Manifest-Version: 1.0\r\nmulti-release: TRUE\r\n\r\n": True,
            "Manifest-Version: 1.0\rMulti-Release: true\r": True,
            "Multi-Release: false\n": False,
            "Manifest-Version: 1.0\n\nName: A.class\nMulti-Release: true\n": False}
        for release, expected in ((8, "base"), (11, "v9"), (17, "v17"), (21, "v17"), (25, "v22")):
            for manifest, versioned in manifests.items():
                with self.subTest(release=release, manifest=manifest):
                    jar = self.write("a.jar", zip_of({"META-INF/MANIFEST.MF": manifest, **entries}))
                    field = expected if versioned else "base"
                    self.assertEqual(self.fields("--all", f"--vm={release}", "--classpath", jar),
                                     {"A": [field]})
                    loaded = live.ask(jdks.require(release), "", ["A"], [jar]).classes["A"]
                    self.assertEqual(loaded.fields, [(12, "A", field)])

    def test_class_that_only_newer_releases_see(self):
        self.write("a.jar", zip_of({"META-INF/MANIFEST.MF": "Multi-Release: true\n",
                                    "META-INF/versions/21/A.class": having("A", "a")}))
        self.assertEqual(self.on_path("a.jar"), {})
        self.assertEqual(self.fields("--all", "--vm=21", "--classpath=a.jar"), {"A": ["a"]})
        self.assertIn("A: only on '21'\n",
                      self.tool("diff", "--all", "--vm=17", "--vm=21", "--classpath=a.jar").stdout)

    def test_fields_that_differ_between_releases(self):
        self.write("a.jar", zip_of({"META-INF/MANIFEST.MF": "Multi-Release: true\n",
                                    "A.class": having("A", "old"),
                                    "META-INF/versions/21/A.class": having("A", "young")}))
        self.assertIn("  int A.old: gone, from offset 12\n  int A.young: new, at offset 12\n",
                      self.tool("diff", "A", "--vm=17", "--vm=21", "--classpath=a.jar").stdout)

    def test_only_what_is_needed_is_read(self):
        self.write("a.jar", zip_of({"A.class": having("A", "a"), "Broken.class": b"junk"}))
        self.write("later.jar", "not a jar")
        self.assertEqual(self.on_path("a.jar:later.jar", "A"), {"A": ["a"]})
        self.assert_refused("Broken.class", "show", "Broken", "--vm=17", "--classpath=a.jar")

    def test_newer_class_file_is_read(self):
        self.write("A.class", having("A", "a", major=200))
        self.assertEqual(self.on_path("."), {"A": ["a"]})

    def test_all_skips_what_it_cannot_lay_out(self):
        self.write("a.jar", zip_of({
            "A.class": having("A", "a", "gone/Parent"), "B.class": having("B", "b"),
            "I.class": class_files.build("I", flags=class_files.INTERFACE),
            "out/C.class": having("C", "c")}))
        done = self.tool("show", "--all", "--vm=17", "--classpath=a.jar", "--format=json")
        shown = json.loads(done.stdout)
        self.assertEqual([entry["class"] for entry in shown["layouts"]], ["B"])
        self.assertEqual([entry["class"] for entry in shown["skipped"]],
                         ["A", "out.C"])
        self.assertIn("skipped A on '17': the superclass gone.Parent of A is not on", done.stderr)
        self.assertIn("must be the root of its packages", done.stderr)
        self.assert_refused("gone.Parent", "show", "A", "--vm=17", "--classpath=a.jar")
        self.assert_refused("I is an interface", "show", "I", "--vm=17", "--classpath=a.jar")


class Names(ToolCase):
    def setUp(self):
        super().setUp()
        names = ["a/b/Circle", "a/b/Circle$Arc", "a/b/Größe", "javax/acme/Outer$Inner"]
        self.write("a.jar", zip_of({f"{name}.class": having(name, "f") for name in names}))
        self.write("jvm-layout.yaml", "version: 1\nvms: [16]\nclasspath: [a.jar]")

    def test_forms(self):
        for name in ("a.b.Circle$Arc", "a.b.Circle.Arc", "a/b/Circle$Arc"):
            self.assertEqual(list(self.fields(name)), ["a.b.Circle$Arc"])
        self.assertEqual(list(self.fields("a.b.Größe", "a.b.Circle")), ["a.b.Größe", "a.b.Circle"])

    def test_nested_class_in_a_package_like_the_jdks_needs_no_jdk(self):
        self.assertEqual(list(self.fields("javax.acme.Outer.Inner")), ["javax.acme.Outer$Inner"])

    def test_suggestions(self):
        for name in ("a.b.Cirlce", "a.b.circle", "a.c.Circle", "Circle", "x.y.z.w.Circle",
                     "a/b/Circle.class"):
            self.assert_refused(r"unknown class .*; did you mean 'a.b.Circle'", "show", name)
        self.assert_refused(r"unknown class 'a.b.Square'\n", "show", "a.b.Square")
