#include "model/hotspot/Releases.h"

#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace jvmlayout {
namespace {

constexpr unsigned Open = 999;

constexpr std::array Measured{8U, 9U, 10U, 11U, 17U, 20U, 21U, 22U, 23U, 24U, 25U, 26U, 27U};
constexpr std::array MeasuredIn32Bit{8U, 11U, 17U, 21U, 25U, 27U};

constexpr auto Flags = std::to_array<VmFlag>({
    {"UseCompressedOops", FlagKind::Toggle, 6, Open, Open},
    {"UseCompressedClassPointers", FlagKind::Toggle, 8, 26, 27},
    {"UseCompactObjectHeaders", FlagKind::Toggle, 24, Open, Open},
    {"ObjectAlignmentInBytes", FlagKind::Size, 6, Open, Open},
    {"FieldsAllocationStyle", FlagKind::Size, 6, 14, 15},
    {"CompactFields", FlagKind::Toggle, 6, 14, 15},
    {"UseEmptySlotsInSupers", FlagKind::Toggle, 15, 23, 24},
    {"UseNewFieldLayout", FlagKind::Toggle, 15, 15, 16},
    {"EnableContended", FlagKind::Toggle, 8, Open, Open},
    {"RestrictContended", FlagKind::Toggle, 8, Open, Open},
    {"ContendedPaddingWidth", FlagKind::Size, 8, Open, Open},
    {"LockingMode", FlagKind::Size, 21, 25, 26},
    {"UseObjectMonitorTable", FlagKind::Toggle, 24, Open, Open},
    {"UseZGC", FlagKind::Toggle, 11, Open, Open},
    // These bear on layout only through the heap's size, and vendors backport some of them, so
    // no release is told that it is too old for one.
    {"UseSerialGC", FlagKind::Toggle, 6, Open, Open},
    {"UseParallelGC", FlagKind::Toggle, 6, Open, Open},
    {"UseConcMarkSweepGC", FlagKind::Toggle, 6, 13, Open},
    {"UseG1GC", FlagKind::Toggle, 6, Open, Open},
    {"UseShenandoahGC", FlagKind::Toggle, 6, Open, Open},
    {"UseEpsilonGC", FlagKind::Toggle, 6, Open, Open},
    {"G1HeapRegionSize", FlagKind::Size, 6, Open, Open},
    {"AggressiveHeap", FlagKind::Toggle, 6, 26, Open},
    {"MaxHeapSize", FlagKind::Size, 6, Open, Open},
    {"InitialHeapSize", FlagKind::Size, 6, Open, Open},
    {"MinHeapSize", FlagKind::Size, 6, Open, Open},
    {"ErgoHeapSizeLimit", FlagKind::Size, 6, Open, Open},
    {"MaxRAM", FlagKind::Size, 6, 26, Open},
    {"MaxRAMPercentage", FlagKind::Percent, 6, Open, Open},
    {"MinRAMPercentage", FlagKind::Percent, 6, Open, Open},
    {"InitialRAMPercentage", FlagKind::Percent, 6, Open, Open},
    {"MaxRAMFraction", FlagKind::Size, 6, 22, 23},
    {"MinRAMFraction", FlagKind::Size, 6, 22, 23},
    {"InitialRAMFraction", FlagKind::Size, 6, 22, 23},
});

constexpr auto FixedOffsetClasses = std::to_array<StringRef>(
    {"AssertionStatusDirectives", "Class", "ClassLoader", "StackTraceElement", "String",
     "Throwable", "Boolean", "Character", "Float", "Double", "Byte", "Short", "Integer", "Long",
     "ref.Reference", "ref.SoftReference"});

/// A release and update as one ordered number.
constexpr unsigned version(unsigned release, unsigned update = 0) {
  return release * 1000 + update;
}
constexpr unsigned through(unsigned release) { return version(release, 999); }
unsigned getVersion(const Vm &vm) {
  return version(vm.release, std::min(vm.update.value_or(999), 999U));
}

struct Injection {
  StringRef owner;
  StringRef name;
  /// A descriptor, or NativePointer.
  StringRef type;
  unsigned first;
  unsigned last = through(Open);
};

constexpr StringRef NativePointer = "ptr";
/// A VM with no flight recorder injects no field of this name.
constexpr StringRef RecorderEpoch = "jfr_epoch";
constexpr StringRef Reference = "Ljava/lang/Object;";
constexpr StringRef CallSiteContext = "java.lang.invoke.MethodHandleNatives$CallSiteContext";

/// In the order in which the JVM appends them.
constexpr auto Injections = std::to_array<Injection>({
    {"java.lang.Class", "klass", NativePointer, version(8)},
    {"java.lang.Class", "array_klass", NativePointer, version(8)},
    {"java.lang.Class", "oop_size", "I", version(8)},
    {"java.lang.Class", "static_oop_field_count", "I", version(8)},
    {"java.lang.Class", "protection_domain", Reference, version(8), through(24)},
    {"java.lang.Class", "init_lock", Reference, version(8), through(8)},
    {"java.lang.Class", "signers", Reference, version(8), through(23)},
    {"java.lang.Class", "source_file", Reference, version(11)},
    {"java.lang.Class", "init_lock", Reference, version(21, 5), through(21)},
    {"java.lang.Class", "init_lock", Reference, version(23)},
    {"java.lang.ClassLoader", "loader_data", NativePointer, version(8)},
    {"java.lang.Module", "module_entry", NativePointer, version(9)},
    {"java.lang.StackFrameInfo", "version", "S", version(9)},
    {"java.lang.String", "flags", "B", version(17)},
    {"java.lang.InternalError", "during_unsafe_access", "Z", version(17)},
    {"java.lang.Thread", "jvmti_thread_state", NativePointer, version(20)},
    {"java.lang.Thread", "jvmti_VTMS_transition_disable_count", "I", version(21), through(25)},
    {"java.lang.Thread", "vthread_transition_disable_count", "I", version(26)},
    {"java.lang.Thread", "jvmti_is_in_VTMS_transition", "Z", version(21), through(25)},
    {"java.lang.Thread", "is_in_vthread_transition", "Z", version(26)},
    {"java.lang.Thread", RecorderEpoch, "S", version(20)},
    {"java.lang.VirtualThread", "objectWaiter", NativePointer, version(24)},
    {"java.lang.invoke.MemberName", "vmloader", Reference, version(8), through(9)},
    {"java.lang.invoke.MemberName", "vmindex", NativePointer, version(8)},
    {"java.lang.invoke.MemberName", "vmtarget", NativePointer, version(8), through(9)},
    {"java.lang.invoke.ResolvedMethodName", "vmholder", Reference, version(10), through(21)},
    {"java.lang.invoke.ResolvedMethodName", "vmtarget", NativePointer, version(10)},
    {CallSiteContext, "vmdependencies", NativePointer, version(9)},
    {CallSiteContext, "last_cleanup", "J", version(17)},
    {"java.lang.invoke.CallSite", "vmdependencies", NativePointer, version(21, 9), through(21)},
    {"java.lang.invoke.CallSite", "last_cleanup", "J", version(21, 9), through(21)},
    {"java.lang.invoke.CallSite", "vmdependencies", NativePointer, version(24)},
    {"java.lang.invoke.CallSite", "last_cleanup", "J", version(24)},
    {"java.lang.reflect.Field", RecorderEpoch, "I", version(27)},
    {"jdk.internal.reflect.ConstantPool", "vmholder", Reference, version(26)},
    {"jdk.internal.vm.StackChunk", "cont", Reference, version(20)},
    {"jdk.internal.vm.StackChunk", "flags", "B", version(20)},
    {"jdk.internal.vm.StackChunk", "pc", NativePointer, version(20)},
    {"jdk.internal.vm.StackChunk", "maxThawingSize", "I", version(20)},
    {"jdk.internal.vm.StackChunk", "lockStackSize", "B", version(24)},
    {"jdk.internal.vm.StackChunk", "atKlassInit", "Z", version(26)},
    {"jdk.internal.vm.StackChunk", "hasArgsAtTop", "Z", version(26)},
});

Field addedField(StringRef name, StringRef descriptor, FieldOrigin origin) {
  Field field;
  field.name = name.str();
  field.descriptor = descriptor.str();
  field.origin = origin;
  return field;
}

std::vector<Field> fieldsOfInjections(StringRef pointerDescriptor) {
  std::vector<Field> fields;
  fields.reserve(Injections.size());
  for (const Injection &row : Injections)
    fields.push_back(addedField(row.name, row.type == NativePointer ? pointerDescriptor : row.type,
                                FieldOrigin::Injected));
  return fields;
}

bool injects(const Injection &row, unsigned version) {
  return row.first <= version && version <= row.last;
}

/// An unmeasured release is taken to match the measured ones around it where those agree. With no
/// measured release on one side, the nearest stands in for both.
bool injectionsAreKnown(unsigned release, StringRef className) {
  if (llvm::is_contained(Measured, release))
    return true;
  const auto *above = llvm::upper_bound(Measured, release);
  const bool enclosed = above != Measured.begin() && above != Measured.end();
  const unsigned newer = version(above == Measured.end() ? Measured.back() : *above);
  const unsigned older = enclosed ? through(*std::prev(above)) : newer;
  return llvm::none_of(Injections, [&](const Injection &row) {
    return row.owner == className &&
           (enclosed ? injects(row, older) != injects(row, newer) : injects(row, newer));
  });
}

} // namespace

