"""A bare client of the Language Server Protocol."""

import json
import queue
import subprocess
import threading

import jdks
from project import ProjectTest

PATIENCE = 30


def apply_edits(text, edits):
    """Takes (line, character, line, character, new text), counted from 0 in UTF-16 units."""
    def offset(line, character):
        lines = text.splitlines(keepends=True) + [""]
        start = lines[line].encode("utf-16-le")[:2 * character].decode("utf-16-le")
        return len("".join(lines[:line]) + start)

    for *span, new in sorted(edits, reverse=True):
        text = text[:offset(*span[:2])] + new + text[offset(*span[2:]):]
    return text


def corners(span):
    return tuple(span[end][part] for end in ("start", "end") for part in ("line", "character"))


class ServerTest(ProjectTest):
    """Starts a server for each test, which must still shut down in good order at its end."""

    def setUp(self):
        super().setUp()
        self.server = subprocess.Popen(
            [jdks.TOOL, "lsp"], cwd=self.scratch, env=self.environment, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(self.server.__exit__, None, None, None)
        self.addCleanup(self.server.kill)
        self.inbox = queue.Queue()
        self.published = {}
        self.serial = 0
        threading.Thread(target=self.read_messages, daemon=True).start()
        self.request("initialize", rootUri=self.root.as_uri(), capabilities={})

    def tearDown(self):
        self.assertIsNone(self.request("shutdown"))
        self.notify("exit")
        self.assertEqual(self.server.wait(PATIENCE), 0)

    def read_messages(self):
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            self.inbox.put(json.loads(self.server.stdout.read(int(header.split(b":")[1]))))
        self.inbox.put(None)

    def send_bytes(self, data):
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send_body(self, body):
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method, **parameters):
        self.send_body(json.dumps({"jsonrpc": "2.0", "method": method,
                                   "params": parameters}).encode())

    def receive(self):
        message = self.inbox.get(timeout=PATIENCE)
        self.assertIsNotNone(message, "the server has ended")
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        return message

    def response(self):
        while "id" not in (message := self.receive()):
            pass
        return message

    def request(self, method, **parameters):
        self.serial += 1
        self.send_body(json.dumps({"jsonrpc": "2.0", "id": self.serial, "method": method,
                                   "params": parameters}).encode())
        response = self.response()
        self.assertEqual(response["id"], self.serial)
        return response["result"] if "result" in response else response["error"]["code"]

    def uri(self, name):
        return (self.root / name).as_uri()

    def open(self, name, text):
        self.serial += 1
        self.notify("textDocument/didOpen", textDocument={
            "uri": self.uri(name), "languageId": "", "version": self.serial, "text": text})
        return self.await_version(name)

    def change(self, name, text):
        self.serial += 1
        self.notify("textDocument/didChange", contentChanges=[{"text": text}],
                    textDocument={"uri": self.uri(name), "version": self.serial})
        return self.await_version(name)

    def await_version(self, name):
        while self.published.get(self.uri(name), {}).get("version") != self.serial:
            self.receive()
        return self.published[self.uri(name)]["diagnostics"]

    def await_codes(self, name, codes):
        """Waits until the file's diagnostics have these codes. Notices have the code None."""
        while True:
            found = self.published.get(self.uri(name), {}).get("diagnostics")
            if found is not None and [item.get("code") for item in found] == codes:
                return found
            try:
                self.receive()
            except queue.Empty:
                self.fail(f"{name} was to get {codes}, but has {found}")

    def hover(self, name, line, character):
        result = self.request("textDocument/hover", textDocument={"uri": self.uri(name)},
                              position={"line": line, "character": character})
        return result and result["contents"]["value"]

    def actions(self, name, span):
        return self.request("textDocument/codeAction", textDocument={"uri": self.uri(name)},
                            range=span, context={"diagnostics": []})
