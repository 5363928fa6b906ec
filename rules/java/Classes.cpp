#include "java/Classes.h"

#include "java/bytecode/ClassCode.h"
#include "model/Descriptor.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

/// How many of a name's dots may stand for `$`.
constexpr unsigned DeepestNesting = 8;

/// Object has no fields, so layouts need no JDK for it. This stand-in lists no methods.
JavaClass objectWithoutJdk() {
  JavaClass object;
  object.name = ObjectClass.str();
  object.origin = ClassOrigin::Spec;
  return object;
}

/// It is the same at every API level, so its methods need no platform either.
JavaClass objectOfAndroid() {
  JavaClass object;
  object.name = ObjectClass.str();
  object.origin = ClassOrigin::Jdk;
  for (const StringRef method :
       {"<init>()V", "clone()Ljava/lang/Object;", "equals(Ljava/lang/Object;)Z", "finalize()V",
        "getClass()Ljava/lang/Class;", "hashCode()I", "notify()V", "notifyAll()V",
        "toString()Ljava/lang/String;", "wait()V", "wait(J)V", "wait(JI)V"})
    object.methods.push_back(
        {method.split('(').first.str(), method.substr(method.find('(')).str(), access::Public});
  return object;
}

} // namespace

Classes::Classes(const SpecClasses &spec, std::vector<std::string> classpath, unsigned release,
                 std::optional<JavaHome> home)
    : spec(spec), classpath(std::move(classpath), release), release(release),
      jdk(home ? std::move(home->classFiles) : std::vector<std::string>(), release) {}

Classes::Classes(const SpecClasses &spec, std::vector<std::string> classpath,
                 android::Platform &platform)
    : spec(spec), classpath(std::move(classpath), 0), release(0), androidPlatform(&platform),
      jdk(platform.jar().empty() ? std::vector<std::string>() : std::vector{platform.jar()}, 0) {}

bool Classes::mayBeInJdk(StringRef name) const {
  auto startsWithAny = [&](std::initializer_list<StringRef> prefixes) {
    return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
  };
  if (startsWithAny({"java.", "javax.", "sun.", "org.w3c.", "org.xml."}))
    return true;
  return androidPlatform
             ? android::isPlatformName(name) || startsWithAny({"org.json.", "org.xmlpull."})
             : startsWithAny({"jdk.", "com.sun.", "com.oracle.", "org.ietf.", "org.omg.",
                              "org.jcp.", "org.graalvm.", "netscape."});
}

void Classes::failWithoutJdk(StringRef neededFor) const {
  if (androidPlatform)
    throw MissingJdk(concat(neededFor,
                            " must come from an Android platform, and none was found; "
                            "name one with 'android: {platform: DIRECTORY}' in the spec, "
                            "or set ANDROID_HOME"));
  throw MissingJdk(concat(neededFor, " must come from a JDK ", release,
                          ", and none was found; name one with --java-home, 'java-homes' in the "
                          "spec, or JAVA_HOME"));
}

std::optional<JavaClass> Classes::loadFromJdk(StringRef name) {
  std::optional<JavaClass> javaClass = jdk.load(name, parts);
  if (javaClass)
    javaClass->origin = ClassOrigin::Jdk;
  return javaClass;
}

std::optional<JavaClass> Classes::load(StringRef name) {
  // The JDK's loaders are asked first, but opening the JDK is only worth it for its own packages.
  const bool jdkFirst = mayBeInJdk(name);
  std::optional<JavaClass> javaClass = jdkFirst ? loadFromJdk(name) : std::nullopt;
  if (!javaClass)
    javaClass = classpath.load(name, parts);
  if (javaClass)
    return javaClass;

  const SpecClass *entry = spec.find(name);
  const bool needsJdk = jdkFirst && !hasJdk();
  if (entry && entry->name == name &&
      (entry->fieldList || (entry->extends && !needsJdk) || entry->outer ||
       (!hasClassPath() && !jdkFirst)))
    return spec.compile(*entry);
  if (name == ObjectClass)
    return androidPlatform ? objectOfAndroid() : objectWithoutJdk();
  if (needsJdk)
    failWithoutJdk(name);
  return jdkFirst || entry ? std::nullopt : loadFromJdk(name);
}

const JavaClass *Classes::find(StringRef binaryName) {
  if (const auto known = loaded.find(binaryName); known != loaded.end())
    return known->second.get();
  std::optional<JavaClass> javaClass = load(binaryName);
  auto &slot = loaded[binaryName];
  if (javaClass)
    slot = std::make_unique<JavaClass>(std::move(*javaClass));
  return slot.get();
}

const JavaClass *Classes::resolve(StringRef name) {
  const std::string dotted = withDots(name);
  const SpecClass *entry = spec.find(dotted);
  const JavaClass *fromSpec = entry ? find(entry->name) : nullptr;
  if (fromSpec && (fromSpec->origin != ClassOrigin::Spec || !hasClassPath()))
    return fromSpec;
  std::exception_ptr missingJdk;
  std::string candidate = dotted;
  for (unsigned nesting = 0; nesting <= DeepestNesting; ++nesting) {
    try {
      if (const JavaClass *found = find(candidate); found && found != fromSpec)
        return found;
    } catch (const MissingJdk &) {
      // The class path may yet have it as a nested class.
      missingJdk = missingJdk ? missingJdk : std::current_exception();
    }
    const size_t dot = candidate.rfind('.');
    if (dot == std::string::npos)
      break;
    candidate[dot] = '$';
  }
  if (missingJdk && !fromSpec)
    std::rethrow_exception(missingJdk);
  return fromSpec;
}

