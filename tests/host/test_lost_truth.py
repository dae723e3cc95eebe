# SPDX-License-Identifier: GPL-2.0-or-later
"""Where a producer lost the truth, or wrote it oddly, the answer is right or is refused."""

import json
import re

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with, modinfo
from host.ctf_writer import POINTER, UNION, Dict
from host.fake_tree import merge
from host.hostile import repeat_last
from support import Cases, ask, ctftool, run, without_comments

WRAPPED = ("struct outermost; struct big { char a[1 << 29]; int z; } *p;"
           "struct outer { struct big b[1]; int after; } *q; struct fine { struct big *p; } f;"
           "struct outermost { struct outer o; } *r; typedef struct big pair[2]; pair *s;"
           "typedef struct { struct big b; } nameless; nameless *t;")
PACKED = ("enum __attribute__((packed)) small { A, B } v; struct s { enum small e; char c; } s;"
          "enum __attribute__((packed)) alone { C } a;")
WIDE = ("enum wide { LOW = 1, TOP = 0xffffffffffffff80UL } w;"
        "enum flags { LOW_BIT = 1, HIGH_BIT = 0x80000000u } f;"
        "struct holder { enum { INNER = 0xffffffffffffff80UL } e; } h;")


class LostTruth(Cases):
    def outcome(self, path, *arguments):
        done = ctftool("-f", path, *arguments, errors="strict")
        return done.stdout, done.stderr

    def remarks(self, *members, size):
        """Each member is (bit offset, bits)."""
        types = Dict()
        number = types.integer()
        types.struct("s", size, *[(f"m{i}", types.slice(number, 0, bits), offset)
                                  for i, (offset, bits) in enumerate(members)])
        text = ask(self.write("dict", types.pack()), ["/struct/s"])["/struct/s"]
        return re.findall(r"^\t/\* (.*) \*/$", text, re.M)

    def test_members_out_of_order_make_no_false_holes(self):
        self.assertEqual(self.remarks((8, 8), (0, 8), size=2), [])
        self.assertEqual(self.remarks((29, 3), (0, 20), (20, 9), (32, 32), size=8), [])
        self.assertEqual(self.remarks((16, 8), (0, 5), size=4), ["11-bit hole", "1-byte padding"])

    def assert_lost(self, path, queries, cause):
        for query in queries:
            done = ctftool("-f", path, *query.split(), input="00")
            self.assertEqual((done.returncode, done.stdout), (1, ""), query)
            self.assertRegex(done.stderr, rf"\Actftool: [^\n]*have lost [^\n]*{cause}[^\n]*\n\Z")

    def test_a_struct_whose_offsets_wrapped_is_refused(self):
        path = self.compile(WRAPPED)
        self.assertEqual(ctftool("-f", path, "check").returncode, 1)
        self.assert_lost(path, [
            "offsetof big.z", "sizeof big", "bits big.z", "at big+0", "alignof big", "show big",
            "show big.z", "sizeof outer", "offsetof outer.after", "--json show big", "header big",
            "decode big", "sizeof big[2]"], "wrap")
        header, warnings = self.outcome(path, "header")
        self.assertIn("left out the body of outermost", warnings)
        self.assertNotIn("struct big {", header)
        run("gcc", "-fsyntax-only", self.write("use.c", header + "struct fine f; struct big *b;"))
        self.assertEqual(self.outcome(path, "list", "big")[0], "struct\tbig\n")
        self.assertNotIn("size", json.loads(self.outcome(path, "--json", "list", "big")[0])[0])
        self.assertEqual(ctftool("diff", path, path, "big").returncode, 2)
        self.assertEqual(self.outcome(path, "sizeof", "fine"), ("8\n", ""))
        for file in path, merge(self, [WRAPPED]):
            self.assert_answers(file, {"sizeof/fine": 8, **dict.fromkeys([
                "struct/big", "sizeof/big", "offsetof/big.z", "at/big+0", "sizeof/outer",
                "sizeof/outermost", "offsetof/outer.after"], "EOVERFLOW")})

    def test_btf_wraps_offsets_too_and_dwarf_does_not(self):
        path, out = self.compile(WRAPPED, "types", "-gctf0", "-g"), self.dir / "out"
        run("pahole", "--btf_encode_detached", self.dir / "raw", path)
        ctftool("build", "--btf", self.dir / "raw", "-o", out)
        self.assert_answers(out, {"offsetof/big.z": "EOVERFLOW", "sizeof/fine": 8})
        ctftool("build", "--dwarf", path, "-o", out)
        self.assert_answers(out, {"offsetof/big.z": 1 << 29, "sizeof/big": (1 << 29) + 4})

    def test_a_lost_width_spoils_only_the_members_that_it_touches(self):
        types = Dict(dialect="illumos_v2")
        number = types.integer()
        inner = types.struct("s", 12, ("before", number, 0), ("low", number, 32),
                             ("high", number, 35), ("far", types.integer("char", 1), 88))
        types.struct("holder", 16, ("s", inner, 0), ("after", number, 96))
        path = self.write("dict", types.pack())
        self.assert_answers(path, {
            "sizeof/s": 12, "offsetof/s.before": 0, "offsetof/s.far": 11, "at/s+11": "far",
            "offsetof/holder.after": 12,
            **dict.fromkeys(["bits/s.low", "bits/s.high", "at/s+4", "struct/s"], "EOVERFLOW")})
        self.assert_lost(path, ["alignof s", "alignof holder", "header s"], "overlap")
        self.assertNotRegex(self.outcome(path, "header")[0], "low|high")
        self.assertRegex(ctftool("-f", path, "decode", "s", input="01 " * 12).stdout,
                         r"before = 16843009,\s+\.low = <unknown>,\s+\.high = <unknown>,\s+"
                         r"\.far = 1")

    def test_more_types_than_ids_can_name_are_refused(self):
        types = Dict(dialect="illumos_v2")
        types.typedef("early", types.integer())
        types.add(POINTER, "", 1)
        repeat_last(types, 65533)
        self.assert_answers(self.write("full", types.pack()), {"sizeof/early": 4})
        types.typedef("late", 1)
        self.assert_refused(self.write("over", types.pack()), "65536 types.*only 65535")

        child = Dict("parent", dialect="illumos_v2")
        child.typedef("own", child.integer("char", 1))
        self.assert_refused(self.write("child", child.pack()), "run into a child's",
                            "--parent", self.dir / "full")

    def test_a_bitint_is_no_bit_field(self):
        types = Dict()
        narrow = types.integer("_BitInt(17)", 4, 17)
        types.struct("s", 8, ("field", types.slice(narrow, 0, 3), 0), ("whole", narrow, 32))
        self.assert_answers(self.write("dict", types.pack()), {
            "offsetof/s.whole": 4, "sizeof/s.whole": 4, "bits/s.field": "0 3",
            "struct/s": "struct s { _BitInt(17) field:3; _BitInt(17) whole; };"})

    def test_a_width_that_btf_may_have_wrapped_is_refused(self):
        types = Btf()
        wide = types.add(btf.INT, "_BitInt(300)", 40, fixed=[1 << 24 | 320 % 256])
        types.add(btf.STRUCT, "s", 80, ("field", wide, 280 % 256 << 24 | 8), ("whole", wide, 320),
                  flag=True)
        stand_in = types.integer("__SANITIZED_FAKE_INT__", 4)
        types.add(btf.STRUCT, "from_pahole", 40, ("field", stand_in, 280 % 256 << 24), flag=True)
        ctftool("build", "--btf", self.write("raw", types.pack()), "-o", self.dir / "out")
        self.assert_lost(self.dir / "out", ["bits from_pahole.field", "bits s.field"],
                         "too wide for BTF")
        self.assert_answers(self.dir / "out", {"sizeof/s.whole": 40, "sizeof/from_pahole": 40})

    def test_a_transparent_union_says_that_its_members_are_lost(self):
        path = self.compile("typedef union { int *i; long *l; } either"
                            "    __attribute__((transparent_union));"
                            "int f(either u, int n) { return *u.i + n; }")
        self.assertIn("no members are recorded", self.outcome(path, "show", "either")[0])
        self.assertIn("transparent union", self.outcome(path, "offsetof", "either.i")[1])
        types = Dict()
        types.struct("empty", 0, kind=UNION)
        path = self.write("dict", types.pack())
        self.assertNotIn("recorded", self.outcome(path, "show", "empty")[0])

    def test_it_is_ld_that_loses_the_size_of_an_enum(self):
        compiled, linked = self.compile(PACKED, "types", "-fPIC"), self.dir / "linked.so"
        self.assertEqual(self.outcome(compiled, "sizeof", "small"), ("1\n", ""))
        run("gcc", "-shared", compiled, "-o", linked)
        self.assertIn("ld gives every enum 4 bytes", self.outcome(linked, "sizeof", "alone")[1])

    def test_a_struct_shows_what_ld_did_to_an_enum(self):
        module = elf_with(self, "m.ko", {".modinfo": modinfo("m", "1")}, PACKED, "-gctf")
        ctftool("install", module, "-o", self.dir / "m.ctf")
        for path in module, self.dir / "m.ctf":
            self.assert_answers(path, {"sizeof/small": 1, "sizeof/s.e": 1, "offsetof/s.c": 1})

    def test_enumerators_that_gcc_cut_or_dropped(self):
        path = self.compile(WIDE)
        self.assert_lost(path, ["value TOP", "value wide.TOP", "value wide 1", "value T*",
                                "show TOP", "show wide", "--json show wide", "header TOP"],
                         "only 32 bits")
        self.assertIn("GCC leaves out", self.outcome(path, "value", "HIGH_BIT")[1])
        self.assertEqual(self.outcome(path, "value", "1"), ("LOW_BIT\n", ""))
        self.assertNotIn("-128", "".join(
            self.outcome(path, *query.split())[0]
            for query in ["find TOP", "--json list --kind enumerator", "header", "show holder"]))
        self.assertEqual(ctftool("-f", path, "decode", "wide", input="80" + " ff" * 7).stdout.count(
            "TOP"), 0)
        for file in path, merge(self, [WIDE]):
            self.assert_answers(file, {"value/TOP": "EOVERFLOW", "enum/wide": "EOVERFLOW",
                                       "sizeof/wide": 8, "value/LOW_BIT": 1})

    def test_btf_without_enum64_has_lost_them_too(self):
        path = self.compile(WIDE + "enum __attribute__((mode(DI))) roomy { FIVE = 5 } r;", "types",
                            "-gctf0", "-g")
        for options, top, five in [([], 2**64 - 128, 5),
                                   (["--skip_encoding_btf_enum64"], "EOVERFLOW", "EOVERFLOW")]:
            run("pahole", *options, "--btf_encode_detached", self.dir / "raw", path)
            ctftool("build", "--btf", self.dir / "raw", "-o", self.dir / "out")
            self.assert_answers(self.dir / "out", {"value/TOP": top, "value/FIVE": five})

    def test_a_miss_in_types_from_btf_names_its_cause(self):
        types = Btf()
        number = types.integer("int", 4)
        rows = types.add(btf.ARRAY, "", 0, fixed=[number, number, 6])
        types.add(btf.STRUCT, "inode", 28, ("i_ino", number, 0), ("grid", rows, 32))
        ctftool("build", "--btf", self.write("raw", types.pack()), "-o", self.dir / "out")
        for query, cause in {"show GFP_KERNEL": "macro", "value GFP_KERNEL": "macro",
                             "show i_ino": "members of that name: inode.i_ino",
                             "show inode.absent": "no such member",
                             "offsetof inode.grid[1][2]": "pahole before 1.32 flattens"}.items():
            errors = self.outcome(self.dir / "out", *query.split())[1]
            self.assertIn(cause, errors)
            self.assertNotIn("no ordinary globals", errors)

    def test_a_name_that_is_not_utf8_is_escaped(self):
        bad = [b"\xff", b"\xc0\x80", b"\xe0\x80\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xc3"]
        types = Dict()
        number = types.integer()
        types.struct("s", 4, *[((b"m" + name).decode(errors="surrogateescape"), number, 0)
                               for name in bad], ("\u00e9t\u00e9", number, 0), kind=UNION)
        path = self.write("dict", types.pack())
        names = ["m" + "".join(f"\\x{byte:02x}" for byte in name) for name in bad]
        names.append("\u00e9t\u00e9")
        self.assertEqual(without_comments(self.outcome(path, "show", "s")[0]),
                         f"union s {{ {' '.join(f'int {name};' for name in names)} }};")
        self.assertEqual(self.outcome(path, "at", "s+0")[0].split(), names)
        shown, = json.loads(self.outcome(path, "--json", "show", "s")[0])
        self.assertEqual([member["name"] for member in shown["members"]], names)
        for command in "header", "dump":
            self.assertTrue(self.outcome(path, command)[0])
