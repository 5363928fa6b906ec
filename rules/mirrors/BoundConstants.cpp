#include "mirrors/BoundConstants.h"

#include "java/Subjects.h"
#include "mirrors/Matching.h"
#include "model/Descriptor.h"
#include "support/Errors.h"

namespace jvmlayout {
namespace {

struct Expectation {
  std::string meaning;
  int64_t value = 0;
  BoundConstant::Source source;
};

ArrayType arrayNamed(StringRef subject) {
  try {
    if (const std::optional<ArrayType> array = parseArrayType(subject))
      return *array;
  } catch (const InputError &error) {
    throw Unbound(error.what());
  }
  throw Unbound(
      concat(quote(subject), " is not an array type", didYouMean({subject.str() + "[]"})));
}

Expectation getOffset(Jvm &jvm, StringRef subject) {
  const size_t split = subject.find_last_of(".#");
  if (split == StringRef::npos || jvm.classes().resolve(subject))
    throw Unbound(concat(quote(subject), " names no field; write CLASS.FIELD"));
  const Layout &layout = layoutNamed(jvm, subject.take_front(split));
  const StringRef name = subject.drop_front(split + 1);
  const PlacedField *field = layout.find(name);
  if (!field)
    throw Unbound(concat(layout.javaClass->name, " has no instance field ", quote(name),
                         hintForField(layout, name)));
  return {"the offset of " + field->qualifiedName(), field->offset, {&jvm, &layout, field}};
}

Expectation getExpectation(Jvm &jvm, const Directive &directive) {
  const Vm &vm = jvm.vm();
  const std::string &subject = directive.subject;
  requireModelled(vm);
  switch (directive.kind) {
  case Directive::Offset:
    return getOffset(jvm, subject);
  case Directive::ArrayBase:
    return {"the base offset of " + subject, vm.arrayBase(arrayNamed(subject).elementDescriptor)};
  case Directive::ArrayScale:
    return {"the element size of " + subject, vm.getSize(arrayNamed(subject).elementDescriptor)};
  case Directive::Size:
    if (StringRef(subject).contains('[')) {
      const ArrayType array = arrayNamed(subject);
      return {"the size of " + array.name(),
              static_cast<int64_t>(vm.arraySize(array.elementDescriptor, array.length))};
    }
    return {"the size of " + subject,
            layoutNamed(jvm, subject).size,
            {&jvm, &layoutNamed(jvm, subject)}};
  default:
    return {"the header size",
            subject.empty() ? vm.headerSize() : layoutNamed(jvm, subject).header};
  }
}

} // namespace

BoundConstants::BoundConstants(Context &context) {
  std::set<std::tuple<FileLocation, std::optional<int64_t>, unsigned>> seen;
  for (const UnitFacts &unit : context.units) {
    for (const ConstantFact &fact : unit.constants) {
      if (!seen.emplace(fact.directive.location, fact.value, unit.pointerSize).second)
        continue;
      BoundConstant constant{&fact, {}, {}};
      forEachVmOf(fact.directive, unit, context, faults, [&](Jvm &jvm) {
        Expectation expectation = getExpectation(jvm, fact.directive);
        constant.meaning = std::move(expectation.meaning);
        constant.expected.emplace_back(&jvm, expectation.value);
        if (expectation.source.layout)
          constant.sources.push_back(expectation.source);
      });
      if (!constant.expected.empty())
        all.push_back(std::move(constant));
    }
  }
}

} // namespace jvmlayout
