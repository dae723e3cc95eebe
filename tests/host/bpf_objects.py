# SPDX-License-Identifier: GPL-2.0-or-later
"""Compiles BPF programs, and reads the types and CO-RE relocations that compilers gave them."""

import collections
import struct

from host import btf_writer as btf
from support import run

LIBBPF_HEADERS = "".join(f"#include <bpf/bpf_{name}.h>\n"
                         for name in ("helpers", "tracing", "core_read", "endian"))
STRICT = ["-O2", "-Wall", "-Werror"]
CLANG = ["clang", "-target", "bpfel", "-g", "-fno-crash-diagnostics", *STRICT]
# This one has all of C23's keywords.
CLANG_19 = ["clang-19", *CLANG[1:]]
# BTF turns CO-RE on.
GCC = ["bpf-gcc", "-gbtf", "-idirafter", "/usr/include", *STRICT]
ALIASES = btf.TYPEDEF, btf.VOLATILE, btf.CONST, btf.RESTRICT, btf.TYPE_TAG
# The words that follow a record: so many in all, and so many for each part.
TAILS = {btf.INT: (1, 0), btf.ARRAY: (3, 0), btf.STRUCT: (0, 3), btf.UNION: (0, 3),
         btf.ENUM: (0, 2), btf.FUNC_PROTO: (0, 2), btf.VAR: (1, 0), btf.DATASEC: (0, 3),
         btf.DECL_TAG: (1, 0), btf.ENUM64: (0, 3)}
RELOCATION_KINDS = """offset size exists signed left_shift right_shift local_id target_id
    type_exists type_size enumerator_exists enumerator_value type_matches""".split()

# A size is the target's ID in a type that has one. Each part is its name and then its words.
Type = collections.namedtuple("Type", "kind name size flag fixed parts")
Member = collections.namedtuple("Member", "name type offset bits")
Relocation = collections.namedtuple("Relocation", "kind root path indexes")


def compile_bpf(test, header, source, *flags, name="program", compiler=CLANG):
    """The header becomes vmlinux.h, and any warning is an error. Returns the object."""
    test.write(f"{name}/vmlinux.h", header)
    path = test.write(f"{name}/program.c", source)
    run(*compiler, *flags, "-c", path, "-o", path.with_suffix(".o"))
    return path.with_suffix(".o")


def conditions(*texts):
    return "".join(f'_Static_assert({text}, "");\n' for text in texts)


def section(path, name):
    data = path.read_bytes()
    start, = struct.unpack_from("<Q", data, 0x28)
    count, names = struct.unpack_from("<HH", data, 0x3c)
    headers = [struct.unpack_from("<I20xQQ", data, start + 64 * i) for i in range(count)]
    return next(data[offset:offset + size] for label, offset, size in headers
                if data.startswith(f"{name}\0".encode(), headers[names][1] + label))


class Types(list):
    """The BTF of a little-endian ELF file, by ID."""

    def __init__(self, path, base=None):
        super().__init__(base or [Type(0, "", 0, 0, (), [])])
        data = section(path, ".BTF")
        start, offset, size, strings, _ = struct.unpack_from("<5I", data, 4)
        self.strings = (base.strings if base else b"") + data[start + strings:]
        words = (word for word, in struct.iter_unpack("<I", data[start + offset:][:size]))
        for name in words:
            info, size = next(words), next(words)
            kind = info >> 24 & 0x1f
            nr_fixed, each = TAILS.get(kind, (0, 0))
            fixed = [next(words) for _ in range(nr_fixed)]
            parts = [(self.string(next(words)), *[next(words) for _ in range(each - 1)])
                     for _ in range(info & 0xffff if each else 0)]
            self.append(Type(kind, self.string(name), size, info >> 31, fixed, parts))

    def string(self, offset):
        return self.strings[offset:self.strings.index(0, offset)].decode()

    def resolve(self, number):
        while self[number].kind in ALIASES:
            number = self[number].size
        return self[number]

    def members(self, holder, prefix="", base=0):
        """Yields every member that is not within a type with a name of its own."""
        for name, number, place in holder.parts if holder.kind in (btf.STRUCT, btf.UNION) else []:
            offset, bits = (place & 0xffffff, place >> 24) if holder.flag else (place, 0)
            if name:
                yield Member(prefix + name, self.resolve(number), base + offset, bits)
            if not name or not self[number].name:
                yield from self.members(self.resolve(number),
                                        f"{prefix}{name}." if name else prefix, base + offset)


def follow(types, root, kind, indexes):
    """Returns the names that a relocation's indexes stand for."""
    at = types.resolve(root)
    if kind.startswith("enumerator"):
        return at.parts[indexes[0]][0]
    names = []
    for index in indexes[1:]:
        name, number = (f"[{index}]", at.fixed[0]) if at.kind == btf.ARRAY else at.parts[index][:2]
        names.append(name)
        at = types.resolve(number)
    return ".".join(filter(None, names))


def relocations(path):
    types, data, found = Types(path), section(path, ".BTF.ext"), []
    start, offset, size = struct.unpack_from("<I16xII", data, 4)
    if start < 32 or not size:
        return []
    data = data[start + offset:][:size]
    stride, at = struct.unpack_from("<I", data)[0], 4
    while at < size:
        count, = struct.unpack_from("<4xI", data, at)
        for record in range(at + 8, at + 8 + count * stride, stride):
            root, access, kind = struct.unpack_from("<4xIII", data, record)
            indexes = tuple(map(int, types.string(access).split(":")))
            kind = RELOCATION_KINDS[kind]
            found.append(Relocation(kind, types[root].name, follow(types, root, kind, indexes),
                                    indexes))
        at += 8 + count * stride
    return found


def macro_assertion(name, value, size, is_signed):
    """A 64-bit machine's long is BPF's."""
    kind = {1: "char", 2: "short", 4: "int", 8: "long"}[size]
    return (f"_Static_assert((unsigned long long){name} == {value % (1 << 64)}ULL && "
            f"__builtin_types_compatible_p(typeof({name}), "
            f"{'signed' if is_signed else 'unsigned'} {kind}), \"{name}\");\n")
