# SPDX-License-Identifier: GPL-2.0-or-later
"""The arguments of clones and of namesakes, from DWARF, judged by calls with known values."""

import collections
import os
import re
import shutil

from guest import clones
from guest.kernels import kernel
from guest.qemu import HERE
from guest.relay import GuestCases
from support import ROOT, run

COUNT = int(os.environ.get("KCTF_CLONES", 40))
SCRIPT = r"""
. /checks.sh
load
ctftool install /cloned.ko && insmod /cloned.ko || exit
grep ' callee_' /proc/kallsyms | grep -v cold | while read -r line; do
    echo "$line" >/sys/module/cloned/parameters/function || exit
    cat /sys/module/cloned/parameters/function
done
"""
# With the last two, DWARF cannot be trusted.
GCC_FLAGS = {"first": "", "second": "-gdwarf-4", "untracked": "-fno-var-tracking",
             "viewless": "-gno-variable-location-views"}
CLANG_FLAGS = {"6.12": ["-mcmodel=kernel", "-mno-red-zone", "-fcf-protection=branch"],
               "arm64": ["--target=aarch64-linux-gnu", "-ffixed-x18"]}


class Clones(GuestCases):
    def build_module(self, name):
        stock = kernel(name)
        stock.own_modules(True)
        for file in "kctf_cloned.c", "kctf_cloned.h":
            shutil.copy(HERE / "modules" / file, self.dir)
        for file in *GCC_FLAGS, "clang":
            self.write(f"{file}.c", clones.source(file, COUNT))
        run("clang", "-w", "-O2", "-g", "-fno-pic", "-mgeneral-regs-only", *CLANG_FLAGS[name],
            "-fno-asynchronous-unwind-tables", "-c", "clang.c", "-o", "made.o", cwd=self.dir)
        self.write(".made.o.cmd", "")
        self.write("Kbuild", "obj-m := cloned.o\ncloned-y := kctf_cloned.o made.o\n"
                             f"ccflags-y := -I{ROOT}/kmod/include\n" +
                   "".join(f"cloned-y += {file}.o\nCFLAGS_{file}.o := -w {flags}\n"
                           for file, flags in GCC_FLAGS.items()))
        stock.make_modules(self.dir, f"KBUILD_EXTRA_SYMBOLS={stock.work}/Module.symvers")
        return stock

    def check(self, name):
        output = self.boot(self.build_module(name), SCRIPT,
                           {"cloned.ko": self.dir / "cloned.ko"}).output
        lines = re.findall(r"(?m)^(callee_\S+) (\w+)\.c (p\d+) (\w+) (\w+) (\w+)$", output)
        self.assertEqual(len({(symbol.split(".")[0], file) for symbol, file, *_ in lines}),
                         5 * COUNT)
        self.assertEqual([line for line in lines if {*line[3:]} - {"right", "refused"}], [])
        self.assertIn("right", [line[5] for line in lines])
        counts = collections.Counter(
            ("Clang" if file == "clang" else "clones" if "." in symbol else "others", verdict)
            for symbol, file, _, verdict, *_ in lines if file not in ("untracked", "viewless"))
        by_name = sum(line[4] == "right" and "." in line[0] for line in lines)
        self.assertGreater(counts["clones", "right"], COUNT)
        self.assertGreater(counts["Clang", "right"], COUNT / 4)
        self.assertGreater(by_name, 0)
        self.figures = "; ".join(
            f"{sort}: {counts[sort, 'right']} right, {counts[sort, 'refused']} refused"
            for sort in ("clones", "others", "Clang")) + f"; {by_name} right by a clone's name"

    def test_x86_64(self):
        self.check("6.12")

    def test_arm64(self):
        self.check("arm64")
