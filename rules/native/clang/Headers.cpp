#include "native/clang/Headers.h"

#include "native/clang/LocationMapper.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/TypeOrdering.h"
#include "clang/Lex/Preprocessor.h"

namespace jvmlayout {
namespace {

using namespace clang;

CType::Family getFamily(QualType type) {
  for (const auto *alias = type->getAs<TypedefType>(); alias;
       alias = alias->desugar()->getAs<TypedefType>()) {
    const StringRef name = alias->getDecl()->getName();
    if (name == "wchar_t")
      return CType::WideChar;
    if (isOneOf(name, {"size_t", "ssize_t", "intptr_t", "uintptr_t", "ptrdiff_t"}))
      return CType::PointerSized;
    if (isOneOf(name, {"int32_t", "uint32_t", "int64_t", "uint64_t"}))
      return CType::Fixed;
  }
  if (type->isBooleanType())
    return CType::Bool;
  if (type->isWideCharType())
    return CType::WideChar;
  if (type->isSpecificBuiltinType(BuiltinType::Char_S) ||
      type->isSpecificBuiltinType(BuiltinType::Char_U))
    return CType::Char;
  const bool isLong = type->isSpecificBuiltinType(BuiltinType::Long) ||
                      type->isSpecificBuiltinType(BuiltinType::ULong);
  return isLong ? CType::Long : CType::Fixed;
}

class Collector {
public:
  explicit Collector(ASTContext &context)
      : context(context), sources(context.getSourceManager()),
        locations(sources, context.getLangOpts()), policy(context.getPrintingPolicy()) {
    policy.Bool = true;
  }

  HeaderFacts collect(const Preprocessor &preprocessor) {
    visit(*context.getTranslationUnitDecl());
    // Members are added last, as pointers can chain any number of records.
    for (size_t index = 0; index < definitions.size(); ++index)
      if (definitions[index])
        addMembers(*definitions[index], index);
    for (const auto &macro : preprocessor.macros())
      if (const MacroInfo *info = preprocessor.getMacroInfo(macro.first);
          info && (info->isFunctionLike() ||
                   (info->getNumTokens() > 0 && info->tokens().front().isAnyIdentifier())))
        facts.otherNames.push_back(macro.first->getName().str());
    return std::move(facts);
  }

private:
  void visit(const DeclContext &scope) {
    for (const Decl *declaration : scope.decls()) {
      if (declaration->isImplicit() || declaration->isTemplated())
        continue;
      if (isa<LinkageSpecDecl, NamespaceDecl>(declaration)) {
        visit(*cast<DeclContext>(declaration));
      } else if (const auto *record = dyn_cast<RecordDecl>(declaration)) {
        getRecord(*record);
      } else if (const auto *alias = dyn_cast<TypedefNameDecl>(declaration)) {
        addTypedef(*alias);
      } else if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
        if (function->getIdentifier() && !isa<CXXMethodDecl>(function) &&
            seenFunctions.insert(function->getCanonicalDecl()).second)
          addFunction(*function);
      } else if (const auto *variable = dyn_cast<VarDecl>(declaration)) {
        facts.otherNames.push_back(variable->getNameAsString());
      }
    }
  }

  CLocation getFileLocation(SourceLocation location) {
    // Clang's own types, such as `va_list`, lie nowhere.
    if (location.isInvalid())
      return {};
    const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
    const auto [entry, isNew] = files.try_emplace(file, facts.files.size());
    if (isNew)
      facts.files.push_back(locations.getPath(file));
    return {entry->second, sources.getLineNumber(file, offset),
            sources.getColumnNumber(file, offset)};
  }

  void addTypedef(const TypedefNameDecl &alias) {
    const QualType type = alias.getUnderlyingType();
    const QualType callee = type->isPointerType() ? type->getPointeeType() : type;
    if (const RecordDecl *record = type->getAsRecordDecl()) {
      const uint32_t index = getRecord(*record);
      facts.records[index].names.push_back(alias.getName().str());
    } else if (const auto *function = callee->getAs<FunctionType>()) {
      facts.functions.push_back({alias.getName().str(), getFileLocation(alias.getLocation()),
                                 CFunction::Typedef, sources.isInSystemHeader(alias.getLocation()),
                                 getSignature(*function)});
    }
  }

  static CFunction::Linkage getLinkage(const FunctionDecl &function) {
    const auto *label = function.getMostRecentDecl()->getAttr<AsmLabelAttr>();
    if (label && label->getLabel() != function.getName() &&
        label->getLabel() != concat("_", function.getName()))
      return CFunction::Renamed;
    if (!function.isExternallyVisible() || (function.isInlined() && !function.isExternC()))
      return CFunction::Inline;
    return function.isExternC() ? CFunction::Exported : CFunction::Mangled;
  }

  void addFunction(const FunctionDecl &function) {
    // The first declaration of a library function that Clang knows has the builtin's own types.
    const QualType type = function.hasWrittenPrototype() && function.getTypeSourceInfo()
                              ? function.getTypeSourceInfo()->getType()
                              : function.getMostRecentDecl()->getType();
    CFunction fact{function.getName().str(), getFileLocation(function.getLocation()),
                   getLinkage(function), sources.isInSystemHeader(function.getLocation()),
                   getSignature(*type->castAs<FunctionType>())};
    for (const ParmVarDecl *parameter : function.parameters())
      fact.parameterNames.push_back(parameter->getName().str());
    facts.functions.push_back(std::move(fact));
  }