ArrayRef<unsigned> measuredReleases() { return Measured; }

bool isReleaseMeasured(const Vm &vm) {
  if (vm.variant == VmVariant::Minimal || (vm.processor && !vm.processor->isMeasured))
    return false;
  return vm.wordSize == 8 ? llvm::is_contained(Measured, vm.release)
                          : llvm::is_contained(MeasuredIn32Bit, vm.release);
}

bool isMarkWordMeasured(const Vm &vm) { return vm.wordSize == 8 && isMeasured(vm); }

ArrayRef<VmFlag> vmFlags() { return Flags; }

unsigned heapMarginMiB(const Vm &vm, StringRef collector, bool regionSizeGiven) {
  if (collector == "UseShenandoahGC")
    return vm.release == 26 ? 64 : 32;
  if (collector != "UseG1GC")
    return collector == "UseEpsilonGC" && vm.release >= 26 ? 1 : 2;
  // The margin is G1's largest region, which grew in 18. From 25, and in late updates of 21, the
  // large ones count only when a region size is asked for.
  const bool onRequest =
      vm.release >= 25 || (vm.release == 21 && getVersion(vm) >= version(21, 13));
  return vm.release >= 18 && (!onRequest || regionSizeGiven) ? 512 : 32;
}

StringRef contendedAnnotation(unsigned release) {
  return release <= 8 ? "Lsun/misc/Contended;" : "Ljdk/internal/vm/annotation/Contended;";
}

