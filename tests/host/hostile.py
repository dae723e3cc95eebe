# SPDX-License-Identifier: GPL-2.0-or-later
"""Small files that would take a careless reader an age, or all of its memory."""

import struct
import zlib

from host.ctf_writer import ENUM, UNION, Dict

HEADER_SIZE = 52


def claiming(size, stream):
    """A compressed dict whose header gives its type section this size."""
    header = Dict().pack(compress=True)[:HEADER_SIZE]
    return header[:-8] + struct.pack("<II", size - 4, 4) + stream


def zeros(mebibytes):
    """A zlib stream of them, a thousandth of their size."""
    packer = zlib.compressobj(9, wbits=-15)
    piece = packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    checksum = (mebibytes << 20) % 65521 << 16 | 1
    return b"\x78\xda" + piece * mebibytes + packer.flush() + struct.pack(">I", checksum)


def repeat_last(types, count):
    types.types += types.types[-1:] * (count - 1)


def add_doubling(types):
    """Types that are sound, and two or more times as large at each level."""
    inner = function = named = types.integer()
    empty = types.struct("", 4)
    for _ in range(12):
        inner = types.struct("", 4, *[("", inner, 0)] * 16, kind=UNION)
        empty = types.struct("", 4, *[("", empty, 0)] * 16, kind=UNION)
        function = types.pointer(types.function(named, *[function] * 16))
    types.struct("doubling", 4, ("", inner, 0))
    types.struct("hollow", 4, ("", empty, 0))
    types.variable("takes_doubling", types.function(named, inner))
    types.typedef("callback", function)
    for level in range(50):
        size = 4 << level
        named = types.struct(f"level{level}", 2 * size, ("a", named, 0), ("b", named, size * 8))
    types.struct("loop", 4, ("", types.forward("loop"), 0))


def add_held(types):
    """Two dicts of a view that both have this make each forward to it costly to resolve."""
    number = types.integer()
    types.struct("held", 8, *[("", number, 0)] * 15000,
                 ("again", types.forward("held"), 32))


def add_holders(types):
    """Finding what lies at byte 32 takes the size of every member before it."""
    held = types.forward("held")
    types.struct("holders", 64, *[("", held, 0)] * 50000, ("last", types.integer(), 256))


def add_long_enum(types, name, count):
    data = b"".join(struct.pack("<II", types.string(f"{name}{value}"), value)
                    for value in range(count))
    return types.add(ENUM, name, 4, data, count)
