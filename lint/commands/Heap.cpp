#include "Command.h"
#include "output/HeapReport.h"

namespace jvmlayout {
namespace {

namespace cl = llvm::cl;

ExitStatus runHeap();

Command heap("heap", "Show what the objects of a heap dump would take on each VM",
             "jvm-layout heap app.hprof --top 20 --vm 17 --vm '25 -XX:+UseCompactObjectHeaders'",
             runHeap);

enum class Format : uint8_t { Text, Json, Html };

cl::opt<std::string> dump(cl::Positional, cl::Required, cl::desc("<dump.hprof[.gz]>"),
                          cl::sub(heap), cl::cat(optionCategory()));
cl::list<std::string> deep("deep",
                           cl::desc("Add the bytes reachable from this class's instances "
                                    "(repeatable; needs 24 bytes of memory for each object in the "
                                    "dump, and 4 for each reference)"),
                           cl::value_desc("class"), cl::sub(heap), cl::cat(optionCategory()));
cl::opt<unsigned> top("top", cl::desc("List only this many classes and gaps (default: all)"),
                      cl::value_desc("count"), cl::sub(heap), cl::cat(optionCategory()));
cl::opt<Format> format("format", cl::desc("Output format"),
                       cl::values(clEnumValN(Format::Text, "text", "tables (default)"),
                                  clEnumValN(Format::Json, "json", "for programs"),
                                  clEnumValN(Format::Html, "html", "a page with byte maps")),
                       cl::sub(heap), cl::cat(optionCategory()));

ExitStatus runHeap() {
  const std::unique_ptr<Project> project = loadProject();
  const HeapCosts costs(dump, *project, deep);
  const size_t listed = top.getNumOccurrences() > 0 ? top.getValue() : SIZE_MAX;
  if (format == Format::Json)
    writeHeapAsJson(llvm::outs(), costs, listed);
  else if (format == Format::Html)
    writeHeapAsHtml(llvm::outs(), costs, listed);
  else
    writeHeapAsText(llvm::outs(), costs, listed);
  return Clean;
}

} // namespace
} // namespace jvmlayout
