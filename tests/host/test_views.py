# SPDX-License-Identifier: GPL-2.0-or-later
"""Which definition a name means, across a parent and its children."""

from host.ctf_writer import ENUM, UNION, Dict, archive
from support import Cases, ask, run


def sized(types, name, size, **options):
    element = types.integer("char", 1)
    return types.struct(name, size, ("bytes", types.array(element, size), 0),
                        **options)


class Names(Cases):
    def setUp(self):
        super().setUp()
        self.types = Dict()
        self.int = self.types.integer()

    def check(self, expected):
        self.assert_answers(self.write("dict", self.types.pack()), expected)

    def test_different_definitions_are_numbered(self):
        sized(self.types, "twin", 8)
        sized(self.types, "twin", 8)
        sized(self.types, "twin", 24, root=False)
        self.check({
            "sizeof/twin": "ENOTUNIQ", "sizeof/struct twin *": "ENOTUNIQ",
            "sizeof/twin___1": 8, "offsetof/struct twin___2.bytes[20]": 20,
            "sizeof/twin___3": "ENOENT", "sizeof/twin___0": "ENOENT",
            "sizeof/twin___01": "ENOENT", "sizeof/twin___65537": "ENOENT",
            "struct/twin": "struct twin___1 { char bytes[8]; }; "
                           "struct twin___2 { char bytes[24]; };",
            "struct/twin___2": "struct twin___2 { char bytes[24]; };",
            "struct": "twin"})

    def test_a_difference_deep_inside_counts(self):
        for inner_name in "ab":
            inner = self.types.struct("", 4, (inner_name, self.int, 0))
            self.types.struct("outer", 4, ("in", inner, 0))
        self.check({"sizeof/outer": "ENOTUNIQ", "bits/outer___2.in.b": "0 32"})

    def test_a_pointer_to_a_forward_is_one_to_its_definition(self):
        for target in self.types.forward("t"), sized(self.types, "t", 2):
            self.types.struct("s", 8, ("p", self.types.pointer(target), 0))
        self.check({"sizeof/s": 8})

    def test_a_forward_does_not_make_two_definitions_one(self):
        for target in (self.types.forward("t"), sized(self.types, "t", 8),
                       sized(self.types, "t", 40)):
            self.types.typedef("alias", target)
        self.check({"sizeof/alias": "ENOTUNIQ", "sizeof/alias___1": 8,
                    "sizeof/alias___2": 40})

    def test_a_hidden_definition_beats_a_visible_forward(self):
        self.types.forward("s")
        sized(self.types, "s", 12, root=False)
        self.check({"sizeof/s": 12})

    def test_a_real_name_beats_a_numbered_one(self):
        sized(self.types, "s", 1)
        sized(self.types, "s", 2)
        sized(self.types, "s___2", 3)
        self.check({"sizeof/s___2": 3})

    def test_kinds_do_not_compete(self):
        self.types.enum("name", A=1)
        sized(self.types, "name", 3, kind=UNION)
        self.types.forward("later", ENUM)
        self.check({"sizeof/name": 3, "sizeof/enum name": 4, "value/name.A": 1,
                    "sizeof/enum later": "ENODATA",
                    "sizeof/struct later": "ENOENT"})

    def test_a_bit_fields_copy_of_a_type_is_no_definition(self):
        narrow = self.types.typedef("word", self.types.integer("int", 4, 3, 2))
        self.types.typedef("word", self.int)
        self.types.struct("s", 4, ("a", narrow, 8),
                          ("b", self.types.slice(self.int, 1, 5), 16))
        self.check({"sizeof/int": 4, "sizeof/word": 4, "bits/s.a": "10 3",
                    "bits/s.b": "17 5"})

    def test_enumerators_are_ambiguous_only_if_their_values_differ(self):
        self.types.enum("one", SAME=1, CLASH=2)
        self.types.enum("", SAME=1, CLASH=3)
        self.check({"value/SAME": 1, "value/CLASH": "ENOTUNIQ",
                    "value/one.CLASH": 2, "value/CLASH___2": 3})

    def test_symbols_are_numbered_across_functions_and_variables(self):
        self.types.variable("x", self.int)
        self.types.variable("x", self.types.integer())
        self.types.variable("x", self.types.function(self.int))
        self.check({"var/x": "int x___1;", "func/x": "int x___2(void);",
                    "func/x___1": "ENOENT"})

    def test_large_structs(self):
        self.types.struct("big", 1 << 29, ("last", self.int, (1 << 32) - 32))
        self.types.struct("huge", 1 << 40,
                          *((f"m{i}", self.int, i << 35) for i in range(30)))
        self.check({"offsetof/big.last": (1 << 29) - 4, "sizeof/huge": 1 << 40,
                    "offsetof/huge.m29": 29 << 32, "at/huge+0x300000001": "m3",
                    "offsetof/huge.last": "ENOENT"})


