// The expected layouts are published ones, or were read from real JVMs.

#include "Helpers.h"

namespace jvmlayout {
namespace {

/// "a 12, b 16; 24": each field's offset, then the size.
std::string getLayout(StringRef vm, StringRef classes, StringRef name) {
  const auto project = getProject(vm, classes);
  const Layout &layout = project->jvms().front().requireLayout(name);
  std::string text;
  for (const PlacedField &placed : layout.fields)
    text += concat(text.empty() ? "" : ", ", placed.field->name, " ", placed.offset);
  return concat(text, "; ", layout.size);
}

std::string gapsIn(StringRef vm, StringRef classes, StringRef name) {
  const auto project = getProject(vm, classes);
  std::string text;
  for (const Gap &gap : getGaps(project->jvms().front().requireLayout(name)))
    text += concat(text.empty() ? "" : ", ", getName(gap.kind), " ", gap.offset, "+", gap.size);
  return text;
}

TEST(Layout32Bit, SmallClasses) {
  EXPECT_EQ(getLayout("6 -d32", "A: {}", "A"), "; 8");
  EXPECT_EQ(getLayout("6 -d32", "A: {fields: [boolean b]}", "A"), "b 8; 16");
  EXPECT_EQ(gapsIn("6 -d32", "A: {fields: [boolean b]}", "A"), "tail 9+7");
}

TEST(Layout32Bit, FieldsAreSortedBySize) {
  const char *classes = "A: {fields: [byte a, int b, boolean c, long d, Object e]}";
  EXPECT_EQ(getLayout("6 -d32", classes, "A"), "d 8, b 16, a 20, c 21, e 24; 32");
  EXPECT_EQ(gapsIn("6 -d32", classes, "A"), "alignment 22+2, tail 28+4");
}

TEST(Layout32Bit, SubclassFollowsItsParent) {
  EXPECT_EQ(getLayout("6 -d32",
                      "A: {fields: [long a, int b, int c]}, B: {extends: A, fields: [long d]}",
                      "B"),
            "a 8, b 16, c 20, d 24; 32");
}

TEST(Layout32Bit, SubclassStartsOnAReferenceBoundary) {
  const char *classes = "A: {fields: [byte a]}, B: {extends: A, fields: [byte c]}";
  EXPECT_EQ(getLayout("6 -d32", classes, "B"), "a 8, c 12; 16");
  EXPECT_EQ(gapsIn("6 -d32", classes, "B"), "hierarchy 9+3, tail 13+3");
}

TEST(Layout32Bit, SmallFieldsFillTheGapBeforeALong) {
  EXPECT_EQ(getLayout("6 -d32",
                      "A: {fields: [byte a]}, B: {extends: A, fields: [long b, short c, byte d]}",
                      "B"),
            "a 8, c 12, d 14, b 16; 24");
}

TEST(Layout, WithoutCompressedReferences) {
  const char *text = "8 -XX:-UseCompressedOops";
  EXPECT_EQ(getLayout(text, "A: {fields: [int m1, double m2]}", "A"), "m2 16, m1 24; 32");
  EXPECT_EQ(parseVm(text).arraySize("I", 3), 40U);
  EXPECT_EQ(parseVm(text).arraySize("Ljava/lang/Object;", 3), 48U);
}

TEST(Layout, ChainOfBooleans) {
  const char *classes = "A: {fields: [boolean a]}, B: {extends: A, fields: [boolean b]},"
                        "C: {extends: B, fields: [boolean c]}";
  EXPECT_EQ(getLayout("11", classes, "C"), "a 12, b 16, c 20; 24");
  EXPECT_EQ(getLayout("17", classes, "C"), "a 12, b 13, c 14; 16");
}

TEST(Layout, EachAlgorithmAndFlag) {
  const char *classes = "Base: {fields: [byte b, long l, Object r, short s]},"
                        "Sub: {extends: Base, fields: [byte c, Object q, int i]}";
  for (const auto &[vm, expected] : std::initializer_list<std::pair<StringRef, std::string>>{
           {"8", "s 12, b 14, l 16, r 24, i 28, c 32, q 36; 40"},
           {"8 -XX:FieldsAllocationStyle=0", "r 12, l 16, s 24, b 26, q 28, i 32, c 36; 40"},
           {"8 -XX:FieldsAllocationStyle=2", "s 12, b 14, l 16, r 24, q 28, i 32, c 36; 40"},
           {"8 -XX:-CompactFields", "l 16, s 24, b 26, r 28, i 32, c 36, q 40; 48"},
           {"8 -XX:-UseCompressedOops", "l 16, s 24, b 26, r 32, i 40, c 44, q 48; 56"},
           {"24", "s 12, b 14, c 15, l 16, r 24, i 28, q 32; 40"},
           {"17 -XX:-UseCompressedOops", "s 12, b 14, c 15, l 16, r 24, i 32, q 40; 48"},
           {"17 -XX:-UseEmptySlotsInSupers", "s 12, b 14, l 16, r 24, i 28, c 32, q 36; 40"},
           {"25", "s 12, b 14, c 15, l 16, r 24, q 28, i 32; 40"},
           {"25 -XX:+UseCompactObjectHeaders", "l 8, s 16, b 18, c 19, r 20, q 24, i 28; 32"},
           {"27", "l 8, s 16, b 18, c 19, r 20, q 24, i 28; 32"}})
    EXPECT_EQ(getLayout(vm, classes, "Sub"), expected) << vm.str();
}

TEST(Layout, ContendedCountsOnlyWhenUnrestricted) {
  const char *classes = R"(K: {fields: [int p, '@Contended("g") byte x', '@Contended("g") long y',
                                        '@Contended int z']},
                           L: {extends: K, fields: [byte t]}, M: {extends: L, fields: [byte u]})";
  EXPECT_EQ(getLayout("17", classes, "K"), "p 12, y 16, z 24, x 28; 32");
  EXPECT_EQ(getLayout("11 -XX:-RestrictContended", classes, "M"),
            "p 12, z 144, x 276, y 280, t 416, u 420; 424");
  EXPECT_EQ(getLayout("17 -XX:-RestrictContended", classes, "M"),
            "p 12, y 144, x 152, z 284, t 416, u 545; 552");
}

TEST(Layout, ContendedClass) {
  const char *classes = "E: {contended: true}, F: {extends: E, fields: [byte t]}";
  EXPECT_EQ(getLayout("8 -XX:-RestrictContended", classes, "F"), "t 268; 272");
  EXPECT_EQ(getLayout("17 -XX:-RestrictContended", classes, "F"), "t 140; 144");
  EXPECT_EQ(gapsIn("17 -XX:-RestrictContended", classes, "F"), "contended 12+128, tail 141+3");
}

TEST(Layout, InnerClassGainsItsOuterReferenceAndStaticsTakeNoRoom) {
  EXPECT_EQ(getLayout("17", "O$I: {outer: O, fields: [static long s, Object a]}", "O.I"),
            "a 12, this$0 16; 24");
}

TEST(Layout, NewerReleaseIsNotGuessedAt) {
  EXPECT_CONTAINS(getError([] { getLayout("28", "A: {}", "A"); }), "JDK 28 are not modelled");
}

} // namespace
} // namespace jvmlayout
