"""The language server in a real editor, with the set-up that the manual gives."""

import json
import re
from pathlib import Path

import jdks
from project import RIGHT, ProjectTest, program


class Neovim(ProjectTest):
    def test_session(self):
        manual = (jdks.ROOT / "docs/editor.md").read_text()
        setup = self.write("init.lua", re.search(r"```lua\n(.*?)```", manual, re.S)[1])
        self.write("session.lua", Path(__file__).with_name("neovim.lua").read_text())
        self.write("cell.c", RIGHT)
        done = self.call(program("nvim"), "--headless", "--clean", "-n", "-u", setup,
                         "-c", "luafile session.lua")
        seen = json.loads(done.stdout)
        self.assertIn("a.Cell.value", seen["message"])
        self.assertEqual(seen["marked"], "VALUE")
        self.assertEqual(seen["fixed"], "enum { /* é😀 */ VALUE = 12 };")
        self.assertRegex(seen["hover"], "^```text\na.Cell on 'server': 24 bytes")
        self.assertEqual(seen["after_spec_edit"], "jvm-mirror-type")
