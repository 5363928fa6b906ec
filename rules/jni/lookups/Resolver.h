#pragma once

#include "jni/lookups/JavaTypes.h"
#include "jni/lookups/PlatformApi.h"

#include <map>

namespace jvmlayout {

/// What a look-up gives on one VM.
struct Resolution {
  enum Outcome : uint8_t {
    Found,
    Missing,
    /// It fails on any JVM, whatever the classes, so it cannot be a deliberate probe.
    Malformed,
    /// `text` says why it cannot be decided.
    Open,
    /// Its class does not exist, which is the fault of the FindClass.
    NoClass,
  };

  Outcome outcome = Found;
  /// For a fault: the claim, then "; " and any advice.
  std::string text;
  /// The class that declares the member.
  const JavaClass *owner = nullptr;
  const Member *member = nullptr;
  /// The one descriptor or class name that would be right, if there is just one.
  std::string correction;
  bool isAboutJdk = false;
  /// Members have that name, but none has that descriptor.
  bool hasOtherDescriptor = false;

  /// A member's name is a typing slip away.
  bool hasNearName = false;
  /// The VM accepts it all the same.
  bool isTolerated = false;
  /// It is Found, but only for the objects of some subtypes.
  bool isInSubtype = false;
  /// It is Open, as Android's public API lacks it.
  bool mayBeHidden = false;
  /// It is Missing, as it dates from this API level. `member` is then set if it is known.
  unsigned since = 0;
  /// No device below this level has the class in which the member is sought.
  unsigned firstLevel = 0;

  bool isFault() const { return outcome == Missing || outcome == Malformed; }
};

/// Resolves names as FindClass and Get*ID do.
class Resolver {
public:
  explicit Resolver(Project &project) : platformApi(project) {}

  Resolution resolveClass(Jvm &jvm, StringRef name);
  const Resolution &resolveMember(Jvm &jvm, const Lookup &lookup);

  /// Those on the class path, and for one of the JDK's classes those in the JDK too.
  const std::vector<const JavaClass *> &getSubtypes(Classes &classes, const JavaClass &bound);

private:
  Resolution resolveWellFormed(Jvm &jvm, StringRef name);
  bool isInSomeSubtype(Classes &classes, const JavaClass &bound, const Lookup &lookup);
  Resolution resolveIn(Jvm &jvm, const Lookup &lookup);

  /// After this many searches of the JDK's bytes that find nothing, parsing it once costs less.
  static constexpr unsigned MaxSearches = 2;
  unsigned searches = 0;
  PlatformApi platformApi;

  std::map<Classes *, std::unordered_map<Lookup, Resolution, Lookup::Hash>> members;
  std::map<const JavaClass *, std::vector<const JavaClass *>> subtypes;
};

constexpr StringRef NotModifiedUtf8 =
    " is not modified UTF-8, in which a character above U+FFFF is "
    "two surrogates of three bytes each";

/// Why a field or method descriptor is malformed; empty when it is not.
std::string descriptorProblem(StringRef descriptor, bool isField);

} // namespace jvmlayout
