#include "mirrors/CacheLines.h"

#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

namespace jvmlayout {
namespace {

bool shareLine(const Vm &vm, const PlacedField &a, const PlacedField &b, unsigned lineSize) {
  const uint32_t lowEnd = std::min(a.end(), b.end());
  const uint32_t highStart = std::max(a.offset, b.offset);
  for (uint32_t address = 0; address < lineSize; address += vm.objectAlignment)
    if ((address + lowEnd - 1) / lineSize >= (address + highStart) / lineSize)
      return true;
  return false;
}

/// A copy of a class and its ancestors, from the top down, to try changes on.
class Hierarchy {
public:
  explicit Hierarchy(const FieldPair &pair)
      : first(pair.first->field->name + '\1'), second(pair.second->field->name + '\2'),
        vm(pair.jvm->vm()) {
    for (const Layout *level = pair.layout; level; level = level->super) {
      JavaClass &copy = classes.emplace_front(*level->javaClass);
      // Names may repeat along a hierarchy, so the two fields get marks, which keep their order.
      for (const auto &[index, field] : llvm::enumerate(level->javaClass->fields))
        if (&field == pair.first->field || &field == pair.second->field)
          copy.fields[index].name = &field == pair.first->field ? first : second;
    }
  }

  bool keepsApart(unsigned lineSize) const {
    std::deque<Layout> layouts;
    for (const JavaClass &javaClass : classes)
      layouts.push_back(layOut(vm, javaClass, layouts.empty() ? nullptr : &layouts.back()));
    const PlacedField *one = layouts.back().find(first);
    const PlacedField *other = layouts.back().find(second);
    return one && other && !shareLine(vm, *one, *other, lineSize);
  }

  std::vector<Field> &getFields(StringRef className) {
    const auto found =
        llvm::find_if(classes, [&](const JavaClass &c) { return c.name == className; });
    return (found == classes.end() ? classes.back() : *found).fields;
  }

  /// Names that share a start sort together, so one stands for them all.
  static std::vector<Field> fillers(StringRef descriptor, unsigned count, StringRef name = "") {
    Field filler;
    filler.name = name.str();
    filler.descriptor = descriptor.str();
    return {count, filler};
  }

  const std::string first, second;
  Vm vm;
  std::deque<JavaClass> classes;
};

class CureFinder {
public:
  CureFinder(ArrayRef<FieldPair> pairs, unsigned lineSize)
      : pairs(pairs), sample(pairs.front()), lineSize(lineSize) {
    if (llvm::any_of(pairs, [](const FieldPair &pair) {
          return pair.jvm->vm().runtime().ordersFieldsByName();
        }))
      fillerName = std::min(sample.first->field->name, sample.second->field->name) + "$pad";
  }

  /// Gives the superclasses' holes to other fields, where padding by inheritance has failed.
  std::optional<std::string> plugHoles() const {
    for (const Layout *level = sample.layout; level; level = level->super) {
      const JavaClass &owner = *level->javaClass;
      for (const auto &filler : {std::pair{"I", 1U}, {"B", 4U}, {"B", 8U}})
        if (!owner.isTrusted() && works([&](Hierarchy &hierarchy) {
              llvm::append_range(hierarchy.getFields(owner.name),
                                 Hierarchy::fillers(filler.first, filler.second, fillerName));
            }))
          return concat("add ", describe(filler.first, filler.second), " to ", owner.name,
                        naming());
    }
    return std::nullopt;
  }

  /// Fields of one type in one class keep the order of their declarations, or of their names.
  std::optional<std::string> padBetween() const {
    const Field &first = *sample.first->field;
    const StringRef descriptor =
        isReference(first.descriptor) ? StringRef("LObject;") : first.descriptor;
    if (sample.first->owner != sample.second->owner || sample.first->owner->isTrusted())
      return std::nullopt;
    const std::optional<unsigned> count =
        fewest(lineSize + 8, [&](Hierarchy &hierarchy, unsigned n) {
          std::vector<Field> &fields = hierarchy.getFields(sample.first->owner->name);
          const auto earlier = llvm::find_if(fields, [&](const Field &f) {
            return f.name == hierarchy.first || f.name == hierarchy.second;
          });
          const std::vector<Field> padding = Hierarchy::fillers(descriptor, n, fillerName);
          if (earlier != fields.end())
            fields.insert(earlier + 1, padding.begin(), padding.end());
        });
    if (!count)
      return std::nullopt;
    return concat("declare ", describe(descriptor, *count), " between ", quote(first.name), " and ",
                  quote(sample.second->field->name), naming());
  }

