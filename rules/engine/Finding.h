#pragma once

#include "native/Facts.h"

#include <array>
#include <memory>

namespace jvmlayout {

enum class Level : uint8_t { Remark, Warning, Error };
StringRef getName(Level level);

struct Edit {
  TextRange range;
  std::string replacement;

  auto operator<=>(const Edit &) const = default;
};

/// Copies share the list, as each of a struct's members may have a finding with the whole fix.
class Edits {
public:
  Edits(std::vector<Edit> edits)
      : shared(std::make_shared<const std::vector<Edit>>(std::move(edits))) {}
  Edits(std::initializer_list<Edit> edits) : Edits(std::vector(edits)) {}

  const Edit *begin() const { return shared->data(); }
  const Edit *end() const { return begin() + size(); }
  const Edit &front() const { return shared->front(); }
  size_t size() const { return shared->size(); }
  bool empty() const { return shared->empty(); }
  bool operator==(const Edits &other) const {
    return shared == other.shared || *shared == *other.shared;
  }

private:
  std::shared_ptr<const std::vector<Edit>> shared;
};

/// Edits that belong together, all in one file. Several findings may carry the same fix.
struct Fix {
  std::string title;
  Edits edits;
  /// The identifiers by which other code names the struct or constant that it changes.
  std::vector<std::string> names;
  bool changesStruct = false;
  /// Why it may change the meaning of other code. Only a proof that it cannot may clear this.
  std::string unsafeReason = "it is not proved to leave other code unchanged";

  /// A fix that is not safe is a suggestion.
  bool isSafe() const { return unsafeReason.empty(); }
  const std::string &file() const { return edits.front().range.file; }
};

struct Finding {
  StringRef check;
  Level level = Level::Error;
  /// Line 0 for a class that only a class file declares.
  FileLocation location;
  std::string message;
  std::vector<std::string> vms;
  /// Those of the first VM, where the VMs differ.
  std::optional<int64_t> expected;
  std::optional<int64_t> actual;
  std::vector<DiagnosticNote> notes;
  std::optional<Fix> fix;
  /// In an audit, the bytes that each instance loses. Costlier findings come first.
  uint32_t cost = 0;
  /// Those in which it holds, where a run has several compile databases.
  std::vector<std::string> builds;
  /// Whether the fault lies in where the VMs put things.
  bool restsOnLayout = false;
  /// False if it does, and one of `vms` was never measured.
  bool isMeasured = true;
  /// Those on which it holds, for a JNA or FFM declaration.
  std::vector<std::string> targets;

  /// Its notes are the steps of a path, in order.
  bool notesArePath = false;
  /// A second location at which a suppression comment or a baseline entry hides the finding.
  std::optional<FileLocation> secondaryLocation;

  /// Replaces the fix. A suggestion gets a note with its title and its `unsafeReason`.
  void setFix(Fix newFix);
  /// Removes the fix, and adds a note with `reason` unless that is empty.
  void rejectFix(const std::string &reason);
  /// Turns a safe fix into a suggestion, unless `reason` is empty.
  void markFixUnsafe(const std::string &reason);
  /// Whether it is the note that `setFix` adds.
  static bool isSuggestionNote(const DiagnosticNote &note);
};

/// What a run looked at.
struct CheckCounts {
  enum Kind : uint8_t {
    Classes,
    Mirrors,
    Constants,
    Lookups,
    Accesses,
    Natives,
    Operands,
    Structs,
    Functions,
    KindCount
  };

  std::array<size_t, KindCount> counts{};

  /// The key in JSON, which is also the plural noun.
  static StringRef getName(Kind kind);
  size_t total() const;
};

struct Results {
  /// By place.
  std::vector<Finding> findings;
  std::vector<DiagnosticNote> unchecked;
  CheckCounts checked;
  bool allChecksOff = false;

  /// Sorts the findings and what is unchecked, and drops repeats.
  void normalise();
  void append(Results other);
};

enum class FixSelection : uint8_t { SafeOnly, WithSuggestions };

/// For each finding, whether its fix is among those that are applied together. A fix that repeats
/// or overlaps a selected one is left out, and safe fixes are selected first.
std::vector<bool> selectCompatibleFixes(ArrayRef<Finding> findings, FixSelection selection);

} // namespace jvmlayout
