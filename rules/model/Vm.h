#pragma once

#include "model/Runtime.h"
#include "model/hotspot/VmBuild.h"
#include "support/Text.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

enum class Locking : uint8_t { MonitorsOnly, Stack, Lightweight };

/// One HotSpot release and its effective settings, after all flags have had their say, or ART at
/// one API level.
struct Vm {
  std::string name;
  std::string text;
  /// Exactly one of these two is not 0.
  unsigned release = 0;
  unsigned apiLevel = 0;
  /// Absent for a bare release with no Java home, which means its latest update.
  std::optional<unsigned> update;

  /// Absent where the string leaves the word size to the Java home.
  std::optional<unsigned> statedWordSize;
  /// Null unless a Java home gave it.
  const Processor *processor = nullptr;
  VmVariant variant = VmVariant::Standard;
  /// Why no layout is known on this VM, whatever its release; usually empty.
  std::string whyUnmodelled;
  bool isHotSpot = true;

  unsigned wordSize = 8;
  bool compressedOops = true;
  bool compressedClassPointers = true;
  bool compactHeaders = false;
  unsigned objectAlignment = 8;

  bool legacyLayout = false;
  unsigned allocationStyle = 1;
  bool compactFields = true;
  bool emptySlotsInSupers = true;

  bool enableContended = true;
  bool restrictContended = true;
  unsigned contendedPadding = UsualContendedPadding;

  Locking locking = Locking::Stack;
  bool monitorTable = false;

  /// Sentences on which flag implied what.
  std::vector<std::string> implications;
  /// The one among them on how the Java home changed the layouts; usually empty.
  std::string fromHome;

  bool isArt() const { return apiLevel != 0; }
  const Runtime &runtime() const { return isArt() ? art() : hotSpot(); }
  JniRules jni() const { return runtime().jniRules(*this); }

  bool hasFlightRecorder() const { return variant == VmVariant::Standard; }
  unsigned referenceSize() const { return compressedOops ? 4 : wordSize; }
  unsigned classPointerSize() const {
    if (compactHeaders)
      return 0;
    return compressedClassPointers ? 4 : wordSize;
  }
  unsigned headerSize() const { return wordSize + classPointerSize(); }

  /// The size of a field or array element, which is also its alignment.
  unsigned getSize(StringRef descriptor) const;
  unsigned arrayBase(StringRef elementDescriptor) const;
  uint64_t arraySize(StringRef elementDescriptor, uint64_t length) const;
};

/// Whether a real one has been compared with the model.
inline bool isMeasured(const Vm &vm) { return vm.runtime().isMeasured(vm); }
/// Throws Undecided for a release that is newer than the model, or a JVM that it does not cover.
void requireModelled(const Vm &vm);

struct JavaVersion {
  unsigned release = 0;
  std::optional<unsigned> update;
};

/// Reads `17`, `17.0.9+9`, `25-ea`, `1.8`, `1.8.0_472` and `8u472`.
std::optional<JavaVersion> parseJavaVersion(StringRef text);

/// Reads `android N`, or a release and its flags, and takes from `build` what those leave open.
/// Throws InputError for a VM that cannot start, or whose layouts the string does not settle.
Vm parseVm(StringRef text, const VmBuild &build = {});

} // namespace jvmlayout
