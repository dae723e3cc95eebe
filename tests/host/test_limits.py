# SPDX-License-Identifier: GPL-2.0-or-later
"""Input past a limit is refused, and input within them answered, under caps.

The caps are far above what any case needs. They tell a bounded cost from one that
runs away; speed is the benchmark's business.
"""

import itertools
import subprocess

from host import hostile
from host.ctf_writer import ENUM, STRUCT, Dict, archive, words
from support import BUILD, Cases, run

CPU_SECONDS = 5
SMALL_MEMORY, LARGE_MEMORY = 64 << 20, 256 << 20
MAX_CHAIN, MAX_TYPES, MAX_DICTS = 128, 4 << 20, 65536


class Limits(Cases):
    def setUp(self):
        super().setUp()
        self.types = Dict()
        self.int = self.types.integer()

    def capped(self, data, *command, memory=SMALL_MEMORY):
        """The sanitisers need more address space than any cap, so this build has none."""
        path = self.write("input", data or self.types.pack())
        return subprocess.run(
            ["prlimit", f"--cpu={CPU_SECONDS}", f"--data={memory}", "--stack=262144",
             BUILD / "ctftool", "-f", path, *command], capture_output=True, text=True)

    def refuse(self, message, data=None, **caps):
        done = self.capped(data, "sizeof", "int", **caps)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr, message)
        self.assert_refused(self.dir / "input", message)

    def answer(self, expected, data=None):
        """Each is asked under the caps, and then of the sanitised core."""
        for query, answer in expected.items():
            question, _, operand = query.partition("/")
            command = "show" if question in ("struct", "enum", "typedef") else question
            done = self.capped(data, command, operand)
            if answer == "E2BIG":
                self.assertRegex(f"{done.returncode} {done.stderr}", "^[12] .*too ", query[:50])
            else:
                self.assertEqual((done.returncode, done.stdout), (0, f"{answer}\n"), query[:50])
        self.assert_answers(self.dir / "input", expected)

    def test_the_caps_bite(self):
        data = hostile.claiming(100 << 20, hostile.zeros(100))
        self.assertIn("out of memory", self.capped(data, "sizeof", "int").stderr)

    def test_a_zlib_bomb_behind_a_modest_header(self):
        self.refuse("does not hold", hostile.claiming(1 << 20, hostile.zeros(2048)))

    def test_a_zlib_bomb_that_is_declared(self):
        self.refuse("limit is 134217728", hostile.claiming(2048 << 20, hostile.zeros(2048)))

    def test_a_zlib_bomb_just_within_the_limit(self):
        self.refuse(f"more than {MAX_TYPES} types",
                    hostile.claiming(128 << 20, hostile.zeros(128)), memory=LARGE_MEMORY)

    def test_a_zlib_stream_that_never_gives_a_byte(self):
        self.refuse("ends early", hostile.claiming(4096, b"\x78\x01" + b"\0\0\0\xff\xff" * 10**6))

    def test_headers_that_claim_gigabytes(self):
        self.refuse("limit", hostile.claiming(4000 << 20, b""))
        self.refuse("cannot hold", hostile.claiming(128 << 20, hostile.zeros(1)))
        self.refuse("truncated", self.types.pack()[:48] + words(127 << 20))
        self.types.add(STRUCT, "s", 4, count=0xffffff)
        self.refuse("past the end")

    def test_joined_dicts_share_one_limit(self):
        self.types.strings += bytes(10 << 20)
        self.refuse("over 134217728 bytes", self.types.pack(compress=True) * 20,
                    memory=LARGE_MEMORY)

    def test_the_number_of_dicts(self):
        child = Dict("shared_ctf").pack()
        members = {"shared_ctf": self.types, **{f"m{i}": child for i in range(MAX_DICTS - 1)}}
        self.answer({"sizeof/int": 4}, archive(members))
        self.refuse(f"limit is {MAX_DICTS}", archive({**members, "more": child}))

    def test_the_number_of_labels(self):
        for _ in range(4097):
            self.types.label("again")
        self.refuse("more than 4096 labels")

    def test_arrays_that_grow_when_repaired(self):
        inner = self.int
        for _ in range(100):
            inner = self.types.array(inner, 1)
        hostile.repeat_last(self.types, 100000)
        done = self.capped(None, "--array-order", "reversed", "sizeof", "int")
        self.assertIn("with its arrays repaired", done.stderr)

    def test_a_cycle_of_typedefs(self):
        self.types.typedef("b", self.types.typedef("a", 3))
        self.refuse("in terms of itself")

    def test_a_cycle_of_arrays(self):
        self.types.array(self.types.array(3, 2), 2)
        self.refuse("in terms of itself")

    def test_a_function_that_takes_itself(self):
        self.types.pointer(self.types.function(self.int, 3))
        self.refuse("in terms of itself")

    def test_a_struct_that_holds_itself(self):
        self.types.struct("s", 4, ("m", self.types.array(3, 1), 0))
        self.refuse("contains itself")

    def test_a_very_deep_chain(self):
        for level in range(1, MAX_CHAIN):
            self.types.typedef(f"t{level}", level)
        self.answer({f"sizeof/t{MAX_CHAIN - 1}": 4})
        self.types.pointer(MAX_CHAIN)
        self.refuse(f"chain of more than {MAX_CHAIN}")

    def test_a_very_deep_chain_that_starts_at_its_top(self):
        for _ in range(100000):
            self.types.pointer(self.types.next_id() + 1)
        self.types.integer()
        self.refuse(f"chain of more than {MAX_CHAIN}")

    def test_the_length_of_names_and_queries(self):
        longest = "x" * 4095
        self.types.typedef(longest, self.int)
        self.answer({f"sizeof/{longest}": 4, f"sizeof/{longest}*": "E2BIG"})
        self.types.typedef(longest + "x", self.int)
        self.refuse("a name has 4096 bytes")

    def test_many_types_with_one_long_name(self):
        self.types.typedef("x" * 4000, self.int)
        hostile.repeat_last(self.types, 10**6)
        self.refuse("too many names collide or repeat")

    def test_many_names_for_the_end_of_a_long_chain(self):
        narrow = self.types.integer("int", 4, 3)
        for _ in range(MAX_CHAIN - 2):
            narrow = self.types.typedef("t", narrow)
        hostile.repeat_last(self.types, 10**6)
        self.refuse("too many names collide or repeat")

    def test_a_dict_full_of_one_name(self):
        for size in range(100000):
            self.types.struct("same", size)
        self.refuse("same has more than 1024 definitions")

    def test_a_dict_full_of_one_definition(self):
        self.types.struct("same", 8, ("m", self.int, 32))
        hostile.repeat_last(self.types, 300000)
        self.answer({"offsetof/same.m": 4})

    def test_a_struct_full_of_one_name(self):
        self.types.struct("s", 4, *[("same", self.int, 0)] * 100000)
        self.refuse("too many member names collide or repeat")

    def test_an_enum_full_of_one_name(self):
        name = self.types.string("SAME")
        self.types.add(ENUM, "e", 4, b"".join(words(name, i) for i in range(100000)), 100000)
        self.refuse("SAME has more than 1024 definitions")

    def test_types_that_double_at_each_level(self):
        hostile.add_doubling(self.types)
        self.answer({
            "sizeof/doubling": 4, "offsetof/doubling.x": "E2BIG", "struct/doubling": "E2BIG",
            "at/doubling+0": "E2BIG", "typedef/callback": "E2BIG", "offsetof/loop.x": "E2BIG",
            "at/loop+0": "E2BIG", "sizeof/level49": 4 << 50,
            f"offsetof/level49{'.b' * 50}": (4 << 50) - 4, "at/level49+5": "E2BIG"})
        self.assertIn("too long", self.capped(None, "show", "-E", "level23").stderr)

    def test_forwards_that_are_costly_to_resolve(self):
        child = Dict("shared_ctf")
        hostile.add_held(self.types)
        hostile.add_held(child)
        hostile.add_holders(self.types)
        self.answer({"offsetof/holders.last": 32, "offsetof/held.again.again": 8,
                     "at/holders+32": "E2BIG", "struct/holders": "E2BIG",
                     f"offsetof/held{'.again' * 600}": "E2BIG"},
                    archive({"shared_ctf": self.types, "vmlinux": child}))

    def test_the_length_of_an_answer(self):
        hostile.add_long_enum(self.types, "fits", 150000)
        hostile.add_long_enum(self.types, "spills", 250000)
        self.answer({"value/spills.spills249999": 249999, "enum/spills": "E2BIG"})
        for command in "show", "header":
            self.assertEqual(self.capped(None, command, "fits").stdout.count(" = "), 150000)

    def test_a_header_of_endless_parameters_is_refused(self):
        stars = self.int
        for _ in range(110):
            stars = self.types.pointer(stars)
        for name, parameter in ("long", self.types.typedef("T" * 4000, self.int)), ("stars", stars):
            for _ in range(3):
                parameter = self.types.pointer(self.types.function(self.int, *[parameter] * 1000))
            self.types.typedef(f"with_{name}", parameter)
            done = self.capped(None, "header", f"with_{name}", memory=1 << 30)
            self.assertRegex(f"{done.returncode} {done.stderr}", "^2 .*too large")

    def test_a_header_of_names_that_collide_in_glibs_hash(self):
        names = map("".join, itertools.product(["az", "bY"], repeat=16))
        self.types.enum("colliding", **{name: value for value, name in enumerate(names)})
        self.assertEqual(self.capped(None, "header").stdout.count(" = "), 1 << 16)

    def test_a_header_of_deep_prototypes_and_impossible_arrays_compiles(self):
        deep = huge = self.int
        for _ in range(40):
            deep = self.types.pointer(self.types.function(self.int, deep))
        for _ in range(4):
            huge = self.types.array(huge, 1 << 31)
        self.types.typedef("deep", deep)
        self.types.typedef("huge", self.types.pointer(self.types.array(huge, 2)))
        self.types.typedef("functions",
                           self.types.pointer(self.types.array(self.types.function(self.int), 2)))
        header = self.capped(None, "header").stdout
        self.assertEqual(header.count("(*"), 42)
        run("gcc", "-w", "-fsyntax-only", self.write("use.c", header + "deep a; huge b;"))
