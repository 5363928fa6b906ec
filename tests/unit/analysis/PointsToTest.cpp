// The points-to analysis on textual IR.

#include "analysis/pointsto/Sites.h"
#include "ir/Parse.h"

#include <gtest/gtest.h>

namespace jvmlayout {
namespace {

/// A program with no Java classes.
class NoClasses : public JavaSide {
  std::vector<NativeCall> callsByName(const Procedure & /*procedure*/) override { return {}; }
  std::optional<bool> isStatic(StringRef /*className*/, StringRef /*name*/,
                               StringRef /*descriptor*/) override {
    return {};
  }
  std::optional<std::string> getSuperclass(StringRef /*className*/) override { return {}; }
  bool hasWrongDescriptor(const Lookup & /*lookup*/) override { return false; }
  bool covers(StringRef /*className*/) override { return false; }
  std::string loadedName(StringRef written) override { return written.str(); }
  std::string fieldAt(StringRef /*className*/, int64_t /*offset*/) override { return ""; }
};

/// Returns the constant names that reach the FindClass calls of `source`.
std::set<std::string> findClassNames(StringRef source) {
  const ir::Module module = ir::parseModule(source);
  const ir::CallGraph graph({&module}, limits::HelperSize);
  NoClasses java;
  Interpreter interpreter(graph, java);
  std::set<std::string> names;
  for (const Site &site : findSites(graph, interpreter))
    for (const Value &name : interpreter.text(site.leaf(), 0))
      if (name.kind == Value::String)
        names.insert(name.text.str());
  return names;
}

TEST(PointsTo, PropagatesEachArgumentIntoAWrapper) {
  EXPECT_EQ(findClassNames(R"(
    function find(env: pointer, name: pointer)
    b0:
      %0: pointer = intrinsic FindClass env, name
      return
    function entry(env: pointer)
    b0:
      call find, env, "demo/First"
      call find, env, "demo/Second"
      return)"),
            (std::set<std::string>{"demo/First", "demo/Second"}));
}

TEST(PointsTo, KeepsTheMembersOfALocalApart) {
  EXPECT_EQ(findClassNames(R"(
    function entry(env: pointer)
    b0:
      store $names.used, "demo/Used"
      store $names.other, "demo/Other"
      %0: pointer = load $names.used
      %1: pointer = intrinsic FindClass env, %0
      return)"),
            std::set<std::string>{"demo/Used"});
}

} // namespace
} // namespace jvmlayout
