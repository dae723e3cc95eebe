# SPDX-License-Identifier: GPL-2.0-or-later
"""The types that ctftool build --dwarf gives, judged by the compiler."""

import collections
import itertools
import json
import os

from host.dwarf_cases import DwarfCases
from host.header_checks import check_header
from host.random_types import Generator
from support import ask, ctftool, run

SEEDS = range(int(os.environ.get("KCTF_SEEDS", 6)))
FORMS = [["-gdwarf-5"], ["-gdwarf-4"], ["-gdwarf-5", "-gz=zlib"]]
ALIGNED = """
typedef long wide __attribute__((aligned(32))); typedef long narrow __attribute__((aligned(2)));
struct __attribute__((aligned(4096))) page_sized { char c; };
struct holed { char c; long l; }; struct member { char c; int i __attribute__((aligned(64))); };
struct __attribute__((packed)) odd { char c; int i; };
struct __attribute__((packed, aligned(4))) both { char c; long l; };
struct holds { char c; _Atomic struct { char a[8]; } atomic; narrow n; wide w; };
struct __attribute__((packed)) unseen { int a, b; };
struct page_sized a; struct holed b; struct member c; struct odd d; struct both e;
struct holds f; struct unseen g; char line __attribute__((aligned(128))); wide *pointer;
"""


