# SPDX-License-Identifier: GPL-2.0-or-later
"""kctf_find_arg() on each machine, judged by what the compiler's code really passes."""

import collections
import re
import shutil

from guest import signatures
from guest.kernels import kernel
from guest.qemu import HERE
from guest.relay import GuestCases
from support import ROOT

SCRIPT = """
. /checks.sh
load
ctftool install /kctf_caller.ko && insmod /kctf_caller.ko && cat /proc/kctf_caller
"""
# On x86-64, a struct on the stack is refused wherever an attribute could have moved it.
LEAST_SHARE_FOUND = 0.75


class Arguments(GuestCases):
    def verdicts(self, name, functions):
        """Maps (function's number, place) to what kctf_caller.ko says of it."""
        stock = kernel(name)
        stock.own_modules(True)
        shutil.copy(HERE / "modules/kctf_caller.c", self.dir)
        self.write("signatures.h", signatures.as_c(functions))
        self.write("Kbuild", f"obj-m := kctf_caller.o\nccflags-y := -I{ROOT}/kmod/include "
                             "-Wno-psabi\n")
        stock.make_modules(self.dir, f"KBUILD_EXTRA_SYMBOLS={stock.work}/Module.symvers")
        output = self.boot(stock, SCRIPT, {"kctf_caller.ko": self.dir / "kctf_caller.ko"}).output
        return {(int(number), int(place)): verdict
                for number, place, verdict in re.findall(r"^(\d+) (\d+) (\w+)$", output, re.M)}

    def check(self, name):
        functions = signatures.random_signatures(200)
        verdicts = self.verdicts(name, functions)
        counts = collections.Counter(verdicts.values())
        self.figures = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        self.assertEqual(len(verdicts), sum(map(len, functions)))
        self.assertEqual([(place, verdict, [each.name for each in functions[number]])
                          for (number, place), verdict in verdicts.items()
                          if verdict not in ("right", "refused")], [])
        self.assertGreater(counts["right"], LEAST_SHARE_FOUND * len(verdicts))
        return [functions[number][:place + 1]
                for (number, place), verdict in verdicts.items() if verdict == "refused"]

    def test_x86_64(self):
        self.check("6.12")

    def test_arm64(self):
        for refused in self.check("arm64"):
            self.assertTrue(any(each.is_doubtful for each in refused), refused)
