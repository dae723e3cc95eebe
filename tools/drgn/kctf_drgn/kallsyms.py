# SPDX-License-Identifier: GPL-2.0-or-later
"""vmlinux's symbols, from the compressed table that the kernel keeps in its own memory.

drgn 0.0.31 has a reader too. But it cannot read a dump of Linux 7, gets only zeros from a live
kernel whose kptr_restrict is 2, and takes as long as loading DWARF does.
"""

import bisect
import errno
import functools
import operator
import re
import struct
from typing import Callable, Iterator, Optional

import drgn

from .errors import ArchiveError

# The table has no sizes. A longer way to the next symbol is more likely a gap between sections.
LARGEST_SYMBOL = 1 << 16
END_MARKER = re.compile(r"_e(init)?text|_edata|_end|__(stop|end)_\w+|__\w+_end")
LARGEST_TABLE = 1 << 26
# Most scripts need few names. A table of all costs about as much as searching for this many.
MOST_SEARCHES = 50
# These two follow the 256 tokens, and stand for the bytes that give a name's length.
NEW_LINE, NOTHING = 256, 257
KINDS = {**dict.fromkeys("tT", drgn.SymbolKind.FUNC),
         **dict.fromkeys("aAbBdDrRvV", drgn.SymbolKind.OBJECT)}


def vmcoreinfo(prog: drgn.Program) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(.*?)=(.*)$",
                           prog["VMCOREINFO"].string_().decode(errors="replace")))


def byte_order(prog: drgn.Program) -> str:
    assert prog.platform
    return "<" if prog.platform.flags & drgn.PlatformFlags.IS_LITTLE_ENDIAN else ">"


def expand(names: bytes, count: int, tokens: list[str]) -> Iterator[str]:
    """Each name is its length and that many tokens. Long lists of them would waste memory."""
    start = 0
    while count:
        codes, at = list(names[start:start + (1 << 17)]), 0
        while count and at < 1 << 16:
            length, codes[at] = codes[at], NEW_LINE
            if length & 0x80:
                at += 1
                length, codes[at] = length & 0x7f | codes[at] << 7, NOTHING
            at += 1 + length
            count -= 1
        yield "".join(operator.itemgetter(*codes[:at])(tokens))
        start += at


class Kallsyms:
    def __init__(self, prog: drgn.Program) -> None:
        self.prog, self.vmcoreinfo = prog, vmcoreinfo(prog)
        self.searched: dict[str, list[tuple[int, str]]] = {}
        try:
            self.count = prog.read_u32(self.place("kallsyms_num_syms"))
            tokens = self.read("kallsyms_token_table", "kallsyms_token_index")
            # A line for each symbol, in order of address: a letter as nm's, and the name.
            self.text = "".join(expand(
                self.read("kallsyms_names", "kallsyms_token_table"), self.count,
                [*tokens.decode("latin-1").split("\0")[:NEW_LINE], "\n", ""])) + "\n"
            self.address = self.find_encoding()
            # Without CONFIG_KALLSYMS_ALL, the table has only the text.
            self.image = range(self.address_of("_text", "_stext"),
                               self.address_of("_end", "_einittext", "_etext"))
        except (LookupError, ValueError, drgn.FaultError) as error:
            raise ArchiveError(errno.ENODATA, f"cannot read the kernel's kallsyms: {error}")

    def place(self, name: str) -> int:
        if f"SYMBOL({name})" not in self.vmcoreinfo:
            raise LookupError(f"VMCOREINFO has no {name}; it needs Linux 6.0 and CONFIG_KALLSYMS")
        return int(self.vmcoreinfo[f"SYMBOL({name})"], 16)

    def read(self, name: str, following: str) -> bytes:
        size = self.place(following) - self.place(name)
        if not 0 < size < LARGEST_TABLE:
            raise ValueError(f"{following} does not follow {name}")
        return self.prog.read(self.place(name), size)

    def find_encoding(self) -> Callable[[int], int]:
        """Nothing says how the addresses are stored, but VMCOREINFO gives one to check by."""
        table = self.place("kallsyms_offsets")
        raw = self.prog.read(table, 4 * self.count)
        word = struct.Struct(f"{byte_order(self.prog)}i")
        has_base = "SYMBOL(kallsyms_relative_base)" in self.vmcoreinfo
        base = self.prog.read_word(self.place("kallsyms_relative_base")) if has_base else 0

        def offset(index: int) -> int:
            return int(word.unpack_from(raw, 4 * index)[0])

        encodings: list[Callable[[int], int]] = [
            lambda index: base + offset(index) % (1 << 32),
            # Until Linux 6.15, x86-64 has its per-CPU variables at small absolute addresses.
            lambda index: offset(index) if offset(index) >= 0 else base - 1 - offset(index),
            # Since Linux 7.0, each counts from where it is stored.
            lambda index: table + 4 * index + offset(index)]
        for encoding in encodings:
            if [encoding(index) for index, _ in self.lines_of("_stext")] == [self.place("_stext")]:
                return encoding
        raise ValueError("it stores addresses in a way that is not known")

    def address_of(self, *names: str) -> int:
        """Of the first that the kernel has."""
        for name in names:
            for index, _ in self.lines_of(name):
                return self.address(index)
        raise LookupError(f"it has no {names[-1]}")

    def lines_of(self, name: str) -> list[tuple[int, str]]:
        if name not in self.searched and len(self.searched) >= MOST_SEARCHES:
            return self.table.get(name, [])
        if name not in self.searched:
            self.searched[name] = [
                (self.text.count("\n", 1, match.start()), self.text[match.start() - 1] + name)
                for match in re.finditer(re.escape(name) + "\n", self.text)
                if name.isprintable() and self.text[match.start() - 2] == "\n"]
        return self.searched[name]

    @functools.cached_property
    def table(self) -> dict[str, list[tuple[int, str]]]:
        table: dict[str, list[tuple[int, str]]] = {}
        for index, line in enumerate(self.lines):
            table.setdefault(line[1:], []).append((index, line))
        return table

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text[1:-1].split("\n")

    def index_after(self, address: int) -> int:
        return bisect.bisect_right(range(self.count), address, key=self.address)

    def symbol(self, index: int, line: str) -> drgn.Symbol:
        address, letter = self.address(index), line[0]
        size = self.address(min(self.index_after(address), self.count - 1)) - address
        if size >= LARGEST_SYMBOL or END_MARKER.fullmatch(line, 1):
            size = 0
        binding = (drgn.SymbolBinding.WEAK if letter in "vVwW" else
                   drgn.SymbolBinding.GLOBAL if letter.isupper() else drgn.SymbolBinding.LOCAL)
        return drgn.Symbol(line[1:], address, size, binding,
                           KINDS.get(letter, drgn.SymbolKind.UNKNOWN))

    def find(self, name: Optional[str], address: Optional[int] = None) -> list[drgn.Symbol]:
        """Of the names that an address has, the first is the one that the kernel prints."""
        # Outside the image, a symbol's value is only a number, such as a per-CPU offset.
        if address is not None and address not in self.image:
            return []
        if name is not None:
            found = [self.symbol(index, line) for index, line in self.lines_of(name)]
        else:
            start, end = 0, self.count if address is None else self.index_after(address)
            if address is not None and end:
                start = self.index_after(self.address(end - 1) - 1)
            found = [self.symbol(index, self.lines[index]) for index in range(start, end)]
        return [each for each in found
                if address is None or 0 <= address - each.address < each.size]
