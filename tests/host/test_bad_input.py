# SPDX-License-Identifier: GPL-2.0-or-later
"""Bad files get an error that names the cause, under ASan and UBSan."""

import struct
import zlib

from host import samples
from host.ctf_writer import CHILD, UNION, Dict, archive, words
from host.details import with_dict
from host.fake_tree import merge
from support import Cases, core_program, ctftool, mutation, run

SOURCE = """
struct node; enum e { A, B = -1 }; typedef const char *text;
struct s { int a:3; union { text t; struct node *n[2][3]; }; enum e e;
           int (*f)(struct s *, ...); float tail[]; } variable;
int function(int x) { return x; }
"""


def patched(data, offset, value):
    return data[:offset] + words(value) + data[offset + 4:]


class Refusals(Cases):
    def setUp(self):
        super().setUp()
        self.types = Dict()
        self.int = self.types.integer()

    def refuse(self, message, data=None):
        data = self.types.pack() if data is None else data
        self.assert_refused(self.write("bad", data), message)

    def test_files_that_are_not_ctf(self):
        self.refuse("empty", b"")
        self.refuse("not CTF", b"#!/bin/sh\n" * 9)
        self.assert_refused(self.dir, "directory")
        self.assert_refused(self.dir / "absent", "No such file")
        self.assert_refused(self.compile("int x;", "plain", "-gctf0"),
                            "no CTF.*-gctf")

    def test_headers(self):
        good = self.types.pack()
        self.refuse("truncated", good[:30])
        self.refuse("truncated", good[:-1])
        self.refuse("version byte 9", good[:2] + b"\x09" + good[3:])
        self.refuse("flags 0x40", self.types.pack(flags=0x42))
        self.refuse("out of order", patched(good, 16, 8))
        self.refuse("misaligned", patched(good, 40, 2))
        self.refuse("limit", patched(good, 48, 1 << 31))
        self.refuse("parent is missing", Dict("shared_ctf").pack())

    def test_compression(self):
        good = self.types.pack(compress=True)
        size, = struct.unpack_from("<I", good, 48)
        self.refuse("ends early", good[:-6])
        self.refuse("data is corrupt", good[:52] + b"\xff" + good[53:])
        self.refuse("does not hold", patched(good, 48, size - 1))
        self.refuse("does not hold", patched(good, 48, size + 1))
        self.refuse("cannot hold", patched(good, 48, 100 << 20))

    def test_a_checksum_does_not_excuse_a_short_stream(self):
        data, good = merge(self, ["int x;"]).read_bytes(), self.types.pack(compress=True)
        self.assert_answers(self.write("whole", with_dict(data, "shared_ctf", good)),
                            {"sizeof/int": 4})
        for missing in range(1, 7):
            self.refuse("ends early", with_dict(data, "shared_ctf", good[:-missing]))

    def test_ctftool_inflates_as_strictly_as_the_kernel(self):
        """Length symbol 286 does not exist, but some inflaters take it for 285."""
        self.types.string("x" * 259)
        body = self.types.pack()[52:]
        literals = "".join(f"{byte + 0x30:08b}" for byte in body[:-259])
        bits = "110" + literals + "11000110" + "00000" + "00110000" + "0" * 7
        stream = int(bits[::-1], 2).to_bytes(-(-len(bits) // 8), "little")
        path = self.write("lax", self.types.pack(compress=True)[:52] + b"\x78\x9c" + stream +
                          struct.pack(">I", zlib.adler32(body)))
        for command in ["check"], ["sizeof", "int"]:
            self.assertIn("data is corrupt", ctftool("-f", path, *command).stderr)

    def test_archives(self):
        good = archive({".ctf": self.types})
        self.refuse("archive header", good[:20])
        self.refuse("no dicts", patched(good, 16, 0))
        self.refuse("table of dicts", patched(good, 16, 999))
        self.refuse("limit", patched(good, 16, 1 << 30))
        self.refuse("name of dict 0", good[:-1])
        self.refuse("outside the archive", patched(good, 48, 1 << 20))

    def test_a_dict_that_is_not_aligned_is_copied(self):
        self.types.struct("s", 8, ("m", self.int, 32))
        good = archive({".ctf": self.types})
        names, dicts = struct.unpack_from("<QQ", good, 24)
        moved = good[:24] + struct.pack("<QQ", names + 1, dicts + 1) + good[40:dicts] + b"\0"
        self.assert_answers(self.write("odd", moved + good[dicts:]), {"offsetof/s.m": 4})

    def test_a_missing_type(self):
        self.types.pointer(99)
        self.refuse("type 0x2 refers to a type that does not exist")

    def test_a_parent_that_refers_to_a_child(self):
        self.types.variable("v", CHILD | 1)
        self.refuse("symbol 0 refers to a type that does not exist")

    def test_a_name_outside_the_strings(self):
        self.refuse("outside the string table",
                    patched(self.types.pack(), 52, 999))

    def test_an_unknown_kind(self):
        self.types.add(40, "", 0)
        self.refuse("unknown kind 40")

    def test_a_record_that_overruns(self):
        self.types.add(UNION, "u", 4, count=1000)
        self.refuse("past the end")

    def test_a_bit_field_that_is_a_struct(self):
        inner = self.types.struct("", 4, ("a", self.int, 0))
        self.types.struct("s", 4, ("", self.types.slice(inner, 0, 3), 0))
        self.refuse("type 0x3 is a bit-field of something that is not a number")


class Damage(Cases):
    def seeds(self):
        parent, child = Dict(), Dict("shared_ctf")
        number = parent.integer()
        parent.struct("wide", 120, *((f"m{i}", number, 32 * i)
                                     for i in range(24)))
        parent.struct("holder", 8, ("", parent.forward("own"), 0))
        child.variable("v", child.struct("own", 8,
                                         ("x", child.array(number, 2), 0)))
        yield self.compile(SOURCE)
        yield self.write("archive", archive({
            "shared_ctf": parent, "vmlinux": child,
            "packed": child.pack(compress=True)}))
        yield merge(self, [SOURCE])
        yield merge(self, [SOURCE], uncompressed=True)
        for dialect, order in ("illumos_v2", ">"), ("gnu_v2", "<"):
            yield self.write(dialect, samples.in_elf(dialect, order, 32))

    def damage(self, how):
        """Returns how many variants opened, and how many were refused."""
        counts = [run(*core_program("damage"), how, path).split()[::2]
                  for path in self.seeds()]
        opened, refused = (sum(map(int, column)) for column in zip(*counts))
        self.figures = f"{opened} opened, {refused} refused"
        return opened, refused

    def test_every_truncation_is_refused(self):
        opened, refused = self.damage("truncate")
        self.assertEqual(opened, 0)
        self.assertGreater(refused, 1000)

    def test_changed_bytes_cause_no_memory_error(self):
        self.assertGreater(min(self.damage(mutation())), 1000)

    def test_each_failed_allocation_is_reported_and_leaks_nothing(self):
        opened, refused = self.damage("starve")
        self.assertEqual(opened, len(list(self.seeds())))
        self.assertGreater(refused, 20)

    def test_a_kill_at_each_pause_is_not_taken_for_damage(self):
        self.assertGreater(self.damage("kill")[1], 20)
