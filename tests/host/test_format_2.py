# SPDX-License-Identifier: GPL-2.0-or-later
"""The checksums and the tagged tables of the .kctf section, and ctftool adopt."""

import gzip
import struct

from host.ctf_writer import locate_members
from host.details import resealed, with_tables
from host.dwarf_cases import DwarfCases
from support import ROOT, ask, core_program, ctftool, mutation, run

PINNED = ROOT / "tests/host/released/format-2.ctfa"


def table(tag, contents):
    return struct.pack("<II", tag, len(contents)) + contents


class Format2(DwarfCases):
    def test_every_flipped_bit_is_noticed(self):
        self.assertEqual(run(*core_program("damage"), "flip", PINNED),
                         f"0 opened, {8 * PINNED.stat().st_size} refused\n")

    def test_the_checksums_are_as_the_format_says(self):
        self.module("m", "int y;")
        self.build(self.kernel({"a": "int x;"}), "--modules", self.dir / "modules")
        self.assertEqual(resealed(self.output.read_bytes()), self.output.read_bytes())

    def test_damage_to_a_dict_fails_it_alone_and_check_says_so(self):
        data = bytearray(PINNED.read_bytes())
        data[locate_members(data)["mod"][-1]] ^= 1
        path = self.write("damaged", data)
        self.assert_answers(path, {"sizeof/core": 64})
        done = ctftool("-f", path, "check")
        self.assertEqual(done.returncode, 2)
        self.assertIn("dict mod: corrupt: its checksum is wrong", done.stderr)

    def test_what_lies_behind_the_checksums_is_validated_too(self):
        for how in mutation(), "starve", "kill":
            self.assertRegex(run(*core_program("damage"), how, PINNED), r"^[1-9]\d* opened")
        for bad in (table(99, b"abc")[:-1], table(6, struct.pack("<IQBB", 1 << 20, 0, 4, 0)),
                    table(10, b"\xff" * 45), table(99, b"") + table(4, b"") * 2):
            path = self.write("bad", with_tables(PINNED.read_bytes(), lambda _: bad))
            self.assert_refused(path, "its part of the .kctf section is corrupt")

    def test_a_table_of_an_unknown_tag_is_skipped(self):
        queries = ["mod/value/LIMIT", "mod/alignof/core", "mod/func/twin", "mod/value/WIDE"]
        later = with_tables(PINNED.read_bytes(), lambda tables: table(1000, b"new") + tables)
        self.assertEqual(ask(self.write("later", later), queries), ask(PINNED, queries))


class Adopt(DwarfCases):
    def setUp(self):
        super().setUp()
        self.image = self.kernel({"a": "int x;"})
        self.module("m", "int y;")
        self.build(self.image, "--modules", self.dir / "modules")
        self.adopted = self.dir / "adopted"

    def adopt(self, path):
        return ctftool("adopt", path, "--image", self.image, "-o", self.adopted)

    def test_an_archive_of_the_same_build_is_put_in_place(self):
        done = self.adopt(self.write("sent.gz", gzip.compress(self.output.read_bytes())))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual(self.adopted.read_bytes(), self.output.read_bytes())

    def test_any_other_is_refused(self):
        damaged = bytearray(self.output.read_bytes())
        damaged[locate_members(damaged)["m"][-1]] ^= 1
        plain = self.dir / "plain"
        ctftool("build", "--dwarf", self.object("p", "int p;"), "-o", plain)
        for path, status, message in [
                (PINNED, 1, r"build ID \w+\), but this is Linux"),
                (self.write("damaged", damaged), 2, "dict m: corrupt"),
                (plain, 2, "records no build ID"),
                (self.compile("int x;"), 2, "not a kernel's archive")]:
            done = self.adopt(path)
            self.assertEqual(done.returncode, status)
            self.assertRegex(done.stderr, message)
            self.assertFalse(self.adopted.exists())
