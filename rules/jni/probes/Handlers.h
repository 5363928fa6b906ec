#pragma once

#include "ir/Procedure.h"

#include <map>

namespace jvmlayout {

/// Determines from control flow alone where a C++ exception can be caught. A handler that passes
/// its exception to a function that rethrows it only reports failures, as at a library boundary,
/// and does not count as recovery.
class Handlers {
public:
  /// Whether execution can continue normally after `call` throws.
  bool canResumeAfter(const ir::Point &call);

private:
  struct Ends {
    bool returns = false, unwinds = false;
  };

  Ends getExitsAfter(const ir::Point &call);
  bool reportsIn(const ir::Procedure &procedure, ir::BlockId block);
  bool reports(const ir::Procedure &procedure);

  std::map<ir::Point, bool> resumes;
  llvm::DenseMap<const ir::Procedure *, bool> reporters;
};

} // namespace jvmlayout
