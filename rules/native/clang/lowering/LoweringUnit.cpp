#include "native/clang/lowering/LoweringUnit.h"

#include "jni/api/JniFunction.h"
#include "native/clang/Types.h"
#include "native/clang/lowering/library/Library.h"

#include "clang/AST/CXXInheritance.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout {

using namespace clang;

namespace {

/// Returns a string that identifies `location`, even within a macro. Unlike the raw encoding, it
/// stays the same when a declaration is loaded from a preamble.
std::string getOrigin(SourceLocation location, LocationMapper &locations) {
  const SourceManager &sources = locations.sources;
  std::string origin;
  for (; location.isMacroID(); location = sources.getImmediateExpansionRange(location).getBegin())
    origin += concat(sources.getFileOffset(sources.getSpellingLoc(location)), "/");
  const auto [file, offset] = sources.getDecomposedLoc(location);
  return concat(origin, locations.isInUserCode(location) ? locations.getFile(file).path : "", ":",
                offset);
}

/// The hash is positive and far from the integer limits, so class keys compare as ordinary numbers.
ir::Key computeHash(StringRef text) { return (llvm::xxh3_64bits(text) >> 2) | 1024; }

} // namespace

LoweringUnit::LoweringUnit(ASTContext &context, const Bindings &bindings, LocationMapper &locations,
                           std::string mainFile)
    : context(context), bindings(bindings), locations(locations), mainFile(std::move(mainFile)) {
  getText("");
  module.types.emplace_back();
}

std::string LoweringUnit::getIdentity(const NamedDecl &declaration) {
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  const auto *record = dyn_cast<RecordDecl>(&declaration);
  if ((function && function->isExternC()) || (variable && variable->isExternC()))
    return declaration.getNameAsString();

  std::string identity;
  llvm::raw_string_ostream out(identity);
  const auto *owner = dyn_cast<NamedDecl>(declaration.getDeclContext()->getRedeclContext());
  if (owner)
    out << getKey(*owner) << "::";
  declaration.getNameForDiagnostic(out, context.getPrintingPolicy(), false);
  if (function)
    out << function->getType().getCanonicalType().getAsString();
  // A struct may be unnamed, but its definition's location is the same in every unit.
  if (const RecordDecl *definition = record ? record->getDefinition() : nullptr)
    out << "@" << getOrigin(definition->getLocation(), locations);
  else if (variable && variable->isLocalVarDecl())
    out << "@" << getOrigin(variable->getLocation(), locations);
  // Each unit has its own copy of a declaration with internal linkage, even from a shared header.
  else if (!isa<NamespaceDecl>(declaration) && !declaration.isExternallyVisible())
    out << "@" << mainFile << getOrigin(declaration.getCanonicalDecl()->getLocation(), locations);
  // Two lambdas from one macro expansion have the same printed name.
  if (function && function->isTemplateInstantiation())
    for (const ParmVarDecl *parameter : function->parameters())
      if (const auto *type = parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
          type && type->isLambda() && type->getDeclContext() != function)
        out << getOrigin(type->getLocation(), locations);
  return identity;
}

ir::Key LoweringUnit::getKey(StringRef ghostMemberName) { return computeHash(ghostMemberName); }

ir::Key LoweringUnit::getKey(const NamedDecl &declaration) {
  if (const ir::Key known = keys.lookup(declaration.getCanonicalDecl()))
    return known;
  const auto *field = dyn_cast<FieldDecl>(&declaration);
  ir::Key key = 0;
  if (!field)
    key = computeHash(getIdentity(declaration));
  else if (isNativeRow(*field->getParent()))
    key = NativeRowName + field->getFieldIndex();
  else if (getFamily(field->getParent()) == Family::Tuple)
    key = getKey(std::to_string(field->getFieldIndex()));
  else
    key = computeHash(concat(getKey(*field->getParent()), ".", field->getFieldIndex()));
  return keys[declaration.getCanonicalDecl()] = key;
}

uint32_t LoweringUnit::getText(StringRef text) {
  const auto [entry, isNew] = texts.try_emplace(text, module.texts.size());
  if (isNew)
    module.texts.push_back(text.str());
  return entry->second;
}

uint32_t LoweringUnit::getType(QualType type) {
  const auto [entry, isNew] = types.try_emplace(type, module.types.size());
  if (isNew)
    module.types.push_back(describeType(context, type));
  return entry->second;
}

ir::Position LoweringUnit::getPosition(SourceLocation location) {
  const auto [entry, isNew] = positions.try_emplace(location);
  if (isNew) {
    const auto [file, line, column] = locations.locate(location);
    entry->second = {getText(file->path), line, column};
  }
  return entry->second;
}

int64_t LoweringUnit::getRange(SourceLocation token) {
  const TextRange range = locations.ofToken(token);
  return static_cast<int64_t>(uint64_t{range.offset} << 32 | range.length);
}

