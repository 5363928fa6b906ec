#include "output/Html.h"

#include "output/Terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace jvmlayout {
namespace {

constexpr StringRef Style = R"css(
:root {
  color-scheme: light dark;
  --page: #fff; --ink: #1c2128; --faint: #57606a; --rule: #d0d7de;
  --header: #e4e7eb; --hatch: #c3c9d0; --hatch-hierarchy: #f2a7a0;
  --saturation: 70%; --lightness: 83%;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14181d; --ink: #eef1f4; --faint: #a3adb8; --rule: #39414a;
    --header: #343b44; --hatch: #49525c; --hatch-hierarchy: #8f3a35;
    --saturation: 45%; --lightness: 29%;
  }
}
body { margin: 24px; background: var(--page); color: var(--ink); font: 14px/1.4 system-ui, sans-serif; }
h1 { margin: 0; font-size: 20px; }
h2 { margin: 28px 0 6px; font-size: 16px; overflow-wrap: anywhere; }
p { margin: 6px 0; }
.faint, .offset { color: var(--faint); }
.maps { display: flex; flex-wrap: wrap; gap: 16px 28px; margin-top: 10px; }
figure { margin: 0; width: 340px; }
figcaption { margin: 0 0 6px 38px; overflow-wrap: anywhere; }
.map {
  display: grid; grid-template-columns: 36px repeat(8, minmax(0, 1fr)); gap: 2px;
  font: 12px/28px ui-monospace, monospace;
}
.map > * { overflow: hidden; padding: 0 2px; text-align: center; text-overflow: ellipsis; white-space: nowrap; }
.map > .offset { grid-column: 1; overflow: visible; direction: rtl; text-align: right; }
.map > .long { line-height: 56px; }
.map > .owned[style$=" 1"] {
  display: flex; flex-wrap: wrap; place-content: safe center; height: 28px; padding: 0 1px;
  font-size: 11px; line-height: 14px; white-space: normal; word-break: break-all;
}
.legend span { margin-right: 14px; white-space: nowrap; }
.legend i { display: inline-block; width: 22px; height: 13px; margin-right: 5px; vertical-align: -2px; }
.header { background: var(--header); }
.owned { background: hsl(var(--hue) var(--saturation) var(--lightness)); }
.owner0 { --hue: 212; } .owner1 { --hue: 38; } .owner2 { --hue: 145; } .owner3 { --hue: 285; }
.owner4 { --hue: 182; } .owner5 { --hue: 330; } .owner6 { --hue: 75; } .owner7 { --hue: 248; }
.gap {
  background: repeating-linear-gradient(135deg, var(--hatch) 0 2px, transparent 2px 6px);
  box-shadow: inset 0 0 0 1px var(--hatch);
}
.hierarchy { --hatch: var(--hatch-hierarchy); }
.changed { box-shadow: inset 0 0 0 2px var(--ink); }
table { margin-top: 8px; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 10px; border-bottom: 1px solid var(--rule); text-align: right; vertical-align: top; }
.words { text-align: left; }
.words:last-child { overflow-wrap: anywhere; }
)css";

} // namespace

std::string htmlText(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  const std::string visible = printable(text);
  llvm::printHTMLEscaped(llvm::json::isUTF8(visible) ? visible : llvm::json::fixUTF8(visible), out);
  return escaped;
}

void writeHtmlPage(llvm::raw_ostream &out, StringRef title, llvm::function_ref<void()> body) {
  out << "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      << "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      << "<meta http-equiv=\"Content-Security-Policy\" "
      << "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      << "<title>" << htmlText(title) << "</title>\n<style>" << Style << "</style>\n</head>\n"
      << "<body>\n<h1>" << htmlText(title) << "</h1>\n";
  body();
  out << "</body>\n</html>\n";
}

} // namespace jvmlayout
