#pragma once

#include "foreign/compare/Calls.h"
#include "foreign/java/ForeignCode.h"
#include "java/Project.h"

#include <deque>

namespace jvmlayout::foreign {

/// Java's declarations beside C's, for one entry of the spec's `foreign` on one of its targets.
struct Pairing {
  Pairing(const SpecLibrary &entry, const ForeignHeaders &headers, const ForeignCode &code);
  Pairing(const Pairing &) = delete;
  Pairing &operator=(const Pairing &) = delete;
  ~Pairing() = default;

  /// The struct or signature that a name in the spec or on the command line stands for.
  const Declaration *findDeclaration(StringRef name) const;
  CallComparer calls() const { return {target, declarations, library, ties}; }

  const SpecLibrary &entry;
  const Target target;
  const Declarations declarations;
  const CLibrary library;
  StructComparer structs;
  Ties ties;

private:
  std::map<std::string, std::string> boundNames() const;
};

/// The classes in which JNA and FFM declarations are sought: those that the newest VM sees.
Classes &getForeignClasses(Project &project);

/// Targets for which the headers do not compile are left out.
std::deque<Pairing> pairDeclarations(Project &project, ArrayRef<ForeignHeaders> headers);

} // namespace jvmlayout::foreign
