# SPDX-License-Identifier: GPL-2.0-or-later
"""What a kernel's struct module says of the build that was loaded, and of where it lies.

drgn's helpers look names up to tell kernels apart, and a lookup would ask for these facts again.
"""

import itertools
import struct
from typing import Iterator, NamedTuple

import drgn

TAINT_OOT_MODULE = 1 << 12
# An ELF file counts its sections in 16 bits. This ends an array that is corrupt.
MAX_SECTIONS = 1 << 16


class Region(NamedTuple):
    start: int
    end: int


def byte_order(prog: drgn.Program) -> str:
    assert prog.platform
    return "<" if prog.platform.flags & drgn.PlatformFlags.IS_LITTLE_ENDIAN else ">"


def regions_of(module: drgn.Object) -> list[Region]:
    """Its text comes first, and any may be empty. Per-CPU data has only offsets, so is in none."""
    if hasattr(module, "mem"):
        parts = list(module.mem)
    else:
        # Until Linux 6.4.
        parts = [module.member_(name) for name in ("core_layout", "init_layout", "data_layout")
                 if hasattr(module, name)]
    return [Region(part.base.value_(), part.base.value_() + part.size.value_()) for part in parts]


def is_out_of_tree(module: drgn.Object) -> bool:
    return bool(module.taints & TAINT_OOT_MODULE)


def files_in(group: drgn.Object) -> Iterator[drgn.Object]:
    """Yields each struct bin_attribute * of a group in sysfs."""
    return itertools.takewhile(bool, (group.bin_attrs[index] for index in range(MAX_SECTIONS)))


def build_id_of(module: drgn.Object) -> bytes:
    """Empty if it is not known."""
    prog, notes = module.prog_, module.notes_attrs.read_()
    if not notes:
        return b""
    if hasattr(notes, "grp"):
        files = files_in(notes.grp)
    else:
        # Until Linux 6.14.
        files = (notes.attrs[index] for index in range(min(notes.notes.value_(), MAX_SECTIONS)))
    header = struct.Struct(byte_order(prog) + "III4s")
    for file in files:
        if file.attr.name.string_() == b".note.gnu.build-id":
            _, size, _, owner = header.unpack(prog.read(file.private, header.size))
            if owner == b"GNU\0" and header.size + size <= file.size:
                return prog.read(file.private.value_() + header.size, size)
    return b""


def sections_of(module: drgn.Object) -> dict[str, int]:
    """Gives the address of each, by name."""
    sections, found = module.sect_attrs.read_(), {}
    for index, file in enumerate(files_in(sections.grp) if sections else ()):
        # Since Linux 6.14, the file itself has the address.
        address = getattr(sections.attrs[index], "address", file.private)
        found[file.attr.name.string_().decode(errors="replace")] = address.value_()
    if getattr(module, "percpu", None):
        found[".data..percpu"] = module.percpu.value_()
    return found
