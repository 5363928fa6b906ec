#include "java/bytecode/ClassCode.h"

#include "java/classes/ClassFile.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout::bytecode {
namespace {

void requireSoundReferences(const Code &code, const Constants &constants) {
  for (const Instruction &instruction : code.instructions) {
    if (instruction.isIn(Op::GetStatic, Op::PutField))
      constants.field(instruction.operand);
    else if (instruction.isCall())
      constants.method(instruction.operand);
    else if (instruction.op == Op::InvokeDynamic)
      constants.callSite(instruction.operand);
    else if (instruction.op == Op::LoadConstant)
      constants.constant(instruction.operand);
    else if (llvm::is_contained(
                 {Op::New, Op::ANewArray, Op::CheckCast, Op::InstanceOf, Op::MultiANewArray},
                 instruction.op))
      constants.className(instruction.operand);
  }
}

/// Reads an element_value (JVMS 4.7.16.1), and adds the strings in it to `texts`.
void readElement(ByteReader &reader, const Constants &constants, std::vector<std::string> &texts,
                 unsigned depth) {
  if (depth > DeepestAnnotation)
    throw InputError(concat("annotations nest deeper than the limit of ", DeepestAnnotation));
  const uint8_t tag = reader.u1();
  if (tag == 's')
    texts.push_back(constants.text(reader.u2()));
  else if (tag != '[')
    reader.take(tag == 'e' ? 4 : 2);
  for (unsigned count = tag == '[' || tag == '@' ? reader.u2() : 0; count > 0; --count) {
    if (tag == '@')
      reader.u2();
    readElement(reader, constants, texts, depth + 1);
  }
}

} // namespace

template <typename Read>
auto ClassCode::namingTheFile(Read read) const {
  try {
    return read();
  } catch (const InputError &error) {
    throw source.errorRecovery(error.what());
  }
}

ClassCode::ClassCode(ClassBytes source) : source(std::move(source)) {
  namingTheFile([&] {
    ByteReader reader(this->source.bytes);
    // The magic number and the version.
    reader.take(8);
    pool.emplace(reader);
    // The flags, the class and its superclass; then the interfaces.
    reader.take(6);
    reader.take(2 * reader.u2());
    fields = readMembers(reader);
    methods = readMembers(reader);
    own = readAttributes(reader, *pool);
  });
}

ClassCode::Members ClassCode::readMembers(ByteReader &reader) {
  auto readText = [&]() -> StringRef {
    const uint16_t index = reader.u2();
    const StringRef raw = pool->rawText(index);
    return llvm::isASCII(raw) ? raw : respelt.emplace_back(pool->text(index));
  };
  const unsigned total = reader.u2();
  Members members(total);
  for (unsigned count = total; count > 0; --count) {
    reader.u2();
    const Members::key_type key{readText(), readText()};
    members[key] = readAttributes(reader, *pool);
  }
  return members;
}

std::optional<StringRef> ClassCode::find(const Attributes &attributes, StringRef name) {
  for (const Attribute &attribute : attributes)
    if (attribute.name == name)
      return attribute.body;
  return std::nullopt;
}

std::optional<StringRef> ClassCode::find(const Members &members, const Member &member,
                                         StringRef name) {
  const auto found = members.find({member.name, member.descriptor});
  return found == members.end() ? std::nullopt : find(found->second, name);
}

const Code *ClassCode::getCode(const Member &method) const {
  const std::optional<StringRef> body = find(methods, method, "Code");
  if (!body)
    return nullptr;
  if (const auto known = decoded.find(body->begin()); known != decoded.end())
    return &known->second;
  return namingTheFile([&] {
    Code code = decodeCode(*body, *pool);
    requireSoundReferences(code, *pool);
    return &decoded.emplace(body->begin(), std::move(code)).first->second;
  });
}

std::vector<std::string> ClassCode::declaredExceptions(const Member &method) const {
  std::vector<std::string> names;
  if (const std::optional<StringRef> body = find(methods, method, "Exceptions"))
    namingTheFile([&] {
      ByteReader reader(*body);
      for (unsigned count = reader.u2(); count > 0; --count)
        names.push_back(pool->className(reader.u2()));
    });
  return names;
}

Constant ClassCode::getInitialValue(const Member &field) const {
  const std::optional<StringRef> body = find(fields, field, "ConstantValue");
  return namingTheFile([&] { return body ? pool->constant(ByteReader(*body).u2()) : Constant(); });
}

ClassCode::Bootstrap ClassCode::bootstrap(uint16_t index) const {
  return namingTheFile([&] {
    ByteReader reader(find(own, "BootstrapMethods").value_or(""));
    reader.u2();
    for (unsigned skipped = 0; skipped < index; ++skipped) {
      reader.u2();
      reader.take(2 * reader.u2());
    }
    Bootstrap found;
    if (const Constant handle = pool->constant(reader.u2());
        std::holds_alternative<Reference>(handle))
      found.method = std::get<Reference>(handle);
    for (unsigned count = reader.u2(); count > 0; --count)
      found.arguments.push_back(pool->constant(reader.u2()));
    return found;
  });
}

std::string ClassCode::getDeclaringClass(StringRef name) const {
  const std::optional<StringRef> body = find(own, "InnerClasses");
  return namingTheFile([&] {
    ByteReader reader(body.value_or(""));
    for (unsigned count = body ? reader.u2() : 0; count > 0; --count) {
      const uint16_t inner = reader.u2();
      const uint16_t outer = reader.u2();
      reader.u4();
      if (outer != 0 && pool->className(inner) == name)
        return pool->className(outer);
    }
    return std::string();
  });
}

std::vector<std::string> ClassCode::annotationTexts(StringRef descriptor) const {
  const std::optional<StringRef> body = find(own, "RuntimeVisibleAnnotations");
  return namingTheFile([&] {
    ByteReader reader(body.value_or(""));
    for (unsigned count = body ? reader.u2() : 0; count > 0; --count) {
      const bool hasDescriptor = pool->rawText(reader.u2()) == descriptor;
      std::vector<std::string> texts;
      for (unsigned pairs = reader.u2(); pairs > 0; --pairs) {
        reader.u2();
        readElement(reader, *pool, texts, 0);
      }
      if (hasDescriptor)
        return texts;
    }
    return std::vector<std::string>();
  });
}

} // namespace jvmlayout::bytecode
