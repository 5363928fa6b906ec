#include "heap/HeapCosts.h"
#include "support/Errors.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

using namespace jvmlayout;

namespace {

/// The reader takes a path, and that way the fuzzer reaches the gzip layer too. Each input gets
/// a new file, because overwriting one makes some file systems wait for the disk.
struct ScratchFile {
  explicit ScratchFile(StringRef content) {
    int descriptor = 0;
    if (llvm::sys::fs::createTemporaryFile("fuzz", "hprof", descriptor, path))
      std::abort();
    remover.setFile(path);
    llvm::raw_fd_ostream(descriptor, true) << content;
  }

  llvm::SmallString<64> path;
  llvm::FileRemover remover;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const ScratchFile file({reinterpret_cast<const char *>(data), size});
  // Both placement algorithms, on releases whose JDKs are seldom installed to slow the run.
  static Project project(Spec(), {{}, {}, {"7 -d32", "27 -XX:ObjectAlignmentInBytes=256"}});
  try {
    const HeapCosts costs(file.path.str().str(), project, {"byte[]", "a.Node"});
    for (const DeepCost &deep : costs.deep)
      if (deep.objects > costs.instances || deep.byVm[0].padding > deep.byVm[0].bytes)
        std::abort();
  } catch (const InputError &) {
    return 0;
  } catch (const Undecided &) {
    return 0;
  }
  return 0;
}
