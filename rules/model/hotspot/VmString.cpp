#include "model/hotspot/VmString.h"
#include "model/hotspot/Releases.h"
#include "model/hotspot/VmFlags.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/StringSaver.h"

#include <algorithm>

namespace jvmlayout {
namespace {

constexpr double MiB = 1 << 20;
constexpr double SmallestHeap = MiB;

unsigned numberInRange(const VmFlags &flags, StringRef name, unsigned fallback, unsigned least,
                       unsigned most) {
  const double value = flags.number(name).value_or(fallback);
  if (value < least || value > most)
    throw InputError(concat(name, " must be from ", least, " to ", most));
  return static_cast<unsigned>(value);
}

StringRef defaultCollector(const Vm &vm) {
  if (vm.variant != VmVariant::Standard && vm.release <= 17)
    return "UseSerialGC";
  return vm.release >= 9 ? "UseG1GC" : "UseParallelGC";
}

StringRef chooseCollector(const Vm &vm, const VmFlags &flags) {
  std::vector<std::string> chosen;
  StringRef collector = defaultCollector(vm);
  for (const StringRef name : {"UseSerialGC", "UseParallelGC", "UseConcMarkSweepGC", "UseG1GC",
                               "UseZGC", "UseShenandoahGC", "UseEpsilonGC"}) {
    if (flags.toggle(name).value_or(false)) {
      chosen.push_back(name.str());
      collector = name;
    }
  }
  if (chosen.size() > 1)
    throw InputError(concat(formatList(chosen), " select different collectors; keep one"));
  return collector;
}

/// The largest heap that 32-bit references can address, less what the collector's alignment takes.
double compressedHeapLimit(const Vm &vm, const VmFlags &flags, StringRef collector) {
  const unsigned margin = heapMarginMiB(vm, collector, flags.has("G1HeapRegionSize"));
  return (4096.0 * vm.objectAlignment - margin) * MiB;
}

/// The heap that RAM-relative flags ask for. Throws when that depends on the host.
double heapSizedFromRam(const Vm &vm, const VmFlags &flags, double limit) {
  auto dependsOnHost = [](StringRef flag) {
    return InputError(concat(flag, " sizes the heap from the host's RAM, which leaves open whether "
                                   "references are compressed; add -Xmx, or "
                                   "-XX:+UseCompressedOops or -XX:-UseCompressedOops"));
  };
  if (flags.has("UseCompressedOops"))
    return 0;
  if (flags.toggle("AggressiveHeap").value_or(false))
    throw dependsOnHost("AggressiveHeap");
  // Until 13, such a heap is capped so that compressed references stay on.
  const double cap = flags.number("ErgoHeapSizeLimit").value_or(0);
  if (vm.release < 13 || (cap > 0 && cap <= limit))
    return 0;
  if (const std::optional<double> ram = flags.number("MaxRAM")) {
    const double byFraction = 100 / std::max(1.0, flags.number("MaxRAMFraction").value_or(4));
    return *ram * flags.number("MaxRAMPercentage").value_or(byFraction) / 100;
  }
  for (const VmFlag &flag : vmFlags())
    if (flag.name.contains("RAM") && flags.has(flag.name))
      throw dependsOnHost(flag.name);
  return 0;
}

void settleReferences(Vm &vm, const VmFlags &flags) {
  const StringRef collector = chooseCollector(vm, flags);
  const bool onByDefault = vm.release > 6 || vm.update.value_or(23) >= 23;
  vm.compressedOops = flags.toggle("UseCompressedOops").value_or(onByDefault);
  if (!vm.compressedOops)
    return;
  if (vm.variant == VmVariant::Zero && vm.release < 17) {
    vm.compressedOops = false;
    if (vm.release <= 11)
      vm.implications.emplace_back("up to JDK 11, the Zero VM never compresses references");
    else if (vm.whyUnmodelled.empty())
      vm.whyUnmodelled =
          concat("whether the Zero VM of JDK ", vm.release, " compresses references is not known");
    return;
  }
  if (collector == "UseZGC") {
    vm.compressedOops = false;
    vm.implications.emplace_back("UseZGC turns compressed references off");
    return;
  }
  const double limit = compressedHeapLimit(vm, flags, collector);
  double heap = std::max({flags.number("MaxHeapSize").value_or(0),
                          flags.number("InitialHeapSize").value_or(0),
                          flags.number("MinHeapSize").value_or(0)});
  if (heap <= limit && !flags.has("MaxHeapSize"))
    heap = std::max(heap, heapSizedFromRam(vm, flags, limit));
  if (heap > limit) {
    vm.compressedOops = false;
    vm.implications.push_back(concat("a heap above ", static_cast<uint64_t>(limit / MiB),
                                     " MiB turns compressed references off"));
  }
}

void settleHeader(Vm &vm, const VmFlags &flags) {
  vm.compressedClassPointers = flags.toggle("UseCompressedClassPointers").value_or(true);
  if (vm.compressedClassPointers && !vm.compressedOops && vm.release < 15) {
    vm.compressedClassPointers = false;
    vm.implications.emplace_back(
        "up to JDK 14, class pointers are compressed only when references are");
  }
  vm.compactHeaders = flags.toggle("UseCompactObjectHeaders").value_or(vm.release >= 27);
  if (vm.compactHeaders && !vm.compressedClassPointers) {
    vm.compactHeaders = false;
    vm.implications.emplace_back("-UseCompressedClassPointers turns compact headers off");
  }
}

/// Why a 32-bit VM would not start with these flags; empty if it would.
std::string obstacleTo32Bit(const VmFlags &flags) {
  for (const StringRef name : {"UseCompressedOops", "UseCompressedClassPointers",
                               "UseCompactObjectHeaders", "ObjectAlignmentInBytes", "UseZGC"})
    if (flags.has(name) && !flags.ignoreUnrecognized)
      return concat("a 32-bit VM has no flag ", name);
  for (const StringRef name : {"MaxHeapSize", "InitialHeapSize"})
    if (flags.number(name).value_or(0) > 4096 * MiB)
      return "a 32-bit VM cannot have a heap above 4 GiB";
  return "";
}

/// Zero knows nothing of the processor that it runs on.
unsigned defaultContendedPadding(const Vm &vm) {
  const bool followsProcessor = vm.processor && vm.variant != VmVariant::Zero;
  return followsProcessor ? vm.processor->contendedPadding : UsualContendedPadding;
}

StringRef getName(VmVariant variant) { return variant == VmVariant::Zero ? "Zero" : "minimal"; }

/// "a 32-bit JVM"; empty if the home gave nothing that bears on layout.
std::string takenFromHome(const Vm &vm, const VmFlags &flags) {
  const StringRef width = vm.wordSize == 4 && !vm.statedWordSize ? "32-bit " : "";
  if (!flags.variant && vm.variant != VmVariant::Standard)
    return concat("a ", width, getName(vm.variant), " VM");
  if (defaultContendedPadding(vm) != UsualContendedPadding && !flags.has("ContendedPaddingWidth"))
    return concat("a JVM for ", vm.processor->name, ", where @Contended pads by ",
                  defaultContendedPadding(vm), " bytes");
  return width.empty() ? "" : "a 32-bit JVM";
}

/// Settles the word size, the processor and the variant: by the flags, and else by the home.
void settleBuild(Vm &vm, const VmFlags &flags, const VmBuild &build) {
  const std::string obstacle = obstacleTo32Bit(flags);
  if (flags.wordSize == 4U && !obstacle.empty())
    throw InputError(obstacle);
  vm.statedWordSize = obstacle.empty() ? flags.wordSize : 8;
  vm.wordSize = vm.statedWordSize.value_or(build.wordSize());
  vm.variant = flags.variant.value_or(VmVariant::Standard);
  vm.isHotSpot = build.isHotSpot;

  const std::string home = "the Java home " + build.home;
  if (!build.unmodelled.empty()) {
    vm.whyUnmodelled =
        concat(home, " holds ", build.unmodelled, ", whose layouts are not modelled");
  } else if (vm.wordSize == build.wordSize()) {
    vm.processor = build.processor;
    vm.variant = flags.variant.value_or(build.variant);
    if (const std::string taken = takenFromHome(vm, flags); !taken.empty())
      vm.fromHome = vm.implications.emplace_back(concat(home, " holds ", taken));
  } else if (!flags.wordSize) {
    vm.fromHome = vm.implications.emplace_back(
        concat(home, " is 32-bit, but the layouts are 64-bit, as ", obstacle));
  }
  if (!vm.hasFlightRecorder())
    vm.implications.push_back(concat("the ", getName(vm.variant),
                                     " VM has no flight recorder, so events gain no fields"));
}

void settleFieldPlacement(Vm &vm, const VmFlags &flags) {
  vm.legacyLayout = !flags.toggle("UseNewFieldLayout").value_or(vm.release >= 15);
  vm.allocationStyle = numberInRange(flags, "FieldsAllocationStyle", 1, 0, 2);
  vm.compactFields = flags.toggle("CompactFields").value_or(true);
  vm.emptySlotsInSupers = flags.toggle("UseEmptySlotsInSupers").value_or(true);
  vm.enableContended = flags.toggle("EnableContended").value_or(vm.release >= 8);
  vm.restrictContended = flags.toggle("RestrictContended").value_or(true);
  const unsigned usualPadding = defaultContendedPadding(vm);
  vm.contendedPadding = numberInRange(flags, "ContendedPaddingWidth", usualPadding, 0, 8192);
  if (vm.contendedPadding % 8 != 0)
    throw InputError("ContendedPaddingWidth must be a multiple of 8");
  const bool missesArchive =
      !vm.emptySlotsInSupers || !vm.enableContended || vm.contendedPadding != usualPadding;
  if (missesArchive && vm.release >= 12 && !flags.sharingOff)
    vm.implications.emplace_back("JDK classes in the shared archive keep their default layout; "
                                 "the layouts shown for them hold with -Xshare:off");
}

void settleLocking(Vm &vm, const VmFlags &flags) {
  vm.locking =
      static_cast<Locking>(numberInRange(flags, "LockingMode", vm.release >= 23 ? 2 : 1, 0, 2));
  vm.monitorTable = flags.toggle("UseObjectMonitorTable").value_or(vm.release >= 27);
  if (vm.compactHeaders) {
    vm.locking = Locking::Lightweight;
    vm.monitorTable = true;
    vm.implications.emplace_back("compact headers imply lightweight locking and a monitor table");
  }
  vm.monitorTable &= vm.locking == Locking::Lightweight;
}

llvm::SmallVector<const char *> shellWords(StringRef text, llvm::StringSaver &saver) {
  // Text pasted from a web page often has no-break spaces.
  std::string line = llvm::join(llvm::split(text, "\xC2\xA0"), " ");
  // The tokenizer lets an open quote swallow the rest, which a last word of our own reveals.
  line += " \n.";
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  if (words.empty() || StringRef(words.pop_back_val()) != ".")
    throw InputError("a quote is not closed in the VM's flags");
  // A backslash that continued a pasted shell line sticks to the next word.
  for (const char *&word : words)
    word = StringRef(word).ltrim().data();
  return words;
}

} // namespace

Vm parseHotSpot(StringRef text, const VmBuild &build) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  const llvm::SmallVector<const char *> words = shellWords(text, saver);

