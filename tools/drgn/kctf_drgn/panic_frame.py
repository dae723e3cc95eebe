# SPDX-License-Identifier: GPL-2.0-or-later
"""Lets drgn unwind the stack of a task that panicked on x86-64.

Its saved registers are those of __crash_kexec(), for which the kernel has no ORC entry. Without
DWARF, the trace would end there. So drgn is shown an entry that leads to that function's caller.
"""

import bisect
import contextlib
import struct
from typing import Optional

import drgn

from .symbols import MainSymbols

# In a CPU's crash note: after its header, and the start of a struct elf_prstatus.
REGISTERS = struct.Struct("<132x128xQ16xQ")
CALL = struct.Struct("<Bi")
CALL_OPCODE = 0xe8
ORC_ENTRY = struct.Struct("<h4s")
WORD = 8
LARGEST_FRAME = 1024


class PanicFrame:
    def __init__(self, table: MainSymbols) -> None:
        self.prog, self.table = table.prog, table

    def symbol(self, name: str) -> drgn.Symbol:
        found, = self.table.find(name)
        return found

    def registers(self) -> tuple[int, int]:
        """Returns rip and rsp."""
        cpu = self.prog.read_u32(self.symbol("panic_cpu").address)
        offset = self.prog.read_u64(self.symbol("__per_cpu_offset").address + cpu * WORD)
        note = (self.prog.read_u64(self.symbol("crash_notes").address) + offset) % 2**64
        rip, rsp = REGISTERS.unpack(self.prog.read(note, REGISTERS.size))
        return rip, rsp

    def returns_from(self, address: int, function: int) -> bool:
        if not self.symbol("_stext").address + CALL.size <= address < self.symbol("_etext").address:
            return False
        opcode, distance = CALL.unpack(self.prog.read(address - CALL.size, CALL.size))
        return bool(opcode == CALL_OPCODE and address + distance == function)

    def frame_size(self, rsp: int, function: int) -> Optional[int]:
        return next((size for size in range(WORD, LARGEST_FRAME, WORD)
                     if self.returns_from(self.prog.read_u64(rsp + size - WORD), function)), None)

    def entry_for(self, address: int) -> int:
        """Returns the place of its ORC entry. Another table has the address of each."""
        start, end = (self.symbol(f"__{edge}_orc_unwind_ip").address for edge in ("start", "stop"))
        index = bisect.bisect(range(start, end, 4), address, key=lambda word: word + int.from_bytes(
            self.prog.read(word, 4), "little", signed=True)) - 1
        return self.symbol("__start_orc_unwind").address + index * ORC_ENTRY.size

    def mend(self) -> None:
        function, (rip, rsp) = self.symbol("__crash_kexec"), self.registers()
        size = self.frame_size(rsp, function.address) if rip - function.address in range(
            function.size) else None
        place = self.entry_for(rip)
        if not size or ORC_ENTRY.unpack(self.prog.read(place, ORC_ENTRY.size))[0]:
            return
        # The rest differs between kernels, and is as at the start of any function.
        _, rest = ORC_ENTRY.unpack(self.prog.read(self.entry_for(self.symbol("vfs_read").address),
                                                  ORC_ENTRY.size))
        entry = ORC_ENTRY.pack(size, rest)
        self.prog.add_memory_segment(place, len(entry),
                                     lambda _, count, offset, __: entry[offset:offset + count])


def mend_panic_frame(table: MainSymbols) -> None:
    """Does nothing for a kernel that did not panic, or that has no ORC."""
    if not table.prog.flags & drgn.ProgramFlags.IS_LIVE:
        with contextlib.suppress(ValueError, OverflowError, drgn.FaultError):
            PanicFrame(table).mend()
