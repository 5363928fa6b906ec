#include "mirrors/Targets.h"

#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

const Layout &layoutNamed(Jvm &jvm, StringRef className) {
  if (className.contains('['))
    throw Unbound(concat(quote(className), " is an array; bind constants to it with 'array-base' "
                                           "and 'array-scale'"));
  const JavaClass *javaClass = jvm.classes().resolve(className);
  if (!javaClass)
    throw Unbound(
        concat("there is no class ", quote(className), jvm.classes().suggestFor(className)));
  if (javaClass->isInterface())
    throw Unbound(concat(javaClass->name, " is an interface, and has no layout"));
  return jvm.getLayout(*javaClass);
}

void forEachVmOf(const Directive &directive, const UnitFacts &unit, Context &context,
                 std::vector<BindingFault> &faults, llvm::function_ref<void(Jvm &)> resolve) {
  BindingFault fault{directive.location, {}};
  const std::vector<std::string> known = context.project.vmNames();
  for (const std::string &name : directive.vms) {
    if (llvm::is_contained(known, name))
      continue;
    // Without a spec, the VMs are whichever this run was given, and a name may well be absent.
    if (context.project.spec().vms.empty())
      context.unchecked(directive.location, concat("no VM of this run is named ", quote(name)));
    else
      for (const Jvm &jvm : context.project.jvms())
        fault.message.add(
            jvm, concat("the spec has no VM named ", quote(name), didYouMean(name, known)));
  }
  for (Jvm *jvm : context.jvmsFor(unit)) {
    if (!directive.vms.empty() && !llvm::is_contained(directive.vms, jvm->name()))
      continue;
    try {
      resolve(*jvm);
    } catch (const Unbound &problem) {
      fault.message.add(*jvm, problem.what());
    } catch (const Undecided &reason) {
      context.unchecked(directive.location, reason.what());
    }
  }
  if (!fault.message.empty())
    faults.push_back(std::move(fault));
}

} // namespace jvmlayout
