# SPDX-License-Identifier: GPL-2.0-or-later
"""The kernel's compressed table of symbols, in which each token is one letter."""

import struct

BASE = 0xffffffff81000000
# Each takes a symbol's address, and how far into the offsets it is stored.
ENCODINGS = {
    "from the base": lambda address, _: address - BASE,
    "absolute per-CPU": lambda address, _: address if address < BASE else BASE - 1 - address,
    "from itself": lambda address, place: address - (BASE + 0x5000 + place)}


def kallsyms_of(names, addresses=(), encoding="from the base", offsets_come_first=False):
    """Each name starts with its letter, as nm gives it."""
    def aligned(data):
        return data + bytes(-len(data) % 8)

    entries = [bytes([len(name)]) + name.encode() for name in names]
    markers = [sum(map(len, entries[:i])) for i in range(0, len(entries), 256)]
    offsets = [b"".join(struct.pack("<I", ENCODINGS[encoding](address, 4 * i) % (1 << 32))
                        for i, address in enumerate(addresses)), struct.pack("<Q", BASE)]
    rest = [struct.pack("<I", len(entries)), b"".join(entries),
            struct.pack(f"<{len(markers)}I", *markers),
            b"".join(bytes([token or 1, 0]) for token in range(256)),
            struct.pack("<256H", *range(0, 512, 2))]
    return b"".join(map(aligned, offsets + rest if offsets_come_first else rest + offsets))
