#include "lsp/Server.h"

#include "lsp/Channel.h"
#include "lsp/Hover.h"
#include "lsp/Protocol.h"
#include "output/Terminal.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>

namespace jvmlayout {
namespace {

using namespace std::chrono_literals;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

enum ErrorCode : int16_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
};

constexpr int FullTextSync = 1;
constexpr std::chrono::milliseconds ShortestPause = 500ms;
/// Watching a large class path may take no more than about this fraction of one core.
constexpr int PausePerLook = 50;

/// The fence is longer than any run of backticks inside, so that names stay text.
std::string codeBlock(StringRef text) {
  std::string fence = "```";
  while (text.contains(fence))
    fence += '`';
  return concat(fence, "text\n", text.rtrim(), "\n", fence);
}

/// It has one thread. Edits are checked when no message is waiting, so a burst costs one parse.
class Server {
public:
  explicit Server(ServerSettings settings) : workspace(std::move(settings)) {}

  bool run() {
    while (!hasExited && !channel.hasEnded()) {
      const bool hasWork = workspace.needsUpdate();
      if (const std::optional<std::string> body = channel.receive(hasWork ? 0ms : pause)) {
        dispatch(*body);
      } else if (!channel.hasEnded()) {
        if (!hasWork)
          lookForChanges();
        if (workspace.needsUpdate())
          publish();
      }
    }
    return isShutDown;
  }

private:
  void lookForChanges() {
    const auto start = std::chrono::steady_clock::now();
    workspace.lookForChanges();
    const auto spent = std::chrono::steady_clock::now() - start;
    pause = std::clamp<std::chrono::milliseconds>(
        std::chrono::ceil<std::chrono::milliseconds>(spent * PausePerLook), ShortestPause, 10s);
  }

  void dispatch(StringRef body) {
    llvm::Expected<Value> json = parseJson(body);
    if (!json) {
      refuse(nullptr, ParseError, "malformed message: " + llvm::toString(json.takeError()));
      return;
    }
    const MessagePart message(&*json);
    const Value *id = json->getAsObject() ? json->getAsObject()->get("id") : nullptr;
    const std::optional<StringRef> method = message["method"].optionalText();
    auto fail = [&](ErrorCode code, StringRef reason) {
      if (id)
        refuse(*id, code, reason);
      else
        printError(concat(*method, ": ", reason));
    };
    try {
      if (!method)
        refuse(id ? *id : nullptr, InvalidRequest, "the message has no 'method'");
      else if (method == "exit")
        hasExited = true;
      else if (!isInitialized && method != "initialize")
        fail(ServerNotInitialized, "'initialize' must come first");
      else if (isShutDown)
        fail(InvalidRequest, "the server has shut down");
      else if (!id)
        notice(*method, message["params"]);
      else if (std::optional<Value> result = answer(*method, message["params"]))
        channel.send(Object{{"id", *id}, {"result", std::move(*result)}});
      else
        fail(MethodNotFound, "unknown method " + quote(*method));
    } catch (const BadParameters &error) {
      fail(InvalidParams, error.what());
    } catch (const std::exception &error) {
      fail(InternalError, error.what());
    }
  }

  void refuse(const Value &id, ErrorCode code, StringRef reason) {
    channel.send(
        Object{{"id", id}, {"error", Object{{"code", int{code}}, {"message", jsonText(reason)}}}});
  }

  void notice(StringRef method, const MessagePart &parameters) {
    const MessagePart document = parameters["textDocument"];
    const MessagePart uri = document["uri"];
    if (method == "textDocument/didOpen" && !uri.path().empty()) {
      workspace.open(uri.path(), uri.text().str(),
                     document["languageId"].optionalText().value_or(""),
                     document["text"].text().str(), document["version"].optionalNumber());
      published.erase(uri.text().str());
    } else if (method == "textDocument/didChange") {
      for (const MessagePart &change : parameters["contentChanges"].items())
        workspace.change(uri.path(), change["text"].text().str(),
                         document["version"].optionalNumber());
    } else if (method == "textDocument/didClose") {
      workspace.close(uri.path());
      publish();
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      lookForChanges();
    }
  }

  std::optional<Value> answer(StringRef method, const MessagePart &parameters) {
    if (method == "initialize")
      return initialize(parameters);
    if (method == "textDocument/hover")
      return hover(parameters);
    if (method == "textDocument/codeAction")
      return codeActions(parameters);
    if (method != "shutdown")
      return std::nullopt;
    isShutDown = true;
    return Value(nullptr);
  }