class Types(DwarfCases):
    def check_alignments(self, expected, counts):
        """Packing can leave no trace, so only the answers that claim to be exact must be."""
        replies = ask(self.output, (query.replace("alignof", "/inferred") for query in expected))
        for query, reply in zip(expected, replies.values()):
            is_right = reply.removeprefix("~") == expected[query]
            counts["inferred" if reply[0] == "~" else "exact", is_right] += 1
            if not is_right and reply[0] != "~":
                self.fail(f"{query} is {expected[query]}, not {reply}")

    def check_random(self, compiler):
        counts = collections.Counter()
        for seed, may_pack in itertools.product(SEEDS, [False, True]):
            flags = FORMS[seed % len(FORMS)]
            # DWARF 4 has no _Atomic.
            # Clang 14 misplaces a packed bit-field that is as wide as its type.
            generator = Generator(seed, exact=True, may_pack=may_pack, atomics="-gdwarf-5" in flags,
                                  full_widths=compiler == "gcc" or not may_pack)
            expected = generator.measure(self, compiler)
            alignments = {query: expected.pop(query) for query in list(expected)
                          if may_pack and query.startswith("alignof")}
            with self.subTest(seed=seed, may_pack=may_pack):
                self.build(self.object("types", generator.types(), *flags, compiler=compiler))
                self.assert_answers(self.output, expected)
                self.check_alignments(alignments, counts)
            counts["other", True] += len(expected)
        self.figures = (f"{counts['other', True]} answers; with packing, {counts['exact', True]} "
                        f"exact alignments, and {counts['inferred', True]} inferred rightly and "
                        f"{counts['inferred', False]} wrongly")

    def test_random_types_from_gcc(self):
        self.check_random("gcc")

    def test_random_types_from_clang(self):
        self.check_random("clang")

    def test_alignment_is_exact_or_says_that_it_is_inferred(self):
        exact = {"wide": 32, "narrow": 2, "page_sized": 4096, "holed": 8, "member": 64,
                 "member.i": 64, "odd": 1, "both": 4, "holds": 32, "holds.atomic": 8,
                 "holds.n": 2, "line": 128, "pointer": 8, "wide[2]": 32, "wide *": 8}
        for compiler in "gcc", "clang":
            self.build(self.object("aligned", ALIGNED, compiler=compiler))
            self.assertEqual({query: int(self.answer("alignof", query)) for query in exact}, exact)
            done = ctftool("-f", self.output, "alignof", "unseen", "--json")
            self.assertTrue(json.loads(done.stdout)["is_inferred"])
            self.assertIn("DWARF does not record packing", done.stderr)
        done = ctftool("-f", self.compile(ALIGNED), "alignof", "_Alignof(struct holed)")
        self.assertEqual(done.stdout, "8\n")
        self.assertIn("inferred from the layout", done.stderr)

    def test_a_header_keeps_the_alignment_of_structs(self):
        self.build(self.object("aligned", ALIGNED))
        check_header(self, self.answer("header"), [
            "_Alignof(struct page_sized) == 4096", "_Alignof(struct both) == 4",
            "__builtin_offsetof(struct holds, w) == 32", "sizeof(struct member) == 128"], {})

    def test_what_other_producers_lose(self):
        source = """
            enum __attribute__((packed)) small { A, B } a;
            struct grid { short c[5][10]; } b;
            struct big { char a[1 << 29]; int z; char more[2][1 << 30]; unsigned last:3; } *c;
            struct lead { long :64; long :64; void *p; int q; } d;
            enum wide { LOW = 1, TOP = 0xffffffffffffff80UL } e;
            enum flags { HIGH_BIT = 0x80000000u } f; enum deep { DEEP = -5000000000L } g;
            const _Atomic int *_Atomic h; typedef int vector __attribute__((vector_size(16)));
            vector i; extern int tab[]; int use(void) { return tab[1]; }"""
        for version in "-gdwarf-4", "-gdwarf-5":
            self.build(self.linked("all.so", {"a": source, "b": "int tab[7];"}, version))
            self.assert_answers(self.output, {
                "sizeof/enum small": 1, "offsetof/grid.c[1]": 20, "offsetof/grid.c[4][9]": 98,
                "offsetof/big.z": 1 << 29, "sizeof/big": (5 << 29) + 8,
                "bits/big.last": f"{((5 << 29) + 4) * 8} 3", "offsetof/lead.p": 16,
                "value/TOP": (1 << 64) - 128, "value/HIGH_BIT": 1 << 31,
                "value/DEEP": -5000000000, "alignof/vector": 16, "var/tab": "int tab[7];"})
        self.assert_answers(self.output, {"var/h": "const _Atomic int *_Atomic h;"})
        self.assertEqual(self.answer("value", "TOP"), f"{(1 << 64) - 128}\n")

    def test_bit_fields_of_a_big_endian_machine(self):
        for version in "-gdwarf-3", "-gdwarf-5":
            self.build(self.object("big", "struct s { char c; unsigned a:3, b:9; } v;", version,
                                   "--target=powerpc64-linux-gnu", compiler="clang"))
            self.assert_answers(self.output, {"bits/s.a": "8 3", "bits/s.b": "11 9"})

    def test_types_in_units_and_files_of_their_own(self):
        source = "struct s { int a; struct s *next; } v; int f(void) { struct local { long x; }" \
                 " volatile l; return l.x; }"
        for flags in (["-gdwarf-4", "-fdebug-types-section"], ["-fdebug-types-section"],
                      ["-gsplit-dwarf"], ["-flto"]):
            with self.subTest(flags=flags):
                self.build(self.linked("x.so", {"x": source}, *flags,
                                       link=["-shared", "-g", *flags]))
                self.assert_answers(self.output, {
                    "offsetof/s.next": 8, "sizeof/local": 8, "var/v": "struct s v;",
                    "func/f": "int f(void);"})

    def members_behind(self, path, module="vmlinux"):
        """The members of what the pointer TYPE.MEMBER leads to; None for a forward."""
        types = {each["id"]: each for name in {"shared_ctf", module}
                 for each in self.json("dump", "-m", name)["dicts"][0]["types"]}
        holder, member = path.split(".")
        holder = max((each for each in types.values() if each.get("name") == holder),
                     key=lambda each: each["id"])
        pointer, = (each["type"] for each in holder["members"] if each["name"] == member)
        target = types[types[pointer]["type"]]
        return [each["name"] for each in target["members"]] if "members" in target else None

    def test_a_pointer_leads_to_its_own_definition_of_a_tag_or_to_none(self):
        both = "struct both { struct twin *p; };"
        own = "struct inner { struct leaf *p; }; struct outer { struct inner *p; };"
        kernel = self.kernel({
            "a": "struct twin { int a; } t1; struct one { struct twin *p; struct both *b; } x;"
                 f"{both} struct leaf {{ int core; }}; {own} struct outer o;",
            "b": "struct twin { long b; } t2; struct two { struct twin *p; struct both *b; } y;"
                 f"{both}",
            "c": "struct three { struct twin *p; struct sole *q; } z;",
            "d": "struct sole { int only; } s;"})
        self.module("m", f"struct leaf {{ long other; }}; {own} struct outer mine;")
        self.build(kernel, "--modules", self.dir / "modules")
        self.assertEqual(
            [self.members_behind(path)
             for path in ("one.p", "two.p", "both.p", "three.p", "three.q")],
            [["a"], ["b"], None, None, ["only"]])
        self.assertEqual(self.members_behind("inner.p"), ["core"])
        self.assertEqual(self.members_behind("inner.p", "m"), ["other"])
        self.assertIn("outer", [each.get("name")
                                for each in self.json("dump", "-m", "m")["dicts"][0]["types"]])

    def test_binutils_finds_the_variables(self):
        self.build(self.kernel({"a": "struct s { int a[2][3]; _Atomic int b; } known;"}))
        dump = run("objdump", "--ctf=.ctf", "--ctf-parent=shared_ctf", self.output)
        self.assertRegex(dump, r"known -> .*struct s \(size 0x1c\)")
