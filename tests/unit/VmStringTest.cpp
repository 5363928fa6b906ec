// tests/jvm/test_vm_strings.py holds the flags of the measured releases against real JVMs.

#include "Helpers.h"

namespace jvmlayout {
namespace {

using Cases = std::initializer_list<std::pair<StringRef, const char *>>;

/// "12/4": the sizes of the header and of a reference.
std::string sizesOn(StringRef text) {
  const Vm vm = parseVm(text);
  return concat(vm.headerSize(), "/", vm.referenceSize());
}

TEST(VmString, VersionsAsJavaPrintsThem) {
  for (const auto &[text, expected] : Cases{{"17", "17"},
                                            {" 17\n", "17"},
                                            {"17.0", "17"},
                                            {"17.0.9", "17 9"},
                                            {"21.0.4+7-LTS", "21 4"},
                                            {"11.0.20.1", "11 20"},
                                            {"25-ea", "25"},
                                            {"1.8", "8"},
                                            {"1.8.0_472", "8 472"},
                                            {"8u472-b08", "8 472"},
                                            {"28", "28"}}) {
    const Vm vm = parseVm(text);
    EXPECT_EQ(concat(vm.release, vm.update ? concat(" ", *vm.update) : ""), expected);
  }
}

TEST(VmString, UnmeasuredReleasesFollowPublishedRules) {
  for (const auto &[text, expected] : Cases{{"6", "12/4"},
                                            {"6u22", "16/8"},
                                            {"6u22 -XX:+UseCompressedOops", "12/4"},
                                            {"7 -Xmx32g", "16/8"},
                                            {"6 -d32", "8/4"},
                                            {"16 -d32", "8/4"},
                                            {"14 -Xmx32g", "16/8"},
                                            {"15 -Xmx32g", "12/8"}})
    EXPECT_EQ(sizesOn(text), expected) << text.str();
}

TEST(VmString, PastedCommandLines) {
  for (const auto &[text, expected] :
       Cases{{"17 /opt/jdk/bin/java -server -Dx='a -Xmx64g' -cp lib/* -jar app.jar", "12/4"},
             {"17 java -cp a.jar \\\n  -Xmx64g \\\n  a.Main", "12/8"},
             {"17 -Xmx1g \\\r\n  -Xmx64g", "12/8"},
             {"17\xC2\xA0-Xmx64g\xC2\xA0-Xss1m", "12/8"},
             {"17 -XX:OnOutOfMemoryError=\"kill -9 %p\" -Xlog:gc*:file=gc.log -Xmx64G", "12/8"},
             {"17 --add-opens java.base/java.lang=ALL-UNNAMED -Xms40g", "12/8"},
             {"17 TZ=UTC nohup numactl -N 0 java -Xmx64g -jar a.jar", "12/8"},
             {"17 -Xmx64g -jar a.jar java", "12/8"},
             {"17 -J-Xmx64g", "12/8"},
             {"17 java Main -Xmx64g", "12/4"},
             {"17 a.Main -Xmx64g", "12/4"}})
    EXPECT_EQ(sizesOn(text), expected) << text.str();
  EXPECT_CONTAINS(parseVm("17 -jar a.jar -Xmx64g").implications.at(0), "the JVM ignores it");
}

TEST(VmString, Refusals) {
  for (const auto &[text, cause] :
       Cases{{"", "is not a VM"},
             {"-Xmx4g", "is not a VM"},
             {"17-Xmx64g", "is not a VM"},
             {"1.17", "is not a VM"},
             {"5", "JDK 5 is not modelled"},
             {"17 -XX:-UseCompresedOops", "did you mean '-XX:-UseCompressedOops'?"},
             {"17 -XX:-usecompressedoops", "did you mean '-XX:-UseCompressedOops'?"},
             {"17 -XX-UseCompressedOops", "did you mean '-XX:-UseCompressedOops'?"},
             {"17 -XX:ObjectAlignmentInByte=16", "did you mean '-XX:ObjectAlignmentInBytes=16'?"},
             {"17 -xmx64g", "did you mean '-Xmx64g'?"},
             {"17 -Xmx 64g", "not a heap size"},
             {"17 \xE2\x80\x93Xmx64g", "plain '-'"},
             {"17 -XX:UseCompressedOops", "-XX:+UseCompressedOops or"},
             {"17 -XX:+ObjectAlignmentInBytes", "ObjectAlignmentInBytes=NUMBER"},
             {"7 -XX:-RestrictContended", "it came with 8"},
             {"27 -XX:LockingMode=1", "it last worked in 25"},
             {"17 -XX:MaxRAMPercentage=75", "add -Xmx"},
             {"8 -XX:+AggressiveHeap", "add -Xmx"},
             {"17 @options", "write its flags out"},
             {"17 $JAVA_OPTS", "write its flags out"},
             {"17 JAVA_TOOL_OPTIONS=-Xmx64g java -jar a.jar", "write its flags out"},
             {"17 LTS -Xmx64g", "'LTS' would be the main class"},
             {"17 -Dname=it's -Xmx64g", "a quote is not closed"},
             {"8 -d32 -XX:+UseCompressedOops", "a 32-bit VM has no flag"},
             {"8 -d32 -Xmx8g", "above 4 GiB"}})
    EXPECT_CONTAINS(getError([vm = text] { parseVm(vm); }), cause) << text.str();
}

} // namespace
} // namespace jvmlayout
