# SPDX-License-Identifier: GPL-2.0-or-later
"""The catalogue on the kernels that are at hand. make test-catalogue judges it far more widely."""

import re

from catalogue.judge import ESSENTIAL, Verdicts, catalogue_without
from guest.kernels import kernel
from support import BUILD, Cases, ask, run


class RealCatalogue(Cases):
    def judge(self, image, truth, *arguments):
        archive = self.dir / "vmlinux.ctfa"
        run(BUILD / "ctftool", "build", "--image", image, *arguments, "-o", archive)
        verdicts = Verdicts(archive, truth)
        self.figures = str(verdicts)
        self.assertFalse(verdicts.having("wrong")[:20], self.figures)
        self.assertEqual([query for query, reply in ask(archive, (
            f"/var/{name}" for name in ESSENTIAL)).items() if "source: catalogue" not in reply], [])
        return verdicts

    def judge_by_headers(self, name):
        """With the kernel's series left out. The compiler knows only the common globals."""
        stock = kernel(name)
        series = re.match(r"\d+\.\d+", stock.release)[0]
        verdicts = self.judge(stock.image, stock.full_archive, "--catalogue",
                              catalogue_without(series))
        self.assertGreater(len(verdicts.having("right")), 200)

    def test_612(self):
        self.judge_by_headers("6.12")

    def test_61(self):
        self.judge_by_headers("6.1")

    def test_newest(self):
        self.judge_by_headers("newest")

    def test_arm64(self):
        self.judge_by_headers("arm64")

    def test_a_configuration_with_lock_debugging_and_sanitisers(self):
        debug, image = kernel("debug"), self.dir / "vmlinux"
        run("pahole", "-j", f"--btf_encode_detached={self.dir}/btf", debug.kdir / "vmlinux")
        run("objcopy", "--strip-debug", f"--add-section=.BTF={self.dir}/btf",
            debug.kdir / "vmlinux", image)
        self.assertGreater(self.judge(image, debug.dwarf_archive).coverage(), 0.5)

    def test_the_rows_of_a_member(self):
        """It is declared [MAX_NR_ZONES][NR_LRU_LISTS]."""
        paths = [f"/{query}/mem_cgroup_per_node.lru_zone_size{index}" for query, index in
                 [("offsetof", ""), ("offsetof", "[1]"), ("sizeof", "[0]"), ("sizeof", "[0][0]")]]
        start, second, row, element = map(int, ask(kernel("6.12").full_archive, paths).values())
        lists = int(ask(kernel("6.12").archive, ["/value/NR_LRU_LISTS"])["/value/NR_LRU_LISTS"])
        self.assertEqual((second - start, row), (lists * element, lists * element))
