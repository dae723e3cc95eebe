# SPDX-License-Identifier: GPL-2.0-or-later
"""vmlinux's symbols, from the archive's table, at the addresses that this boot gave them."""

import errno
from typing import Optional

import drgn

from .errors import ArchiveError
from .library import KernelSymbol, Symbols, View, text_of
from .search import vmcoreinfo_text


def converted(symbol: KernelSymbol) -> drgn.Symbol:
    binding = (drgn.SymbolBinding.WEAK if symbol.is_weak else
               drgn.SymbolBinding.GLOBAL if symbol.is_global else drgn.SymbolBinding.LOCAL)
    return drgn.Symbol(text_of(symbol.name), symbol.address, symbol.size, binding,
                       drgn.SymbolKind.FUNC if symbol.is_code else drgn.SymbolKind.OBJECT)


class MainSymbols:
    """An archive without a table that this user may read has none, and then absence says why."""

    def __init__(self, prog: drgn.Program, view: View) -> None:
        self.prog = prog
        self.table: Optional[Symbols] = None
        self.absence: Optional[str] = None
        try:
            self.table = Symbols(view, vmcoreinfo_text(prog))
        except ArchiveError as error:
            if error.errno not in (errno.ENODATA, errno.EACCES):
                raise
            self.absence = str(error)

    def image(self) -> Optional[tuple[int, int]]:
        """Without CONFIG_KALLSYMS_ALL, the table has only the text."""
        starts, ends = ([symbol.address for name in names for symbol in self.find(name)]
                        for names in (("_text", "_stext"), ("_end", "_einittext", "_etext")))
        return (starts[0], ends[0]) if starts and ends else None

    def find(self, name: Optional[str], address: Optional[int] = None) -> list[drgn.Symbol]:
        """Of the names that an address has, the first is the one that the kernel prints."""
        if not self.table:
            return []
        if address is None:
            return [converted(each) for each in self.table.named(name)]
        return [converted(each) for each in self.table.at(address)
                if address - each.address < each.size and name in (None, text_of(each.name))]
