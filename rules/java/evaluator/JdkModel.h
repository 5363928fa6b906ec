#pragma once

#include "java/evaluator/Evaluator.h"

namespace jvmlayout::bytecode {

/// The parts of the JDK that declarations are built with: strings, boxes, lists, maps and
/// optionals.
class JdkModel : public Model {
public:
  /// System properties that are not listed are unknown. One with no value is not set.
  using Properties = std::map<std::string, std::optional<std::string>, std::less<>>;

  explicit JdkModel(Properties properties) : properties(std::move(properties)) {}

  std::optional<Value> call(Evaluator &evaluator, const Invocation &call) override;
  std::optional<Value> staticField(Evaluator &evaluator, StringRef owner, StringRef name) override;
  bool replaces(StringRef className) const override;

  static Value formatList(Heap &heap, std::vector<Value> elements);
  static Value getMap(Heap &heap, std::vector<Value> keysAndValues);
  static Value getOptional(Heap &heap, const Value &content);
  /// Null if the map lacks the key.
  static Value lookUp(Heap &heap, const Value &map, const Value &key);

private:
  std::optional<Value> readProperty(Heap &heap, const Invocation &call) const;

  Properties properties;
};

} // namespace jvmlayout::bytecode
