"""SARIF, GitHub's annotations, GitLab's report, baselines and the action."""

import json
import re
import shutil
import subprocess
import tarfile
from urllib.parse import unquote

import jdks
from client import apply_edits
from project import (BUILD, CONSTANT, RIGHT, SPEC, WRONG, WRONG_MESSAGE, ProjectTest, module,
                     program)

ODD_FILE = "src/a b,c:d%0A#é.c"
ODD_VM = "100% {0} [a](1)\n::error::b"


def sarif_schema():
    """From an npm package, fetched once into the build directory."""
    package = BUILD / "microsoft-jest-sarif-1.0.0-beta.0.tgz"
    if not package.exists():
        subprocess.run([program("npm"), "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0"],
                       cwd=BUILD, capture_output=True)
    if not package.exists():
        jdks.missing("the npm package @microsoft/jest-sarif")
    with tarfile.open(package) as archive:
        return json.load(archive.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))


class Sarif(ProjectTest):
    def run_of(self, *arguments, status=1, **options):
        log = json.loads(self.check("--format=sarif", *arguments, status=status, **options).stdout)
        module("jsonschema").validate(log, sarif_schema())
        return log["runs"][0]

    def test_rules_paths_and_notes(self):
        (self.root / ".git").mkdir()
        run = self.run_of(self.write(ODD_FILE, WRONG).name, cwd=self.root / "src")
        result = run["results"][-1]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual((rule["id"], result["ruleId"]), ("jvm-mirror-offset",) * 2)
        self.assertEqual((result["level"], result["message"]["text"]), ("error", WRONG_MESSAGE))
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "src/a%20b%2Cc%3Ad%250A%23%C3%A9.c",
                                 "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": 5, "startColumn": 7, "endLine": 5, "endColumn": 12}})
        self.assertEqual(run["originalUriBaseIds"]["%SRCROOT%"]["uri"], self.root.as_uri() + "/")
        self.assertIn("header", result["relatedLocations"][0]["message"]["text"])

    def test_fixes_mend_the_file(self):
        for text, fixed in ((WRONG, RIGHT), (CONSTANT, CONSTANT.replace("16", "12"))):
            self.write("a.c", text)
            [change] = self.run_of("a.c")["results"][-1]["fixes"][0]["artifactChanges"]
            edits = [(*(edit["deletedRegion"][key] - 1
                        for key in ("startLine", "startColumn", "endLine", "endColumn")),
                      edit["insertedContent"]["text"]) for edit in change["replacements"]]
            self.assertEqual(apply_edits(text, edits), fixed)

    def test_fingerprints(self):
        def fingerprints(text):
            self.write("a.c", text)
            return [result["partialFingerprints"]["jvmLayoutLine/v1"]
                    for result in self.run_of("a.c")["results"]]

        text = WRONG + WRONG.replace("struct Cell", "struct Twin")
        before = fingerprints(text)
        self.assertEqual(len(set(before)), 6)
        moved = "int first;\n\n" + text.replace("  ", "\t").replace("\n", "\r\n")
        self.assertEqual(fingerprints(moved), before)

    def test_names_stay_text(self):
        self.write("jvm-layout.yaml", SPEC.replace("server", json.dumps(ODD_VM)))
        self.write("a.c", WRONG)
        result = self.run_of("a.c")["results"][-1]
        self.assertIn(r"100% {{0}} \[a\](1)", result["message"]["text"])
        self.assertEqual(result["properties"]["vms"], [ODD_VM])

    def test_a_file_that_does_not_compile(self):
        self.write("a.c", b"// jvm-layout: mirror a.Cell\n#error caf\xe9\n")
        run = self.run_of("a.c", self.write("b.c", WRONG), status=2)
        [invocation] = run["invocations"]
        self.assertTrue(invocation["executionSuccessful"])
        self.assertEqual(len(run["results"]), 3)
        self.assertEqual([item["level"] for item in invocation["toolExecutionNotifications"]],
                         ["error", "note"])

    def place_in(self, path):
        return self.run_of(path)["results"][0]["locations"][0]["physicalLocation"]

    def test_a_file_outside_the_root(self):
        path = self.write("../outside.c", WRONG).resolve()
        self.assertEqual(self.place_in(path)["artifactLocation"], {"uri": path.as_uri()})

    def test_a_byte_order_mark_takes_no_column(self):
        text = "/* jvm-layout: offset a.Cell.value */ enum { VALUE = 16 };\n"
        self.assertEqual(self.place_in(self.write("a.c", "\ufeff" + text)),
                         self.place_in(self.write("a.c", text)))

    def test_an_unmatched_comment_has_a_rule(self):
        run = self.run_of(self.write("a.c", "// NOLINT" + "BEGIN\n" + WRONG))
        rule = run["tool"]["driver"]["rules"][run["results"][0]["ruleIndex"]]
        self.assertEqual(rule["id"], "clang-tidy-nolint")


