#include "foreign/ffm/FfmReader.h"

#include "model/Descriptor.h"

namespace jvmlayout::foreign {
namespace {

using namespace bytecode;

constexpr StringRef DescriptorType = "Ljava/lang/foreign/FunctionDescriptor;";

/// `STAT` for `STAT_LAYOUT`, and the class's name for a constant that is just called `LAYOUT`.
std::vector<std::string> namesIn(const JavaClass &owner, StringRef constant) {
  StringRef stem = constant.ltrim('$');
  for (const StringRef word : {"layout", "struct", "descriptor", "desc", "fd"})
    if (stem.consume_back_insensitive(word) || stem.consume_front_insensitive(concat(word, "_")))
      stem = stem.trim("_$");
  if (stem.empty())
    return {getSimpleName(owner.name).str()};
  return {constant.str(), stem.str()};
}

std::string defectOfPassing(const Type &layout, const Target &target) {
  const std::string rejection = findLinkerRejection(layout, target);
  return rejection.empty() ? "" : "it passes " + rejection;
}

class FfmReader {
public:
  FfmReader(const ForeignCode &code, Evaluator &evaluator, FfmModel &model,
            llvm::function_ref<bool(StringRef)> isSubject, Declarations &declarations)
      : code(code), evaluator(evaluator), model(model), isSubject(isSubject),
        declarations(declarations) {}

  void read() {
    std::vector<const JavaClass *> subjects;
    for (const std::string &name : code.ffmClasses)
      if (const JavaClass *javaClass = isSubject(name) ? evaluator.find(name) : nullptr)
        subjects.push_back(javaClass);
    for (const JavaClass *javaClass : subjects)
      evaluator.getStatics(*javaClass);
    evaluateMethods();
    for (const JavaClass *javaClass : subjects)
      for (const Field &field : javaClass->fields)
        if (field.isStatic())
          addConstant(*javaClass, field);
    for (const auto &[index, group] : llvm::enumerate(model.groups))
      if (!group.isMember && !isSuperseded(groupsOfMethods, index))
        addGroup(concat(index), group);
    addLinks();
    for (const Constant &constant : descriptors)
      if (!linked.contains(constant.value.object))
        addSignature(constant, {});
  }

private:
  /// What a method made when it was evaluated by itself. What it makes for a caller says more.
  using Provisional = std::map<size_t, const Member *>;

  struct Constant {
    Declaration declaration;
    Value value;
  };

  bool isSuperseded(const Provisional &made, size_t index) const {
    return made.contains(index) && evaluator.wasCalled(*made.at(index));
  }

  void evaluateMethods() {
    std::vector<Linked> methods =
        code.methodsUsing("java/lang/foreign/", [](const Reference &used) {
          return StringRef(used.descriptor).ends_with(DescriptorType) ||
                 (used.owner.starts_with("java.lang.foreign.") &&
                  isOneOf(used.name,
                          {"structLayout", "unionLayout", "downcallHandle", "upcallStub"}));
        });
    std::erase_if(methods, [&](Linked method) { return !isSubject(method.owner->name); });
    code.evaluateWithCallers(methods, [&](Linked method) {
      evaluator.getStatics(*method.owner);
      size_t group = model.groups.size();
      size_t link = model.links.size();
      if (method.member->name != "<clinit>")
        evaluator.evaluate(method);
      // Other classes may have been initialised on the way.
      bool isHelper = false;
      for (; group < model.groups.size(); ++group)
        if (const FfmModel::Group &made = model.groups[group];
            made.site.className == method.owner->name) {
          groupsOfMethods[group] = method.member;
          isHelper |= made.layout.text == Evaluator::FromCaller;
        }
      for (; link < model.links.size(); ++link)
        if (const FfmModel::Link &made = model.links[link];
            made.site.className == method.owner->name) {
          linksOfMethods[link] = method.member;
          isHelper |=
              llvm::is_contained({made.symbol.text, made.descriptor.text}, Evaluator::FromCaller);
        }
      return isHelper;
    });
  }

  void addConstant(const JavaClass &owner, const Field &field) {
    StringRef type = field.descriptor;
    if (!type.consume_front("Ljava/lang/foreign/") ||
        !isOneOf(type, {"MemoryLayout;", "GroupLayout;", "StructLayout;", "UnionLayout;",
                        "FunctionDescriptor;"}))
      return;
    const Value value = evaluator.getStatics(owner).field(field.name);
    Declaration declaration{Api::Ffm,
                            concat(owner.name, ".", field.name),
                            {owner.name, field.name},
                            namesIn(owner, field.name),
                            value.isKnown() ? "" : value.text.str()};
    const TypeRef layout = FfmModel::layoutIn(value);
    if (field.descriptor == DescriptorType) {
      if (value.kind != Value::Null)
        descriptors.push_back({std::move(declaration), value});
    } else if (!value.isKnown()) {
      constantInconclusiveReasons.emplace(owner.name, value.text);
      declarations.structs[declaration.id] = {declaration};
    } else if (layout && layout->isGroup()) {
      if (!layout->name.empty())
        declaration.names.insert(declaration.names.begin(), layout->name);
      // Of the constants that hold one layout, the first in the class that made it speaks for it.
      const std::string &maker = model.groups[std::stoul(layout->origin)].site.className;
      StructDeclaration &entry = declarations.structs[layout->origin];
      if (!entry.type || (owner.name == maker && entry.site.className != maker))
        entry = {std::move(declaration), layout};
    }
  }