uint8_t LoweringUnit::getContents(QualType type) {
  if (type.isNull())
    return 0;
  // In C, a typedef may be all that distinguishes a JNI reference from `void *`.
  const Type *key = context.getLangOpts().CPlusPlus || type->isRecordType()
                        ? type.getCanonicalType().getTypePtr()
                        : type.getTypePtr();
  if (const auto [known, isNew] = contents.try_emplace(key, 0); !isNew)
    return known->second;
  uint8_t found = isStringType(type) ? Name : 0;
  if (type->isVoidPointerType()) {
    found = isJniReference(type) ? Jni | Handle : 0;
  } else if (const RecordDecl *record = key->getAsRecordDecl()) {
    if (isJniEnvironment(*record) || isJavaVm(*record))
      return contents[key] = Jni | Environment;
    if (isOneOf(getIdentifier(*record), {"_jobject", "_jfieldID", "_jmethodID", "jvalue"}) ||
        isNativeRow(*record))
      found |= Jni | Handle;
    // A template may store an object of its argument type in a byte buffer.
    if (getFamily(record) != Family::None || isOwn(*record))
      for (const QualType argument : getTypeArguments(*record))
        found |= getContents(argument);
    record = record->getDefinition();
    const bool isUsers = record && isOwn(*record);
    if (const auto *cxxRecord = dyn_cast_or_null<CXXRecordDecl>(record))
      for (const CXXBaseSpecifier &base : cxxRecord->bases())
        found |= getContents(base.getType());
    if (isUsers)
      for (const FieldDecl *field : record->fields())
        found |= getContents(field->getType());
  } else if (const auto *function = key->getAs<FunctionType>()) {
    found = getContents(function->getReturnType());
    if (const auto *prototype = dyn_cast<FunctionProtoType>(function))
      for (const QualType parameter : prototype->param_types())
        found |= getContents(parameter);
    found = (found & Jni) | Name;
  } else {
    found |=
        getContents(key->isArrayType() ? context.getBaseElementType(type) : key->getPointeeType());
  }
  return contents[key] = found;
}

bool LoweringUnit::isBlank(QualType type) {
  const RecordDecl *record = type.isNull() ? nullptr : type->getAsRecordDecl();
  if (!record || (getContents(type) & (Name | Handle)) != 0)
    return false;
  // An incomplete or polymorphic user class may hold more than its static type shows.
  const auto *definition = dyn_cast_or_null<CXXRecordDecl>(record->getDefinition());
  return !isOwn(*record) ||
         (record->getDefinition() && !(definition && definition->isPolymorphic()));
}

bool LoweringUnit::mentionsJni(const FunctionDecl &function) {
  if (reachesJni(function.getType()))
    return true;
  bool mentions = false;
  forEachStatement(function, [&](const Stmt &statement) {
    if (const auto *lambda = dyn_cast<LambdaExpr>(&statement); lambda && !mentions)
      mentions = mentionsJni(*lambda->getCallOperator());
    else if (const auto *expression = dyn_cast<Expr>(&statement))
      mentions = mentions || reachesJni(expression->getType());
  });
  return mentions;
}

bool LoweringUnit::isOwn(const Decl &declaration) const {
  // A system header may only declare a function that the user defines, as javac's headers do.
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  const FunctionDecl *definition = function ? function->getDefinition() : nullptr;
  return locations.isInUserCode(declaration.getLocation()) ||
         (definition && locations.isInUserCode(definition->getLocation()));
}

bool LoweringUnit::hasOwnBody(const FunctionDecl &function) const {
  const auto *owner = dyn_cast<RecordDecl>(function.getDeclContext());
  // The body of an implicit destructor is derived from its class.
  const bool hasBody = (function.doesThisDeclarationHaveABody() && function.getBody()) ||
                       (isa<CXXDestructorDecl>(function) && function.isDefaulted());
  return hasBody && !function.isTemplated() && !function.isInvalidDecl() && isOwn(function) &&
         !(owner && (isJniEnvironment(*owner) || isJavaVm(*owner)));
}

void LoweringUnit::need(const FunctionDecl &function) {
  const FunctionDecl *definition = function.getDefinition();
  if (hasOwnBody(definition ? *definition : function))
    needed.insert(definition ? definition : &function);
}

void LoweringUnit::need(const VarDecl &global) {
  const VarDecl *definition = nullptr;
  if (global.isFileVarDecl() && global.getAnyInitializer(definition) && isOwn(*definition) &&
      !definition->isTemplated() && !definition->isInvalidDecl() &&
      mayHoldJniData(definition->getType()))
    needed.insert(definition);
}

void LoweringUnit::requireInstantiation(const FunctionDecl &function) {
  if (!isOwn(function) || function.getDefinition())
    return;
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  module.lacksInstantiations |=
      (pattern && mentionsJni(*pattern)) ||
      ((pattern || function.isDefaulted()) && method && method->isImplicitObjectMemberFunction() &&
       !method->isTrivial() && !(isa<CXXDestructorDecl>(method) && method->isDefaulted()) &&
       reachesJni(method->getThisType()));
}

void LoweringUnit::requireOverrides(const CXXRecordDecl &record) {
  if (!record.isPolymorphic() || record.isAbstract() || !classes.insert(&record).second)
    return;
  CXXFinalOverriderMap overriders;
  record.getFinalOverriders(overriders);
  for (const auto &[method, subobjects] : overriders) {
    if (subobjects.size() == 0 || subobjects.begin()->second.empty())
      continue;
    const CXXMethodDecl &chosen = *subobjects.begin()->second.front().Method;
    need(chosen);
    module.overrides.push_back(
        {getKey(record), getKey(*method), isOwn(chosen) ? getKey(chosen) : 0});
  }
}

} // namespace jvmlayout
