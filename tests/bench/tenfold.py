# SPDX-License-Identifier: GPL-2.0-or-later
"""Makes BTF with ten copies of every type, the names of all but the first ending in $N."""

import array
import struct

from host import btf_writer as btf

REFERRING = {btf.PTR, btf.TYPEDEF, btf.VOLATILE, btf.CONST, btf.RESTRICT, btf.FUNC,
             btf.FUNC_PROTO, btf.VAR, btf.DECL_TAG, btf.TYPE_TAG}
# What follows a record: n is a name, t a type, and - anything else.
ONCE = {btf.INT: "-", btf.ARRAY: "tt-", btf.VAR: "-", btf.DECL_TAG: "-"}
FOR_EACH_PART = {btf.STRUCT: "nt-", btf.UNION: "nt-", btf.ENUM: "n-", btf.ENUM64: "n--",
                 btf.FUNC_PROTO: "nt", btf.DATASEC: "t--"}


def roles_of(words):
    """Returns the role of each word, and the number of types."""
    roles, count = [], 0
    while len(roles) < len(words):
        kind, parts = words[len(roles) + 1] >> 24 & 31, words[len(roles) + 1] & 0xffff
        roles += "n-" + ("t" if kind in REFERRING else "-")
        roles += ONCE.get(kind, "") + FOR_EACH_PART.get(kind, "") * parts
        count += 1
    return roles, count


def tenfold(raw):
    start, types_at, types_size, strings_at, strings_size = struct.unpack_from("<5I", raw, 4)
    words = array.array("I", raw[start + types_at:][:types_size])
    old_strings = raw[start + strings_at:][:strings_size]
    roles, count = roles_of(words)
    names = {word for word, role in zip(words, roles) if word and role == "n"}
    types, strings = words[:], bytearray(old_strings)
    for copy in range(1, 10):
        moved = {0: 0}
        for name in sorted(names):
            moved[name] = len(strings)
            strings += old_strings[name:old_strings.index(0, name)] + b"$%d\0" % copy
        types.extend(moved[word] if role == "n" else
                     word + copy * count if role == "t" and word else word
                     for word, role in zip(words, roles))
    size = 4 * len(types)
    return raw[:4] + struct.pack("<5I", 24, 0, size, size, len(strings)) + types.tobytes() + strings
