# SPDX-License-Identifier: GPL-2.0-or-later
"""The catalogue, judged by the DWARF of Debian's kernels. Each archive is from the boot image."""

import pathlib

from catalogue.judge import Verdicts, all_series, catalogue_without
from support import BUILD, ROOT, Cases, once, run

CLOUDS = "cloud-amd64", "cloud-arm64"
# What drgn's log, tasks and slab caches start from.
ESSENTIAL = {"prb", "init_task", "init_pid_ns", "task_state_array", "slab_caches"}


@once
def fetched(*kernel):
    """Returns its directory, which then has the archive from DWARF too."""
    root = pathlib.Path(run(ROOT / "tools/catalogue/debian.sh", *kernel).strip())
    if not (root / "dwarf.ctfa").exists():
        run(BUILD / "ctftool", "build", "--no-catalogue", "--dwarf", root / "vmlinux", "--modules",
            root / "debug", "-o", root / "dwarf.ctfa")
    return root


class AgainstDwarf(Cases):
    def judge(self, kernel, without=(), least=0):
        root, archive = fetched(*kernel), self.dir / "vmlinux.ctfa"
        # Modules have had BTF since 5.11.
        run(BUILD / "ctftool", "build", "--image", root / "vmlinuz", "-o", archive,
            *(["--modules", root / "modules"] if kernel[0] != "5.10" else []),
            *(["--catalogue", catalogue_without(*without)] if without else []))
        verdicts = Verdicts(archive, root / "dwarf.ctfa")
        self.figures = str(verdicts)
        self.assertEqual(verdicts.having("wrong"), [], self.figures)
        self.assertEqual(ESSENTIAL - verdicts.typed_names(), set(), self.figures)
        self.assertGreater(verdicts.coverage(), least, self.figures)


def add_test(name, *arguments, **options):
    setattr(AgainstDwarf, "test_" + name.replace(".", "_").replace("-", "_"),
            lambda self: self.judge(*arguments, **options))


for series in all_series():
    for flavour in CLOUDS:
        add_test(f"catalogued_{series}_{flavour}", (series, flavour), least=0.9)
        add_test(f"left_out_{series}_{flavour}", (series, flavour), (series,))
for flavour, other in zip(CLOUDS, ("x86-64", "arm64")):
    add_test(f"by_the_other_machine_{flavour}", ("6.12", flavour), (other,))
    add_test(f"far_beyond_{flavour}", ("7.3", flavour), all_series()[all_series().index("7.2"):])
add_test("flavour_rt", ("6.12", "rt-amd64"))
add_test("flavour_full", ("7.3", "amd64"))
add_test("flavour_16k_by_another_compiler", ("6.12", "arm64-16k", "trixie-security"))
