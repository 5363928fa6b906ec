"""Where a file is cut for its preamble must not show: the server says what `check` says."""

import json

import jdks
from client import ServerTest
from project import SPEC, WRONG, WRONG_CODES

INCLUDES = '#include <stddef.h>\n#include "cell.h"\n'


class SameAsCheck(ServerTest):
    def compare(self, header, source, checks):
        self.notify("textDocument/didClose", textDocument={"uri": self.uri("a.cpp")})
        self.write("cell.h", header)
        self.write("a.cpp", source)
        report = json.loads(self.check("a.cpp", "--format=json", status=int(bool(checks))).stdout)
        self.assertEqual({finding["check"] for finding in report["findings"]}, checks)
        expected = sorted((self.uri(finding["file"]), finding["line"], finding["message"])
                          for finding in report["findings"])
        # The first builds the preamble, and the second uses it.
        for edit in (self.open, self.change):
            edit("a.cpp", source)
            self.hover("a.cpp", 0, 0)
            self.assertEqual(expected, sorted(
                (uri, item["range"]["start"]["line"] + 1, item["message"])
                for uri, file in self.published.items() for item in file["diagnostics"]))

    def test_mirror_and_macro_in_a_header(self):
        self.compare(WRONG + "// jvm-layout: size a.Cell\n#define SIZE sizeof(Cell)\n", INCLUDES,
                     {*WRONG_CODES, "jvm-offset-constant"})

    def test_struct_that_the_spec_binds(self):
        self.write("jvm-layout.yaml", SPEC + "    mirror: Cell\n")
        self.compare(WRONG.split("\n", 1)[1], INCLUDES, {*WRONG_CODES})

    def test_macro_among_the_includes_that_names_a_later_struct(self):
        self.compare("", "#include <stddef.h>\n// jvm-layout: offset a.Cell.value\n"
                     '#define AT offsetof(Late, x)\n#include "cell.h"\nstruct Late { int x; };\n',
                     {"jvm-offset-constant"})

    def test_header_macro_that_names_a_later_struct(self):
        self.compare("// jvm-layout: size a.Cell\n#define SIZE sizeof(Late)\n",
                     INCLUDES + "struct Late { int x; };\n", {"jvm-offset-constant"})

    def test_header_template_that_the_file_instantiates(self):
        self.compare("// jvm-layout: mirror a.Cell\n"
                     "template <class T> struct Cell { char header[12]; T value; };\n",
                     INCLUDES + "Cell<float> cell;\n", {"jvm-mirror-type"})

    def test_base_class_with_a_field_directive(self):
        base = "struct Base {\n  char header[12];\n  // jvm-layout: field value\n  int v;\n};\n"
        for header in (base, "// jvm-layout: mirror a.Cell\n" + base):
            self.compare(header, INCLUDES + "// jvm-layout: mirror a.Cell\n"
                         "struct Cell : Base { long long stamp; };\n", set())

    def test_header_that_opens_a_namespace(self):
        self.compare("namespace n {\n", INCLUDES + WRONG + "}\n", {*WRONG_CODES})

    def test_includes_inside_a_conditional_and_a_suppression(self):
        self.compare("", f"// NOLINTBEGIN(jvm-field-order)\n#ifndef G\n{INCLUDES}{WRONG}#endif\n"
                     "// NOLINTEND(jvm-field-order)\n", {"jvm-mirror-size", "jvm-mirror-offset"})

    def compare_jni(self, header, body, checks):
        jdks.require(17)
        self.compare("#include <jni.h>\n" + header, f"{INCLUDES}{body}\n", checks)

    def test_jni_helpers_and_statics_in_a_header(self):
        self.compare_jni(
            """
            static const char *const Name = "java/lang/String";
            static jmethodID length;
            static void prepare(JNIEnv *env, const char *method) {
              length = env->GetMethodID(env->FindClass(Name), method, "()I");
            }
            """, """
            jlong f(JNIEnv *env, jstring text) {
              prepare(env, "length");
              env->GetMethodID(env->FindClass(Name), "lenght", "()I");
              return env->CallLongMethod(text, length);
            }""", {"jvm-jni-lookup", "jvm-jni-access"})

    def test_jni_wrapper_that_keeps_its_environment(self):
        self.compare_jni("JNIEnv *env();\n"
                         "inline bool has(const char *name) { return env()->FindClass(name); }\n",
                         'bool f() { return has("java/lang/Strng"); }', {"jvm-jni-lookup"})

    def test_jni_template_in_a_header(self):
        template = """
            template <class T> struct Ref {
              explicit Ref(T held) : held(held) {}
              T get() const { return held; }
              T held;
            };
            """
        use = """
            void f(JNIEnv *env) {
              Ref<jclass> found(env->FindClass("java/lang/String"));
              env->GetMethodID(found.get(), "lenght", "()I");
            }
            """
        self.compare_jni(template, use, {"jvm-jni-lookup"})
        self.compare_jni(template + use, "", {"jvm-jni-lookup"})
