#include "java/Jvm.h"

#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

/// Each layout holds a copy of the fields that it inherits, so a small input can ask for much.
constexpr uint64_t MaxLayoutBytes = 768U << 20;

uint64_t getMemory(const Layout &layout) {
  return sizeof(Layout) + sizeof(JavaClass) + layout.javaClass->fields.size() * sizeof(Field) +
         layout.fields.capacity() * sizeof(PlacedField) +
         layout.padding.capacity() * sizeof(ByteRange);
}

} // namespace

const Layout &Jvm::getLayout(const JavaClass &javaClass) {
  if (javaClass.isInterface())
    throw Undecided(concat(javaClass.name, " is an interface, and has no instances of its own"));
  requireModelled(settings);
  std::vector<const JavaClass *> pending;
  const Layout *layout = nullptr;
  for (const JavaClass *level = &javaClass; level; level = visible->getSuperclass(*level)) {
    if (const auto known = layouts.find(level); known != layouts.end()) {
      layout = known->second.get();
      break;
    }
    if (visible->platform() && level->origin == ClassOrigin::Jdk && level->name != ObjectClass)
      throw Undecided(concat("the fields of ", level->name,
                             " are not known, as android.jar leaves out the private ones"));
    if (llvm::is_contained(pending, level))
      throw InputError(concat("the class files have an inheritance cycle through ", level->name));
    pending.push_back(level);
    if (pending.size() > DeepestHierarchy)
      break;
  }

  size_t depth = pending.size();
  for (const Layout *level = layout; level && !pending.empty(); level = level->super)
    ++depth;
  if (depth > DeepestHierarchy)
    throw InputError(concat("the hierarchy of ", javaClass.name, " is deeper than the limit of ",
                            DeepestHierarchy));
  for (const JavaClass *level : llvm::reverse(pending)) {
    if (layoutBytes > MaxLayoutBytes)
      throw InputError(concat("at ", level->name, ", the layouts pass the limit of ",
                              MaxLayoutBytes >> 20, " MiB; ask for fewer classes or VMs"));
    auto computed = std::make_unique<Layout>(layOut(settings, *level, layout));
    layout = (layouts[level] = std::move(computed)).get();
    layoutBytes += getMemory(*layout);
  }
  return *layout;
}

const Layout &Jvm::requireLayout(StringRef className) {
  try {
    const JavaClass *javaClass = visible->resolve(className);
    if (!javaClass)
      throw InputError(concat("unknown class ", quote(className), visible->suggestFor(className)));
    return getLayout(*javaClass);
  } catch (const Undecided &reason) {
    throw InputError(reason.what());
  }
}

} // namespace jvmlayout
