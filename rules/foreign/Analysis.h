#pragma once

#include "engine/Context.h"
#include "foreign/Pairing.h"
#include "foreign/java/Reader.h"
#include "java/JavaSourceLocator.h"

namespace jvmlayout::foreign {

/// What the two checks share.
struct Analysis {
  explicit Analysis(Context &context)
      : pairings(pairDeclarations(context.project, context.options.foreignHeaders)),
        locations(context.project.spec(), getForeignClasses(context.project)) {}

  std::deque<Pairing> pairings;
  JavaSourceLocator locations;
};

/// The classes whose native methods JNA links, so that JNI does not.
struct DirectMappings {
  explicit DirectMappings(Context &context)
      : classes(registeredWithJna(ForeignCode(getForeignClasses(context.project)))) {}

  bool has(StringRef className) const { return llvm::is_contained(classes, className); }

  std::vector<std::string> classes;
};

} // namespace jvmlayout::foreign
