# SPDX-License-Identifier: GPL-2.0-or-later
"""merge.py OUTPUT SERIES...: makes the catalogue from Debian's cloud kernels of those series."""

import collections
import concurrent.futures
import os
import pathlib
import re
import subprocess
import sys
from typing import Iterable, NamedTuple

HERE = pathlib.Path(__file__).resolve().parent
OBSERVE = HERE.parents[1] / "build/observe"
# The flavour that is read for each machine, and that machine's mark.
FLAVOURS = {"cloud-amd64": "x", "cloud-arm64": "a"}
MARKS = {"": ".", "x": "x", "a": "a", "ax": "+"}
# A counter or a line's number makes these names, so each is another variable's in the next build.
NUMBERED = re.compile(r"__UNIQUE_ID_|_note_\d|__initcall_")

HEADING = """\
# How Linux declares its variables. "make catalogue" makes this file from Debian's debug packages.
#
# After the series come the source files, each with the modules that it has been linked into.
# A variable's line has these fields:
#   its name;
#   a mark for each series: x if x86-64 declares it so, a if arm64 does, + if both, . if neither;
#   where it is stored: r constant, d data, b zeroed, p per-CPU, i freed after boot, t among
#     the code; upper case for a global;
#   its type, in which a body has only the names that tell the type from others;
#   for an array, whose type is that of an element: its length, and how many elements it has up
#     to the last that is not zero.
# A line with m in the third field gives the shape of a member that is an array of arrays.
"""


class Kernel(NamedTuple):
    directory: pathlib.Path
    flavour: str

    @property
    def release(self) -> str:
        """Without the flavour."""
        return self.directory.name.removeprefix("catalogue-").removesuffix(f"-{self.flavour}")


def fetch(series: str, flavour: str) -> Kernel:
    found = subprocess.run([HERE / "debian.sh", series, flavour], check=True, text=True,
                           stdout=subprocess.PIPE).stdout
    return Kernel(pathlib.Path(found.strip()), flavour)


def observe(kernel: Kernel) -> list[str]:
    print(f"Reading the DWARF of {kernel.release}-{kernel.flavour}", file=sys.stderr)
    return subprocess.run([OBSERVE, kernel.directory / "vmlinux", kernel.directory / "debug"],
                          check=True, text=True, stdout=subprocess.PIPE).stdout.splitlines()


def in_order(series: Iterable[str]) -> list[str]:
    return sorted(set(series), key=lambda each: [int(number) for number in each.split(".")])


def source_path(path: str) -> str:
    """Some builds name their sources from outside the tree."""
    return re.sub(r"^(/.*?/(linux[^/]*|source_\w+)/|(\.\./)+|\./)", "", path)


def merge(kernels: list[list[Kernel]]) -> str:
    """Takes the kernels of each series, the oldest series first."""
    owners = collections.defaultdict(set)
    seen: dict[tuple[str, str, str], list[set[str]]] = collections.defaultdict(
        lambda: [set() for _ in kernels])
    numbered = [(number, kernel) for number, series in enumerate(kernels) for kernel in series]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        observed = pool.map(observe, [kernel for _, kernel in numbered])
        for (number, kernel), output in zip(numbered, observed):
            for line in output:
                owner, path, name, rest = line.split("\t", 3)
                if not NUMBERED.match(name):
                    path = source_path(path)
                    owners[path].add(owner)
                    seen[path, name, rest][number].add(FLAVOURS[kernel.flavour])
    lines = [HEADING, *(f"series {series[0].release}" for series in kernels)]
    last = None
    for (path, name, rest), machines in sorted(seen.items()):
        if path != last:
            lines.append(f"\nfile {path} {' '.join(sorted(owners[path]))}")
        last = path
        marks = "".join(MARKS["".join(sorted(each))] for each in machines)
        lines.append(f"{name}\t{marks}\t{rest}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    pathlib.Path(sys.argv[1]).write_text(merge(
        [[fetch(series, flavour) for flavour in FLAVOURS] for series in in_order(sys.argv[2:])]))