  uint32_t getSignature(const FunctionType &function) {
    const auto *prototype = dyn_cast<FunctionProtoType>(&function);
    CSignature signature{getType(function.getReturnType()),
                         {},
                         prototype && prototype->isVariadic(),
                         prototype != nullptr,
                         function.getCallConv() == CC_X86StdCall};
    for (QualType parameter : prototype ? prototype->getParamTypes() : ArrayRef<QualType>()) {
      // A transparent union is passed as its first member is.
      if (const RecordDecl *record = parameter->getAsRecordDecl();
          record && record->hasAttr<TransparentUnionAttr>() && !record->field_empty())
        parameter = record->field_begin()->getType();
      signature.parameters.push_back(getType(parameter));
    }
    facts.signatures.push_back(std::move(signature));
    return facts.signatures.size() - 1;
  }

  uint32_t getRecord(const RecordDecl &record) {
    const auto [entry, isNew] = records.try_emplace(record.getCanonicalDecl(), definitions.size());
    const uint32_t index = entry->second;
    if (isNew) {
      const RecordDecl *definition = record.getDefinition();
      definitions.push_back(definition && !definition->isInvalidDecl() ? definition : nullptr);
      CRecord fact{{}, getFileLocation((definition ? *definition : record).getLocation())};
      if (record.getIdentifier())
        fact.names.push_back(record.getName().str());
      fact.isUnion = record.isUnion();
      facts.records.push_back(std::move(fact));
    }
    return index;
  }

  void addMembers(const RecordDecl &record, size_t index) {
    const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
    std::vector<CMember> members;
    if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
      for (const CXXBaseSpecifier &base : derived->bases())
        if (const CXXRecordDecl *baseRecord = base.getType()->getAsCXXRecordDecl();
            !base.isVirtual() && !baseRecord->isEmpty())
          members.push_back({"", getFileLocation(base.getBeginLoc()), getType(base.getType()),
                             uint64_t(context.toBits(layout.getBaseClassOffset(baseRecord)))});
    for (const FieldDecl *field : record.fields())
      if (!field->isBitField() || field->getIdentifier())
        members.push_back(
            {field->getName().str(), getFileLocation(field->getLocation()),
             getType(field->getType()), layout.getFieldOffset(field->getFieldIndex()),
             field->isBitField()
                 ? uint32_t(field->getBitWidth()->EvaluateKnownConstInt(context).getZExtValue())
                 : 0});
    CRecord &fact = facts.records[index];
    fact.isComplete = true;
    fact.size = layout.getSize().getQuantity();
    fact.members = std::move(members);
  }

  std::string spell(QualType type) const {
    if (const auto *alias = type->getAs<TypedefType>())
      return alias->getDecl()->getName().str();
    // Spelling these out would be slow, and put paths and whole prototypes into messages.
    if (type->isFunctionType() || type->isFunctionPointerType())
      return "function pointer";
    if (const TagDecl *tag = type->getBaseElementTypeUnsafe()->getAsTagDecl();
        tag && !tag->hasNameForLinkage())
      return concat(tag->getKindName(), " {...}", type->isArrayType() ? "[]" : "");
    return type.getAsString(policy);
  }

  uint32_t getType(QualType written) {
    if (const auto known = types.find(written); known != types.end())
      return known->second;
    const QualType type = written.getAtomicUnqualifiedType();
    CType fact;
    fact.spelling = spell(written);
    if (type->isReferenceType())
      fact.size = context.getTypeSize(context.VoidPtrTy) / 8;
    else if (!type->isIncompleteType() && !type->isFunctionType() && !type->isUndeducedType() &&
             !type->isSizelessType())
      fact.size = context.getTypeSizeInChars(written).getQuantity();

    if (type->isVoidType()) {
      fact.kind = CType::Void;
    } else if (type->isIntegralOrEnumerationType()) {
      fact.kind = CType::Integer;
      fact.family = getFamily(type);
    } else if (type->isRealFloatingType()) {
      fact.kind = CType::Floating;
    } else if (type->isPointerType() || type->isReferenceType()) {
      fact.kind = CType::Pointer;
      fact.inner = getType(type->getPointeeType());
    } else if (const ArrayType *array = context.getAsArrayType(type)) {
      fact.kind = CType::Array;
      fact.inner = getType(array->getElementType());
    } else if (const RecordDecl *record = type->getAsRecordDecl()) {
      fact.kind = CType::Record;
      fact.inner = getRecord(*record);
    } else if (const auto *function = type->getAs<FunctionType>()) {
      fact.kind = CType::Function;
      fact.inner = getSignature(*function);
    }
    facts.types.push_back(std::move(fact));
    return types[written] = facts.types.size() - 1;
  }

  ASTContext &context;
  const SourceManager &sources;
  LocationMapper locations;
  PrintingPolicy policy;
  HeaderFacts facts;
  llvm::DenseMap<FileID, uint32_t> files;
  llvm::DenseMap<QualType, uint32_t> types;
  llvm::DenseMap<const Decl *, uint32_t> records;
  /// For each record; null for one that is only declared.
  std::vector<const RecordDecl *> definitions;
  llvm::DenseSet<const Decl *> seenFunctions;
};

} // namespace

HeaderFacts collectHeaderFacts(ASTContext &context, const Preprocessor &preprocessor) {
  return Collector(context).collect(preprocessor);
}

} // namespace jvmlayout
