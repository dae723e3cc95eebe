# SPDX-License-Identifier: GPL-2.0-or-later
"""An archive that a release wrote must open, whole, for ever. Never remake these files."""

import json

from support import ROOT, Cases, ask, ctftool


class ReleasedFormats(Cases):
    def test_format_1(self):
        path = ROOT / "tests/host/released/format-1.ctfa"
        self.assert_answers(path, {
            "bits/own.core.b": "128 3", "value/WIDE": (1 << 64) - 128,
            "func/f": "long int f(long int count);"}, "mod")
        self.assert_answers(path, {"sizeof/core": 16}, "builtin")
        self.assertIn("per-CPU", ask(path, ["/var/each"])["/var/each"])
        info = json.loads(ctftool("-f", path, "info", "--json").stdout)
        self.assertEqual(info["release"], "6.99.0-test")
        self.assertEqual([len(each.get("build_id", "")) for each in info["dicts"]],
                         [0, 40, 40, 0])

    def test_format_2(self):
        path = ROOT / "tests/host/released/format-2.ctfa"
        self.assert_answers(path, {
            "bits/own.core.b": "576 3", "offsetof/core.grid[1][2]": 26, "alignof/core": 64,
            "alignof/core.grid": 16, "alignof/each": 128, "value/WIDE": (1 << 64) - 128,
            "value/LIMIT": -5, "value/MASK": (1 << 32) - 1}, "mod")
        self.assert_answers(path, {"sizeof/core": 64}, "builtin")
        replies = ask(path, ["/var/each", "/struct/core", "/func/twin", "/func/cloned"])
        for reply, pattern in zip(replies.values(), [
                "per-CPU", "_Atomic int c;", r"(?s)long int first.*in a\.c.*\*text.*in b\.c",
                r"cloned\.constprop\.0.* in b\.c"]):
            self.assertRegex(reply, pattern)
        info = json.loads(ctftool("-f", path, "info", "--json").stdout)
        self.assertEqual((info["format"], info["sources"]), (2, ["dwarf", "headers"]))

    def test_format_2_with_a_stored_index(self):
        path = ROOT / "tests/host/released/format-2-indexed.ctfa"
        self.assert_answers(path, {"offsetof/core.b": 8, "value/SECOND": 2, "sizeof/each": "ENOENT",
                                   "func/f": "long int f(long int count);"})
