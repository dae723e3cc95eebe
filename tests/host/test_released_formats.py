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
