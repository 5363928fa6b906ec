#include "foreign/java/Reader.h"

#include "foreign/ffm/FfmReader.h"
#include "foreign/jna/JnaReader.h"
#include "java/evaluator/JdkModel.h"
#include "model/Descriptor.h"
#include "support/Globs.h"

namespace jvmlayout::foreign {
namespace {

using namespace bytecode;

JdkModel::Properties getProperties(const Target &target) {
  JdkModel::Properties properties{{"sun.arch.data.model", concat(target.pointerSize * 8)},
                                  {"w32.ascii", std::nullopt}};
  if (!target.osName().empty())
    properties["os.name"] = target.osName();
  if (!target.osArch().empty())
    properties["os.arch"] = target.osArch();
  return properties;
}

struct Evaluation {
  Evaluation(Classes &classes, const Target &target)
      : jna(target), ffm(target), jdk(getProperties(target)),
        evaluator(classes, {&jna, &ffm, &jdk}) {}

  JnaModel jna;
  FfmModel ffm;
  JdkModel jdk;
  Evaluator evaluator;
};

} // namespace

std::string dottedName(StringRef name) {
  std::string text = withDots(name);
  std::ranges::replace(text, '$', '.');
  return text;
}

bool coversClass(StringRef glob, StringRef className) {
  const std::string pattern = dottedName(glob);
  for (StringRef name = className;; name = name.rsplit('$').first) {
    if (matchesGlob(pattern, dottedName(name)))
      return true;
    if (!name.contains('$'))
      return false;
  }
}

Declarations readDeclarations(const ForeignCode &code, const Target &target,
                              ArrayRef<std::string> globs) {
  auto isSubject = [&](StringRef name) {
    return globs.empty() ||
           llvm::any_of(globs, [&](StringRef glob) { return coversClass(glob, name); });
  };
  Evaluation run(code.classes, target);
  Declarations declarations;
  if (code.usesJna())
    readJna(code, run.evaluator, run.jna, isSubject, declarations);
  if (code.usesFfm())
    readFfm(code, run.evaluator, run.ffm, isSubject, declarations);
  return declarations;
}

std::vector<std::string> registeredWithJna(const ForeignCode &code) {
  const Target target = Target::ofThisMachine();
  Evaluation run(code.classes, target);
  return JnaLibraries(code, run.evaluator, run.jna).loaded();
}

} // namespace jvmlayout::foreign
