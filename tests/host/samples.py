# SPDX-License-Identifier: GPL-2.0-or-later
"""The same few types, in any dialect."""

from host.ctf_writer import SUN, Dict, elf

OBJECT, FUNCTION, ABSOLUTE = 1, 2, 0xfff1
# Only those that are commented have an entry in the dict.
SYMBOLS = [
    ("", 0, 0, 0), ("", OBJECT, 1, 8), ("undefined", OBJECT, 0, 0),
    ("_START_", OBJECT, 1, 8), ("absolute_zero", OBJECT, ABSOLUTE, 0),
    ("untyped_object", OBJECT, 1, 8),           # 0
    ("untyped_function", FUNCTION, 1, 8),       # 0
    ("_END_", FUNCTION, 1, 8), ("imported", FUNCTION, 0, 0), ("mark", 0, 1, 8),
    ("sample_object", OBJECT, 1, 0),            # at address 0, but not absolute
    ("sample_function", FUNCTION, ABSOLUTE, 0),  # absolute, but not an object
    ("last_object", OBJECT, ABSOLUTE, 4),       # absolute, but not 0
]

TYPES = {
    "struct/sample":
        "struct sample { int first; unsigned int narrow:8; int grid[2]; };",
    "sizeof/unsigned int": 4, "bits/sample.narrow": "32 8",
    "offsetof/sample.grid[1]": 12, "value/MINUS_TWO": -2, "sizeof/small": 1,
    "offsetof/below.last": 8187, "offsetof/at.last": 8188,
    "sizeof/long_record": 70004, "offsetof/long_record.last": 70000,
    "offsetof/huge.last": 1 << 32, "sizeof/huge": (1 << 32) + 4,
    "typedef/odd": "typedef int (*odd)(int, struct sample *, ...);",
    "typedef/even": "typedef int (*even)(int, int);"}
WITH_SYMBOLS = {
    **TYPES, "var/sample_object": "struct sample sample_object;",
    "var/last_object": "int last_object;", "var/untyped_object": "ENOENT",
    "func/sample_function": "int sample_function(int, ...);",
    "func": "sample_function"}


def parent(dialect, order="<"):
    types = Dict(dialect=dialect, order=order)
    number = types.integer()
    unsigned = types.integer("unsigned int")
    # As libctf's writers make it, where there are no slices: sized by its bits.
    narrow = (types.slice(unsigned, 0, 8) if types.is_v3 else
              types.integer("unsigned int", 1, root=False))
    sample = types.struct("sample", 16, ("first", number, 0),
                          ("narrow", narrow, 32),
                          ("grid", types.array(number, 2), 64))
    types.enum("small", 1, MINUS_TWO=-2)
    for name, size in [("below", 8191), ("at", 8192), ("long_record", 70004),
                       ("huge", (1 << 32) + 4)]:
        types.struct(name, size, ("first", number, 0),
                     ("last", number, (size - 4) * 8))
    for name, parameters in [("odd", [number, types.pointer(sample), 0]),
                             ("even", [number, number])]:
        types.typedef(name, types.pointer(types.function(number, *parameters)))
    for type_id in 0, sample, number:
        types.object_symbol(type_id)
    types.function_symbol()
    types.function_symbol(number, number, 0)
    types.label("release 1")
    return types


def child(dialect, order="<", label="release 1"):
    """It holds the fifth type of the parent, struct sample."""
    types = Dict("shared_ctf", dialect, order, label)
    itself = types.pointer(types.next_id() + 1)
    types.struct("own", 32, ("next", itself, 0),
                 ("held", 5, 64))
    return types


def in_elf(dialect, order, bits, compress=False):
    types = parent(dialect, order)
    section = ".SUNW_ctf" if types.dialect.magic == SUN else ".ctf"
    return elf({section: types.pack(compress)}, SYMBOLS, bits, order)[0]
