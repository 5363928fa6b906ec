#pragma once

// What Java code declares about C, as it comes out on one target.

#include "model/foreign/Type.h"

#include <map>

namespace jvmlayout::foreign {

enum class Api : uint8_t { Jna, Ffm };

struct Declaration {
  Api api = Api::Jna;
  /// What messages call it. It is the same on every target.
  std::string id;
  JavaSite site;
  /// What C may call it, the likeliest first.
  std::vector<std::string> names;
  /// Why it, or a part of it, cannot be worked out.
  std::string inconclusiveReason;
  /// False for one that is only used by those which the spec asks for.
  bool isSubject = true;
};

struct StructDeclaration : Declaration {
  /// Null if it is in doubt.
  TypeRef type;
};

struct FunctionDeclaration : Declaration {
  /// Each is null if it is in doubt.
  TypeRef result;
  std::vector<TypeRef> parameters;
  std::optional<size_t> firstVariadic;
  bool isStdcall = false;
  /// Its class cannot be linked without it, even if it is never called.
  bool isRequired = false;
  /// C calls Java.
  bool isCallback = false;
  /// Why JNA or FFM throws when it links this.
  std::string defect;
};

struct Declarations {
  /// These are by `Type::origin`.
  std::map<std::string, StructDeclaration> structs;
  /// Signatures without a symbol: callbacks, and descriptors of calls through a pointer.
  std::map<std::string, FunctionDeclaration> signatures;
  /// Subclasses that change nothing, such as the usual `ByReference`, and what they stand for.
  std::map<std::string, std::string> aliases;
  std::vector<FunctionDeclaration> functions;
  /// JNA's library interfaces, which may inherit all their methods.
  std::vector<std::string> libraries;

  const StructDeclaration *findStruct(const std::string &origin) const {
    const auto alias = aliases.find(origin);
    const auto found = structs.find(alias == aliases.end() ? origin : alias->second);
    return found == structs.end() ? nullptr : &found->second;
  }
};

} // namespace jvmlayout::foreign
