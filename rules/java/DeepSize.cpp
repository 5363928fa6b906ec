#include "java/DeepSize.h"

#include "model/Descriptor.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <map>

namespace jvmlayout {
namespace {

constexpr size_t LongestChain = 1000;

/// Deep sizes on one VM.
class DeepSizes {
public:
  DeepSizes(const SpecClasses &spec, Jvm &jvm) : spec(spec), jvm(jvm) {}

  /// Nothing when no field holds anything.
  std::optional<uint64_t> of(const Layout &layout) {
    chain.clear();
    const uint64_t size = ofInstance(layout);
    return size > layout.size ? std::optional(size) : std::nullopt;
  }

private:
  struct Link {
    const Layout *holder;
    const PlacedField *field;
    const SpecText *holds;
  };

  const SpecText *holdsOf(const PlacedField &placed) const {
    if (const SpecClass *entry = spec.find(placed.owner->name))
      for (const SpecField &declared : entry->fields)
        if (declared.holds && declared.field.name == placed.field->name)
          return &*declared.holds;
    return nullptr;
  }

  [[noreturn]] void fail(const std::string &message) const {
    throw InputError(message, chain.back().holds->location);
  }

  uint64_t multiplyAdd(uint64_t count, uint64_t each, uint64_t sum) const {
    const uint64_t result = llvm::SaturatingMultiplyAdd(count, each, sum);
    if (result > INT64_MAX)
      fail("the deep size is more than any heap can hold");
    return result;
  }

  void rejectCycleTo(const Layout &layout) const {
    const auto start =
        llvm::find_if(chain, [&](const Link &link) { return link.holder == &layout; });
    if (start == chain.end())
      return;
    std::string cycle;
    for (const Link &link : llvm::make_range(start, chain.end()))
      cycle += concat(link.holder->javaClass->name, ".", link.field->field->name, " -> ");
    fail(concat("'holds' forms a cycle, which has no size: ", cycle, layout.javaClass->name));
  }

  uint64_t ofInstance(const Layout &layout) {
    if (const auto found = known.find(&layout); found != known.end())
      return found->second;
    rejectCycleTo(layout);
    if (chain.size() > LongestChain)
      fail(concat("the chain of 'holds' is longer than the limit of ", LongestChain));
    uint64_t size = layout.size;
    for (const PlacedField &placed : layout.fields) {
      if (const SpecText *holds = holdsOf(placed)) {
        chain.push_back({&layout, &placed, holds});
        size = multiplyAdd(1, ofHeld(holds->text), size);
        chain.pop_back();
      }
    }
    return known[&layout] = size;
  }

  /// A simple name means what it would in the holder's source file, imports aside.
  const JavaClass &resolve(StringRef name) const {
    const StringRef owner = chain.back().field->owner->name;
    for (const std::string &candidate :
         {name.str(), concat(owner, "$", name), concat(getPackage(owner), ".", name)})
      if (const JavaClass *found =
              candidate.starts_with(".") ? nullptr : jvm.classes().resolve(candidate))
        return *found;
    if (!name.contains('.'))
      if (const JavaClass *found = jvm.classes().resolve(concat("java.lang.", name)))
        return *found;
    fail(concat("unknown class ", quote(name), jvm.classes().suggestFor(name)));
  }

  std::optional<ArrayType> parseArray(StringRef text) const {
    if (text.contains('[') && text.split('[').second.ltrim().starts_with("]"))
      fail(concat(quote(text), " needs a length, as in 'int[16]'"));
    if (text.contains("][") && !text.split("][").second.starts_with("]"))
      fail(concat(quote(text),
                  " has two lengths; write an array of arrays like 'int[3][] of int[4]'"));
    try {
      return parseArrayType(text);
    } catch (const InputError &error) {
      fail(error.what());
    }
  }

  /// A class, an array, or `ARRAY of ELEMENT`.
  uint64_t ofHeld(StringRef text) {
    uint64_t size = 0;
    for (uint64_t count = 1; !text.empty();) {
      const auto [outer, element] = text.split(" of ");
      const std::optional<ArrayType> array = parseArray(outer.trim());
      if (!element.empty() && (!array || !isReference(array->elementDescriptor)))
        fail(concat(quote(outer), " is not an array of references, so no 'of' can follow it"));
      if (!array) {
        const JavaClass &held = resolve(outer.trim());
        if (held.isInterface())
          fail(concat(held.name, " is an interface; 'holds' needs the class of the object"));
        return multiplyAdd(count, ofInstance(jvm.getLayout(held)), size);
      }
      size = multiplyAdd(count, jvm.vm().arraySize(array->elementDescriptor, array->length), size);
      count = multiplyAdd(count, array->length, 0);
      text = element;
    }
    return size;
  }

  const SpecClasses &spec;
  Jvm &jvm;
  llvm::DenseMap<const Layout *, uint64_t> known;
  /// The fields through which the object in hand is held.
  std::vector<Link> chain;
};

} // namespace

std::vector<Skipped> addDeepSizes(const Project &project, Selection &selection) {
  std::vector<Skipped> undecided;
  const bool anythingHolds = llvm::any_of(project.spec().classes, [](const SpecClass &entry) {
    return llvm::any_of(entry.fields,
                        [](const SpecField &field) { return field.holds.has_value(); });
  });
  if (!anythingHolds)
    return undecided;
  std::map<Jvm *, DeepSizes> byVm;
  for (Subject &subject : selection.subjects) {
    DeepSizes &sizes =
        byVm.try_emplace(subject.jvm, project.specClasses(), *subject.jvm).first->second;
    try {
      if (subject.layout)
        subject.deepSize = sizes.of(*subject.layout);
    } catch (const Undecided &reason) {
      undecided.push_back({subject.name(), subject.jvm->name(), reason.what()});
    }
  }
  return undecided;
}

} // namespace jvmlayout
