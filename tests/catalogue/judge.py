# SPDX-License-Identifier: GPL-2.0-or-later
"""Makes catalogues that lack some kernels, and has judge-catalogue compare what they give."""

import collections
import re

from support import BUILD, ROOT, once, run

CATALOGUE = ROOT / "tools/catalogue/linux.txt"
# What drgn's log, tasks and slab caches start from.
ESSENTIAL = {"prb", "init_task", "init_pid_ns", "task_state_array", "slab_caches"}
TYPED = ("own", "right", "respelled", "lengthless", "unjudged")


def all_series():
    return re.findall(r"(?m)^series (\d+\.\d+)", CATALOGUE.read_text())


@once
def catalogue_without(*unwanted):
    """Takes series, and "arm64" or "x86-64"."""
    kept = [number for number, series in enumerate(all_series()) if series not in unwanted]
    marks = str.maketrans("a+" if "arm64" in unwanted else "x+" if "x86-64" in unwanted else "",
                          ".x" if "arm64" in unwanted else ".a" if "x86-64" in unwanted else "")
    lines = []
    for line in CATALOGUE.read_text().splitlines():
        fields = line.split("\t")
        if len(fields) > 1:
            fields[1] = "".join(fields[1][number] for number in kept).translate(marks)
            lines += ["\t".join(fields)] * bool(fields[1].strip("."))
        elif not line.startswith(tuple(f"series {series}." for series in unwanted)):
            lines.append(line)
    path = BUILD / f"catalogue/without-{'-'.join(unwanted)}"
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines))
    return path


class Verdicts:
    def __init__(self, archive, truth):
        self.lines = run(BUILD / "judge-catalogue", archive, truth).splitlines()
        self.counts = {True: collections.Counter(), False: collections.Counter()}
        for line in self.lines:
            verdict, owner, _ = line.split(" ", 2)
            self.counts[owner == "vmlinux"][verdict] += 1

    def having(self, verdict):
        return [line for line in self.lines if line.startswith(f"{verdict} ")]

    def typed_names(self):
        return {line.split()[2] for verdict in TYPED for line in self.having(f"{verdict} vmlinux")}

    def coverage(self, in_vmlinux=True, with_shared=True):
        """A name that several variables share can be given no type."""
        counts = self.counts[in_vmlinux]
        typed = sum(counts[verdict] for verdict in TYPED)
        untyped = counts["missing"] + counts["wrong"] + counts["shared"] * with_shared
        return typed / max(1, typed + untyped)

    def __str__(self):
        return "\n".join(
            f"{'vmlinux' if in_vmlinux else 'modules'}: {self.coverage(in_vmlinux):.1%} typed; " +
            ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
            for in_vmlinux, counts in self.counts.items() if counts)
