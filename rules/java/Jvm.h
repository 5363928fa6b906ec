#pragma once

#include "java/Classes.h"
#include "model/Layout.h"

#include "llvm/ADT/DenseMap.h"

namespace jvmlayout {

/// One VM with its classes, which it lays out on demand.
class Jvm {
public:
  /// `layoutBytes` counts the memory that the layouts of all VMs take, which is limited.
  Jvm(Vm vm, std::shared_ptr<Classes> classes, uint64_t &layoutBytes)
      : settings(std::move(vm)), visible(std::move(classes)), layoutBytes(layoutBytes) {}

  const Vm &vm() const { return settings; }
  const std::string &name() const { return settings.name; }
  Classes &classes() { return *visible; }

  /// Throws Undecided for an interface, or when a superclass or the release's rules are missing.
  const Layout &getLayout(const JavaClass &javaClass);

  /// For a class that the user named. Throws InputError, with the nearest names, for an unknown
  /// class, and with the reason for one that cannot be laid out.
  const Layout &requireLayout(StringRef className);

private:
  Vm settings;
  /// Shared between the VMs of one release.
  std::shared_ptr<Classes> visible;
  uint64_t &layoutBytes;
  llvm::DenseMap<const JavaClass *, std::unique_ptr<Layout>> layouts;
};

} // namespace jvmlayout
