#pragma once

#include "foreign/compare/StructComparer.h"

#include <set>

namespace jvmlayout::foreign {

/// Which C declaration each Java one stands for, on one target.
class Ties {
public:
  struct Tie {
    const CRecord *record = nullptr;
    Uses uses;
  };

  /// A C function type, and the declaration that has it.
  struct Prototype {
    const CSignature *signature = nullptr;
    std::string name;
    CLocation location;
    ArrayRef<std::string> parameterNames;
  };

  static Prototype getPrototype(const CFunction &function, const CLibrary &library);

  /// `bound` gives C's names by a declaration's ID. They are taken on trust.
  Ties(const Declarations &declarations, const CLibrary &library, StructComparer &comparer,
       const std::map<std::string, std::string> &bound);

  /// Ties what is still loose and has such an entry, as another target has borne it out.
  void adopt(const std::map<std::string, std::string> &names);

  /// Null if there is none.
  const Tie *of(const StructDeclaration &declaration) const;
  /// Whether it has one member, which is all that C has where it is used.
  bool isWrapper(const StructDeclaration &declaration) const {
    return wrappers.contains(&declaration);
  }
  /// A record that a name or signature suggests, but whose members are not the declaration's.
  const CRecord *rejectedFor(const StructDeclaration &declaration) const;
  const CFunction *getFunction(const FunctionDeclaration &function) const;
  /// For a callback, or a descriptor without a symbol.
  ArrayRef<Prototype> getPrototypes(const FunctionDeclaration &signature) const;

private:
  enum Source : uint8_t { Name, Signature, Member, LikeName };
  enum Direction : uint8_t { ToC, ToJava, InStruct };

  struct Candidate {
    const CRecord *record;
    Source source;
    Uses uses;
  };

  void offer(const Type &java, const CType &c, Direction direction, const Prototype &holder);
  void offerPointees(const StructDeclaration &declaration, const CRecord &pointers,
                     const Prototype &holder);
  void offerSignature(const FunctionDeclaration &function, const Prototype &prototype);
  void addPrototype(const FunctionDeclaration &signature, const Prototype &prototype);
  void offerNames(const StructDeclaration &declaration);
  unsigned support(const StructDeclaration &declaration, const CRecord &record, Source weakest);
  void choose(const StructDeclaration &declaration, Source weakest);
  void tie(const StructDeclaration &declaration, const CRecord &record);
  void offerMembers(const Type &group, const CRecord &record);
  void settle();

  const Declarations &declarations;
  const CLibrary &library;
  StructComparer &comparer;
  std::map<const StructDeclaration *, std::vector<Candidate>> candidates;
  std::map<const StructDeclaration *, Tie> ties;
  std::map<const FunctionDeclaration *, std::vector<Prototype>> prototypes;
  std::set<const StructDeclaration *> wrappers;
  /// Those with candidates that have not been weighed.
  std::vector<const StructDeclaration *> waiting;
  std::set<std::pair<const Type *, const CRecord *>> expanded;
};

} // namespace jvmlayout::foreign
