#pragma once

// The bytes of a cache entry. Only the build that wrote an entry reads it, so they have no version.

#include "sources/Parser.h"
#include "sources/Snapshot.h"

#include "llvm/Support/LEB128.h"

#include <concepts>
#include <tuple>

namespace jvmlayout {

// A structured binding must name every member, so a member that is missing here does not compile.
#define JVM_LAYOUT_MEMBERS(Type, ...)                                                              \
  template <typename Value>                                                                        \
    requires std::same_as<std::remove_const_t<Value>, Type>                                        \
  auto getMembers(Value &whole) {                                                                  \
    auto &[__VA_ARGS__] = whole;                                                                   \
    return std::tie(__VA_ARGS__);                                                                  \
  }

JVM_LAYOUT_MEMBERS(FileLocation, file, line, column)
JVM_LAYOUT_MEMBERS(TextRange, file, offset, length)
JVM_LAYOUT_MEMBERS(DiagnosticNote, location, message)
JVM_LAYOUT_MEMBERS(Suppression, firstLine, lastLine, checks, lacks, column)
JVM_LAYOUT_MEMBERS(NativeType, kind, bits, spelling, jniName, isSigned)
JVM_LAYOUT_MEMBERS(Directive, kind, subject, vms, location)
JVM_LAYOUT_MEMBERS(MemberFact, name, location, type, bitOffset, alignment, isBitField, inUnion,
                   isOwn, field, embedded, embedsBoundRecord)
JVM_LAYOUT_MEMBERS(MemberDeclaration, offset, before, code, after, names, nameOffsets, typeOffset,
                   blankLength, startsLine, endsLine)
JVM_LAYOUT_MEMBERS(RecordUse, kind, what, location)
JVM_LAYOUT_MEMBERS(RecordFact, name, location, size, alignment, ownStart, directives, specNames,
                   members, declarations, separator, hasFixedWidthTypes, obstacle, uses,
                   identifiers)
JVM_LAYOUT_MEMBERS(ConstantFact, name, location, directive, value, literal, isHexadecimal, maxValue)
JVM_LAYOUT_MEMBERS(ir::Position, file, line, column)
JVM_LAYOUT_MEMBERS(ir::Operand, value, type, flags)
JVM_LAYOUT_MEMBERS(ir::Instruction, op, type, flags, text, number, block, position, operands)
JVM_LAYOUT_MEMBERS(ir::Block, body, exit, condition, successors, loop, position)
JVM_LAYOUT_MEMBERS(ir::Loop, parent, level, header, body, start, bound)
JVM_LAYOUT_MEMBERS(ir::Annotation, instruction, kind, value)
JVM_LAYOUT_MEMBERS(ir::Function, key, name, label, location, result, parameters, isVariadic,
                   hasCLinkage, isInternal, isHidden, isDiscardable, isInNamespace,
                   lacksSystemConvention, hasExternalCallers, isInitializer, isUnusedInline,
                   isRelevant, takesCallersException, isIncomplete, dependsOnInactiveCode,
                   unmatchedPrototype, instructions, blocks, loops, annotations)
JVM_LAYOUT_MEMBERS(ir::Override, owner, method, function)
JVM_LAYOUT_MEMBERS(ir::Export, key, identifier, isVariable)
JVM_LAYOUT_MEMBERS(ir::Module, texts, types, functions, overrides, exports, declaresIntrinsics,
                   lacksInstantiations)
JVM_LAYOUT_MEMBERS(FileFact, path, hash, suppressions)
JVM_LAYOUT_MEMBERS(InactiveCodeFacts, identifierHashes, hasUnknownIdentifiers)
JVM_LAYOUT_MEMBERS(UnitFacts, mainFile, pointerSize, isForAndroid, files, unreadFiles, records,
                   constants, code, badDirectives, looseFieldDirectives, unchecked, inactiveCode)
JVM_LAYOUT_MEMBERS(CLocation, file, line, column)
JVM_LAYOUT_MEMBERS(CType, kind, family, size, inner, spelling)
JVM_LAYOUT_MEMBERS(CMember, name, location, type, bitOffset, bitWidth)
JVM_LAYOUT_MEMBERS(CRecord, names, location, size, isUnion, isComplete, members)
JVM_LAYOUT_MEMBERS(CSignature, result, parameters, isVariadic, hasPrototype, isStdcall)
JVM_LAYOUT_MEMBERS(CFunction, name, location, linkage, isInSystemHeader, signature, parameterNames)
JVM_LAYOUT_MEMBERS(HeaderFacts, files, types, records, signatures, functions, otherNames)
JVM_LAYOUT_MEMBERS(ParsedUnit, facts, errors, wasSkipped, missingHeaders, spoilt, headers)
JVM_LAYOUT_MEMBERS(CompileCommand, file, directory, arguments, languageIsOpen, isGuessed)
JVM_LAYOUT_MEMBERS(SuppliedHeader, name, text, classNames, assumption)
JVM_LAYOUT_MEMBERS(ParseJob, command, specNames, jniDirectories, supplied, includes, wantsAllCode)
JVM_LAYOUT_MEMBERS(Observation, question, path, fingerprint)

#undef JVM_LAYOUT_MEMBERS

template <typename Value>
concept Number = std::is_integral_v<Value> || std::is_enum_v<Value>;

template <typename Value>
concept List = requires(Value list) { list.resize(0); };

class Encoder {
public:
  template <typename... Values>
  static std::string encode(const Values &...values) {
    std::string bytes;
    Encoder encoder(bytes);
    (encoder.write(values), ...);
    return bytes;
  }

private:
  explicit Encoder(std::string &bytes) : bytes(bytes) {}

  void write(const std::string &text) {
    write(text.size());
    bytes += text;
  }

  template <List Items>
  void write(const Items &items) {
    write(items.size());
    for (const auto &item : items)
      write(item);
  }

  template <typename Item>
  void write(const std::optional<Item> &item) {
    write(item.has_value());
    if (item)
      write(*item);
  }

  template <typename Value>
  void write(const Value &value) {
    if constexpr (Number<Value>) {
      std::array<uint8_t, 10> digits{};
      const unsigned length = llvm::encodeULEB128(static_cast<uint64_t>(value), digits.data());
      bytes.append(reinterpret_cast<const char *>(digits.data()), length);
    } else {
      std::apply([this](const auto &...members) { (this->write(members), ...); },
                 getMembers(value));
    }
  }

  std::string &bytes;
};

/// Reads values in the order in which they were encoded. The bytes must have passed a checksum.
class Decoder {
public:
  explicit Decoder(StringRef bytes) : rest(bytes) {}

  template <typename Value>
  Value next() {
    Value value{};
    read(value);
    return value;
  }

private:
  void read(std::string &text) {
    const auto length = next<size_t>();
    text = rest.take_front(length);
    rest = rest.substr(length);
  }

  template <List Items>
  void read(Items &items) {
    items.resize(next<size_t>());
    for (auto &item : items)
      read(item);
  }

  template <typename Item>
  void read(std::optional<Item> &item) {
    if (next<bool>())
      item = next<Item>();
  }

  template <typename Value>
  void read(Value &value) {
    if constexpr (Number<Value>) {
      unsigned length = 0;
      value =
          static_cast<Value>(llvm::decodeULEB128(rest.bytes_begin(), &length, rest.bytes_end()));
      rest = rest.substr(length);
    } else {
      std::apply([this](auto &...members) { (this->read(members), ...); }, getMembers(value));
    }
  }

  StringRef rest;
};

} // namespace jvmlayout