const JavaClass *Classes::getSuperclass(const JavaClass &javaClass) {
  if (javaClass.superName.empty())
    return nullptr;
  const JavaClass *super = javaClass.origin == ClassOrigin::Spec ? resolve(javaClass.superName)
                                                                 : find(javaClass.superName);
  if (!super)
    throw Undecided(concat("the superclass ", javaClass.superName, " of ", javaClass.name,
                           " is not on the class path"));
  if (super->isInterface())
    throw Undecided(
        concat("the superclass ", super->name, " of ", javaClass.name, " is an interface"));
  return super;
}

const bytecode::ClassCode *Classes::getCode(const JavaClass &javaClass) {
  if (javaClass.isFromDex)
    throw Undecided(
        concat("the code of ", javaClass.name, " is in a DEX file; name its class file"));
  auto &slot = code[javaClass.name];
  if (!slot && javaClass.origin != ClassOrigin::Spec)
    if (auto found = (javaClass.origin == ClassOrigin::Jdk ? jdk : classpath).read(javaClass.name))
      slot = std::make_shared<bytecode::ClassCode>(std::move(*found));
  return slot.get();
}

const ClassBytes &Classes::getDex(const JavaClass &javaClass) {
  ClassBytes &slot = dexCode[javaClass.name];
  if (!slot.dex)
    slot = *(javaClass.origin == ClassOrigin::Jdk ? jdk : classpath).read(javaClass.name);
  return slot;
}

std::vector<std::string> Classes::ownNames() {
  std::vector<std::string> names;
  for (const SpecClass &entry : spec.all())
    names.push_back(entry.name);
  for (const std::string &name : classpath.names())
    if (!spec.find(name))
      names.push_back(name);
  return names;
}

std::vector<std::string> Classes::jdkNames() {
  if (!hasJdk())
    failWithoutJdk("the list of classes");
  return jdk.names();
}

std::string Classes::suggestFor(StringRef name) {
  const bool isFileName = name.consume_back(".class") || name.consume_back(".java");
  const std::string dotted = withDots(name);
  std::vector<std::string> names = ownNames();
  const bool mayMeanJdk = mayBeInJdk(dotted) || !StringRef(dotted).contains('.') ||
                          StringRef(dotted).take_front(5).edit_distance("java.") <= 2;
  if (names.empty() && !mayMeanJdk)
    return "; neither a jvm-layout.yaml nor --classpath gives any classes";
  if (mayMeanJdk && hasJdk())
    llvm::append_range(names, jdk.names());
  if (isFileName && llvm::is_contained(names, dotted))
    return didYouMean({dotted});

  // A misspelling is the likeliest slip, then the right name in the wrong package.
  constexpr size_t Most = 3;
  std::vector<std::string> near = nearestNames(dotted, names, Most);
  const size_t limit = std::max<size_t>(1, (getSimpleName(dotted).size() + 2) / 3);
  llvm::erase_if(near, [&](const std::string &candidate) {
    return getSimpleName(candidate).edit_distance_insensitive(getSimpleName(dotted)) > limit;
  });
  if (near.empty())
    for (const std::string &candidate : names)
      if (near.size() < Most && candidate != dotted &&
          getSimpleName(candidate) == getSimpleName(dotted))
        near.push_back(candidate);
  return didYouMean(near);
}

std::vector<const JavaClass *> Classes::findSameNamed(StringRef binaryName) {
  auto inPackage = [](StringRef name) { return name.substr(name.rfind('.') + 1); };
  if (byNameInPackage.empty())
    for (const std::string &name : classpath.names())
      byNameInPackage[inPackage(name)].push_back(name);
  std::vector<const JavaClass *> namesakes;
  for (const StringRef name : byNameInPackage.lookup(inPackage(binaryName)))
    if (const JavaClass *found = name == binaryName ? nullptr : find(name))
      namesakes.push_back(found);
  return namesakes;
}

std::vector<const JavaClass *> Classes::loadedFromClassPath() const {
  std::vector<const JavaClass *> found;
  for (const auto &entry : loaded)
    if (entry.second && entry.second->origin == ClassOrigin::ClassPath)
      found.push_back(entry.second.get());
  llvm::sort(found, [](const JavaClass *a, const JavaClass *b) { return a->name < b->name; });
  return found;
}

bool Classes::wouldBePlatforms(StringRef binaryName) {
  const StringRef package = getPackage(binaryName);
  return androidPlatform && !classpath.hasPackage(package) &&
         (android::isPlatformName(binaryName) || jdk.hasPackage(package));
}

bool Classes::coversPackage(StringRef package) {
  // Only the JDK may define classes under `java.`, so there it covers even a misspelt package.
  if (mayBeInJdk(concat(package, ".")) && hasJdk() &&
      (package.starts_with("java.") || jdk.hasPackage(package)))
    return true;
  return classpath.hasPackage(package);
}

} // namespace jvmlayout
