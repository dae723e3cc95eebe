# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes the dicts and archives that no compiler can be made to write."""

import collections
import struct
import zlib

(UNKNOWN, INTEGER, FLOAT, POINTER, ARRAY, FUNCTION, STRUCT, UNION, ENUM,
 FORWARD, TYPEDEF, VOLATILE, CONST, RESTRICT, SLICE) = range(15)
CHILD = 1 << 31
GNU, SUN = 0xdff2, 0xcff1

Dialect = collections.namedtuple("Dialect", "magic version word child")
DIALECTS = {
    "gnu_v3": Dialect(GNU, 4, "I", CHILD),
    "gnu_v2": Dialect(GNU, 3, "I", CHILD),
    "gnu_v1_upgraded": Dialect(GNU, 2, "I", 0x8000),
    "gnu_v1": Dialect(GNU, 1, "H", 0x8000),
    "illumos_v2": Dialect(SUN, 2, "H", 0x8000),
    "freebsd_v3": Dialect(SUN, 3, "I", CHILD),
}


def words(*values):
    return struct.pack(f"<{len(values)}I", *(v & 0xffffffff for v in values))


class Dict:
    """Each method that adds a type returns its ID. Order is "<" or ">"."""

    def __init__(self, parent=None, dialect="gnu_v3", order="<",
                 parent_label=""):
        self.dialect, self.order = DIALECTS[dialect], order
        self.is_short = self.dialect.word == "H"
        self.is_v3 = dialect == "gnu_v3"
        self.strings = bytearray(b"\0")
        self.offsets = {"": 0}
        self.types = []
        self.sections = collections.defaultdict(bytes)
        self.parent = self.string(parent or "")
        self.parent_label = self.string(parent_label)

    def fields(self, layout, *values):
        """As struct.pack; W is the dialect's width of an ID."""
        layout = layout.replace("W", self.dialect.word)
        return struct.pack(self.order + layout, *(
            value % 256 ** struct.calcsize(code)
            for code, value in zip(layout, values, strict=True)))

    def string(self, text):
        """Takes a name, or a ready-made offset."""
        if isinstance(text, int):
            return text
        if text not in self.offsets:
            self.offsets[text] = len(self.strings)
            self.strings += text.encode("utf-8", "surrogateescape") + b"\0"
        return self.offsets[text]

    def next_id(self):
        return len(self.types) + 1 + (self.dialect.child if self.parent else 0)

    def info(self, kind, count, root=True):
        shift = 10 if self.is_short else 25
        return self.fields("W", (kind << 1 | root) << shift | count)

    def add(self, kind, name, size, data=b"", count=0, root=True):
        is_long = size >= (0xffff if self.is_short else 0xffffffff)
        self.types.append(
            self.fields("I", self.string(name)) + self.info(kind, count, root)
            + (self.fields("WII", -1, size >> 32, size) if is_long else
               self.fields("W", size)) + data)
        return self.next_id() - 1

    def integer(self, name="int", size=4, bits=None, offset=0, kind=INTEGER,
                **options):
        bits = size * 8 if bits is None else bits
        return self.add(kind, name, size,
                        self.fields("I", 1 << 24 | offset << 16 | bits),
                        **options)

    def pointer(self, target):
        return self.add(POINTER, "", target)

    def typedef(self, name, target):
        return self.add(TYPEDEF, name, target)

    def forward(self, name, kind=STRUCT):
        return self.add(FORWARD, name, kind)

    def array(self, element, length, size=0, **options):
        return self.add(ARRAY, "", size,
                        self.fields("WWI", element, 0, length), **options)

    def slice(self, base, offset, bits):
        return self.add(SLICE, "", 1, self.fields("IHH", base, offset, bits))

    def function(self, returned, *parameters):
        ids = list(parameters)
        if len(ids) % 2 and self.dialect != DIALECTS["freebsd_v3"]:
            ids.append(0)
        return self.add(FUNCTION, "", returned,
                        self.fields("W" * len(ids), *ids), len(parameters))

    def member(self, name, type_id, offset, is_long):
        name, high = self.string(name), offset >> 32
        if self.is_short:
            return (self.fields("IHHII", name, type_id, 0, high, offset)
                    if is_long else self.fields("IHH", name, type_id, offset))
        if self.dialect.magic == SUN:
            return (self.fields("IIII", name, type_id, high, offset)
                    if is_long else self.fields("III", name, type_id, offset))
        return (self.fields("IIII", name, high, type_id, offset)
                if is_long else self.fields("III", name, offset, type_id))

    def struct(self, name, size, *members, kind=STRUCT, root=True):
        """Each member is (name, type, bit offset)."""
        is_long = size >= (8192 if self.is_short else 1 << 29)
        data = b"".join(self.member(*member, is_long) for member in members)
        return self.add(kind, name, size, data, len(members), root)

    def enum(self, name, size=4, **constants):
        data = b"".join(self.fields("II", self.string(constant), value)
                        for constant, value in constants.items())
        return self.add(ENUM, name, size, data, len(constants))

    def label(self, name):
        self.sections["labels"] += self.fields("II", self.string(name),
                                               self.next_id() - 1)

    def variable(self, name, type_id):
        self.sections["variables"] += self.fields("II", self.string(name),
                                                  type_id)

    def object_symbol(self, type_id, name=None):
        """Without a name, it is for the next object in the ELF symbol table."""
        self.sections["objects"] += self.fields("W", type_id)
        if name:
            self.sections["object names"] += self.fields("I", self.string(name))

    def function_symbol(self, *ids, name=None):
        """Takes the return type and the parameters, or nothing if unknown."""
        if self.is_v3:
            entry = self.fields("I", self.function(*ids) if ids else 0)
        elif ids:
            entry = (self.info(FUNCTION, len(ids) - 1) +
                     self.fields("W" * len(ids), *ids))
        else:
            entry = self.fields("W", 0)
        self.sections["functions"] += entry
        if name:
            self.sections["function names"] += self.fields("I",
                                                           self.string(name))

    def pack(self, compress=False, flags=None, level=-1):
        names = ["labels", "objects", "functions"]
        names += ["object names", "function names"] * self.is_v3
        names += ["variables"] * (self.dialect.magic == GNU)
        starts, body = [], b""
        for name in names:
            starts.append(len(body))
            body += self.sections[name]
            if name == "functions":
                body += bytes(-len(body) % 4)
        starts.append(len(body))
        body += b"".join(self.types)
        numbers = [self.parent_label, self.parent, *[0] * self.is_v3, *starts,
                   len(body), len(self.strings)]
        flags = 2 * self.is_v3 if flags is None else flags
        header = self.fields("HBB" + "I" * len(numbers), self.dialect.magic,
                             self.dialect.version, flags | compress, *numbers)
        body += self.strings
        return header + (zlib.compress(body, level) if compress else body)


