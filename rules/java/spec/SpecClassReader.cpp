#include "java/spec/SpecClassReader.h"

#include "java/spec/FieldDeclarations.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <array>

namespace jvmlayout {
namespace {

constexpr auto ClassKeys =
    std::to_array<StringRef>({"extends", "outer", "fields", "contended", "group-order", "abstract",
                              "mirror", "copy", "size", "offsets", "apart"});
constexpr auto FieldKeys =
    std::to_array<StringRef>({"name", "type", "descriptor", "static", "holds", "contended"});

/// A class file gives a name's length in 16 bits.
constexpr size_t LongestName = 65535;

class SpecClassReader {
public:
  SpecClassReader(YamlDocument &yaml, ArrayRef<Vm> vms) : yaml(yaml), vms(vms) {}

  SpecClass read(const YamlEntry &entry) {
    result.name = className(entry.key).text;
    result.location = yaml.getFileLocation(entry.key);
    for (const YamlEntry &item : yaml.entries(entry.value, "class " + result.name, ClassKeys))
      readKey(item.key, item.value);
    readGroupOrder();
    return std::move(result);
  }

private:
  void readKey(const YamlNode &key, const YamlNode &value) {
    if (key.text == "extends") {
      result.extends = className(value);
    } else if (key.text == "outer") {
      result.outer = className(value);
    } else if (key.text == "fields") {
      result.fieldList = yaml.getFileLocation(key);
      readFields(value);
    } else if (key.text == "contended") {
      yaml.scalar(value, "'contended'");
      if (YamlDocument::boolean(value).value_or(true))
        result.contended = yaml.getFileLocation(key);
    } else if (key.text == "abstract") {
      result.isAbstract = requireBoolean({key, value});
    } else if (key.text == "group-order") {
      groupOrder = yaml.items(value);
    } else if (key.text == "mirror" || key.text == "copy") {
      for (const YamlNode *name : yaml.items(value))
        result.bindings.push_back({key.text == "copy", readSpecText(yaml, *name, quote(key.text))});
    } else if (key.text == "size") {
      readPins(std::nullopt, value);
    } else if (key.text == "offsets") {
      for (const YamlEntry &pin : yaml.entries(value, "'offsets'"))
        readPins(readSpecText(yaml, pin.key, "a field's name"), pin.value);
    } else {
      readApart(value);
    }
  }

  bool requireBoolean(const YamlEntry &entry) const {
    const std::optional<bool> value = YamlDocument::boolean(entry.value);
    if (!value)
      yaml.fail(entry.value, quote(entry.key.text) + " must be true or false");
    return *value;
  }

  void readGroupOrder() {
    llvm::StringSet<> groups;
    for (const SpecField &declared : result.fields)
      if (!declared.field.group.empty())
        groups.insert(declared.field.group);
    for (const YamlNode *group : groupOrder) {
      if (!groups.contains(result.groupOrder.emplace_back(yaml.scalar(*group, "a group"))))
        yaml.fail(*group, concat("no field of ", result.name, " is in group ", quote(group->text)));
    }
  }

  SpecText className(const YamlNode &node) {
    SpecText name = readSpecText(yaml, node, "a class's name");
    const StringRef text = name.text;
    name.text = withDots(text.ends_with(">") ? text.split('<').first.trim() : text);
    if (name.text.size() > LongestName)
      yaml.fail(node, concat("a class's name has at most ", LongestName, " bytes"));
    // Kotlin makes names with spaces, but an unquoted one is more likely pasted Java.
    if (!isInternalName(withSlashes(name.text)) ||
        (!node.isQuoted && name.text.find_first_of(" <") != std::string::npos))
      yaml.fail(node, concat(quote(node.text), " is not a class name"));
    return name;
  }

