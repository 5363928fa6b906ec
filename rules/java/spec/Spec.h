#pragma once

#include "model/JavaClass.h"
#include "model/Vm.h"
#include "support/FileLocation.h"
#include "support/Suppression.h"

#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

constexpr StringRef SpecFileName = "jvm-layout.yaml";
constexpr uint64_t LargestSpec = 16U << 20;

struct SpecText {
  std::string text;
  FileLocation location;
};

struct SpecField {
  Field field;
  FileLocation location;
  /// What the field refers to, such as `int[16]` or a class's name.
  std::optional<SpecText> holds;
};

struct Pin {
  /// Absent when the instance size is pinned.
  std::optional<SpecText> field;
  /// Empty when the value holds on every VM.
  std::string vm;
  uint32_t value = 0;
  FileLocation location;
};

struct SpecBinding {
  bool isCopy = false;
  SpecText record;
};

struct SpecClass {
  /// With dots for slashes, but otherwise as written.
  std::string name;
  FileLocation location;
  std::optional<SpecText> extends;
  std::optional<SpecText> outer;
  /// Where `fields` stands. Without that key, the fields come from the class path.
  std::optional<FileLocation> fieldList;
  std::vector<SpecField> fields;
  std::optional<FileLocation> contended;
  bool isAbstract = false;
  /// The named @Contended groups in constant pool order, where that is given.
  std::vector<std::string> groupOrder;
  std::vector<SpecBinding> bindings;
  std::vector<Pin> pins;
  std::vector<std::vector<SpecText>> apart;
};

/// An entry of `foreign`: a native library that Java mirrors with JNA or FFM.
struct SpecLibrary {
  struct Binding {
    SpecText java;
    SpecText c;
  };

  FileLocation location;
  /// Paths, or names in angle brackets.
  std::vector<SpecText> headers;
  /// Never empty.
  std::vector<SpecText> targets;
  std::vector<std::string> flags;
  /// Globs. None stands for every class.
  std::vector<SpecText> classes;
  std::vector<Binding> bindings;
};

/// The key `android`. All but `platform` serve ProGuard's users on HotSpot too.
struct SpecAndroid {
  std::optional<SpecText> platform;
  std::vector<SpecText> shrunk;
  std::optional<SpecText> mapping;
  std::vector<SpecText> keepRules;
};

/// The content of a `jvm-layout.yaml`. Paths are as written, relative to `directory`.
struct Spec {
  std::string file;
  std::string directory;
  std::vector<Vm> vms;
  std::vector<SpecText> classpath;
  std::vector<SpecText> javaHomes;
  SpecText checks{"*", {}};
  unsigned cacheLine = 64;
  std::vector<std::string> implementedElsewhere;
  /// `jni-failures: all`.
  bool countsAllJniFailures = false;
  std::vector<std::string> exclude;
  std::vector<SpecClass> classes;
  std::vector<SpecText> sources;
  std::vector<SpecLibrary> foreign;
  SpecAndroid android;
  std::vector<Suppression> suppressions;

  /// `source` is canonical.
  bool excludes(StringRef source) const;
};

/// Both throw InputError with the line and column of the first fault.
Spec readSpec(const std::string &file);
Spec parseSpec(StringRef bytes, const std::string &file);

/// The keys that the reader accepts at each level.
ArrayRef<StringRef> specKeys();
ArrayRef<StringRef> specClassKeys();
ArrayRef<StringRef> specFieldKeys();
ArrayRef<StringRef> specLibraryKeys();

} // namespace jvmlayout
