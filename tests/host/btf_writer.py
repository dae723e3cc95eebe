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

    def pack(self):
        types = b"".join(self.types)
        return struct.pack("<HBB", 0xeb9f, 1, 0) + words(
            24, 0, len(types), len(types), len(self.strings)
        ) + types + self.strings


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