  void readFields(const YamlNode &list) {
    const bool isList = list.kind == YamlNode::Sequence;
    for (const YamlNode *item : yaml.items(list)) {
      const bool splitAtColon = item->kind == YamlNode::Mapping && item->children.size() == 2 &&
                                !llvm::is_contained(FieldKeys, item->children.front()->text);
      if (splitAtColon)
        yaml.fail(*item, concat("a field is a Java declaration such as 'long id', or a mapping "
                                "with 'name' and 'type'",
                                QuotingHint));
      if (item->kind == YamlNode::Mapping)
        readFieldMapping(*item);
      else if (item->kind == YamlNode::Sequence)
        readSharedFields(*item);
      else
        readDeclarations(*item, isList);
    }
  }

  /// A list in the list comes from an alias of another class's fields.
  void readSharedFields(const YamlNode &list) {
    if (++nesting > 32)
      yaml.fail(list, "field lists nest deeper than the limit of 32");
    readFields(list);
    --nesting;
  }

  void readDeclarations(const YamlNode &node, bool inList) {
    if (yaml.joinsLinesToComment(node))
      yaml.fail(node, "YAML joins these lines, so that a '//' comment would swallow the fields "
                      "after it; use a '|' block");
    YamlDocument::Locator locator(yaml, node);
    try {
      for (DeclaredField &declared : parseFieldDeclarations(yaml.scalar(node, "a field"))) {
        // Declarators share their type, but each holds a copy.
        yaml.spend(node, declared.field.descriptor.size() + declared.field.group.size());
        add({std::move(declared.field), locator.getFileLocation(declared.offset), std::nullopt},
            false);
      }
    } catch (const DeclarationError &error) {
      // YAML splits at commas and comments, which leaves a declaration that ends too early.
      const StringRef message = error.what();
      const bool mayBeSplit = (inList || !StringRef(node.text).contains('\n')) &&
                              (message.contains("not closed") ||
                               (message.starts_with("expected") && !message.contains(", not ")));
      throw InputError(concat(message, mayBeSplit ? QuotingHint : ""),
                       locator.getFileLocation(error.offset));
    }
  }

  Field getType(const YamlEntry &entry) {
    const std::string &text = yaml.scalar(entry.value, quote(entry.key.text));
    try {
      if (entry.key.text == "type")
        return parseFieldType(text);
    } catch (const DeclarationError &error) {
      throw InputError(error.what(),
                       YamlDocument::Locator(yaml, entry.value).getFileLocation(error.offset));
    }
    if (!isFieldDescriptor(text))
      yaml.fail(entry.value, concat(quote(text), " is not a field descriptor"));
    Field field;
    field.descriptor = text;
    return field;
  }

  std::string identifier(const YamlNode &node) {
    std::string name = readSpecText(yaml, node, "'name'").text;
    if (!isJavaIdentifier(name))
      yaml.fail(node, concat(quote(name), " is not a Java name; for a class file's field of that "
                                          "name, give 'descriptor' instead of 'type'"));
    return name;
  }

  void readFieldMapping(const YamlNode &node) {
    const std::vector<YamlEntry> entries = yaml.entries(node, "a field", FieldKeys);
    auto find = [&](StringRef key) -> const YamlEntry * {
      const auto found = llvm::find_if(entries, [&](const auto &e) { return e.key.text == key; });
      return found == entries.end() ? nullptr : &*found;
    };
    const YamlEntry *name = find("name");
    const YamlEntry *type = find("type");
    const YamlEntry *descriptor = find("descriptor");
    if (!name || !type == !descriptor)
      yaml.fail(node, "a field's mapping needs 'name', and either 'type' or 'descriptor'");

    SpecField field{getType(type ? *type : *descriptor), yaml.getFileLocation(name->value),
                    std::nullopt};
    // With a descriptor, the name is a class file's, and may be nearly anything.
    field.field.name = descriptor ? yaml.scalar(name->value, "'name'") : identifier(name->value);
    if (const YamlEntry *isStatic = find("static"); isStatic && requireBoolean(*isStatic))
      field.field.flags |= access::Static;
    if (const YamlEntry *contended = find("contended")) {
      const std::string &group = yaml.scalar(contended->value, "'contended'");
      const std::optional<bool> toggle = YamlDocument::boolean(contended->value);
      const bool isToggle = toggle && group.size() > 1;
      field.field.contended = !isToggle || *toggle;
      field.field.group = isToggle ? "" : group;
    }
    if (const YamlEntry *holds = find("holds")) {
      field.holds = readSpecText(yaml, holds->value, "'holds'");
      if (!isReference(field.field.descriptor))
        yaml.fail(holds->key,
                  concat(quote(field.field.name), " is a primitive, and holds no object"));
    }
    add(std::move(field), descriptor != nullptr);
  }

