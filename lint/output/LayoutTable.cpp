#include "output/LayoutTable.h"

#include "output/LayoutRuns.h"
#include "output/Terminal.h"

#include "llvm/Support/FormatVariadic.h"

namespace jvmlayout {

std::string layoutTable(const Subject &subject) {
  const Vm &vm = subject.jvm->vm();
  std::string table = concat(printable(subject.name()), " on ", printable(quote(vm.name)), ": ",
                             subject.size(), " bytes");
  if (subject.deepSize)
    table += concat(" (", *subject.deepSize, " deep, with what it holds)");
  table += "\n  offset  size  content\n";
  const std::vector<ByteRun> runs = getRuns(subject);
  for (const ByteRun &run : runs)
    table += concat(llvm::formatv("  {0,6}  {1,4}  ", run.offset, run.size),
                    printable(run.description()), "\n");
  table += concat("  lost: ", getLoss(runs), "\n");
  if (!vm.fromHome.empty())
    table += concat("  ", printable(vm.fromHome), "\n");
  if (!isMeasured(vm))
    table += concat("  ", NeverMeasured, "\n");
  return table;
}

} // namespace jvmlayout