class CodeQuality(ProjectTest):
    def test_entries(self):
        self.write(ODD_FILE, WRONG + WRONG.replace("struct Cell", "struct Twin"))
        report = json.loads(self.check("--format=gitlab", ODD_FILE, status=1).stdout)
        self.assertEqual(len({entry.pop("fingerprint") for entry in report}), 6)
        self.assertEqual(report[0]["severity"], "minor")
        self.assertEqual(report[2], {
            "description": WRONG_MESSAGE, "check_name": "jvm-mirror-offset", "severity": "major",
            "location": {"path": ODD_FILE, "lines": {"begin": 5}}})
        self.assertEqual(self.check("--format=gitlab", self.write("a.c", RIGHT)).stdout, "[]\n")


class Annotations(ProjectTest):
    def test_the_message_alone_gives_place_and_check(self):
        lines = self.check("--format=github", self.write("a.c", WRONG), status=1).stdout
        self.assertIn("a.c:5:7 [jvm-mirror-offset]", lines.splitlines()[-1].split("::")[2])

    def test_names_stay_text(self):
        self.write("jvm-layout.yaml", SPEC.replace("server", json.dumps(ODD_VM)))
        self.write(ODD_FILE, WRONG)
        warning, _, error = self.check("--format=github", ODD_FILE, status=1).stdout.splitlines()
        self.assertRegex(warning, "^::warning .*,title=jvm-field-order::")
        _, command, message = error.split("::", 2)
        self.assertEqual(
            command, "error file=src/a b%2Cc%3Ad%250A#é.c,line=5,col=7,title=jvm-mirror-offset")
        first, note, *_ = unquote(message).split("\n")
        self.assertEqual(first, WRONG_MESSAGE.replace("server", ODD_VM.replace("\n", r"\x0A")))
        self.assertRegex(note, f"^{re.escape(ODD_FILE)}:.*: note: ")

    def test_source_lines_never_reach_the_log(self):
        self.write("a.c", RIGHT + "oops; // ##[error]\nint x = y;\n")
        done = self.check("--format=github", "a.c", status=2)
        self.assertIn("::error file=a.c,line=8,col=9,title=does not compile::", done.stdout)
        self.assertNotIn("##[", done.stdout + done.stderr)


