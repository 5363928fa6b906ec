#include "checks/Checks.h"
#include "engine/Context.h"
#include "mirrors/Matching.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

void checkPin(Context &context, const SpecClass &entry, const Pin &pin) {
  PerVm actual;
  PerVm missing;
  context.forEachLayout(entry, [&](Jvm &jvm, const Layout &layout) {
    if (!pin.vm.empty() && pin.vm != jvm.name())
      return;
    const PlacedField *field = pin.field ? findField(layout, pin.field->text) : nullptr;
    if (pin.field && !field)
      missing.add(jvm, concat(entry.name, " has no instance field ", quote(pin.field->text),
                              hintForField(layout, pin.field->text)));
    else if (const uint32_t value = field ? field->offset : layout.size; value != pin.value)
      actual.add(jvm, concat(value), value);
  });
  if (!missing.empty())
    context.report(pin.field->location,
                   missing.text(pin.vm.empty() ? context.project.jvms().size() : 1), missing);
  if (actual.empty())
    return;
  const std::string what = pin.field ? concat("the offset of ", entry.name, ".", pin.field->text)
                                     : "the size of " + entry.name;
  context
      .reportOnLayout(pin.location,
                      concat(what, " is pinned to ", pin.value, ", but is ", actual.text()), actual)
      .actual = pin.value;
}

bool sameType(const Field &typed, const Field &real) {
  if (real.hasVariableType && typed.origin == FieldOrigin::Spec)
    return typed.descriptor.find_first_not_of('[') == real.descriptor.find_first_not_of('[') &&
           typed.descriptor.ends_with(";");
  return canNameType(typed.descriptor, real.descriptor);
}

/// What the spec's entry says that the class file does not, by the place to mend.
class Comparison {
public:
  Comparison(const SpecClass &entry, const JavaClass &written) : entry(entry), written(written) {}

  void compare(Jvm &jvm, const Layout &layout) {
    const JavaClass &real = *layout.javaClass;
    const size_t before = count;
    if (entry.extends || entry.fieldList) {
      const JavaClass *super =
          written.superName.empty() ? nullptr : jvm.classes().resolve(written.superName);
      if (super && super->name != real.superName)
        add(jvm, entry.extends ? entry.extends->location : entry.location,
            concat(real.name, " extends ", real.superName, " in its class file, not ",
                   super->name));
    }
    if (!entry.fieldList)
      return;
    compareFields(jvm, real);
    if (count == before)
      compareOffsets(jvm, layout);
  }

  void report(Context &context) const {
    const size_t vms = context.project.jvms().size();
    for (const auto &[key, message] : differences)
      context.report(key.location, message.text(vms), message);
    for (const auto &[key, message] : moves)
      context.reportOnLayout(key.location, message.text(vms), message);
  }

private:
  void add(const Jvm &jvm, const FileLocation &location, const std::string &message) {
    differences[{location, message}].add(jvm, message);
    ++count;
  }

  FileLocation getFileLocation(const Field &field) const {
    const size_t index = &field - written.fields.data();
    return index < entry.fields.size() ? entry.fields[index].location : entry.outer->location;
  }

  void compareFields(const Jvm &jvm, const JavaClass &real) {
    llvm::StringMap<std::vector<const Field *>> unmatched;
    std::vector<std::string> names;
    for (const Field &field : real.fields) {
      unmatched[field.name].push_back(&field);
      names.push_back(field.name);
    }
    for (const Field &typed : written.fields) {
      std::vector<const Field *> &candidates = unmatched[typed.name];
      if (candidates.empty()) {
        add(jvm, getFileLocation(typed),
            concat("the class file of ", real.name, " has no field ", quote(typed.name),
                   didYouMean(typed.name, names)));
        continue;
      }
      const Field &field = *candidates.front();
      candidates.erase(candidates.begin());
      auto declared = [](const Field &f) {
        return quote((f.isStatic() ? "static " : "") + getJavaType(f.descriptor));
      };
      if (!sameType(typed, field) || typed.isStatic() != field.isStatic())
        add(jvm, getFileLocation(typed),
            concat(real.name, ".", field.name, " is ", declared(field), " in its class file, not ",
                   declared(typed)));
    }
    std::vector<std::string> unlisted;
    for (const Field &field : real.fields)
      if (!field.isStatic() && llvm::is_contained(unmatched[field.name], &field))
        unlisted.push_back(concat(getJavaType(field.descriptor), " ", field.name));
    if (!unlisted.empty())
      add(jvm, *entry.fieldList,
          concat("the class file of ", real.name, " also has ", formatQuotedList(unlisted)));
  }

  /// Order and @Contended matter only where they move a field.
  void compareOffsets(const Jvm &jvm, const Layout &layout) {
    JavaClass asWritten = written;
    asWritten.name = layout.javaClass->name;
    asWritten.origin = layout.javaClass->origin;
    asWritten.flags = layout.javaClass->flags;
    const Layout expected = layOut(jvm.vm(), asWritten, layout.super);
    const auto [ours, theirs] = std::ranges::mismatch(
        expected.fields, layout.fields, [](const PlacedField &a, const PlacedField &b) {
          return a.offset == b.offset && a.field->name == b.field->name;
        });
    if (theirs == layout.fields.end() && expected.size == layout.size)
      return;
    const std::string message = concat(
        "the class file of ", asWritten.name, " differs in field order or @Contended",
        theirs == layout.fields.end() ? "" : concat(", which moves ", quote(theirs->field->name)));
    moves[{*entry.fieldList, message}].add(jvm, message);
  }

  const SpecClass &entry;
  const JavaClass &written;
  std::map<DiagnosticNote, PerVm> differences;
  std::map<DiagnosticNote, PerVm> moves;
  size_t count = 0;
};

} // namespace

void checkPinnedLayout(Context &context) {
  for (const SpecClass &entry : context.project.spec().classes) {
    for (const Pin &pin : entry.pins)
      checkPin(context, entry, pin);
    const JavaClass written = context.project.specClasses().compile(entry);
    Comparison comparison(entry, written);
    context.forEachLayout(entry, [&](Jvm &jvm, const Layout &layout) {
      if (layout.javaClass->origin != ClassOrigin::Spec)
        comparison.compare(jvm, layout);
    });
    comparison.report(context);
  }
}

} // namespace jvmlayout
