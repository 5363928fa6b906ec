#include "Helpers.h"

#include "llvm/Support/ConvertUTF.h"

namespace jvmlayout {
namespace {

using Cases = std::initializer_list<std::pair<std::string, const char *>>;

constexpr StringRef Head = "version: 1\nvms: {a: 17}\n";
constexpr StringRef Clean = R"(version: 1
vms:
  a: 17
classes:
  p.Größe:
    fields:
      - byte höhe
  p.B:
    extends: p.Größe
    fields: |
      long x;
      int y;
)";

std::string withClasses(StringRef lines) { return concat(Head, "classes:\n", lines); }

std::string faultIn(StringRef text) {
  return getError([&] { const Project project(parseSpec(text, "spec.yaml"), {}); });
}

std::string layoutIn(StringRef text) {
  Project project(parseSpec(text, "spec.yaml"), {});
  std::string result;
  for (const PlacedField &placed : project.jvms().front().requireLayout("p.B").fields)
    result += concat(placed.qualifiedName(), " ", placed.offset, "; ");
  return result;
}

std::string replacing(StringRef text, StringRef from, StringRef to) {
  std::string result;
  for (; text.contains(from); text = text.split(from).second)
    result += concat(text.split(from).first, to);
  return result + text.str();
}

std::string asUtf16(StringRef text, bool bigEndian) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  std::string bytes;
  for (const llvm::UTF16 unit : units)
    for (const int shift : {bigEndian ? 8 : 0, bigEndian ? 0 : 8})
      bytes += static_cast<char>(unit >> shift);
  return bytes;
}

TEST(Spec, MeansTheSameHoweverItIsSaved) {
  const std::string marked = concat("\uFEFF", Clean);
  for (const std::string &text :
       {Clean.str(), marked, replacing(marked, "\n", "\r\n"), Clean.rtrim().str(),
        asUtf16(marked, false), asUtf16(marked, true), asUtf16(Clean, false), asUtf16(Clean, true),
        concat("%YAML 1.2\n---\n", Clean, "...\n"), concat("# a\n---\n", Clean, "---\n"),
        replacing(Clean, "\n", "  \n\n"), replacing(Clean, "17", "\"17\""),
        replacing(Clean, "17", "17.0.9"), replacing(Clean, "version: 1", "version: '1'"),
        replacing(Clean, "p.", "p/"), replacing(Clean, "|", ">"),
        replacing(Clean, "extends: p.Größe", "extends: p.Größe<T, U>"),
        std::string(R"({"version": 1, "vms": ["17"], "classes": {
            "p.B": {"extends": "p.Gr\u00f6\u00dfe", "fields": ["long x", {"name": " y ", "type": "int"}]},
            "p.Größe": {"fields": "byte höhe"}}})"),
        withClasses("  p.Größe: {fields: [byte höhe]}\n"
                    "  A: &a {extends: p.Größe, fields: &f [long x]}\n"
                    "  p.B: {<<: *a, fields: [*f, int y]}\n")})
    EXPECT_EQ(layoutIn(text), "p.Größe.höhe 12; p.B.x 16; p.B.y 24; ") << text;
}