  const std::optional<JavaVersion> version = parseJavaVersion(words.empty() ? "" : words.front());
  if (!version)
    throw InputError(concat(quote(text.trim()), " is not a VM: write a JDK release and then its "
                                                "flags, such as '21 -Xmx64g'"));
  if (version->release < OldestRelease || version->release > 999)
    throw InputError(concat("JDK ", version->release, " is not modelled; releases ", OldestRelease,
                            " to ", NewestRelease, " are"));

  Vm vm;
  vm.name = vm.text = text.trim().str();
  vm.release = version->release;
  vm.update = version->update ? version->update : build.update;
  const VmFlags flags(vm.release, ArrayRef(words).drop_front());
  vm.implications = flags.remarks;
  if (flags.number("MaxHeapSize").value_or(SmallestHeap) < SmallestHeap)
    throw InputError(
        "the maximum heap is too small for a JVM to start; give its unit, as in -Xmx64g");
  if (flags.has("MaxHeapSize") && flags.number("InitialHeapSize") > flags.number("MaxHeapSize"))
    throw InputError("the initial heap is larger than the maximum heap");
  settleBuild(vm, flags, build);
  if (vm.wordSize == 4) {
    vm.compressedOops = false;
    vm.compressedClassPointers = false;
  } else {
    vm.objectAlignment = numberInRange(flags, "ObjectAlignmentInBytes", 8, 8, 256);
    if (!llvm::isPowerOf2_32(vm.objectAlignment))
      throw InputError("ObjectAlignmentInBytes must be a power of two");
    settleReferences(vm, flags);
    settleHeader(vm, flags);
  }
  settleFieldPlacement(vm, flags);
  settleLocking(vm, flags);
  return vm;
}

} // namespace jvmlayout
