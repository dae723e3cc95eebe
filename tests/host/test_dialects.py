# SPDX-License-Identifier: GPL-2.0-or-later
"""Every dialect, and the habits of each producer, on our own fixtures."""

import gzip
import itertools
import lzma

from host import samples
from host.ctf_writer import (DIALECTS, FLOAT, FORWARD, UNKNOWN, Dict, archive,
                             elf)
from support import Cases, ctftool, run

GCC = {version: b"GCC: (Vendor (Build 99) %d.1-2) %d.1.0\0" % (version, version)
       for version in (12, 16)}


class EveryDialect(Cases):
    def forms(self):
        for form in itertools.product(DIALECTS, "<>", [False, True]):
            with self.subTest(form=form):
                yield form

    def test_bare(self):
        for dialect, order, compress in self.forms():
            self.assert_answers(self.write("dict", samples.parent(
                dialect, order).pack(compress)), samples.TYPES)

    def test_in_elf_with_symbols(self):
        for dialect, order, compress in self.forms():
            bits = 32 if compress else 64
            self.assert_answers(
                self.write("elf", samples.in_elf(dialect, order, bits, compress)),
                {**samples.WITH_SYMBOLS, "sizeof/odd": bits // 8})

    def test_children_alone_and_in_archives(self):
        expected = {"offsetof/own.held.grid[1]": 20, "struct/own":
                    "struct own { struct own *next; struct sample held; };"}
        for dialect, order, compress in self.forms():
            parent = samples.parent(dialect, order).pack(compress)
            child = samples.child(dialect, order).pack(compress)
            self.assert_answers(self.write("child", child), expected, "",
                                self.write("parent", parent))
            self.assert_answers(self.write("archive", archive(
                {"a_child": child, "shared_ctf": parent})), expected, "a_child")

    def test_a_child_needs_its_own_parent(self):
        small = Dict(dialect="illumos_v2")
        small.integer()
        for label, parent, message in [
                ("release 2", samples.parent("illumos_v2"), 'label "release 2"'),
                ("", samples.parent("gnu_v1"), "wrong parent: it is GNU v1"),
                ("", small, "is this the wrong parent"),
                ("", samples.child("illumos_v2"), "its parent, .*is a child")]:
            child = self.write("child", samples.child("illumos_v2",
                                                      label=label).pack())
            self.assert_refused(child, message, "--parent",
                                self.write("parent", parent.pack()))
        self.assert_refused(child, 'child of "shared_ctf".*--parent')


class Gnu(Cases):
    def check(self, data, expected):
        self.assert_answers(self.write("file", data), expected)

    def test_indexed_symbols_need_no_order_and_functions_need_their_flag(self):
        types = Dict()
        number = types.integer()
        types.object_symbol(number, "zebra")
        types.object_symbol(types.pointer(number), "aardvark")
        types.function_symbol(number, name="f")
        for wrap in bytes, lambda data: elf({".ctf": data}, samples.SYMBOLS)[0]:
            self.check(wrap(types.pack()), {
                "var/zebra": "int zebra;", "var/aardvark": "int *aardvark;",
                "func/f": "int f(void);"})
            self.check(wrap(types.pack(flags=0)), {"func/f": "ENOENT"})

    def test_names_in_the_elf_string_table(self):
        symbols = [("widget", samples.OBJECT, 1, 8)]
        offset = elf({".ctf": b""}, symbols)[1]["widget"] | 1 << 31
        types = Dict()
        types.object_symbol(types.struct(offset, 4,
                                         (offset, types.integer(), 0)))
        expected = {"bits/widget.widget": "0 32",
                    "var/widget": "struct widget widget;"}
        self.check(elf({".ctf": types.pack()}, symbols)[0], expected)
        self.check(elf({".ctf": types.pack(flags=0xa)}, symbols,
                       dynamic=True)[0], expected)
        self.assert_refused(self.write("bare", types.pack()), "give that file")

    def test_a_dicts_byte_order_is_its_own(self):
        self.check(elf({".ctf": samples.parent("gnu_v3", ">").pack()},
                       samples.SYMBOLS)[0], samples.WITH_SYMBOLS)

    def test_the_top_bit_of_vlen_is_ignored(self):
        types = Dict()
        types.add(8, "e", 4, types.fields("II", types.string("A"), 7),
                  count=1 << 24 | 1)
        self.check(types.pack(), {"value/A": 7, "sizeof/e": 4})

    def test_pointer_size_comes_from_the_best_evidence(self):
        plain, by_long, by_struct = Dict(), Dict(), Dict()
        for types in plain, by_long, by_struct:
            types.typedef("p", types.pointer(0))
        by_long.integer("long int", 4)
        by_struct.struct("s", 4, ("m", 1, 0))
        for data, size in [(archive({".ctf": plain}, model=1), 4),
                           (archive({".ctf": plain}), 8),
                           (elf({".ctf": archive({".ctf": plain})},
                                bits=32)[0], 4),
                           (archive({".ctf": by_long}), 4),
                           (archive({".ctf": by_struct}), 4)]:
            self.check(data, {"sizeof/p": size})

    def test_i386_long_double(self):
        self.assert_answers(
            self.compile("struct s { long double a[2]; char end; };", "types",
                         "-m32"), {"sizeof/s.a": 24, "offsetof/s.end": 24})

    def test_array_order_follows_the_compiler_the_flag_and_the_override(self):
        types = Dict()
        types.struct("s", 24, ("m", types.array(
            types.array(types.integer(), 2), 3), 0))
        for comment, flags, options, row, warns in [
                (GCC[12], 2, [], 12, False), (GCC[16], 2, [], 8, False),
                (GCC[12] + GCC[16], 2, [], 8, True),
                (GCC[12], 0x12, [], 8, False), (b"", 2, [], 8, True),
                (b"", 2, ["--array-order", "reversed"], 12, False),
                (GCC[12], 2, ["--array-order", "c"], 8, False)]:
            path = self.write("elf", elf({".ctf": types.pack(flags=flags),
                                          ".comment": comment})[0])
            done = ctftool("-f", path, *options, "offsetof", "s.m[1]")
            self.assertEqual((done.stdout, "--array-order" in done.stderr),
                             (f"{row}\n", warns), (comment, flags, options))

    def link(self, linker, *options):
        objects = [self.compile(source, name, "-fPIC") for name, source in {
            "a": "struct clash { int x; } first; struct a { int m[2][3]; } a;"
                 "int count; struct w { int count; } w;",
            "b": "struct clash { long x; }; long f(struct clash *c, char d)"
                 "{ return c->x; }"}.items()]
        run(linker, *options, *objects, "-o", self.dir / "linked")
        return self.dir / "linked"

    def test_golds_concatenation_becomes_one_dict(self):
        self.assert_answers(self.link("ld.gold", "-r"), {
            "sizeof/clash___1": 4, "sizeof/clash___2": 8, "sizeof/int": 4,
            "offsetof/a.m[1][0]": 12, "var/first": "struct clash first;",
            "func/f": "long int f(struct clash *, char);"})

    def test_joins_that_cannot_be_read_whole_are_refused(self):
        types, bulky = Dict(), Dict()
        packed = archive({".ctf": types})
        bulky.sections["functions"] = bytes(50 << 20)
        for data, message in [(types.pack() + packed, "joined a CTF archive"),
                              (packed + types.pack(), "joined a CTF archive"),
                              (bulky.pack(True, 0) * 9, "joined dicts are over")]:
            self.assert_refused(self.write("joined", data), message)

    def test_a_shared_library_from_ld(self):
        linked = self.link("ld", "-shared")
        self.assert_answers(linked, {"bits/w.count": "0 32",
                                     "var/a": "struct a a;"})
        self.assertEqual(ctftool("-f", linked, "-m", self.dir / "b.c",
                                 "sizeof", "clash").stdout, "8\n")

    def test_a_name_that_two_children_share(self):
        first, second = Dict(".ctf"), Dict(".ctf")
        first.struct("s", 1)
        second.struct("s", 2)
        path = self.write("archive", archive({
            ".ctf": Dict(), "/a.c": first, "/b.c": second
        }).replace(b"/b.c", b"/a.c"))
        self.assertEqual([ctftool("-f", path, "-m", name, "sizeof", "s").stdout
                          for name in ("/a.c", "/a.c#2")], ["1\n", "2\n"])

    def test_libctfs_placeholders_give_way_to_the_real_dicts(self):
        real = Dict("shared_ctf")
        real.struct("s", 3)
        self.check(archive({"shared_ctf": Dict(), "vmlinux#0": real,
                            "vmlinux": Dict("shared_ctf")}), {"sizeof/s": 3})

    def test_dwarf2ctfs_bit_fields(self):
        types = Dict(dialect="gnu_v2")
        types.typedef("u64", types.integer("long unsigned int", 8))
        high, low = (types.typedef("u64", types.integer(
            "long unsigned int", size, bits, offset))
            for size, bits, offset in [(8, 48, 16), (2, 16, 0)])
        types.struct("s", 16, ("high", high, 64), ("low", low, 64))
        self.check(types.pack(), {
            "sizeof/u64": 8, "bits/s.high": "80 48", "bits/s.low": "64 16",
            "offsetof/s.low": "EDOM", "at/s+9": "low"})


class Sun(Cases):
    def setUp(self):
        super().setUp()
        self.types = Dict(dialect="illumos_v2")

    def check(self, expected):
        self.assert_answers(self.write("dict", self.types.pack()), expected)

    def test_stray_counts_and_sizes_gaps_and_forwards(self):
        number = self.types.integer(count=3)
        self.types.add(UNKNOWN, "", 0)
        self.types.typedef("big", self.types.array(number, 20000, size=80000,
                                                   count=1))
        self.types.add(FORWARD, "kindless", 0)
        self.types.enum("declared")
        self.check({"sizeof/big": 80000, "sizeof/struct kindless": "ENODATA",
                    "sizeof/enum declared": "ENODATA"})

    def test_a_dict_with_no_types(self):
        self.check({"sizeof/int": "ENOENT", "struct": ""})

    def test_openbsds_sizes_in_bits(self):
        for name, bits in ("char", 8), ("signed", 32), ("signed", 64):
            last = self.types.integer(name, bits, bits, root=False)
        self.types.integer("float", 128, 128, kind=FLOAT)
        self.types.struct("s", 8, ("m", last, 0), root=False)
        self.check({"sizeof/char": 1, "sizeof/s.m": 8, "sizeof/float": 16})

    def test_a_long_of_eight_bits_is_not_taken_for_that(self):
        self.types.struct("s", 8,
                          ("m", self.types.integer("unsigned long", 8, 8), 0))
        self.check({"offsetof/s.m": "EDOM"})

    def test_arrays_are_in_order_whatever_compiled_the_file(self):
        self.types.struct("s", 24, ("m", self.types.array(
            self.types.array(self.types.integer(), 3), 2), 0))
        self.assert_answers(self.write("elf", elf({
            ".SUNW_ctf": self.types.pack(), ".comment": GCC[12]})[0]),
            {"offsetof/s.m[1]": 12})

    def test_the_section_may_link_to_the_dynamic_symbols_or_to_nonsense(self):
        data = {".SUNW_ctf": samples.parent("illumos_v2").pack()}
        for dynamic, link in (True, 2), (False, 3), (False, 99):
            self.assert_answers(self.write("elf", elf(
                data, samples.SYMBOLS, dynamic=dynamic, link=link)[0]),
                samples.WITH_SYMBOLS)


class WhatUsersHave(Cases):
    def test_lookalikes_are_refused_by_name(self):
        for start, message in [
                (b"\x9f\xeb\x01\0", "BTF.*CTFv4.*build --btf"),
                (b"\xeb\x9f\x01\0", "BTF"), (b"\xf1\xcf\x04\0", "Apple"),
                (b"\xcf\xfa\xed\xfe", "Mach-O"), (b"\xcf\xf1\x01\0", "version 1"),
                (b"\xc1\x1f\xfc\xc1", "Common Trace Format"),
                (b"\x75\xd1\x1d\x57", "Common Trace Format"),
                (b"/* CTF 1.8 */", "Common Trace Format"),
                (b"\xf1\xcf\x02\x02", "unknown CTF flags 0x2.*newer kctf"),
                (elf({".BTF": b"x"})[0], "BTF but no CTF")]:
            self.assert_refused(self.write("file", start + bytes(60)), message)

    def test_compressed_modules_links_and_pipes(self):
        module = samples.in_elf("gnu_v3", "<", 64)
        (self.dir / "link").symlink_to(self.write("m.ko", module))
        for path in [self.write("m.ko.xz", lzma.compress(module)),
                     self.write("m.ko.gz", gzip.compress(module)),
                     self.write("m.ko.zst", run("zstd", input=module,
                                                text=False)),
                     self.dir / "link", "/dev/stdin", "-"]:
            self.assertEqual(ctftool("-f", path, "sizeof", "sample", text=False,
                                     input=lzma.compress(module)).stdout,
                             b"16\n", path)

    def test_check_reports_layouts_that_cannot_be_true(self):
        types = samples.parent("gnu_v3")
        self.assertEqual(ctftool("-f", self.write("dict", types.pack()),
                                 "check").returncode, 0)
        types.struct("bad", 8, ("late", 1, 48), ("early", 1, 32))
        done = ctftool("-f", self.write("dict", types.pack()), "check")
        self.assertEqual((done.returncode, done.stdout.splitlines()), (1, [
            ".ctf: struct bad: late (bits 48 to 80) lies outside its 8 bytes",
            ".ctf: struct bad: late (bits 48 to 80) overlaps early "
            "(bits 32 to 64)"]))

    def test_check_finds_gcc_12s_wrapped_size_and_a_corrupt_child(self):
        wrapped = self.compile("struct s { char pad[1 << 29], last; } *p;")
        self.assertIn("lies outside", ctftool("-f", wrapped, "check").stdout)
        done = ctftool("check", "-f", self.write("archive", archive(
            {"shared_ctf": Dict(), "mod": b"rubbish"})))
        self.assertEqual(done.returncode, 2)
        self.assertIn("dict mod: not CTF", done.stderr)
