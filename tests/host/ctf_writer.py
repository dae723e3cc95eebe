# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes the dicts and archives that no compiler can be made to write."""

import struct
import zlib

(UNKNOWN, INTEGER, FLOAT, POINTER, ARRAY, FUNCTION, STRUCT, UNION, ENUM,
 FORWARD, TYPEDEF, VOLATILE, CONST, RESTRICT, SLICE) = range(15)
CHILD = 1 << 31


def words(*values):
    return struct.pack(f"<{len(values)}I", *(v & 0xffffffff for v in values))


class Dict:
    """A GNU v3 dict. Each method that adds a type returns its ID."""

    def __init__(self, parent=None):
        self.strings = bytearray(b"\0")
        self.offsets = {"": 0}
        self.types = []
        self.variables = []
        self.parent = self.string(parent or "")

    def string(self, text):
        if text not in self.offsets:
            self.offsets[text] = len(self.strings)
            self.strings += text.encode("utf-8", "surrogateescape") + b"\0"
        return self.offsets[text]

    def next_id(self):
        return len(self.types) + 1 + (CHILD if self.parent else 0)

    def add(self, kind, name, size, data=b"", count=0, root=True):
        sizes = [size] if size < 0xffffffff else [-1, size >> 32, size]
        self.types.append(words(self.string(name),
                                kind << 26 | root << 25 | count, *sizes)
                          + data)
        return self.next_id() - 1

    def integer(self, name="int", size=4, bits=None, offset=0):
        bits = size * 8 if bits is None else bits
        return self.add(INTEGER, name, size,
                        words(1 << 24 | offset << 16 | bits))

    def pointer(self, target):
        return self.add(POINTER, "", target)

    def typedef(self, name, target):
        return self.add(TYPEDEF, name, target)

    def forward(self, name, kind=STRUCT):
        return self.add(FORWARD, name, kind)

    def array(self, element, length):
        return self.add(ARRAY, "", 0, words(element, 0, length))

    def slice(self, base, offset, bits):
        return self.add(SLICE, "", 1, words(base, bits << 16 | offset))

    def function(self, returned, *parameters):
        padding = [0] * (len(parameters) % 2)
        return self.add(FUNCTION, "", returned, words(*parameters, *padding),
                        len(parameters))

    def struct(self, name, size, *members, kind=STRUCT, root=True):
        """Each member is (name, type, bit offset)."""
        data = b"".join(
            words(self.string(member), offset, type_id) if size < 1 << 29 else
            words(self.string(member), offset >> 32, type_id, offset)
            for member, type_id, offset in members)
        return self.add(kind, name, size, data, len(members), root)

    def enum(self, name, size=4, **constants):
        data = b"".join(words(self.string(constant), value)
                        for constant, value in constants.items())
        return self.add(ENUM, name, size, data, len(constants))

    def variable(self, name, type_id):
        self.variables.append(words(self.string(name), type_id))

    def pack(self, compress=False, flags=2):
        variables, types = b"".join(self.variables), b"".join(self.types)
        body = variables + types + self.strings
        header = struct.pack("<HBB", 0xdff2, 4, flags | compress) + words(
            0, self.parent, 0, 0, 0, 0, 0, 0, 0, len(variables),
            len(variables) + len(types), len(self.strings))
        return header + (zlib.compress(body) if compress else body)


def archive(members, model=2):
    """Packs {name: a Dict or its bytes}."""
    table = names = bodies = b""
    for name, body in sorted(members.items()):
        body = body.pack() if isinstance(body, Dict) else body
        table += struct.pack("<QQ", len(names), len(bodies))
        names += name.encode() + b"\0"
        bodies += struct.pack("<Q", len(body) + 8) + body
        bodies += bytes(-len(bodies) % 8)
    start = 40 + len(table)
    return struct.pack("<5Q", 0x8b47f2a4d7623eeb, model, len(members),
                       start + len(bodies), start) + table + bodies + names


def locate_members(data):
    """Maps each name in the archive within the data to its dict's range."""
    base = data.index(struct.pack("<Q", 0x8b47f2a4d7623eeb))
    count, names, bodies = struct.unpack_from("<3Q", data, base + 16)
    located = {}
    for i in range(count):
        name, body = struct.unpack_from("<QQ", data, base + 40 + 16 * i)
        name, body = base + names + name, base + bodies + body
        size, = struct.unpack_from("<Q", data, body)
        located[data[name:data.index(0, name)].decode()] = range(body + 8,
                                                                 body + size)
    return located
