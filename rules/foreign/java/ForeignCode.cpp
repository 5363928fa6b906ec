#include "foreign/java/ForeignCode.h"

#include "java/bytecode/ClassCode.h"
#include "model/Descriptor.h"

#include <set>

namespace jvmlayout::foreign {
namespace {

using namespace bytecode;

constexpr unsigned MaxCallerLevels = 4;

bool hasUse(const ClassCode &file, const Code &code, ForeignCode::Uses uses) {
  return llvm::any_of(code.instructions, [&](const Instruction &step) {
    return (step.isCall() && uses(file.constants().method(step.operand))) ||
           (step.op == Op::GetStatic && uses(file.constants().field(step.operand)));
  });
}

} // namespace

bool isPartOfJna(StringRef className) {
  return isOneOf(getPackage(className),
                 {"com.sun.jna", "com.sun.jna.ptr", "com.sun.jna.win32", "com.sun.jna.internal"});
}

ForeignCode::ForeignCode(Classes &classes) : classes(classes) {
  for (std::string &name : classes.ownNames()) {
    std::string bytes = isPartOfJna(name) ? "" : classes.getBytes(name);
    const bool hasJna = StringRef(bytes).contains("com/sun/jna/");
    const bool hasFfm = StringRef(bytes).contains("java/lang/foreign/");
    mentionsJna |= hasJna;
    if (StringRef(bytes).contains("jnr/ffi/") && !name.starts_with("jnr.ffi."))
      jnrClasses.push_back(name);
    if (hasFfm)
      ffmClasses.push_back(name);
    if (hasJna || hasFfm)
      files.push_back({std::move(name), std::move(bytes)});
  }
}

void ForeignCode::addUsers(StringRef className, Uses uses, std::vector<Linked> &found) const {
  const JavaClass *owner = findIfInView(classes, className);
  const ClassCode *file = owner ? classes.getCode(*owner) : nullptr;
  for (const Member &method : file ? ArrayRef(owner->methods) : ArrayRef<Member>())
    if (const Code *code = file->getCode(method); code && hasUse(*file, *code, uses))
      found.push_back({owner, &method});
}

std::vector<Linked> ForeignCode::methodsUsing(StringRef word, Uses uses) const {
  std::vector<Linked> found;
  for (const File &each : files)
    if (StringRef(each.bytes).contains(word))
      addUsers(each.className, uses, found);
  return found;
}

/// A helper's caller need not mention JNA or FFM, so all classes are read again.
void ForeignCode::findCallers(ArrayRef<Callee> callees) const {
  std::vector<Callee> expected;
  for (const Callee &callee : callees)
    if (callers.try_emplace(callee).second)
      expected.push_back(callee);
  for (const std::string &name :
       expected.empty() ? std::vector<std::string>() : classes.ownNames()) {
    const std::string bytes = isPartOfJna(name) ? "" : classes.getBytes(name);
    for (const Callee &callee : expected)
      if (StringRef(bytes).contains(callee.second) && StringRef(bytes).contains(callee.first))
        addUsers(
            name,
            [&](const Reference &used) {
              return used.name == callee.first && used.descriptor == callee.second;
            },
            callers.at(callee));
  }
}

void ForeignCode::evaluateWithCallers(std::vector<Linked> methods,
                                      llvm::function_ref<bool(Linked)> evaluate) const {
  std::set<const Member *> done;
  for (unsigned level = 0; level < MaxCallerLevels; ++level) {
    std::vector<Callee> helpers;
    for (const Linked method : methods)
      if (done.insert(method.member).second && evaluate(method))
        helpers.emplace_back(method.member->name, method.member->descriptor);
    findCallers(helpers);
    methods.clear();
    for (const Callee &helper : helpers)
      llvm::append_range(methods, callers.at(helper));
  }
}

} // namespace jvmlayout::foreign
