#include "java/spec/FieldDeclarations.h"

#include "Helpers.h"

namespace jvmlayout {
namespace {

using Cases = std::initializer_list<std::pair<StringRef, const char *>>;

/// "a I, b J static @g": each field's name, descriptor, and what else bears on layout.
std::string fieldsIn(StringRef java) {
  std::string text;
  for (const auto &[field, offset] : parseFieldDeclarations(java))
    text += concat(text.empty() ? "" : ", ", field.name, " ", field.descriptor,
                   field.isStatic() ? " static" : "", field.contended ? " @" + field.group : "");
  return text;
}

void expectFields(Cases cases) {
  for (const auto &[java, expected] : cases)
    EXPECT_EQ(fieldsIn(java), expected) << java.str();
}

TEST(FieldDeclarations, ModifiersAndTypes) {
  expectFields({{"private final long id;", "id J"},
                {"final static public int a, b", "a I static, b I static"},
                {"int[] a, b[], c", "a [I, b [[I, c [I"},
                {"Map<String, List<? extends int[]>>[] m", "m [LMap;"},
                {"a.Outer<T>.Inner<U> x", "x La/Outer/Inner;"},
                {"java/lang/String s", "s Ljava/lang/String;"},
                {"Größe größe", "größe LGröße;"},
                {"int\xC2\xA0x", "x I"},
                {"int record, $, _x", "record I, $ I, _x I"}});
}

TEST(FieldDeclarations, Annotations) {
  expectFields({{"@A @b.C(x = {\")\", '}'}) private @D int @E [] a", "a [I"},
                {"java.lang.@A String s", "s Ljava/lang/String;"},
                {"List<@Size(min = 1) String> l", "l LList;"},
                {"@Contended int a; @sun.misc.Contended() int b", "a I @, b I @"},
                {"@Contended(\"g\") int a, b", "a I @g, b I @g"},
                {"@Contended(value = \"g\") int a; @Contended(\"\") int b", "a I @g, b I @"},
                {"int a\n@Contended\nint b", "a I, b I @"}});
}

TEST(FieldDeclarations, Initializers) {
  expectFields(
      {{"int a = f(1, 2), b = {3, 4}", "a I, b I"},
       {"Map<K, V> m = new HashMap<K, V>(), n", "m LMap;, n LMap;"},
       {"boolean a = x < y, b = z > w", "a Z, b Z"},
       {"boolean a = x < y, b", "a Z, b Z"},
       {"boolean a = (int) x < y, b = o instanceof int[] z && o instanceof final T t", "a Z, b Z"},
       {"char a = ';', b = '\\''; String c = \"\\\";//\"", "a C, b C, c LString;"},
       {"String a = \"\"\"\n  int b; \"\n  \"\"\";\nint c", "a LString;, c I"},
       {"R r = () -> { int local; }; R s = new R() { int x; }", "r LR;, s LR;"}});
}

TEST(FieldDeclarations, LineEndsAndComments) {
  expectFields({{"int a\r\nlong b\r\n", "a I, b J"},
                {"int a = 1\nlong b = f()\nList<T> c = x\nbyte[] d", "a I, b J, c LList;, d [B"},
                {"int a = f()\njava.util.List b", "a I, b Ljava/util/List;"},
                {"int a = i++\nlong b", "a I, b J"},
                {"int a = 1 +\n  b\n  .c();\nlong\n  d;", "a I, d J"},
                {"long a = (long)\n  b.c;\nint d", "a J, d I"},
                {"/** int a; */ int b; // int c;\n;;", "b I"},
                {"", ""}});
}

TEST(FieldDeclarations, Refusals) {
  for (const auto &[java, cause] : Cases{{"long", "expected a type and then the field's name"},
                                         {"int a int b", "expected ';' or ','"},
                                         {"int a = 1 long b", "expected ';' or ','"},
                                         {"unsigned int a", "'unsigned' is not a Java field type"},
                                         {"long long a", "expected the field's name"},
                                         {"lnog a", "did you mean 'long'?"},
                                         {"bool a", "did you mean 'boolean'?"},
                                         {"jint a", "did you mean 'int'?"},
                                         {"int a[4]", "has no length"},
                                         {"int size() { return 0; }", "only fields belong here"},
                                         {"class A { int a; }", "only fields belong here"},
                                         {"static { f(); }", "only fields belong here"},
                                         {"Map<String a", "not closed"},
                                         {"int a = f(1", "a bracket is not closed"},
                                         {"String a = \"b", "a quote is not closed"},
                                         {"int a /* b", "a comment is not closed"}})
    EXPECT_CONTAINS(getError([text = java] { parseFieldDeclarations(text); }), cause) << java.str();
}

} // namespace
} // namespace jvmlayout
