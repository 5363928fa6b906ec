#pragma once

#include "native/clang/Bindings.h"
#include "native/clang/InactiveCode.h"

namespace jvmlayout {

/// Adds a fact for each struct that a directive or one of `specNames` binds.
void collectRecords(clang::ASTContext &context, const UserCode &code,
                    const InactiveCode &inactiveCode, const Bindings &bindings,
                    ArrayRef<std::string> specNames, LocationMapper &locations, UnitFacts &facts);

/// Fills in the text of the members, or the obstacle to moving them.
void collectRecordText(const clang::RecordDecl &record, LocationMapper &locations,
                       RecordFact &fact);

} // namespace jvmlayout
