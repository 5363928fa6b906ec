#include "output/Json.h"

namespace jvmlayout {

llvm::Expected<llvm::json::Value> parseJson(StringRef text) {
  constexpr int DeepestNesting = 256;
  int depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"')
      inString = !inString;
    else if (inString)
      at += text[at] == '\\';
    else
      depth += (text[at] == '[' || text[at] == '{') - (text[at] == ']' || text[at] == '}');
    if (depth > DeepestNesting)
      return llvm::createStringError(std::errc::invalid_argument,
                                     "it nests deeper than the limit of %d", DeepestNesting);
  }
  return llvm::json::parse(*jsonText(text).getAsString());
}

} // namespace jvmlayout