  /// Bytes leave no hole for a later field to fall into.
  std::optional<std::string> moveToSubclass() const {
    const bool movesSecond = !sample.second->owner->isTrusted();
    const PlacedField &moved = movesSecond ? *sample.second : *sample.first;
    if (moved.owner->isTrusted())
      return std::nullopt;
    for (const StringRef descriptor : {"J", "B"}) {
      const std::optional<unsigned> count =
          fewest(2 * lineSize, [&](Hierarchy &hierarchy, unsigned n) {
            Field field = *moved.field;
            field.name = movesSecond ? hierarchy.second : hierarchy.first;
            llvm::erase_if(hierarchy.getFields(moved.owner->name),
                           [&](const Field &f) { return f.name == field.name; });
            hierarchy.classes.emplace_back().fields = Hierarchy::fillers(descriptor, n);
            hierarchy.classes.emplace_back().fields = {field};
          });
      if (count)
        return concat("extend ", sample.layout->javaClass->name, " with a class of ",
                      describe(descriptor, *count), ", and move ", quote(moved.field->name),
                      " into a subclass of that");
    }
    return std::nullopt;
  }

private:
  static std::string describe(StringRef descriptor, unsigned count) {
    return formatCount(count, concat("unused ", getJavaType(descriptor), " field"));
  }

  std::string naming() const {
    return fillerName.empty() ? ""
                              : concat(", with names that start with ", quote(fillerName),
                                       ", as ART orders fields by name");
  }

  bool works(llvm::function_ref<void(Hierarchy &)> change) const {
    return llvm::all_of(pairs, [&](const FieldPair &pair) {
      Hierarchy hierarchy(pair);
      change(hierarchy);
      return hierarchy.keepsApart(lineSize);
    });
  }

  /// By bisection. Every count that it returns has been laid out.
  std::optional<unsigned> fewest(unsigned most,
                                 llvm::function_ref<void(Hierarchy &, unsigned)> change) const {
    auto fails = [&](unsigned n) {
      return !works([&](Hierarchy &hierarchy) { change(hierarchy, n); });
    };
    if (fails(most))
      return std::nullopt;
    unsigned least = 1;
    while (least < most) {
      const unsigned middle = (least + most) / 2;
      if (fails(middle))
        least = middle + 1;
      else
        most = middle;
    }
    return most;
  }

  ArrayRef<FieldPair> pairs;
  const FieldPair &sample;
  unsigned lineSize;
  /// Empty where no VM minds it.
  std::string fillerName;
};

} // namespace

bool canShareLine(const FieldPair &pair, unsigned lineSize) {
  return shareLine(pair.jvm->vm(), *pair.first, *pair.second, lineSize);
}

const PlacedField *movedIntoHole(const FieldPair &pair, unsigned lineSize) {
  Hierarchy older(pair);
  older.vm.legacyLayout = true;
  if (pair.jvm->vm().isArt() || pair.jvm->vm().legacyLayout || !older.keepsApart(lineSize))
    return nullptr;
  for (const PlacedField *field : {pair.first, pair.second})
    for (const Layout *level = pair.layout; level->super; level = level->super)
      if (level->javaClass == field->owner && field->offset < level->super->contentEnd)
        return field;
  return nullptr;
}

std::optional<std::string> findCure(ArrayRef<FieldPair> pairs, unsigned lineSize) {
  const CureFinder finder(pairs, lineSize);
  std::optional<std::string> cure;
  if (llvm::any_of(pairs, [&](const FieldPair &pair) { return movedIntoHole(pair, lineSize); }))
    cure = finder.plugHoles();
  if (!cure)
    cure = finder.padBetween();
  return cure ? cure : finder.moveToSubclass();
}

} // namespace jvmlayout