TEST(Spec, ACommentSwallowsNoField) {
  for (const StringRef style : {"", ">"})
    EXPECT_CONTAINS(faultIn(withClasses(concat("  p.B:\n    fields: ", style,
                                               "\n      int x; // one\n      int y;\n"))),
                    "use a '|' block");
  for (const StringRef fields :
       {"|\n      int x; // it's one\n      int y; // two", "\n      - int x // one\n      - int y",
        R"("int x; // \u00e9\n int y")"})
    EXPECT_EQ(layoutIn(withClasses(concat("  p.B:\n    fields: ", fields))),
              "p.B.x 12; p.B.y 16; ");
}

TEST(Spec, FieldsKnowTheirLocations) {
  const std::string text = withClasses("  A:\n"
                                       "    fields:\n"
                                       "      - int a\n"
                                       "      - &b 'long b, c'\n"
                                       "      - {name: d, type: int}\n"
                                       "      - | # int e;\n"
                                       "        int e;\n"
                                       "\n"
                                       "          @A int f;\n");
  for (const std::string &saved : {text, replacing(text, "\n", "\r\n"),
                                   asUtf16("\uFEFF" + text, false), asUtf16(text, true)}) {
    const Spec spec = parseSpec(saved, "spec.yaml");
    std::string locations;
    for (const SpecField &declared : spec.classes.at(0).fields)
      locations += concat(declared.location.line, ":", declared.location.column, " ");
    EXPECT_EQ(locations, "6:13 7:18 7:21 8:16 10:13 12:18 ");
  }
}

TEST(Spec, EveryKeyIsRead) {
  const Spec spec = parseSpec(concat(Head, R"(classpath: [x, y]
java-homes: z
checks: ["*", -jvm-hierarchy-gap]
cache-line: 128
implemented-elsewhere: [a.*]
classes:
  A:
    fields: [{name: f, type: "int[]", holds: "int[2]", contended: g}, {name: s, descriptor: J, static: true}]
    mirror: [m, n]
    copy: c
    size: 024
    offsets: {f: {a: 0x10}}
    apart: [[f, g], [h, i]]
)"),
                              "dir/spec.yaml");
  EXPECT_EQ(spec.directory, "dir");
  EXPECT_EQ(spec.classpath.at(1).text, "y");
  EXPECT_EQ(spec.javaHomes.at(0).text, "z");
  EXPECT_EQ(spec.checks.text, "*,-jvm-hierarchy-gap");
  EXPECT_EQ(spec.cacheLine, 128U);
  EXPECT_EQ(spec.implementedElsewhere.at(0), "a.*");
  const SpecClass &entry = spec.classes.at(0);
  EXPECT_EQ(entry.fields.at(0).holds->text, "int[2]");
  EXPECT_EQ(entry.fields.at(0).field.group, "g");
  EXPECT_TRUE(entry.fields.at(1).field.isStatic());
  EXPECT_TRUE(entry.bindings.at(2).isCopy);
  EXPECT_EQ(entry.pins.at(0).value, 24U);
  EXPECT_EQ(concat(entry.pins.at(1).field->text, entry.pins.at(1).vm, entry.pins.at(1).value),
            "fa16");
  EXPECT_EQ(entry.apart.at(1).at(0).text, "h");
}

TEST(Spec, FaultsInTheDocument) {
  for (const auto &[text, fault] :
       Cases{{"", "1:1: the spec has no 'version'"},
             {"version: 1", "1:1: the spec has no 'vms'"},
             {"- a", "1:1: the spec must be a mapping"},
             {"new-key: 1\nversion: 2", "2:10: unknown version '2'"},
             {"version: 1\nvms:\n\nclasses: {}", "2:1: 'vms' needs from 1"},
             {"version: 1\nvms: [17, 21, 17]", "2:15: repeated VM '17'"},
             {"version: 1\rvms: [17]\r", "1:1: the lines end in a lone CR"},
             {"version: 1\nvms:\n\ta: 17", "indent with spaces"},
             {"version: 1\nvms: [17]\nchecks: 'a\nclasses: {}\n", "a quote is not closed"},
             {"version: 1\nvms: [17]\nchecks: [*]", "quote a value that starts with '*'"},
             {concat(Head, "class-path: x"),
              "3:1: unknown key 'class-path' in the spec; did you mean"},
             {concat(Head, "classpath: [nowhere]"), "3:13: the class path entry 'nowhere' matches"},
             {concat(Head, "cache-line: 48"), "3:13: 'cache-line' must be a power of two"},
             {concat(Head, "---\nclasses: {}"), "4:1: malformed YAML: more follows"},
             {"[a],", "malformed YAML"},
             {concat("```yaml\n", Head, "```"), "remove the Markdown fence"},
             {"version:\u00A01\nvms: [17]", "1:9: this is a no-break space"},
             {withClasses("\u00A0\u00A0A: {}"), "4:1: this is a no-break space"},
             {withClasses("  Gr\xF6\xDF: {}"), "4:3: this text is not UTF-8"}})
    EXPECT_CONTAINS(faultIn(text), fault) << text;
}

TEST(Spec, FaultsInClasses) {
  for (const auto &[lines, fault] :
       Cases{{"  A: {}\n  A: {}", "5:3: repeated key 'A'; it is first given on line 4"},
             {"  a.B$C: {}\n  a/B/C: {}", "5:3: repeated class a.B.C"},
             {"  class A: {}", "4:3: 'class A' is not a class name"},
             {"  A: [int x]", "4:6: class A must be a mapping"},
             {"  A: {extends: A}", "4:16: inheritance cycle: A extends A"},
             {"  A: {extends: B}\n  B: {extends: C}\n  C: {extends: B}", "5:16: inheritance cycle"},
             {"  A: {extends: }", "4:7: a class's name needs a value"},
             {"  A: {abstract: maybe}", "4:17: 'abstract' must be true or false"},
             {"  A: {size: -8}", "4:13: a size must be a whole number"},
             {"  A: {size: {b: 8}}", "4:14: 'vms' has no VM named 'b'"},
             {"  A: {apart: [x]}", "4:14: 'apart' needs a list of 2"},
             {"  A: {group-order: [g]}", "4:21: no field of A is in group 'g'"},
             {"  A: {fields: [lnog x]}", "4:16: 'lnog' is not a Java field type"},
             {"  A: {fields: [int x, y]}", "quote it or use a '|' block"},
             {"  A: {fields: [Map<K, V> m]}", "quote it or use a '|' block"},
             {"  A: {fields: [int[] x]}", "quote it or use a '|' block"},
             {"  A:\n    fields:\n      - int x = a ? b : c", "quote it or use a '|' block"},
             {"  A:\n    fields:\n      int x = 1\n      long y", "expected ';' or ','"},
             {"  A: {fields: [{name: x}]}", "4:16: a field's mapping needs 'name', and either"},
             {"  A: {fields: [{name: 'x[]', type: int}]}", "4:23: 'x[]' is not a Java name"},
             {"  A: {fields: [{name: x, descriptor: Q}]}", "4:38: 'Q' is not a field descriptor"},
             {"  A: {fields: [{name: x, type: int, holds: B}]}", "4:37: 'x' is a primitive"}})
    EXPECT_CONTAINS(faultIn(withClasses(lines)), fault) << lines;
}

} // namespace
} // namespace jvmlayout