  /// One that no constant holds.
  void addGroup(const std::string &origin, const FfmModel::Group &group) {
    const TypeRef layout = FfmModel::layoutIn(group.layout);
    const JavaSite &site = group.site;
    if (!layout && constantInconclusiveReasons.contains({site.className, group.layout.text}))
      return;
    StructDeclaration declaration{
        {Api::Ffm, "a layout in " + site.className, site, {}, "", isSubject(site.className)},
        layout};
    if (!layout) {
      declaration.inconclusiveReason = group.layout.text;
    } else if (!layout->name.empty()) {
      declaration.id = concat(site.className, ".", layout->name);
      declaration.names = {layout->name};
    }
    declarations.structs.try_emplace(origin, std::move(declaration));
  }

  FunctionDeclaration describe(Declaration declaration, const Value &value,
                               const FfmModel::Link &link) const {
    FunctionDeclaration function{std::move(declaration)};
    function.isCallback = link.isUpcall;
    const FfmModel::Descriptor *descriptor = FfmModel::descriptorIn(value);
    if (!descriptor || (descriptor->isOpenEnded && link.firstVariadic.kind != Value::Number)) {
      function.names.clear();
      function.inconclusiveReason = value.asUnknown().text;
      return function;
    }
    function.result = descriptor->result;
    function.parameters = descriptor->parameters;
    if (link.firstVariadic.kind == Value::Number)
      function.firstVariadic = link.firstVariadic.number;
    // Nothing is refused until it is linked.
    if (link.site.className.empty())
      return function;
    if (!link.firstVariadic.isKnown())
      function.inconclusiveReason = concat("for its options, ", link.firstVariadic.text);
    function.defect = defectOfPassing(*function.result, model.target);
    for (const auto &[index, parameter] : llvm::enumerate(function.parameters)) {
      if (function.defect.empty())
        function.defect = defectOfPassing(*parameter, model.target);
      const uint64_t promoted = parameter->kind == Type::Floating ? 8 : 4;
      if (function.firstVariadic && index >= *function.firstVariadic && parameter->isScalar() &&
          parameter->size < promoted)
        function.defect = concat("it passes ", parameter->spelling, " as a variadic argument");
    }
    if (function.firstVariadic && link.isUpcall)
      function.defect = "an upcall cannot be variadic";
    else if (function.firstVariadic > function.parameters.size() && !descriptor->isOpenEnded)
      function.defect =
          concat("its first variadic argument is at index ", link.firstVariadic.number,
                 ", but it has ", formatCount(function.parameters.size(), "argument"));
    return function;
  }

  void addSignature(const Constant &constant, const FfmModel::Link &link) {
    const Declaration &declaration = constant.declaration;
    declarations.signatures.try_emplace(concat(declaration.id, ":", declaration.site.line),
                                        describe(declaration, constant.value, link));
  }

  void addLinks() {
    std::set<StringRef> symbols;
    for (const bool superseded : {false, true})
      for (const auto &[index, link] : llvm::enumerate(model.links)) {
        if (isSuperseded(linksOfMethods, index) != superseded || !isSubject(link.site.className))
          continue;
        // A method's callers need not take all its branches.
        const bool isNewSymbol =
            link.symbol.kind == Value::Text && symbols.insert(link.symbol.text).second;
        if (!superseded || isNewSymbol)
          addLink(link);
      }
  }

  void addLink(const FfmModel::Link &link) {
    if (getConstant.empty())
      for (const Constant &constant : descriptors)
        if (constant.value.object)
          getConstant.try_emplace(constant.value.object, &constant);
    const Constant *constant = getConstant.lookup(link.descriptor.object);
    if (constant)
      linked.insert(link.descriptor.object);
    const JavaSite &site = constant ? constant->declaration.site : link.site;
    if (link.symbol.kind == Value::Text) {
      declarations.functions.push_back(describe({Api::Ffm,
                                                 "the descriptor of " + quote(link.symbol.text),
                                                 site,
                                                 {link.symbol.text.str()}},
                                                link.descriptor, link));
    } else if (constant) {
      addSignature(*constant, link);
    } else {
      const std::string inconclusiveReason =
          link.symbol.isKnown() ? "" : concat("for its symbol, ", link.symbol.text);
      addSignature({{Api::Ffm, "a descriptor in " + site.className, site, {}, inconclusiveReason},
                    link.descriptor},
                   link);
    }
  }

  const ForeignCode &code;
  Evaluator &evaluator;
  FfmModel &model;
  llvm::function_ref<bool(StringRef)> isSubject;
  Declarations &declarations;
  Provisional groupsOfMethods;
  Provisional linksOfMethods;
  std::vector<Constant> descriptors;
  llvm::DenseMap<const Object *, const Constant *> getConstant;
  std::set<const Object *> linked;
  /// By class, so that a layout is not listed both as a constant and where it is made.
  std::set<std::pair<std::string, StringRef>> constantInconclusiveReasons;
};

} // namespace

void readFfm(const ForeignCode &code, Evaluator &evaluator, FfmModel &model,
             llvm::function_ref<bool(StringRef)> isSubject, Declarations &declarations) {
  FfmReader(code, evaluator, model, isSubject, declarations).read();
}

} // namespace jvmlayout::foreign
