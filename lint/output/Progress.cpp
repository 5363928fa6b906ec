#include "output/Progress.h"

namespace jvmlayout {
namespace {

constexpr StringRef EraseLine = "\r\x1B[K";

} // namespace

// A terminal without colours, such as TERM=dumb, would print the escape code as text.
Progress::Progress(StringRef activity, size_t total, StringRef unit)
    : activity(activity), unit(unit), total(total),
      isShown(total > 1 && llvm::errs().has_colors()) {
  show();
}

Progress::~Progress() {
  if (isShown)
    llvm::errs() << EraseLine;
}

void Progress::advance() {
  const std::lock_guard lock(mutex);
  ++done;
  show();
}

void Progress::show() const {
  if (isShown)
    llvm::errs() << concat(EraseLine, "jvm-layout: ", activity, " ", done, " of ", total, " ",
                           unit);
}

} // namespace jvmlayout
