#include "analysis/symbolic/Print.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

using ir::Location;

constexpr auto PreconditionNames = std::to_array<StringRef>(
    {"no exception", "no critical region", "no failed look-up", "an open frame", "a Java frame",
     "a detached thread", "its own JNIEnv", "live", "strong", "not null", "deletable", "valid",
     "unmoved", "releasable", "a held monitor", "lent", "tested"});
static_assert(PreconditionNames.size() == Precondition::Tested + 1);
constexpr auto TraitNames = std::to_array<StringRef>(
    {"exception", "pinned", "committed", "region closed", "reference", "frame", "current frame",
     "monitor", "attachment", "at thread exit", "lent", "raw", "last call"});
static_assert(TraitNames.size() == static_cast<size_t>(StateTrait::TestedNull));

class Printer {
public:
  explicit Printer(const State &state) : terms(state.terms), program(state.program) {
    for (const ir::Procedure &procedure : program.graph.procedures())
      for (const ir::Instruction &each : procedure.function.instructions)
        if (each.op == ir::Op::Global || each.op == ir::Op::Member)
          names[each.key()] = procedure.module.texts[each.text];
  }

  std::string formatTrace(TraceId trace) const {
    const ir::Point leaf = program.traces.leaf(trace);
    return leaf ? concat(jniFunctionAt(leaf).name, "@", leaf.location().line) : "";
  }

  std::string formatLocation(LocationId id) const {
    const Location location = terms.locations[id];
    switch (location.kind) {
    case Location::Global:
      return names.lookup(location.key).str();
    case Location::Pointee:
      return "*" + formatTerm(location.key);
    case Location::Trait:
      return concat(TraitNames[terms.locations[location.parent].key],
                    location.key == 0 ? "" : " of " + formatTerm(location.key));
    case Location::Member:
      return concat(formatLocation(location.parent), ".", names.lookup(location.key));
    case Location::Element:
    case Location::Indexed:
      return concat(formatLocation(location.parent), "[",
                    location.kind == Location::Element ? std::to_string(location.key)
                                                       : formatTerm(location.key),
                    "]");
    default:
      return location.kind == Location::Local ? "local" : "globals";
    }
  }

  std::string formatTerm(TermId id) const {
    const Term &term = terms[id];
    switch (term.kind) {
    case Term::Constant:
      return std::to_string(term.number);
    case Term::Null:
      return concat("null(", formatTrace(term.trace), ")");
    case Term::Address:
      return "&" + formatLocation(term.location);
    case Term::Parameter:
      return term.number < ir::FirstParameter
                 ? (term.number == ir::ObjectParameter ? "this" : "result")
                 : concat("p", term.number - ir::FirstParameter + 1);
    case Term::Initial:
      return concat("old(", formatLocation(term.location), ")");
    case Term::Operation:
      return concat("(", formatTerm(term.left), " ",
                    getSpelling(static_cast<ir::Operator>(term.number)), " ",
                    formatTerm(term.right), ")");
    case Term::TypeState:
      return concat("state ", term.number, "(", formatTrace(term.trace), ")");
    default:
      return concat("new(", formatTrace(term.trace), ")");
    }
  }

  std::string formatCondition(Bdd condition) const {
    if (condition.isAlways() || condition.isNever())
      return condition.isAlways() ? "" : " never";
    std::vector<std::string> ways;
    collectConjunctions(condition, "", ways);
    return " if " + llvm::join(ways, " or ");
  }

  std::string formatValueSet(const GuardedValueSet &value) const {
    return llvm::join(llvm::map_range(value,
                                      [&](const GuardedValue &guardedValue) {
                                        return formatTerm(guardedValue.term) +
                                               formatCondition(guardedValue.when);
                                      }),
                      "; ");
  }

private:
  void collectConjunctions(Bdd condition, const std::string &way,
                           std::vector<std::string> &ways) const {
    if (condition.isAlways())
      ways.push_back(way);
    if (condition.isAlways() || condition.isNever())
      return;
    const AtomId id = condition.atoms().front();
    const Atom &atom = terms.atoms[id];
    for (const bool value : {true, false}) {
      const std::string test =
          atom.kind == Atom::InRange
              ? concat(formatTerm(atom.term), value ? " <= " : " > ", atom.bounds.front(),
                       atom.bounds.size() > 1 ? "..." : "")
              : concat(value ? "" : "not ", atom.kind == Atom::Likely ? "likely " : "",
                       atom.trace == 0 ? "chosen" : formatTrace(atom.trace));
      collectConjunctions(condition.cofactor([&](AtomId each) {
        return each == id ? std::optional(value) : std::nullopt;
      }),
                          way.empty() ? test : concat(way, " and ", test), ways);
    }
  }

  const Terms &terms;
  const ProgramContext &program;
  llvm::DenseMap<ir::Key, StringRef> names;
};

} // namespace

void print(llvm::raw_ostream &out, const State &state, const Summary &summary) {
  const Printer printer(state);
  out << "summary of " << state.procedure.function.name << "\n  returns"
      << printer.formatCondition(summary.returns) << "\n";
  if (!summary.throws.isNever())
    out << "  throws" << printer.formatCondition(summary.throws) << "\n";
  if (state.store.isWritten(state.result))
    out << "  result = " << printer.formatValueSet(summary.result) << "\n";
  for (const Precondition &precondition : summary.preconditions)
    out << "  needs " << PreconditionNames[precondition.kind]
        << (precondition.subject == 0 ? "" : " " + printer.formatTerm(precondition.subject))
        << " for " << printer.formatTrace(precondition.trace)
        << printer.formatCondition(precondition.when) << "\n";
  for (const Summary::Overwrite &overwrite : summary.overwrites)
    out << "  overwrites " << printer.formatLocation(overwrite.location)
        << printer.formatCondition(overwrite.when) << "\n";
  for (const Summary::Write &write : summary.writes)
    out << "  " << printer.formatLocation(write.location) << " = "
        << printer.formatValueSet(write.value) << "\n";
  for (const State::LatentReport &each : summary.latentReports)
    out << "  fault from " << printer.formatTrace(each.bugReport.cause)
        << printer.formatCondition(each.possible) << "\n";
}

} // namespace jvmlayout
