# SPDX-License-Identifier: GPL-2.0-or-later
"""The catalogue, judged by the DWARF of Debian's kernels. Each archive is from the boot image."""

import pathlib
import re

from catalogue.judge import ESSENTIAL, Verdicts, all_series, catalogue_without
from support import BUILD, ROOT, Cases, from_cache, once, run

CLOUDS = "cloud-amd64", "cloud-arm64"
# These images list no variables, so their symbols are taken from the debug package.
WITHOUT_KALLSYMS_ALL = [("5.10", "cloud-arm64"), ("6.1", "cloud-arm64")]


@once
def fetched(*kernel):
    """Returns its directory, which then has the archive from DWARF too."""
    root = pathlib.Path(run(ROOT / "tools/catalogue/debian.sh", *kernel).strip())
    run(BUILD / "ctftool", "build", "--no-catalogue", "--dwarf", root / "vmlinux", "--modules",
        root / "debug", "-o", root / "dwarf.ctfa")
    return root


@once
def names_that_drgn_looks_up():
    """In its helpers, commands, tools and contrib scripts. A kallsyms table is not in itself."""
    newest = from_cache("drgn.sh", "newest") / "usr"
    roots = [newest / "lib/python3/dist-packages/drgn", newest / "share/doc/python3-drgn",
             from_cache("drgn.sh", "stable") / "usr/lib/python3/dist-packages/drgn"]
    names = {name for root in roots for path in root.rglob("*.py") for name in re.findall(
        r'prog_?(?:\[|\.variable\(|\.object\()"(?!kallsyms_)(\w+)"', path.read_text())}
    assert len(names) > 100
    return names


class AgainstDwarf(Cases):
    def judge(self, kernel, without=(), is_catalogued=False):
        root, archive = fetched(*kernel), self.dir / "vmlinux.ctfa"
        # Modules have had BTF since 5.11.
        run(BUILD / "ctftool", "build", "-o", archive,
            "--image", root / ("vmlinux" if kernel in WITHOUT_KALLSYMS_ALL else "vmlinuz"),
            *(["--modules", root / "modules"] if kernel[0] != "5.10" else []),
            *(["--catalogue", catalogue_without(*without)] if without else []))
        verdicts = Verdicts(archive, root / "dwarf.ctfa")
        self.figures = str(verdicts)
        self.assertFalse(verdicts.having("wrong")[:20], self.figures)
        self.assertFalse(ESSENTIAL - verdicts.typed_names(), self.figures)
        if is_catalogued:
            self.assertGreater(verdicts.coverage(with_shared=False), 0.9, self.figures)
            self.assertFalse(names_that_drgn_looks_up() & {
                line.split()[2] for line in verdicts.having("missing") + verdicts.having("shared")})


def add_test(name, *arguments, **options):
    setattr(AgainstDwarf, "test_" + name.replace(".", "_").replace("-", "_"),
            lambda self: self.judge(*arguments, **options))


for series in all_series():
    for flavour in CLOUDS:
        add_test(f"catalogued_{series}_{flavour}", (series, flavour), is_catalogued=True)
        add_test(f"left_out_{series}_{flavour}", (series, flavour), (series,))
for flavour, other in zip(CLOUDS, ("x86-64", "arm64")):
    add_test(f"by_the_other_machine_{flavour}", ("6.12", flavour), (other,))
    add_test(f"far_beyond_{flavour}", ("7.3", flavour), all_series()[all_series().index("7.2"):])
add_test("flavour_rt", ("6.12", "rt-amd64"))
add_test("flavour_full", ("7.3", "amd64"))
add_test("flavour_16k_by_another_compiler", ("6.12", "arm64-16k", "trixie-security"))