def elf(sections, symbols=(), bits=64, order="<", dynamic=False, link=0):
    """Packs {name: bytes}. Each symbol is (name, STT_*, section index, value).

    Returns the file, and the offset of each name in its string table.
    """
    word = "Q" if bits == 64 else "I"
    names = [*sections, ".symbols", ".strings", *(s[0] for s in symbols)]
    strings = b"\0" + b"".join(name.encode() + b"\0" for name in names)
    offsets = {name: strings.index(b"\0" + name.encode() + b"\0") + 1
               if name else 0 for name in names}
    table = b"".join(
        struct.pack(order + "IBBHQQ", offsets[name], kind, 0, index, value, 0)
        if bits == 64 else
        struct.pack(order + "IIIBBH", offsets[name], value, 0, kind, 0, index)
        for name, kind, index, value in symbols)
    parts = [(name, 1, link, data) for name, data in sections.items()]
    parts += [(".symbols", 11 if dynamic else 2, len(parts) + 2, table),
              (".strings", 3, 0, strings)]

    layout = f"{order}II{word * 4}II{word * 2}"
    start = 40 + 3 * bits // 8
    # One byte, so that no section is aligned.
    body, headers = b"\0", bytes(struct.calcsize(layout))
    for name, kind, linked, data in parts:
        headers += struct.pack(layout, offsets[name], kind, 0, 0,
                               start + len(body), len(data), linked, 0, 1, 0)
        body += data
    header = b"\x7fELF" + bytes([bits // 32, 1 + (order == ">"), 1]) + bytes(9)
    header += struct.pack(
        f"{order}HHI{word * 3}I6H", 1, 0, 1, 0, 0, start + len(body), 0, start,
        0, 0, struct.calcsize(layout), len(parts) + 1, len(parts))
    return header + body + headers, offsets


def archive(members, model=2):
    """Packs {name: a Dict or its bytes}."""
    table, names, bodies = bytearray(), bytearray(), bytearray()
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