class Views(Cases):
    def setUp(self):
        super().setUp()
        parent = Dict()
        sized(parent, "shared", 1)
        sized(parent, "shadowed", 2)
        parent.struct("holder", 64, ("held", parent.forward("private"), 64))
        vmlinux, first, second, third = (Dict("shared_ctf") for _ in range(4))
        vmlinux.struct("core", 8, ("inner", sized(vmlinux, "core_only", 5), 8))
        sized(vmlinux, "shared", 99)
        sized(vmlinux, "private", 7)
        first.variable("mine", sized(first, "shadowed", 20))
        sized(first, "private", 7)
        sized(second, "private", 9)
        self.members = {
            "shared_ctf": parent, "vmlinux": vmlinux, "mod-one": first,
            "mod_two": second, "third": third.pack(compress=True),
            "broken": first.pack()[:-3]}
        self.path = self.write("archive", archive(self.members))

    def test_the_nearest_dict_wins(self):
        self.assert_answers(self.path, {
            "sizeof/shadowed": 20, "sizeof/shared": 1,
            "var/mine": "struct shadowed mine;"}, "mod_one")
        self.assert_answers(self.path, {
            "sizeof/shadowed": 2, "sizeof/shared": 99, "var/mine": "ENOENT"})

    def test_ids_of_the_vmlinux_child_stay_apart_from_the_modules(self):
        self.assert_answers(self.path, {"bits/core.inner.bytes": "8 40"},
                            "mod_one")

    def test_a_forward_resolves_to_the_views_only_definition(self):
        query = "sizeof/holder.held"
        self.assert_answers(self.path, {query: 7}, "third")
        self.assert_answers(self.path, {query: 7}, "mod_one")
        self.assert_answers(self.path, {query: "ENODATA", "sizeof/private": 9,
                                        "offsetof/holder.held": 8}, "mod-two")

    def test_a_listing_has_each_name_of_the_view_once(self):
        listed = ask(self.path, ["mod_one/struct"])["mod_one/struct"]
        self.assertCountEqual(listed.split(), [
            "shared", "shadowed", "holder", "core", "core_only", "private"])

    def test_a_corrupt_child_fails_alone(self):
        self.assertEqual(
            list(ask(self.path, ["broken/sizeof/shared",
                                 "third/sizeof/shared"]).values()),
            ["EBADMSG", "1"])

    def test_without_the_vmlinux_child_no_forward_resolves(self):
        path = self.write("damaged", archive({**self.members, "vmlinux": b"?"}))
        self.assert_answers(path, {"sizeof/holder.held": "ENODATA",
                                   "sizeof/private": 9}, "mod_two")

    def test_arrays_that_ld_shares_are_each_put_in_order(self):
        objects = [self.compile(source, name, "-fPIC") for name, source in {
            "a": "struct s { int row[2], grid[2][3], cube[2][3][5]; } s;"
                 "struct clash { int in[2][3][7]; } a;",
            "b": "struct clash { int in[2][3][9]; } b;"}.items()]
        linked = self.dir / "linked.o"
        run("ld", "-r", *objects, "-o", linked)
        self.assert_answers(linked, {
            "sizeof/s.row": 8, "offsetof/s.grid[1][0]": 8 + 12,
            "offsetof/s.cube[1][1][4]": 32 + (15 + 5 + 4) * 4})
