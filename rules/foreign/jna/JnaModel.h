#pragma once

#include "java/evaluator/Evaluator.h"
#include "model/foreign/Target.h"

namespace jvmlayout::foreign {

namespace jna {
constexpr StringRef ByReference = "com.sun.jna.ptr.ByReference";
constexpr StringRef Callback = "com.sun.jna.Callback";
constexpr StringRef IntegerType = "com.sun.jna.IntegerType";
constexpr StringRef Library = "com.sun.jna.Library";
constexpr StringRef Native = "com.sun.jna.Native";
constexpr StringRef NativeLong = "com.sun.jna.NativeLong";
constexpr StringRef NativeMapped = "com.sun.jna.NativeMapped";
constexpr StringRef Pointer = "com.sun.jna.Pointer";
constexpr StringRef PointerType = "com.sun.jna.PointerType";
constexpr StringRef StdCall = "com.sun.jna.AltCallingConvention";
constexpr StringRef Structure = "com.sun.jna.Structure";
constexpr StringRef StructureByReference = "com.sun.jna.Structure$ByReference";
constexpr StringRef StructureByValue = "com.sun.jna.Structure$ByValue";
constexpr StringRef Union = "com.sun.jna.Union";
constexpr StringRef WString = "com.sun.jna.WString";

// What the model keeps in objects, under names that Java source cannot give a field.
constexpr const char *Alignment = "#alignment";
constexpr const char *Mapper = "#mapper";
constexpr const char *Size = "#size";
constexpr const char *Content = "#content";
/// Of Win32's mappers: `W` or `A`.
constexpr const char *Suffix = "#suffix";

/// Why the result of `Structure.size()` is unknown.
constexpr StringRef OwnSize = "it depends on the size of a structure";
} // namespace jna

/// Stands in for JNA on one target, so its jar need not be on the class path.
class JnaModel : public bytecode::Model {
public:
  using Value = bytecode::Value;

  explicit JnaModel(const Target &target) : target(target) {}

  std::optional<Value> call(bytecode::Evaluator &evaluator,
                            const bytecode::Invocation &call) override;
  std::optional<Value> staticField(bytecode::Evaluator &evaluator, StringRef owner,
                                   StringRef name) override;
  bool replaces(StringRef className) const override;
  std::vector<StringRef> getSupertypes(StringRef className) const override;

  /// A call of `Native.load` or `Native.register`.
  struct Load {
    Value library;
    /// A map.
    Value options;
    /// The class of the outermost method that led to it.
    StringRef caller;
  };

  const Target &target;
  std::vector<Load> loads;

private:
  std::optional<Value> callNative(bytecode::Evaluator &evaluator, const bytecode::Invocation &call);

  /// The objects that JNA's static fields hold, so that each read gives the same one.
  llvm::StringMap<Value> constants;
};

/// A structure's public instance fields, those of its superclasses first.
std::vector<bytecode::Linked> getPublicFields(bytecode::Evaluator &evaluator, StringRef className);

} // namespace jvmlayout::foreign
