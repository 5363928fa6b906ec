// Targets that no JVM here can stand for. The figures follow JNA's `Native.MAX_ALIGNMENT` and
// `Structure.getNativeAlignment`.

#include "Helpers.h"
#include "model/foreign/JnaLayout.h"

namespace jvmlayout::foreign {
namespace {

/// The second field's offset, and the size.
std::pair<uint64_t, uint64_t> getLocationAfterByte(StringRef type, StringRef name,
                                                   JnaAlignment rule = JnaAlignment::Default) {
  const Target target(name);
  const Type group = layOutJna(
      Type::Struct,
      {{"a", share(*jnaPrimitive("byte", target))}, {"b", share(*jnaPrimitive(type, target))}},
      rule, target);
  return {group.members[1].offset, group.size};
}

using Placed = std::pair<uint64_t, uint64_t>;

TEST(JnaLayout, LongsAlignToEightOnThirtyTwoBitArmAndWindows) {
  EXPECT_EQ(getLocationAfterByte("long", "arm-linux-gnueabihf"), Placed(8, 16));
  EXPECT_EQ(getLocationAfterByte("long", "i686-w64-mingw32"), Placed(8, 16));
  EXPECT_EQ(getLocationAfterByte("long", "i686-w64-mingw32", JnaAlignment::Gnuc), Placed(8, 16));
  EXPECT_EQ(getLocationAfterByte("long", "i686-unknown-freebsd"), Placed(4, 12));
}

TEST(JnaLayout, CharIsTheTargetsWideCharacter) {
  EXPECT_EQ(getLocationAfterByte("char", "x86_64-w64-mingw32"), Placed(2, 4));
  EXPECT_EQ(getLocationAfterByte("char", "arm64-apple-macos"), Placed(4, 8));
}

TEST(JnaLayout, AixAlignsLaterDoublesToFour) {
  EXPECT_EQ(getLocationAfterByte("double", "powerpc64-ibm-aix"), Placed(4, 12));
  EXPECT_EQ(getLocationAfterByte("long", "powerpc64-ibm-aix"), Placed(8, 16));
}

TEST(ForeignSpec, NamesTheSlip) {
  auto errorFor = [](StringRef entry) {
    return getError([&] { parseSpec(concat("version: 1\nforeign: {", entry, "}"), "spec.yaml"); });
  };
  EXPECT_CONTAINS(errorFor("targets: i686-linux-gnu"), "needs 'headers'");
  EXPECT_CONTAINS(errorFor("headers: '<a.h'"), "2:20: '<a.h' is not a header");
  EXPECT_CONTAINS(errorFor("headers: a.h, targets: [linux]"), "'linux' is not a target");
  EXPECT_CONTAINS(errorFor("headers: a.h, targets: [i686-linux, i686-linux]"), "repeated target");
}

} // namespace
} // namespace jvmlayout::foreign
