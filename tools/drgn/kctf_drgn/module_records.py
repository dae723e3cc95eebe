# SPDX-License-Identifier: GPL-2.0-or-later
"""Keeps drgn's records of a kernel's modules true, since drgn unwinds stacks by them.

drgn fills in a record once, knows it by its name and the address of its text, and never drops
it. So a module that has left would keep addresses that the kernel gives to the next one.
"""

import itertools
from typing import Container, NamedTuple, Sequence

import drgn

from .struct_module import Region, regions_of, sections_of


class RecordKey(NamedTuple):
    """Stands for a drgn.Module, which in drgn 0.0.31 would keep its Program from being freed."""

    name: str
    address: int


def has_dwarf(record: drgn.Module) -> bool:
    return record.debug_file_status == drgn.ModuleFileStatus.HAVE


def set_regions(record: drgn.Module, regions: Sequence[Region]) -> None:
    if hasattr(record, "address_ranges"):
        record.address_ranges = [each for each in regions if each.start < each.end]
        return
    # drgn 0.0.31 knows only the text. It leaves a record out of its tree if another starts at
    # the same address, and moving that record would corrupt the tree.
    start, end = record.address_range or (0, 0)
    try:
        if start < end and record.prog.module(start) != record:
            return
    except LookupError:
        return
    record.address_range = regions[0] if regions and regions[0].start < regions[0].end else (0, 0)


def vacate_records(prog: drgn.Program, kept: Container[object]) -> None:
    """Takes away the addresses of every other loadable module."""
    for record in list(prog.modules()):
        if (isinstance(record, drgn.RelocatableModule) and not record.object.absent_ and
                RecordKey(record.name, record.address) not in kept):
            set_regions(record, [])


def claim_record(module: drgn.Object, build_id: bytes) -> RecordKey:
    """Gives a struct module * a record. What left its addresses must have been vacated."""
    prog = module.prog_
    try:
        record = prog.linux_kernel_loadable_module(module)
    except LookupError:
        record = prog.linux_kernel_loadable_module(module, create=True)
        return RecordKey(record.name, record.address)
    if prog.flags & drgn.ProgramFlags.IS_LIVE:
        # Another build's record keeps that build's unwinding tables, so it cannot be used again.
        records = (prog.relocatable_module(record.name, address, create=True)
                   for address in itertools.count(record.address))
        record = next(each for each in records if each.build_id in (None, build_id))
        record.object, record.build_id = module, build_id or None
        if not has_dwarf(record):
            record.section_addresses.update(sections_of(module))
        set_regions(record, regions_of(module))
    return RecordKey(record.name, record.address)
