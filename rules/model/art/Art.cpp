#include "model/art/ApiLevel.h"
#include "model/art/ArtPlacement.h"
#include "support/Errors.h"

namespace jvmlayout {
namespace {

using namespace android;

constexpr int64_t FixedLocals = 512;

class Art : public Runtime {
  std::string getName(const Vm &vm) const override {
    return concat("Android API level ", vm.apiLevel);
  }

  std::string whyUnmodelled(const Vm & /*vm*/) const override { return ""; }

  bool isMeasured(const Vm &vm) const override { return vm.apiLevel == 30 || vm.apiLevel == 34; }

  std::array<StringRef, 2> headerParts(const Vm & /*vm*/) const override {
    return {"class pointer", "lock word"};
  }

  bool ordersFieldsByName() const override { return true; }

  void placeFields(const Vm &vm, Layout &layout) const override { placeFieldsOnArt(vm, layout); }

  JniRules jniRules(const Vm &vm) const override {
    return {.takesDescriptorAsClass = false,
            .takesDottedClass = true,
            .inheritsConstructors = true,
            .takesFastMark = true,
            .hasCriticalNatives = vm.apiLevel >= CriticalNatives,
            .linksCriticalByName = vm.apiLevel >= CriticalByName,
            .takesFourByteText = vm.apiLevel >= FourByteText,
            .definesClasses = false,
            .oldestVersion = makeJniVersion(1, 2),
            .newestVersion = makeJniVersion(1, 6),
            .clearsDescribedException = false,
            .ignoresCriticalReleaseMode = false,
            .allowsStaticFinalWrites = vm.apiLevel < UnmodifiableStaticFinals,
            .showsAppToAttachedThreads = false,
            .hasDirectHandles = false,
            .allowsReadsWhileCritical = true,
            .isStrict = true,
            .maxLocals = vm.apiLevel < GrowingLocals ? FixedLocals : INT64_MAX};
  }
};

/// People know Android by its releases, whose numbers are too low to be taken for a level.
std::string levelOfRelease(unsigned release) {
  constexpr unsigned FirstRelease = 5;
  constexpr std::array Levels{21, 23, 24, 26, 28, 29, 30, 31, 33, 34, 35, 36, 37};
  return release >= FirstRelease && release - FirstRelease < Levels.size()
             ? concat("; Android ", release, " is 'android ", Levels[release - FirstRelease], "'")
             : "";
}

} // namespace

const Runtime &art() {
  static const Art runtime;
  return runtime;
}

bool android::namesArt(StringRef text) { return text.trim().starts_with_insensitive("android"); }

Vm android::parseArt(StringRef text) {
  Vm vm;
  vm.name = vm.text = text.trim().str();
  StringRef level = text.trim().drop_front(strlen("android")).ltrim(" \t-\xC2\xA0");
  // The SDK spells new levels with a minor number.
  level.consume_back(".0");
  if (level.getAsInteger(10, vm.apiLevel) || vm.apiLevel > HighestLevel)
    throw InputError(concat(quote(vm.text),
                            " is not a VM: write an API level and no flags, as in 'android 26'"));
  if (vm.apiLevel < OldestLevel)
    throw InputError(concat(quote(vm.text), " is not modelled, as ART starts at API level ",
                            OldestLevel, levelOfRelease(vm.apiLevel)));
  // Both words of the header, and references, take 4 bytes on every device.
  vm.wordSize = 4;
  vm.isHotSpot = vm.compressedOops = vm.compressedClassPointers = vm.enableContended = false;
  vm.implications.emplace_back("layouts are the same on 32-bit and 64-bit devices");
  return vm;
}

} // namespace jvmlayout
