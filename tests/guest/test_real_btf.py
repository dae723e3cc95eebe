# SPDX-License-Identifier: GPL-2.0-or-later
"""The archive of Debian's 6.12 kernel, judged by libbpf. No guest is booted."""

import lzma

from guest.kernels import kernel
from support import BUILD, Cases, run


class RealBtf(Cases):
    def test_nothing_is_lost_from_btf(self):
        stock = kernel("6.12")
        # This file has the image's BTF, and does not come through ctftool.
        files = {"vmlinux": stock.kdir / "vmlinux"}
        for path in stock.modules.rglob("*.ko.xz"):
            name = path.name.removesuffix(".ko.xz")
            files[name] = self.write(name, lzma.decompress(path.read_bytes()))
        self.figures = f"{len(files) - 1} modules: " + run(
            BUILD / "compare-with-libbpf", stock.archive,
            input="".join(f"{name}\t{path}\n" for name, path in files.items()))
        self.assertGreater(min(map(int, self.figures.split()[:-2:2])), 1000)

        self.assert_answers(stock.archive, {
            "value/PERF_CONTEXT_KERNEL": (1 << 64) - 128, "sizeof/rw_hint": 1,
            "sizeof/console": "ENOTUNIQ", "sizeof/char": 1})
