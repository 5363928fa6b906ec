#pragma once

#include "java/Jvm.h"

namespace jvmlayout {

/// Collects what holds on each VM, so that one finding can speak for them all.
class PerVm {
public:
  void add(const Jvm &jvm, std::string clause, std::optional<int64_t> value = std::nullopt);

  bool empty() const { return names.empty(); }
  const std::vector<std::string> &vms() const { return names; }
  std::optional<int64_t> firstValue() const { return value; }
  /// Whether every VM that was added has the same clause.
  bool agree() const { return groups.size() == 1; }

  /// "at 20 on 'a' and 'b', and at 24 on 'c'". With `ofAll` VMs in play, a clause that holds on
  /// every one of them stands alone.
  std::string text(size_t ofAll = 0) const;

private:
  struct Group {
    std::string clause;
    std::vector<std::string> vms;
  };

  std::vector<Group> groups;
  std::vector<std::string> names;
  std::optional<int64_t> value;
};

} // namespace jvmlayout
