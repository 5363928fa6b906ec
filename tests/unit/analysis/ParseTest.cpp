#include "ir/Parse.h"
#include "ir/Print.h"
#include "support/Errors.h"

#include <gtest/gtest.h>

namespace jvmlayout::ir {
namespace {

TEST(Parse, RoundTripsThePrintedForm) {
  const std::string source = R"(function run(env: pointer, count: i32)
b0:
  %0: u8 = cast count ; 2:3
  %1: bool = %0 u< -1 ; 2:9
  store $table[count].name, "a, \22b\22\\" ; 3:1
  branch %1 b1 b2
b1:
  %2: pointer = intrinsic NewStringUTF env, @prefix ; 4:5
  call virtual visit, on this, into $copy, %2, ?, ... ; 5:5
  invoke b2 b3
b2:
  yield 0 ; 6:3
  return
b3:
  unwind
function operator()() (spare)
b0:
  stop
)";
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  print(stream, parseModule(source));
  EXPECT_EQ(printed, source);
}

TEST(Parse, RejectsMalformedInput) {
  for (const StringRef source : {"b0:", "function f(", "function f(a: i33)", "function f()\nb1:",
                                 "function f()\nb0:\njump b1", "function f()\nb0:\nyield %0",
                                 "function f()\nb0:\n%0: i32 = 1 ** 2",
                                 "function f()\nb0:\nyield \"open", "function f()\nb0:\nreturn 1"})
    EXPECT_THROW(parseModule(source), InputError) << source.str();
}

} // namespace
} // namespace jvmlayout::ir
