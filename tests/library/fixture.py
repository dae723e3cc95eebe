# SPDX-License-Identifier: GPL-2.0-or-later
"""A made-up kernel with modules, for the tests of libkctf and of the plugin."""

import re
import textwrap

from host.dwarf_cases import DwarfCases
from support import ROOT, run

MANUAL = ROOT / "Documentation/libkctf.rst"
KEEP = "static __attribute__((used))"
CORE = """
    struct task_struct { long state; unsigned flag : 3; char comm[16];
                         struct hidden *s; union veiled *u; enum masked *e; } init_task;"""


def manuals_example():
    return textwrap.dedent(re.search(r"(?s)lies::\n(.*?)\nOpening\n", MANUAL.read_text())[1])


def build_id(path):
    return re.search(r"Build ID: (\w+)", run("readelf", "-n", path))[1]


class KernelCases(DwarfCases):
    def setUp(self):
        super().setUp()
        self.vmlinux = self.kernel({
            "core": CORE + f"{KEEP} int count = 1; int alone = 7;",
            "fs": f"{KEEP} char count[3] = {{ 2 }}; {KEEP} struct twin {{ char c; }} a;",
            "mm": f"{KEEP} struct twin {{ long l; }} b;"})
        shared = "enum { EVERYWHERE = 5 } e; struct common { short s; } c;"
        self.first = self.module("first_one", CORE.replace("init_task", "*task") + shared + """
            struct hidden { int x[3]; } own; struct rival { char c; } r; enum { ODD = 1 } o;""")
        self.second = self.module("second", shared + "struct rival { long l; } r; enum { ODD } o;")
        self.build(self.vmlinux, "--modules", self.dir / "modules")
