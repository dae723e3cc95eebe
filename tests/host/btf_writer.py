# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes small BTF, whole or split, and wraps it as a kernel or a module."""

import struct

from host.ctf_writer import words
from support import run

(INT, PTR, ARRAY, STRUCT, UNION, ENUM, FWD, TYPEDEF, VOLATILE, CONST, RESTRICT,
 FUNC, FUNC_PROTO, VAR, DATASEC, FLOAT, DECL_TAG, TYPE_TAG,
 ENUM64) = range(1, 20)


class Btf:
    def __init__(self, base=None):
        self.first_id = len(base.types) + 1 if base else 1
        self.first_offset = len(base.strings) if base else 0
        self.strings = b"" if base else b"\0"
        self.types = []

    def string(self, text):
        if not text:
            return 0
        self.strings += text.encode() + b"\0"
        return self.first_offset + len(self.strings) - len(text) - 1

    def add(self, kind, name, size, *parts, flag=False, fixed=()):
        """Each part is a tuple of words and names."""
        data = [self.string(word) if isinstance(word, str) else word
                for part in [fixed, *parts] for word in part]
        self.types.append(words(self.string(name),
                                flag << 31 | kind << 24 | len(parts), size,
                                *data))
        return self.first_id + len(self.types) - 1

    def integer(self, name, size):
        return self.add(INT, name, size, fixed=[1 << 24 | size * 8])

    def pack(self, layout=b"", order="<"):
        """With a layout section, the header is the longer one of Linux 7.1."""
        types = b"".join(self.types)
        fields = [0, len(types), len(types) + len(layout), len(self.strings)]
        if layout:
            fields += [len(types), len(layout)]
        body = [word for word, in struct.iter_unpack("<I", types)]
        return struct.pack(f"{order}HBB{1 + len(fields) + len(body)}I", 0xeb9f, 1, 0,
                           8 + 4 * len(fields), *fields, *body) + layout + self.strings


def layout_of(nr_kinds=ENUM64 + 1):
    """A layout section. Kinds after ENUM64 have nothing after their record."""
    fixed = {INT: 4, ARRAY: 12, VAR: 4, DECL_TAG: 4}
    each = {STRUCT: 12, UNION: 12, ENUM: 8, FUNC_PROTO: 8, DATASEC: 12, ENUM64: 12}
    return b"".join(bytes([fixed.get(kind, 0), each.get(kind, 0), 0, 0])
                    for kind in range(nr_kinds))


def elf_with(test, name, sections, source="", *flags):
    """Returns a linked object, with a build ID and {section: bytes}."""
    compiled = test.compile(source, "wrapped", *(flags or ["-gctf0"]))
    path = test.write(name, b"")
    run("ld", "-r", "--build-id", compiled, "-o", path)
    for section, contents in sections.items():
        run("objcopy", "--add-section",
            f"{section}={test.write('section', contents)}", path)
    return path


def modinfo(name, release):
    return f"name={name}\0vermagic={release} SMP\0".encode()