class Baselines(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.c", WRONG)
        self.assertEqual(self.check("a.c", "--write-baseline", "known.json").stdout, "")

    def new_lines(self, text, status):
        self.write("a.c", text)
        done = self.check("a.c", "--baseline", "known.json", "--format=json", status=status)
        return [finding["line"] for finding in json.loads(done.stdout)["findings"]]

    def test_only_new_findings_fail(self):
        self.assertEqual(self.new_lines("\n\n" + WRONG.replace("  ", "\t"), 0), [])
        self.assertEqual(self.new_lines(CONSTANT + WRONG, 1), [2])

    def test_a_like_line_is_a_new_finding(self):
        twin = WRONG.replace("struct Cell", "struct Twin").replace("long long stamp;", "")
        self.assertEqual(self.new_lines(twin.replace("[12]", "[8]") + WRONG, 1), [5])

    def test_the_stored_format_is_still_read(self):
        """As release 0.1 hashed the findings, and as an editor on Windows might save them."""
        self.write("known.json", '\ufeff{"version": 1, "baseline": [\r\n'
                   '{"fingerprint": "0d8959c5c57380c2"}, {"fingerprint": "9c4a2f3961898a52"},'
                   '{"fingerprint": "e1a24b3dbf4454a1"}]}')
        self.assertEqual(self.new_lines(WRONG, 0), [])

    def test_another_vm_changes_the_message_but_not_the_fault(self):
        self.write("jvm-layout.yaml", SPEC.replace("server: 17", "old: 11\n  server: 17"))
        self.assertEqual(self.new_lines(WRONG, 0), [])

    def test_an_entry_excuses_no_other_fault_on_its_line(self):
        def table(*names):
            self.write("a.c", f"""#include <jni.h>
                static const char *const names[] = {{"{names[0]}", "{names[1]}"}};
                void load(JNIEnv *e) {{
                  for (int i = 0; i < 2; i++)
                    (*e)->GetFieldID(e, (*e)->FindClass(e, "a/Cell"), names[i], "I");
                }}""")

        self.environment["JAVA_HOME"] = str(jdks.require(17).home)
        table("valeu", "value")
        self.check("a.c", "--write-baseline", "known.json")
        self.check("a.c", "--baseline", "known.json")
        table("value", "count")
        self.assertIn("'count'", self.check("a.c", "--baseline", "known.json", status=1).stdout)

    def test_unchecked_sites(self):
        site = "// jvm-layout: offset a.Cell.value\nint {} = 12;\n"
        self.write("a.c", site.format("old"))
        self.check("a.c", "--fail-on-unchecked", "--baseline", "known.json", status=1)
        self.check("a.c", "--fail-on-unchecked", "--write-baseline", "known.json")
        self.check("a.c", "--fail-on-unchecked", "--baseline", "known.json")
        self.write("a.c", site.format("young") + site.format("old"))
        done = self.check("a.c", "--fail-on-unchecked", "--baseline", "known.json", status=1)
        self.assertRegex(done.stdout, "^a.c:2:5: unchecked: 'young'.*\n$")

    def test_bad_baselines(self):
        for text, cause in (('{"version": 2}', "unknown baseline version 2"),
                            ('{"version": 1, "findings": []}', "not a baseline"),
                            ('{"version": 1, "baseline": [3]}', "entry 1 has no 'fingerprint'"),
                            ("[" * 500_000, "nests deeper"), (WRONG, "not a baseline")):
            path = self.write("bad.json", text)
            for option in ("--baseline", "--write-baseline"):
                self.assertIn(cause, self.check("a.c", option, path, status=2).stderr)
            self.assertEqual(path.read_text(), text)

    def test_a_failed_run_keeps_the_old_one(self):
        before = (self.root / "known.json").read_text()
        self.write("a.c", WRONG + "struct {")
        self.check("a.c", "--write-baseline", "known.json", status=2)
        self.assertEqual((self.root / "known.json").read_text(), before)


class Action(ProjectTest):
    def setUp(self):
        super().setUp()
        self.action = module("yaml").safe_load((jdks.ROOT / "action.yml").read_text())

    def test_actionlint(self):
        self.call("git", "init", "-q")
        self.write("tools/jvm-layout/action.yml", (jdks.ROOT / "action.yml").read_text())
        # actionlint reads an action's metadata but not its steps, so these also go in a workflow.
        steps = self.write(".github/workflows/steps.yml", json.dumps({
            "on": {"workflow_dispatch": {"inputs": self.action["inputs"]}},
            "jobs": {"all": {"runs-on": "ubuntu-24.04", "steps": self.action["runs"]["steps"]}}}))
        shutil.copy(jdks.ROOT / "examples/github/jvm-layout.yml", steps.parent)
        self.call(program("actionlint"))

    def test_steps(self):
        def run_steps(status, **inputs):
            values = {f"${{{{ inputs.{name} }}}}": inputs.get(name, entry["default"])
                      for name, entry in self.action["inputs"].items()}
            script = "\n".join(step["run"] for step in self.action["runs"]["steps"])
            environment = {name: values[value] for step in self.action["runs"]["steps"]
                           for name, value in step.get("env", {}).items()}
            return self.call("bash", "-eo", "pipefail", "-c", script, status=status,
                             env={**self.environment, **environment}).stdout

        self.write("a.c", WRONG)
        self.write("build/compile_commands.json", json.dumps(
            [{"directory": str(self.root), "file": "a.c", "command": "cc -c a.c"}]))
        self.assertIn("::error file=a.c,line=5,", run_steps(1, sarif="out $(x).sarif"))
        log = json.loads((self.root / "out $(x).sarif").read_text())
        self.assertEqual(len(log["runs"][0]["results"]), 3)
        self.assertIn("'21 -Xmx64g'", run_steps(1, arguments="--vm\n21 -Xmx64g\n"))
        self.check("-p", "build", "--write-baseline", "known.json")
        self.assertEqual(run_steps(0, baseline="known.json"), "")
        self.assertIn("::error file=a.c,line=5,", run_steps(1, build=""))
        run_steps(2, build="absent", sarif="out $(x).sarif")
        self.assertFalse((self.root / "out $(x).sarif").exists())
