# SPDX-License-Identifier: GPL-2.0-or-later
"""The index that ctftool build --uncompressed stores with the parent."""

import struct

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with
from host.details import resealed
from host.fake_tree import merge
from support import CHECKED, Cases, ask, run

TAG = b"kctfidx1"
TYPES, SYMBOLS, ENUMERATORS = range(3)
SLOT_SHIFT, NAMESAKE = 10, 0x200
SOURCES = ["""
struct hidden; typedef unsigned char u8; enum { SAME = 1, ONE = 1 } e1;
struct twin { int x; unsigned bits:3; struct hidden *h; } one; union both { u8 c; } u;
typedef long both; both a_name_of_more_than_thirty_two_characters;
static int f(void) { return 0; } void *p1 = f;
""", """
struct twin { long y; } two; enum { SAME = 2, ONE = 1, MORE } e2;
static long f(int a) { return a; } void *p2 = f;
"""]
ANSWERS = {
    "sizeof/u8": 1, "sizeof/unsigned": 4, "sizeof/twin": "ENOTUNIQ", "sizeof/twin___1": 16,
    "sizeof/twin___2": 8, "sizeof/struct hidden": "ENODATA", "sizeof/both": 8,
    "sizeof/union both": 1, "value/SAME": "ENOTUNIQ", "value/ONE": 1, "value/MORE": 2,
    "func/f___2": "long int f___2(int);", "sizeof/a_name_of_more_than_thirty_two_characters": 8,
    "sizeof/absent": "ENOENT"}
LISTINGS = ["/struct", "/union", "/enum", "/typedef", "/func", "/var"]


def lists_of(data):
    """Returns (offset, number of slots, words) for each table."""
    at, lists = data.index(TAG) + len(TAG), []
    for _ in TYPES, SYMBOLS, ENUMERATORS:
        nr_slots, nr_words = struct.unpack_from("<2I", data, at)
        lists.append((at, nr_slots, list(struct.unpack_from(f"<{nr_words}I", data, at + 8))))
        at += 8 + 4 * nr_words
    return lists


def hash_of(name):
    """As the archives that have TAG need it to be."""
    def mix(state, word):
        state = (state ^ word) * 0x9e3779b97f4a7c15 % 2**64
        return state ^ state >> 32

    size, end = len(name), len(name) - 8
    if size < 4:
        words = [name[0] << 24 | name[size // 2] << 16 | name[-1] << 8]
    elif size < 8:
        words = [int.from_bytes(name[-4:] + name[:4], "little")]
    else:
        words = [int.from_bytes(name[at:at + 8], "little")
                 for at in (0, min(end, 8), min(end, 16), *range(24, end, 8), end)]
    for word in words:
        size = mix(size, word)
    return size % 2**32


class StoredIndex(Cases):
    def indexed(self):
        return merge(self, SOURCES, uncompressed=True).read_bytes()

    def changed(self, data, at, *words):
        new = struct.pack(f"<{len(words)}I", *words)
        return self.write("changed", resealed(data[:at] + new + data[at + len(new):]))

    def from_btf(self, types):
        image = elf_with(self, "vmlinux", {".BTF": types.pack()})
        run(CHECKED / "ctftool", "build", "--btf", image, "--uncompressed", "-o", self.dir / "out")
        return self.dir / "out"

    def test_it_changes_no_answer(self):
        data = self.indexed()
        self.assertEqual(data.count(TAG), 1)
        with_index = self.write("indexed", data)
        # A reader makes its own index if it does not know the tag.
        without = self.write("unknown", resealed(data.replace(TAG, b"kctfidx9")))
        for path in with_index, without:
            self.assert_answers(path, ANSWERS)
        listings = ask(with_index, LISTINGS)
        self.assertEqual(listings, ask(without, LISTINGS))
        self.assertIn("twin", listings["/struct"].split())

    def test_a_compressed_archive_has_none(self):
        self.assertNotIn(TAG, merge(self, SOURCES).read_bytes())

    def test_it_is_what_lookups_go_by(self):
        data = self.indexed()
        at, _, words = lists_of(data)[ENUMERATORS]
        self.assert_answers(self.changed(data, at + 8, *[0] * len(words)),
                            {"value/MORE": "ENOENT", "sizeof/u8": 1})

    def test_the_hash_does_not_change_without_the_tag(self):
        types = Btf()
        prototype = types.add(btf.FUNC_PROTO, "", 0)
        names = sorted(("abcdefghijklmnopqrstuvwxyz" * 2)[:size] for size in range(1, 50))
        for name in names:
            types.add(btf.FUNC, name, prototype)
        _, nr_slots, words = lists_of(self.from_btf(types).read_bytes())[SYMBOLS]
        expected, taken = [], set()
        for value in (hash_of(name.encode()) for name in names):
            slot = value * nr_slots >> 32
            while slot in taken:
                slot = (slot + 1) % nr_slots
            taken.add(slot)
            expected.append(slot << SLOT_SHIFT | 0x80 | value & 0xff)
        self.assertEqual(words, expected)

    def test_an_unsound_one_is_refused(self):
        data = self.indexed()
        for at, nr_slots, words in lists_of(data):
            used = [word for word in words if word]
            first = at + 8 + 4 * words.index(used[0])
            for fault, *change in [
                    ("no slots", at, 0), ("too many slots", at, 3 * len(words) + 3),
                    ("a word too few", at + 4, len(words) - 1),
                    ("words beyond the end", at + 4, 2**32 - 1),
                    ("a slot beyond the table", first, nr_slots << SLOT_SHIFT | 0x80),
                    ("one slot for two names", first, used[1]),
                    ("no mark", first, used[0] & ~0xff | NAMESAKE),
                    ("no empty slot", at, len(words), len(words),
                     *(slot << SLOT_SHIFT | 0x80 for slot in range(len(words))))]:
                with self.subTest(fault, at=at):
                    path = self.changed(data, *change)
                    self.assert_refused(path, "its stored index is corrupt")
                    self.assertEqual(ask(path, ["/sizeof/u8"]), {"/sizeof/u8": "EBADMSG"})

    def test_a_long_run_of_slots_is_refused(self):
        types = Btf()
        prototype = types.add(btf.FUNC_PROTO, "", 0)
        for i in range(1100):
            types.add(btf.FUNC, f"f{i}", prototype)
        data = self.from_btf(types).read_bytes()
        at, _, words = lists_of(data)[SYMBOLS]
        run_of_slots = (slot << SLOT_SHIFT | 0x80 for slot in range(1, len(words) + 1))
        self.assert_refused(self.changed(data, at + 8, *run_of_slots), "stored index is corrupt")

    def test_it_is_left_out_if_namesakes_make_such_a_run(self):
        types = Btf()
        for size in range(1, 1025):
            types.add(btf.STRUCT, "many", size)
        path = self.from_btf(types)
        self.assertNotIn(TAG, path.read_bytes())
        self.assert_answers(path, {"sizeof/many___1": 1, "sizeof/many___1024": 1024})
