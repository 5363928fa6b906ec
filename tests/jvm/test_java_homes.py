"""The JDK's own classes: finding the right home, and reading each form that one takes."""

import re

import class_files
import images
import jdks
import live
import tool
from cases import ToolCase, zip_of

THREAD = "java.lang.Thread"


class MadeUpHomes(ToolCase):
    """Of releases that nobody installs any more, so that only these homes are in view."""

    def home(self, name, version, **options):
        """Its one class has one field, named after the home."""
        fields = [class_files.Field(name, "Ljava/lang/String;")]
        classes = {"java/x/A": class_files.build("java/x/A", fields)}
        self.write(f"{name}/release", f'OS_NAME="Linux"\r\nJAVA_VERSION="{version}"\r\n')
        self.write(f"{name}/lib/modules", images.build(classes, **options))
        return self.directory / name

    def source_of(self, *arguments):
        return self.fields("java.x.A", *arguments)["java.x.A"][0]

    def test_option_then_spec_then_environment(self):
        for name in ("option", "spec", "environment"):
            self.home(name, "16.0.2")
        self.env["JAVA_HOME"] = str(self.directory / "environment")
        self.assertEqual(self.source_of("--vm=16"), "environment")
        self.write("jvm-layout.yaml", "version: 1\nvms: [16]\njava-homes: [spec]")
        self.assertEqual(self.source_of(), "spec")
        self.assertEqual(self.source_of("--java-home=option"), "option")

    def test_usual_install_directory(self):
        self.write(".jdks/broken/lib/modules", "junk")
        self.home("installed", "16").rename(self.directory / ".jdks/sixteen")
        self.assertEqual(self.source_of("--vm=16"), "installed")

    def test_release_and_update_choose_the_home(self):
        homes = [f"--java-home={self.home(name, version)}"
                 for name, version in (("a", "15.0.1"), ("b", "16.0.1"), ("c", "16.0.2"))]
        for vm, expected in (("15", "a"), ("16", "b"), ("16.0.2", "c"), ("16.0.7", "b")):
            self.assertEqual(self.source_of(f"--vm={vm}", *homes), expected)

    def test_default_vm_is_the_default_javas(self):
        self.env["JAVA_HOME"] = str(self.home("a", "14.0.2"))
        self.assertIn("java.x.A on '14'", self.tool("show", "java.x.A").stdout)

    def test_another_release_is_never_used(self):
        self.assert_refused("java.x.A must come from a JDK 16, and none was found; .*--java-home",
                            "show", "java.x.A", "--vm=16", "--java-home", self.home("a", "15"))

    def test_missing_jdk_matters_only_to_what_needs_it(self):
        self.write("a.jar", zip_of({
            "Worker.class": class_files.build("Worker", parent="java/lang/Thread"),
            "Plain.class": class_files.build("Plain", [class_files.Field("t", "Ljava/x/A;")])}))
        options = ["--vm=16", "--classpath=a.jar"]
        self.assertEqual(self.fields("Plain", "java.lang.Object", *options),
                         {"Plain": ["t"], "java.lang.Object": []})
        for subject in ("Worker", "--all"):
            self.assert_refused(f"{THREAD} must come from a JDK 16", "show", subject, *options)

    def test_directory_that_is_no_home(self):
        self.assert_refused("'.' is not a Java home", "show", "A", "--vm=16", "--java-home=.")

    def test_big_endian_image_with_two_layers(self):
        home = self.home("a", "16", methods=("compact-cp", "zip"), order=">")
        self.assertIn("java.lang.String java.x.A.a",
                      self.tool("show", "--all", "--vm=16", "--java-home", home).stdout)


class RealHomes(ToolCase):
    def test_compressed_images_and_jmods(self):
        jdk = jdks.require(17)
        stock = tool.shapes("--all", "--vm=17", "--java-home", jdk.home)
        for level in ("1", "2"):
            with self.subTest(compress=level):
                home = self.directory / level
                jdk.run("jlink", "-J-XX:TieredStopAtLevel=1", "--add-modules=java.base",
                        f"--compress={level}", "--output", home)
                linked = tool.shapes("--all", "--vm=17", "--java-home", home)
                self.assertIn(len(linked), range(5000, 10000))
                # jlink generates a few classes for each image.
                self.assertLess(len(linked.keys() - stock.keys()), 10)
                tool.assert_same({name: stock[name] for name in linked if name in stock}, linked)

        # This home lacks a `release` file too.
        (self.directory / "home/jmods").mkdir(parents=True)
        (self.directory / "home/jmods/java.base.jmod").symlink_to(jdk.home / "jmods/java.base.jmod")
        from_jmod = tool.shapes("--all", "--vm=17", "--java-home", self.directory / "home")
        self.assertIn(len(from_jmod), range(5000, 10000))
        # jlink replaces the holders of method handle code with its own.
        tool.assert_same({name: shape for name, shape in from_jmod.items()
                          if not re.fullmatch(r"java.lang.invoke.\w+\$Holder", name)}, stock)

    def test_jre_of_8(self):
        jdk = jdks.require(8)
        tool.assert_same(live.ask(jdk, "", [THREAD]).classes,
                         tool.shapes(THREAD, "--vm=8", "--java-home", jdk.home / "jre"))

    def test_suggestion_from_the_jdk(self):
        for name in ("java.lang.Strng", "String", "java.util.String"):
            self.assert_refused("did you mean .*'java.lang.String'", "show", name, "--vm=17",
                                "--java-home", jdks.require(17).home)
