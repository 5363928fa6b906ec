#pragma once

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace jvmlayout {

/// A file's tokens as written, with comments and preprocessor lines, from a given offset on.
class RawTokens {
public:
  struct Token {
    clang::tok::TokenKind kind;
    unsigned offset;
    llvm::StringRef text;
    bool startsLine;

    unsigned end() const { return offset + text.size(); }
  };

  RawTokens(const clang::SourceManager &sources, const clang::LangOptions &language,
            clang::FileID file, unsigned offset)
      : text(sources.getBufferData(file)), lexer(sources.getLocForStartOfFile(file), language,
                                                 text.begin(), text.begin() + offset, text.end()) {
    lexer.SetCommentRetentionState(true);
  }

  /// For null-terminated text that the source manager does not hold.
  RawTokens(llvm::StringRef text, const clang::LangOptions &language)
      : text(text), lexer({}, language, text.begin(), text.begin(), text.end()) {}

  Token next() {
    clang::Token token;
    lexer.LexFromRawLexer(token);
    const unsigned offset = lexer.getCurrentBufferOffset() - token.getLength();
    return {token.getKind(), offset, text.substr(offset, token.getLength()),
            token.isAtStartOfLine()};
  }

  Token nextCode() {
    Token token = next();
    while (token.kind == clang::tok::comment)
      token = next();
    return token;
  }

  const llvm::StringRef text;

private:
  clang::Lexer lexer;
};

} // namespace jvmlayout
