# SPDX-License-Identifier: GPL-2.0-or-later
"""drgn's own tests of its Linux helpers, with the default archive and with DWARF, on 6.12."""

import collections
import re
import shutil

from guest.drgn_guest import boot_with_drgn
from guest.kernels import debug_root, kernel
from guest.relay import GuestCases, only_if_thorough
from support import BUILD, from_cache, run

# In the order of loading.
MODULES = ["loop", "libcrc32c", "raid6_pq", "xor", "btrfs"]
NEED_LINE_NUMBERS = ["test_common.TestPrintAnnotatedStack.test_print_annotated_stack"]


def outcomes_in(output):
    """Maps each test to ok or skipped, or else to the last line of its traceback."""
    found = {name: "skipped" if "skipped" in rest else "ok" for name, rest in
             re.findall(r"(?m)^\w+ \((tests\.\S+)\)(?:\n.*)?? \.\.\. (.*)$", output)}
    for name, text in re.findall(r"(?ms)^(?:ERROR|FAIL): \w+ \((\S+)\)(.*?)\n\n(?=={70}|-{70})",
                                 output):
        found[name] = re.findall(r"(?m)^[\w.]+(?:: .*|$)", text)[-1]
    return {name.removeprefix("tests.linux_kernel.helpers."): each for name, each in found.items()}


@only_if_thorough("the_plugin_passes_what_dwarf_does")
class DrgnsOwnTests(GuestCases):
    def run_them(self, archive, files):
        stock, source = kernel("6.12"), from_cache("drgn.sh", "stable", "source")
        output = boot_with_drgn(stock, archive, "drgns_own_tests", self.dir, {
            **{f"source/{path.relative_to(source)}": path
               for path in [*source.glob("tests/**/*.py"), source / "util.py"]},
            **{f"modules/{index}.ko": stock.module(name) for index, name in enumerate(MODULES)},
            **files}, memory="4G", seconds=7200)
        return outcomes_in(output)

    def test_the_plugin_passes_what_dwarf_does(self):
        stock = kernel("6.12")
        shutil.copytree(from_cache("drgn.sh", "stable", "source") / "tests/linux_kernel/kmod",
                        self.dir / "kmod")
        run("make", "-C", stock.kdir, f"M={self.dir}/kmod", "modules")
        module, stripped = self.dir / "kmod/drgn_test.ko", self.dir / "stripped.ko"
        run("objcopy", "--strip-debug", module, stripped)
        run(BUILD / "ctftool", "install", module, "-o", self.dir / "types")
        ours = self.run_them(stock.full_archive, {
            "drgn_test.ko": stripped,
            f"lib/modules/{stock.release}/ctf/drgn_test.ctf": self.dir / "types"})
        theirs = self.run_them(stock.archive, {"drgn_test.ko": module, **{
            f"usr/lib/debug/{path.relative_to(debug_root())}": path for path in [
                debug_root() / f"boot/vmlinux-{stock.release}",
                *(next(debug_root().rglob(f"{name}.ko")) for name in MODULES)]}})

        def summary(outcomes):
            return dict(collections.Counter(each if each in ("ok", "skipped") else "failed"
                                            for each in outcomes.values()))

        failed = {name: each for name, each in ours.items() if each not in ("ok", "skipped")}
        self.figures = "\n".join([f"plugin: {summary(ours)}; DWARF: {summary(theirs)}", *(
            f"{name}: {each[:100]}; DWARF: {theirs[name]}" for name, each in failed.items())])
        self.assertGreater(summary(ours)["ok"], 200, self.figures)
        self.assertEqual([name for name in failed if theirs[name] == "ok"], NEED_LINE_NUMBERS,
                         self.figures)
