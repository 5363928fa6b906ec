#pragma once

#include "java/Project.h"
#include "support/Errors.h"

#include <gtest/gtest.h>

namespace jvmlayout {

/// A project with one VM. `classes` is the body of the spec's `classes`, as flow-style YAML.
inline std::unique_ptr<Project> getProject(StringRef vm, StringRef classes) {
  const std::string text = concat("version: 1\nvms: [\"", vm, "\"]\nclasses: {", classes, "}");
  return std::make_unique<Project>(parseSpec(text, "spec.yaml"), ProjectOptions());
}

/// "line:column: message" of the InputError that `action` throws.
template <typename Action>
std::string getError(Action action) {
  try {
    action();
  } catch (const InputError &error) {
    return concat(error.location().line, ":", error.location().column, ": ", error.what());
  }
  return "no error";
}

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

} // namespace jvmlayout
