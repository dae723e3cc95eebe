# SPDX-License-Identifier: GPL-2.0-or-later
"""Small files that would take a careless reader an age, or all of its memory."""

import struct
import zlib

from host.ctf_writer import ENUM, FLOAT, UNION, Dict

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


def add_slow_loops(types):
    """For each loop that a call without preemption can enter, a type that keeps it there."""
    number = types.integer()
    add_long_enum(types, "long_enum", 200000)
    flags = b"".join(struct.pack("<II", types.string(f"FLAG{i}"), 1 << i % 31)
                     for i in range(20000))
    types.add(ENUM, "many_flags", 4, flags, 20000)
    types.struct("long_names", 4, *[(f"{'n' * 4000}{i}", number, 0) for i in range(30)])
    types.struct("odd_names", 4, *[(f"{chr(1) * 4000}{i}", number, 0) for i in range(300)])

    alias = number
    for level in range(120):
        alias = types.typedef(f"alias{level}" if level == 119 else "", alias)
    bits, real = types.integer("int", 4, 3), types.integer("long double", 16, kind=FLOAT)
    for name, member in ("aliases", alias), ("bits", bits), ("reals", real):
        types.struct(f"many_{name}", 16, *[(f"m{i}", member, 0) for i in range(30000)])
    types.variable("many_parameters", types.function(number, *[alias] * 60000))
    stars = number
    for _ in range(120):
        stars = types.pointer(stars)
    types.variable("many_stars", types.function(number, *[stars] * 1000))

    padded = types.struct("", 16, ("m", number, 64))
    types.struct("paddings", 16, *[(f"m{i}", padded, 0) for i in range(20000)], kind=UNION)

    # These differ only in their typedefs, so each must be compared to its end.
    for twin in range(1000):
        types.typedef("namesake", types.typedef(f"via{twin}", alias))
    for member in number, alias:
        types.struct("wide_twin", 4, *[("", member, 0)] * 50000)
    types.struct("twin_holder", 4, *[("", types.forward("wide_twin"), 0)] * 1000)
    for i in range(300000):
        types.forward(f"f{i}")
