# SPDX-License-Identifier: GPL-2.0-or-later
"""The flow of types, judged by where the DWARF of Debian's kernels puts their variables."""

import pathlib

from oops.verdicts import Verdicts
from support import BUILD, ROOT, Cases, run


class AgainstDwarf(Cases):
    def judge(self, *kernel, source="--image"):
        root = pathlib.Path(run(ROOT / "tools/catalogue/debian.sh", *kernel).strip())
        archive = self.dir / "vmlinux.ctfa"
        run(BUILD / "ctftool", "build", "-o", archive,
            source, root / ("vmlinuz" if source == "--image" else "vmlinux"))
        verdicts = Verdicts(archive, root / "vmlinuz", root / "vmlinux")
        self.figures = str(verdicts)
        self.assertGreater(verdicts.total, 200000)
        self.assertGreater(verdicts.named / verdicts.total, 0.7, self.figures)
        self.assertLess(verdicts.counts["wrong"] / verdicts.named, 0.001, self.figures)

    def test_6_12_x86_64(self):
        self.judge("6.12", "cloud-amd64")

    def test_6_12_arm64(self):
        self.judge("6.12", "cloud-arm64")

    def test_6_1_x86_64(self):
        self.judge("6.1", "cloud-amd64")

    def test_7_3_x86_64(self):
        self.judge("7.3", "cloud-amd64")

    def test_7_3_arm64(self):
        self.judge("7.3", "cloud-arm64")

    def test_6_12_x86_64_from_dwarf(self):
        self.judge("6.12", "cloud-amd64", source="--dwarf")