  Value initialize(const MessagePart &parameters) {
    // Editors differ in where they start a server. If the root is gone, it stays where it is.
    if (const MessagePart root = parameters["rootUri"]; root.optionalText())
      std::ignore = llvm::sys::fs::set_current_path(root.path());
    readsMarkdown =
        llvm::any_of(parameters["capabilities"]["textDocument"]["hover"]["contentFormat"].items(),
                     [](const MessagePart &format) { return format.optionalText() == "markdown"; });
    isInitialized = true;
    Object sync{{"openClose", true}, {"change", FullTextSync}, {"save", true}};
    return Object{{"capabilities", Object{{"textDocumentSync", std::move(sync)},
                                          {"hoverProvider", true},
                                          {"codeActionProvider", true}}},
                  {"serverInfo", Object{{"name", "jvm-layout"}, {"version", JVM_LAYOUT_VERSION}}}};
  }

  Value hover(const MessagePart &parameters) {
    const Position position = parameters["position"].position();
    const Document *document = workspace.find(parameters["textDocument"]["uri"].path());
    if (workspace.needsUpdate())
      publish();
    const std::string text = document ? layoutAt(workspace, *document, position) : "";
    if (text.empty())
      return nullptr;
    return Object{
        {"contents", Object{{"kind", readsMarkdown ? "markdown" : "plaintext"},
                            {"value", jsonText(readsMarkdown ? codeBlock(text) : text)}}}};
  }

  Value codeActions(const MessagePart &parameters) {
    const Span asked = parameters["range"].span();
    const std::string path = parameters["textDocument"]["uri"].path();
    if (workspace.needsUpdate())
      publish();
    FindingEncoder encoder(workspace);
    Array actions;
    std::vector<Edits> offered;
    auto byFile = workspace.findingsByFile();
    for (const Finding &finding : byFile[path]) {
      // By line, as the cursor is seldom on the very name.
      const unsigned line = finding.location.line - 1;
      if (finding.fix && asked.start.line <= line && line <= asked.end.line &&
          !llvm::is_contained(offered, finding.fix->edits) && workspace.isCurrent(*finding.fix)) {
        offered.push_back(finding.fix->edits);
        actions.push_back(encoder.codeAction(finding));
      }
    }
    return actions;
  }

  /// Sends each file's diagnostics if they or its version have changed, and clears the rest.
  void publish() {
    workspace.update();
    FindingEncoder encoder(workspace);
    std::map<std::string, Object> current;
    for (const auto &[path, findings] : workspace.findingsByFile()) {
      Array diagnostics;
      for (const Finding &finding : findings)
        diagnostics.push_back(encoder.diagnostic(finding));
      const std::string uri = encoder.getUri(path);
      current[uri] = Object{{"uri", uri}, {"diagnostics", std::move(diagnostics)}};
      if (const Document *document = workspace.find(path); document && document->version)
        current[uri]["version"] = *document->version;
    }
    auto send = [&](Object parameters) {
      channel.send(
          Object{{"method", "textDocument/publishDiagnostics"}, {"params", std::move(parameters)}});
    };
    for (const auto &[uri, parameters] : published)
      if (!current.contains(uri))
        send(Object{{"uri", uri}, {"diagnostics", Array()}});
    for (const auto &[uri, parameters] : current)
      if (published[uri] != parameters)
        send(parameters);
    published = std::move(current);
  }

  Channel channel;
  Workspace workspace;
  std::map<std::string, Object> published;
  std::chrono::milliseconds pause = ShortestPause;
  bool isInitialized = false;
  bool isShutDown = false;
  bool hasExited = false;
  bool readsMarkdown = false;
};

/// Lets a parse that crashes be abandoned. LLVM's handler needs the spare stack, which InitLLVM
/// has set up, to outlast a stack overflow.
void surviveCrashesOfClang() {
  llvm::CrashRecoveryContext::Enable();
  struct sigaction handler = {};
  sigaction(SIGSEGV, nullptr, &handler);
  handler.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &handler, nullptr);
}

} // namespace

bool serve(ServerSettings settings) {
  surviveCrashesOfClang();
  return Server(std::move(settings)).run();
}

} // namespace jvmlayout