  /// Java source cannot repeat a name, but a class file can, with another descriptor.
  void add(SpecField field, bool byDescriptor) {
    const std::string key = field.field.name + (byDescriptor ? " " + field.field.descriptor : "");
    if (const auto [first, isNew] = lineOfField.try_emplace(key, field.location.line); !isNew)
      throw InputError(concat("repeated field ", quote(field.field.name), " in ", result.name,
                              "; it is first declared on line ", first->second),
                       field.location);
    if (result.fields.size() == MaxFieldsInClass)
      throw InputError(concat("a class can have at most ", MaxFieldsInClass, " fields"),
                       field.location);
    result.fields.push_back(std::move(field));
  }

  [[noreturn]] void failOnUnknownVm(const YamlNode &name) const {
    std::vector<std::string> names;
    for (const Vm &vm : vms)
      names.push_back(vm.name);
    yaml.fail(name,
              concat("'vms' has no VM named ", quote(name.text), didYouMean(name.text, names)));
  }

  void readPins(const std::optional<SpecText> &field, const YamlNode &value) {
    const StringRef what = field ? "an offset" : "a size";
    if (value.kind != YamlNode::Mapping) {
      result.pins.push_back({field, "", yaml.number(value, what), yaml.getFileLocation(value)});
      return;
    }
    for (const YamlEntry &entry : yaml.entries(value, what)) {
      const std::string &vm = entry.key.text;
      if (llvm::none_of(vms, [&](const Vm &known) { return known.name == vm; }))
        failOnUnknownVm(entry.key);
      yaml.spend(entry.key, 64 + (field ? field->text.size() : 0));
      result.pins.push_back(
          {field, vm, yaml.number(entry.value, what), yaml.getFileLocation(entry.value)});
    }
  }

  void readApart(const YamlNode &value) {
    std::vector<const YamlNode *> sets = yaml.items(value);
    if (!sets.empty() && sets.front()->kind != YamlNode::Sequence)
      sets = {&value};
    for (const YamlNode *set : sets) {
      std::vector<SpecText> &names = result.apart.emplace_back();
      for (const YamlNode *name : yaml.items(*set))
        names.push_back(readSpecText(yaml, *name, "a field's name"));
      if (names.size() < 2 || names.size() > 256)
        yaml.fail(*set, "'apart' needs a list of 2 to 256 fields");
    }
  }

  YamlDocument &yaml;
  ArrayRef<Vm> vms;
  SpecClass result;
  /// Read last, as it refers to the fields.
  std::vector<const YamlNode *> groupOrder;
  llvm::StringMap<unsigned> lineOfField;
  unsigned nesting = 0;
};

} // namespace

SpecText readSpecText(YamlDocument &yaml, const YamlNode &node, StringRef what) {
  const StringRef text = StringRef(yaml.scalar(node, what)).trim();
  if (text.empty())
    yaml.fail(node, concat(what, " needs a value"));
  // Through aliases, many short values could otherwise cost little and take much.
  yaml.spend(node, 16);
  return {text.str(), yaml.getFileLocation(node)};
}

SpecClass readSpecClass(YamlDocument &yaml, const YamlEntry &entry, ArrayRef<Vm> vms) {
  return SpecClassReader(yaml, vms).read(entry);
}

ArrayRef<StringRef> specClassKeys() { return ClassKeys; }
ArrayRef<StringRef> specFieldKeys() { return FieldKeys; }

} // namespace jvmlayout
