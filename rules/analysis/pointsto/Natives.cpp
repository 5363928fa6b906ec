// The arguments that the JVM passes to the functions that implement native methods.

#include "analysis/pointsto/Interpreter.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

std::optional<std::vector<NativeRow>> Interpreter::getNativeRows(const Frame &frame) {
  const std::optional<Value> table = argument(frame, 1).only();
  const std::optional<Value> count = argument(frame, 2).only();
  if (!table || table->kind != Value::Address)
    return std::nullopt;
  const bool isCounted = count && count->kind == Value::Integer;
  const bool isSingleRow =
      table->number == 0 && isCounted && count->number == 1 && memory.isExact(table->location);
  const int64_t length = isSingleRow ? 1 : memory.countRowsFrom(*table);
  const bool isShort = table->number == ir::UnknownLength && isCounted && count->number > length;
  if (length == 0 || length > limits::TableRows || isShort)
    return std::nullopt;
  std::vector<NativeRow> rows;
  for (int64_t index = 0; index < std::min(isCounted ? count->number : length, length); ++index) {
    const Value row = *element(*table, Value::integer(index), 1, true).begin();
    auto column = [&](ir::Key key) { return memory.load(memory.member(row, key).location); };
    rows.push_back({resolveStrings(column(NativeRowName)),
                    resolveStrings(column(NativeRowDescriptor)), column(NativeRowFunction)});
  }
  return rows;
}

bool Interpreter::rowsDependOnCaller(const Frame &frame) {
  auto isOpen = [](const Values &values) {
    return llvm::any_of(values, [](const Value &value) { return value.dependsOnCaller(); });
  };
  return llvm::any_of(argument(frame, 1),
                      [&](const Value &table) {
                        return table.kind == Value::Address &&
                               memory.isCopyOfCallers(table.location);
                      }) ||
         llvm::any_of(getNativeRows(frame).value_or(std::vector<NativeRow>()),
                      [&](const NativeRow &row) {
                        return isOpen(row.name) || isOpen(row.descriptor) || isOpen(row.function);
                      });
}

void Interpreter::registerNatives(const Frame &frame) {
  for (const NativeRow &row : getNativeRows(frame).value_or(std::vector<NativeRow>())) {
    const std::optional<Value> name = row.name.only();
    std::optional<Value> descriptor = row.descriptor.only();
    if (descriptor)
      descriptor->text.consume_front(FastMark);
    const std::optional<Value> target = row.function.only();
    const std::optional<MethodType> type = descriptor && descriptor->kind == Value::String
                                               ? parseMethodDescriptor(descriptor->text)
                                               : std::nullopt;
    const Procedure *procedure = target && target->kind == Value::Function
                                     ? graph.find(target->number, &frame.procedure().module)
                                     : nullptr;
    if (!name || !type || !procedure)
      continue;
    for (const Value &owner : argument(frame, 0).withoutNulls()) {
      Value receiver = Value::unknown("belongs to a class that cannot be followed");
      if (owner.namesClass()) {
        const std::optional<bool> isStatic =
            java.isStatic(owner.text, name->text, descriptor->text);
        receiver = isStatic == true ? Value::type(owner.text) : Value::object(owner.text);
        receiver.isOpen = !isStatic;
      }
      const bool isWrong =
          java.hasWrongDescriptor(Lookup::ofMethod(owner, *name, descriptor->text));
      addNativeCall(*procedure, isWrong ? NativeCall{receiver}
                                        : NativeCall{receiver, type->parameters, type->result});
    }
  }
}

void Interpreter::addNativeCall(const Procedure &procedure, const NativeCall &call) {
  constexpr size_t Receiver = ir::FirstParameter + 1;
  Native &native = natives[&procedure];
  std::vector<Values> &arguments = native.arguments;
  const size_t declared = procedure.function.parameters.size();
  arguments.resize(ir::FirstParameter + std::max<size_t>(declared, 2));
  if (!call.result.empty() && !llvm::is_contained(native.results, call.result))
    native.results.push_back(call.result);
  Value receiver = call.receiver;
  receiver.text = keep(receiver.text);
  // If the parameter counts differ, Java parameters cannot be matched to native ones.
  const bool parameterCountMatches = call.parameters.size() + 2 == declared;
  const std::vector<Values> promised =
      call.result.empty() ? getExternalArguments(procedure) : std::vector<Values>();
  for (auto [position, values] : llvm::enumerate(arguments))
    memory.changed |= values.add(position == Receiver ? receiver
                                 : position > Receiver && parameterCountMatches
                                     ? objectOfType(call.parameters[position - Receiver - 1])
                                 : position < promised.size() ? *promised[position].begin()
                                                              : FromCaller);
}

} // namespace jvmlayout
