#include "jni/natives/JavacHeaders.h"

#include "java/bytecode/Linking.h"
#include "jni/natives/NativeNames.h"
#include "jni/natives/Signatures.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"

#include <algorithm>
#include <cmath>

namespace jvmlayout {
namespace {

/// The class, then as many of its superclasses as are in view.
std::vector<const JavaClass *> getLineage(Classes &classes, StringRef name) {
  std::vector<const JavaClass *> lineage;
  try {
    for (const JavaClass *level = classes.find(name); level && lineage.size() < DeepestHierarchy;
         level = classes.getSuperclass(*level))
      lineage.push_back(level);
  } catch (const Undecided &) {
    return lineage;
  }
  return lineage;
}

std::string typeFor(Classes &classes, StringRef descriptor) {
  if (descriptor.starts_with("L"))
    for (const JavaClass *level :
         getLineage(classes, withDots(descriptor.drop_front().drop_back())))
      if (isOneOf(level->superName,
                  {"java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException"}))
        return "jthrowable";
  return getJniType(descriptor);
}

/// Empty for an infinity or a NaN, which javac spells in no way that C reads.
std::string literalFor(StringRef descriptor, uint64_t bits) {
  if (descriptor == "J")
    return concat(static_cast<int64_t>(bits), "LL");
  if (descriptor != "F" && descriptor != "D")
    return concat(static_cast<int32_t>(bits), "L");
  const double value = descriptor == "F" ? llvm::bit_cast<float>(static_cast<uint32_t>(bits))
                                         : llvm::bit_cast<double>(bits);
  return std::isfinite(value) ? concat(llvm::format("%.17e", value), descriptor == "F" ? "f" : "")
                              : "";
}

std::string getPrototype(Classes &classes, StringRef name, const Member &method) {
  const std::optional<MethodType> type = parseMethodDescriptor(method.descriptor);
  if (!type)
    return "";
  std::string text = concat("JNIEXPORT ", typeFor(classes, type->result), " JNICALL ", name,
                            "(JNIEnv *, ", method.isStatic() ? "jclass" : "jobject");
  for (const std::string &parameter : type->parameters)
    text += ", " + typeFor(classes, parameter);
  return text + ");\n";
}

std::string getHeaderStem(StringRef className) {
  std::string stem = className.str();
  std::ranges::replace_if(stem, [](char c) { return c == '.' || c == '$'; }, '_');
  return stem;
}

std::string getSimpleStem(StringRef className) {
  return getHeaderStem(className.substr(className.rfind('.') + 1));
}

bool hasNatives(const JavaClass &owner) {
  return llvm::any_of(owner.methods, [](const Member &method) { return method.isNative(); });
}

} // namespace

const JavaClass *JavacHeaders::findClassWithHeader(StringRef className) {
  const JavaClass *owner = className.empty() ? nullptr : bytecode::findIfInView(classes, className);
  // Without natives, javac writes a header for constants marked @Native, which leaves no trace.
  return owner && owner->origin != ClassOrigin::Spec &&
                 (hasNatives(*owner) ||
                  llvm::any_of(owner->fields,
                               [](const Field &f) { return f.constant.has_value(); }))
             ? owner
             : nullptr;
}

/// The JDK has too many classes to index, so each underscore is tried as the end of the package.
const JavaClass *JavacHeaders::findJdkClass(StringRef stem) {
  for (size_t end = stem.find('_'); end != StringRef::npos; end = stem.find('_', end + 1)) {
    if (!llvm::isUpper(stem.substr(end + 1).empty() ? ' ' : stem[end + 1]))
      continue;
    std::string name = stem.str();
    std::replace(name.begin(), name.begin() + end + 1, '_', '.');
    if (const JavaClass *owner = findClassWithHeader(name))
      return owner;
    std::ranges::replace(name, '_', '$');
    return findClassWithHeader(name);
  }
  return nullptr;
}

const JavaClass *JavacHeaders::findByFileName(StringRef fileName) {
  if (!fileName.consume_back(".h"))
    return nullptr;
  if (classByStem.empty()) {
    for (const std::string &name : classes.ownNames()) {
      classByStem.try_emplace(getHeaderStem(name), name);
      classesBySimpleName[getSimpleStem(name)].push_back(name);
    }
  }
  if (const JavaClass *owner = findClassWithHeader(classByStem.lookup(fileName)))
    return owner;
  // A C header may happen to have the name of a class that only holds constants.
  std::vector<const JavaClass *> owners;
  for (const std::string &name : classesBySimpleName.lookup(fileName))
    if (const JavaClass *owner = findClassWithHeader(name); owner && hasNatives(*owner))
      owners.push_back(owner);
  return owners.size() == 1 ? owners.front() : findJdkClass(fileName);
}

std::vector<const JavaClass *> JavacHeaders::findImplementedClasses(StringRef sourceText) {
  llvm::SetVector<const JavaClass *> owners;
  for (const StringRef function : findNativeNames(sourceText))
    if (const std::optional<NativeName> name = decodeNativeName(function))
      if (const JavaClass *owner = findClassWithHeader(name->className))
        owners.insert(owner);
  owners.remove_if([&](const JavaClass *owner) {
    return sourceText.contains(getHeaderStem(owner->name) + ".h");
  });
  return {owners.begin(), owners.end()};
}

std::string JavacHeaders::generate(const JavaClass &owner,
                                   llvm::function_ref<bool(StringRef)> isDeclared) {
  const std::vector<const JavaClass *> lineage = getLineage(classes, owner.name);
  const std::string prefix = asIdentifier(getHeaderStem(owner.name));
  std::string text = concat("#include <jni.h>\n#ifndef _Included_", prefix, "\n#define _Included_",
                            prefix, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
  for (const JavaClass *level : llvm::reverse(lineage)) {
    for (const Field &field : level->fields) {
      const std::string value = field.constant ? literalFor(field.descriptor, *field.constant) : "";
      const std::string macro = concat(prefix, "_", asIdentifier(field.name));
      if (!value.empty())
        text += concat("#undef ", macro, "\n#define ", macro, " ", value, "\n");
    }
  }
  for (const Member &method : owner.methods)
    if (const std::string name = method.isNative() ? getRightName(owner, method) : "";
        !name.empty() && isDeclared(name))
      text += getPrototype(classes, name, method);
  return text + "#ifdef __cplusplus\n}\n#endif\n#endif\n";
}

} // namespace jvmlayout
