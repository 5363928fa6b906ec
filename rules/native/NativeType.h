#pragma once

#include <cstdint>
#include <string>

namespace jvmlayout {

/// A C or C++ type on its target, with atomics and qualifiers looked through.
struct NativeType {
  enum Kind : uint8_t { Void, Integer, Floating, Pointer, Array, Record, Other };

  /// The `jniName` of `void *` and of null, which pass for any reference.
  static constexpr const char *AnyPointer = "*";

  Kind kind = Other;
  uint64_t bits = 0;
  std::string spelling;
  /// The most specific name from jni.h that it goes by, such as `jstring` or `JNIEnv *`.
  std::string jniName;
  bool isSigned = false;

  uint64_t bytes() const { return (bits + 7) / 8; }
  bool isJniReference() const {
    return kind == Pointer && jniName.starts_with("j") && !jniName.ends_with("ID");
  }
  /// "'long' (a 4-byte integer)".
  std::string describe() const;
  bool operator==(const NativeType &) const = default;
};

/// Bytes of a file that a fix may replace. Empty when the text comes from a macro.
struct TextRange {
  std::string file;
  uint32_t offset = 0;
  uint32_t length = 0;

  explicit operator bool() const { return !file.empty(); }
  auto operator<=>(const TextRange &) const = default;
};

} // namespace jvmlayout
