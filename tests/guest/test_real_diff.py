# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool diff between Debian's kernels, judged by their own BTF and compilers."""

import collections
import json
import re
import subprocess

from guest.kernels import kernel
from guest.test_real_headers import includes
from host import btf_writer as btf
from host.bpf_objects import Types
from support import BUILD, Cases, run

QUALIFIERS = btf.CONST, btf.VOLATILE, btf.RESTRICT


def diff(*arguments):
    return subprocess.run([BUILD / "ctftool", "diff", *arguments], capture_output=True, text=True)


def shape(types, number, qualifiers=frozenset()):
    """A type as C spells it, with whatever has a name standing for itself."""
    record = types[number]
    if record.kind == btf.TYPE_TAG:
        return shape(types, record.size, qualifiers)
    if record.kind in QUALIFIERS:
        return shape(types, record.size, qualifiers | {record.kind})
    if record.kind == btf.PTR:
        return qualifiers, "*", shape(types, record.size)
    if record.kind == btf.ARRAY:
        return frozenset(), record.fixed[2], shape(types, record.fixed[0], qualifiers)
    if record.kind == btf.FUNC_PROTO:
        return frozenset(), tuple(shape(types, each) for each in parameters(record))
    return qualifiers, record.name, record.kind == btf.TYPEDEF


def parameters(prototype):
    """The result comes first."""
    return [prototype.size, *(number for _, number in prototype.parts)]


def prototypes(stock):
    """Maps names to parameters, without their own qualifiers. Shared names are left out."""
    types = Types(stock.kdir / "vmlinux")
    functions = [each for each in types if each.kind == btf.FUNC]
    uses = collections.Counter(each.name for each in functions)
    return {each.name: [shape(types, number)[1:] for number in parameters(types[each.size])]
            if uses[each.name] == 1 else None for each in functions}


class RealDiff(Cases):
    def test_functions_change_as_in_btf(self):
        stocks = kernel("6.12"), kernel("newest")
        old, new = map(prototypes, stocks)
        shared = {name for side in (old, new) for name in side if side[name] is None}
        expected = {name: "added" if name not in old else "removed" if name not in new else
                    "changed" for name in {*old, *new} - shared if old.get(name) != new.get(name)}
        changes = {each["name"][5:]: each for each in json.loads(diff(
            "--all", "--json", *(stock.archive for stock in stocks)).stdout)
            if each["name"].startswith("func ") and each["name"][5:] not in shared}
        beneath = [name for name, each in changes.items() if name not in expected and
                   each["old"].get("typedefs") != each["new"].get("typedefs")]
        found = {name: each["change"] for name, each in changes.items() if name not in beneath}
        self.assertEqual(sorted(found.items() ^ expected.items())[:10], [])
        self.assertEqual(found["vfs_mkdir"], "changed")
        self.figures = (f"{len({*old, *new})} functions: "
                        f"{dict(collections.Counter(found.values()))}, "
                        f"and {len(beneath)} by a typedef alone")

        done = diff(*(stock.full_archive for stock in stocks), "vfs_mkdir+0x1c/0x80", "vfs_read")
        self.assertEqual((done.returncode, done.stderr), (1, ""))
        self.assertEqual([line.count(",") + 2 for line in done.stdout.splitlines()[1:]],
                         [len(old["vfs_mkdir"]), len(new["vfs_mkdir"])])

    def test_macros_change_as_the_compilers_say(self):
        stocks = {"old": kernel("6.12"), "new": kernel("newest")}
        changes = [each for each in json.loads(diff(
            "--all", "--json", *(stock.full_archive for stock in stocks.values())).stdout)
            if each["name"].startswith("macro ") and each["change"] == "changed"]
        for side, stock in stocks.items():
            self.write(f"{side}/judge.c", "\n".join([*includes(), *(
                f"_Static_assert((u64)({each[side]['name']}) == "
                f"{each[side]['value'] % (1 << 64)}ULL);"
                for each in changes if each[side]["kind"] == "macro"), ""]))
            self.write(f"{side}/Kbuild", "obj-y := judge.o\nccflags-y := -w -fsyntax-only\n")
            run(*stock.in_build_system, "make", "-s", "-C", stock.kdir, f"M={self.dir / side}",
                "judge.s", env={"PATH": "/usr/bin"})
        self.assertEqual([each for each in changes if each["old"] == each["new"]], [])
        self.assertIn("macro LINUX_VERSION_CODE", [each["name"] for each in changes])
        self.figures = f"{len(changes)} macros changed"

    def test_a_kernel_does_not_differ_from_itself_for_want_of_headers(self):
        stock = kernel("6.12")
        for files in (stock.archive, stock.full_archive), (stock.full_archive, stock.archive):
            done = diff("--all", *files)
            self.assertEqual(done.stdout, diff(*files).stdout)
            self.assertEqual(re.findall(r"skipped \d\d+ (\w+)", done.stderr),
                             ["functions", "variables", "macros"])
