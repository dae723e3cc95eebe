# SPDX-License-Identifier: GPL-2.0-or-later
"""A module's symbols, from the ELF table that the kernel keeps for it."""

import functools
import re
import struct
from typing import Iterator, Optional

import drgn

from .scope import logger
from .struct_module import byte_order, regions_of

LARGEST_TABLE = 1 << 26
# ThinLTO adds it to a static that another file comes to use.
RENAME_SUFFIX = re.compile(r"(?<=.)\.llvm\.\d+$")
BINDINGS = {0: drgn.SymbolBinding.LOCAL, 1: drgn.SymbolBinding.GLOBAL, 2: drgn.SymbolBinding.WEAK}
KINDS = {1: drgn.SymbolKind.OBJECT, 2: drgn.SymbolKind.FUNC}


def read_table(start: drgn.Object, size: int) -> bytes:
    if size > LARGEST_TABLE:
        raise ValueError(f"a table claims {size} bytes")
    return start.prog_.read(start, size)


def read_module_symbols(module: drgn.Object) -> Iterator[drgn.Symbol]:
    """drgn's own helper reads every module at once, and does not say whose each symbol is."""
    prog, table = module.prog_, module.kallsyms[0].read_()
    assert prog.platform
    order = byte_order(prog)
    raw = read_table(table.symtab, table.num_symtab.value_() * drgn.sizeof(table.symtab[0]))
    if prog.platform.flags & drgn.PlatformFlags.IS_64_BIT:
        entries = list(struct.iter_unpack(order + "IBxHQQ", raw))
    else:
        entries = [(name, info, section, address, size) for name, address, size, info, section
                   in struct.iter_unpack(order + "IIIBxH", raw)]
    last = max((entry[0] for entry in entries), default=0)
    names = read_table(table.strtab, last) + (table.strtab + last).string_() + b"\0"
    for start, info, section, address, size in entries:
        # While the module is starting, its table also has what it imports, and its files.
        if start and section and info & 0xf <= 2:
            name = names[start:names.index(0, start)].decode(errors="replace")
            yield drgn.Symbol(RENAME_SUFFIX.sub("", name), address, size,
                              BINDINGS.get(info >> 4, drgn.SymbolBinding.UNKNOWN),
                              KINDS.get(info & 0xf, drgn.SymbolKind.UNKNOWN))


class ModuleSymbols:
    """Takes a struct module *, whose symbols are not read until they are needed."""

    def __init__(self, module: drgn.Object, name: str) -> None:
        # Not the Object, which in drgn 0.0.31 would keep its Program from being freed.
        self.prog, self.type, self.address = module.prog_, module.type_, module.value_()
        self.name, self.regions = name, regions_of(module)

    @functools.cached_property
    def index(self) -> drgn.SymbolIndex:
        """Damage to one module must not stop the search through the others."""
        try:
            module = drgn.Object(self.prog, self.type, self.address)
            return drgn.SymbolIndex(list(read_module_symbols(module)))
        except (drgn.FaultError, ValueError) as error:
            logger.warning("cannot read the symbols of %s: %s", self.name, error)
            return drgn.SymbolIndex([])

    def find(self, name: Optional[str], address: Optional[int] = None,
             one: bool = False) -> list[drgn.Symbol]:
        """As with DWARF, a per-CPU or absolute symbol is found only by its name."""
        if address is not None and not any(start <= address < end for start, end in self.regions):
            return []
        return self.index(self.prog, name, address, one)
