// The expected values follow JVMS 4.2, 4.3 and 4.4.7.

#include "model/Descriptor.h"

#include <gtest/gtest.h>

namespace jvmlayout {
namespace {

TEST(Descriptor, Fields) {
  for (const char *valid : {"I", "[[J", "La;", "[La/b/C$D;", "La b;"})
    EXPECT_TRUE(isFieldDescriptor(valid)) << valid;
  for (const char *invalid : {"", "V", "[", "[V", "II", "L;", "La", "La.b;", "La//b;", "L/a;",
                              "La/;", "L[I;", "La;;", "int"})
    EXPECT_FALSE(isFieldDescriptor(invalid)) << invalid;
  EXPECT_TRUE(isFieldDescriptor(std::string(255, '[') + "I"));
  EXPECT_FALSE(isFieldDescriptor(std::string(256, '[') + "I"));
}

TEST(Descriptor, Methods) {
  const MethodType type = parseMethodDescriptor("(I[JLa/B;La)b;)[Z").value();
  EXPECT_EQ(type.parameters, (std::vector<std::string>{"I", "[J", "La/B;", "La)b;"}));
  EXPECT_EQ(type.result, "[Z");
  EXPECT_EQ(parseMethodDescriptor("()V").value().result, "V");
  for (const char *invalid : {"", "V", "(", "()", "(I", "(V)V", "(La)V", "()VV", "(I,I)V"})
    EXPECT_FALSE(parseMethodDescriptor(invalid)) << invalid;
}

TEST(Descriptor, JavaTypes) {
  EXPECT_EQ(getJavaType("[[La/B$C;"), "a.B$C[][]");
  EXPECT_EQ(getJavaType("Z"), "boolean");
  EXPECT_EQ(getJavaType("V"), "void");
  EXPECT_EQ(getDescriptor("a.B$C[][]"), "[[La/B$C;");
  EXPECT_EQ(getDescriptor("long"), "J");
}

TEST(Descriptor, TypesAsWrittenInSource) {
  EXPECT_TRUE(canNameType("LMap/Entry;", "Ljava/util/Map$Entry;"));
  EXPECT_TRUE(canNameType("[LString;", "[Ljava/lang/String;"));
  EXPECT_FALSE(canNameType("LMap;", "Ljava/util/HashMap;"));
  EXPECT_FALSE(canNameType("LString;", "[Ljava/lang/String;"));
  EXPECT_FALSE(canNameType("I", "J"));
}

TEST(Descriptor, ModifiedUtf8) {
  EXPECT_EQ(fromModifiedUtf8("größe"), "größe");
  EXPECT_EQ(fromModifiedUtf8("\xC0\x80"), std::string(1, '\0'));
  EXPECT_EQ(fromModifiedUtf8("\xED\xA0\xBD\xED\xB8\x80"), "\U0001F600");
  EXPECT_EQ(fromModifiedUtf8("a\xFF"), "a\uFFFD");
}

} // namespace
} // namespace jvmlayout
