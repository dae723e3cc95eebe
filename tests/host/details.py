# SPDX-License-Identifier: GPL-2.0-or-later
"""Takes apart, and changes, the .kctf section of an archive from ctftool."""

import collections
import re
import struct
import zlib

from host.ctf_writer import archive, elf, locate_members

ARCHIVE_MAGIC = struct.pack("<Q", 0x8b47f2a4d7623eeb)
DETAILS_HEADER = 40
HAS_SYMBOL_TABLE = 0x80
ELF_MARK = slice(12, 16)
SYMBOLS_TAG, SYMBOLS_TRAILER = b"kctfsyms", struct.Struct("<36s3I")
SYMBOL_FLAGS = "code percpu freed global weak absolute alias sized".split()
Symbol = collections.namedtuple("Symbol", "name offset size flags")


def split_details(data):
    """Returns the section's header, and the rest of the file from its archive on."""
    start = re.search(rb"(?s)kctf[\1\2]\0\0\0.{72,76}?" + re.escape(ARCHIVE_MAGIC), data).start()
    end = data.index(ARCHIVE_MAGIC, start)
    return data[start:end], data[end:]


def recorded_build_id(data):
    _, details = split_details(data)
    start = locate_members(details)["shared_ctf"].start
    return details[start + 1:start + 1 + details[start]]


def without_details(data):
    data = bytearray(data.replace(b"\0.kctf\0", b"\0.none\0"))
    data[ELF_MARK] = bytes(4)
    return bytes(data)


def entries_of(data, base):
    """The start and end of the part of an archive that holds its entries' bytes."""
    end, start = struct.unpack_from("<2Q", data, base + 24)
    return base + start, base + end


def resealed(data):
    """Computes the checksums of format 2 again, as kctf_section.h describes them."""
    base = len(data) - len(split_details(data)[1])
    dicts, details = locate_members(data), locate_members(data[base:])
    data = bytearray(data)
    for name, span in dicts.items():
        start, end = base + details[name].start, base + details[name].stop - 4
        stored = data[span.start - 8:span.stop + -len(span) % 8]
        struct.pack_into("<I", data, end, zlib.crc32(stored + data[start:end]))
    first, second = entries_of(data, data.index(ARCHIVE_MAGIC)), entries_of(data, base)
    struct.pack_into("<I", data, base - 4, zlib.crc32(
        data[:first[0]] + data[first[1]:base - 4] + data[base:second[0]] + data[second[1]:]))
    return bytes(data)


def members_of(data):
    return {name: data[span.start:span.stop] for name, span in locate_members(data).items()}


def laid_out(header, dicts, details):
    """An archive with no symbol table, but with an empty ELF one."""
    header = header[:8] + bytes([header[8] & ~HAS_SYMBOL_TABLE]) + header[9:]
    return resealed(elf({".ctf": archive(dicts), ".kctf": header + archive(details)})[0])


def without_symbols(data):
    header, details = split_details(data)
    return laid_out(header, members_of(data), members_of(details))


def with_dict(data, name, types):
    """Puts other bytes in the place of one dict."""
    header, details = split_details(data)
    return laid_out(header, {**members_of(data), name: types}, members_of(details))


def with_tables(data, change):
    """Passes the inflated tables of each dict through a function."""
    def rewritten(member):
        size, = struct.unpack_from("<I", member, DETAILS_HEADER - 4)
        tables = change(zlib.decompress(member[DETAILS_HEADER:]) if size else b"")
        member = member[:DETAILS_HEADER - 4] + struct.pack("<I", len(tables))
        member += zlib.compress(tables) + bytes(4)
        return member + bytes(-len(member) % 8)

    header, details = split_details(data)
    return laid_out(header, members_of(data),
                    {name: rewritten(member) for name, member in members_of(details).items()})


def symbols_span(data):
    """Where the stored body of the symbol table is, as symbol_table.h describes it."""
    end = data.rindex(SYMBOLS_TAG) - 4 - SYMBOLS_TRAILER.size
    return slice(end - SYMBOLS_TRAILER.unpack_from(data, end)[3], end)


def symbols_of(data):
    """Returns the link address, and the symbols."""
    span = symbols_span(data)
    _, count, size, stored_size = SYMBOLS_TRAILER.unpack_from(data, span.stop)
    body = zlib.decompress(data[span]) if stored_size < size else data[span]
    names = 8 + 12 * count
    return int.from_bytes(body[:8], "little"), [
        Symbol(body[names + name:body.index(0, names + name)].decode(), offset, word >> 8,
               {flag for bit, flag in enumerate(SYMBOL_FLAGS) if word >> bit & 1})
        for name, offset, word in struct.iter_unpack("<3I", body[8:names])]


def symbol_table(offsets):
    """Takes {name: offset}."""
    entries, names = b"", b""
    for name, offset in sorted(offsets.items()):
        entries += struct.pack("<3I", len(names), offset, 8 << 8)
        names += name.encode() + b"\0"
    body = bytes(8) + entries + names
    body += SYMBOLS_TRAILER.pack(b"", len(offsets), len(body), len(body))
    return body + struct.pack("<I", zlib.crc32(body)) + SYMBOLS_TAG