bool hasFixedOffsets(StringRef className) {
  return className.consume_front("java.lang.") && llvm::is_contained(FixedOffsetClasses, className);
}

std::vector<const Field *> injectedFields(const Vm &vm, StringRef className) {
  if (llvm::none_of(Injections, [&](const Injection &row) { return row.owner == className; }))
    return {};
  if (!injectionsAreKnown(vm.release, className))
    throw Undecided(
        concat("the fields that JDK ", vm.release, " injects into ", className, " are not known"));
  static const std::vector<Field> wide = fieldsOfInjections("J");
  static const std::vector<Field> narrow = fieldsOfInjections("I");
  std::vector<const Field *> fields;
  for (const auto &[index, row] : llvm::enumerate(Injections))
    if (row.owner == className && injects(row, getVersion(vm)) &&
        (row.name != RecorderEpoch || vm.hasFlightRecorder()))
      fields.push_back(&(vm.wordSize == 8 ? wide : narrow)[index]);
  return fields;
}

bool isEventRoot(const Vm &vm, StringRef className) {
  return vm.hasFlightRecorder() && (className == "jdk.jfr.Event" ||
                                    (vm.release >= 11 && className == "jdk.internal.event.Event"));
}

ArrayRef<Field> eventFields() {
  static const std::array fields{addedField("startTime", "J", FieldOrigin::Event),
                                 addedField("duration", "J", FieldOrigin::Event)};
  return fields;
}

} // namespace jvmlayout
