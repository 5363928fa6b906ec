#include "jni/api/ApiLevelSources.h"

#include "llvm/ADT/Sequence.h"

namespace jvmlayout {
namespace {

using namespace ir;

Point getBuffer(Point pointer) {
  while (pointer->op == Op::Text || pointer->op == Op::Array)
    pointer = pointer.operand(0);
  return pointer;
}

bool namesLevelProperty(const Point &call) {
  return call->op == Op::Call && llvm::any_of(llvm::seq(call->operands.size()), [&](size_t index) {
           return call.operand(index)->op == Op::String &&
                  call.operand(index).text() == LevelProperty;
         });
}

/// Whether an earlier call has put the property's text there.
bool holdsLevelProperty(const Point &buffer, const Point &reader) {
  return llvm::any_of(llvm::seq(reader.id), [&](ValueId id) {
    const Point call{reader.procedure, id};
    return namesLevelProperty(call) &&
           llvm::any_of(llvm::seq(call->operands.size()),
                        [&](size_t index) { return getBuffer(call.operand(index)) == buffer; });
  });
}

} // namespace

bool readsApiLevel(const Point &point) {
  if (point->op != Op::Call || !isInteger(point->type))
    return false;
  const StringRef name = point.operand(0).text();
  if (isOneOf(name, {DeviceLevelFunction, "AConfiguration_getSdkVersion"}))
    return true;
  if (isOneOf(name, {"atoi", "atol", "strtol", "strtoul", "stoi"})) {
    const Point buffer = getBuffer(point.operand(1 + FirstParameter));
    return buffer.id != 0 && holdsLevelProperty(buffer, point);
  }
  // What takes the property's name and no buffer gives its value.
  return namesLevelProperty(point) &&
         llvm::none_of(llvm::drop_begin(point->operands, 1 + FirstParameter),
                       [](const Operand &each) { return each.is(Operand::Writable); });
}

} // namespace jvmlayout
