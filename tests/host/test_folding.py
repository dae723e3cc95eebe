# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build leaves out a module's copies of types, but only where no query would notice."""

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with
from host.dwarf_cases import RELEASE
from host.fake_headers import fake_headers
from support import Cases, ask, ctftool


class Folding(Cases):
    def setUp(self):
        super().setUp()
        self.base = Btf()
        self.long = self.base.integer("long int", 8)
        self.output = self.dir / "out.ctfa"
        self.modules = {}

    def module(self, name="m"):
        """The base must be complete by now."""
        return self.modules.setdefault(name, Btf(self.base))

    def struct(self, types, name, *members):
        """Each member takes 8 bytes. It is a name, for a long, or a name and a type."""
        members = [(each, self.long) if isinstance(each, str) else each for each in members]
        return types.add(btf.STRUCT, name, 8 * len(members),
                         *[(*each, 64 * i) for i, each in enumerate(members)])

    def chain(self, types, end):
        """A task points to a file, which points back to it and on to the end."""
        to_end = types.add(btf.PTR, "", end)
        to_task = types.add(btf.PTR, "", to_end + 4)
        file = self.struct(types, "file", ("owner", to_task), ("end", to_end))
        return self.struct(types, "task", ("file", types.add(btf.PTR, "", file)))

    def build(self, *arguments, source=""):
        for name, types in self.modules.items():
            elf_with(self, f"mods/{name}.ko", {".BTF": types.pack()})
        image = elf_with(self, "vmlinux", {".BTF": self.base.pack()},
                         f'char banner[] = "Linux version {RELEASE} (me) #1 SMP\\n"; {source}')
        done = ctftool("build", "--image", image, "--modules", self.dir / "mods", *arguments,
                       "-o", self.output)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def assert_kept_by(self, name, *modules):
        lines = ctftool("-f", self.output, "find", name).stdout.splitlines()
        self.assertTrue(lines)
        self.assertEqual({line.split()[0].rstrip(":") for line in lines} & set(self.modules),
                         set(modules))

    def test_copies_in_a_cycle_are_folded_and_functions_keep_their_names(self):
        task = self.chain(self.base, self.struct(self.base, "end", "a"))
        self.base.add(btf.FUNC, "theirs", self.base.add(btf.FUNC_PROTO, "", 0, ("old", task - 1)))
        own = self.module()
        for _ in range(2):
            end = own.add(btf.TYPE_TAG, "rcu", self.struct(own, "end", "a"))
            task = self.chain(own, end)
        self.struct(own, "mine", "first", ("task", task))
        own.add(btf.FUNC, "ours", own.add(btf.FUNC_PROTO, "", 0, ("new", task - 1)))
        self.build()
        for name in "task", "file", "end":
            self.assert_kept_by(name)
        self.assert_kept_by("mine", "m")
        self.assert_answers(self.output, {
            "offsetof/mine.task.file": 8, "func/ours": "void ours(struct file *new);",
            "func/theirs": "void theirs(struct file *old);"}, "m")
        self.assert_answers(self.output, {"sizeof/mine": "ENOENT", "func/ours": "ENOENT"})

    def test_any_difference_deep_down_keeps_all_that_leads_to_it(self):
        def end(types, kind=btf.STRUCT, size=32, member="a", offset=0, bits=3, length=2, value=1,
                high=1, sign=1, qualifier=btf.CONST, parameters=1):
            add = types.add
            parts = [add(btf.ARRAY, "", 0, fixed=[self.long, self.long, length]),
                     add(btf.ENUM, "", 4, ("NARROW", value)),
                     add(btf.ENUM64, "", 8, ("WIDE", 0, high)),
                     add(btf.INT, "char", 1, fixed=[sign << 24 | 8]),
                     add(qualifier, "", self.long),
                     add(btf.FUNC_PROTO, "", 0, *[("", self.long)] * parameters)]
            return add(kind, "end", size, (member, self.long, bits << 24 | offset),
                       *[(f"p{i}", add(btf.PTR, "", part), 0) for i, part in enumerate(parts)],
                       flag=True)

        self.chain(self.base, end(self.base))
        changes = {"kind": btf.UNION, "size": 40, "member": "b", "offset": 1, "bits": 4,
                   "length": 3, "value": 2, "high": 2, "sign": 0, "qualifier": btf.VOLATILE,
                   "parameters": 2}
        for name, value in changes.items():
            self.chain(self.module(name), end(self.module(name), **{name: value}))
        self.chain(self.module(), end(self.module()))
        self.build()
        self.assert_kept_by("task", *changes)

    def test_a_module_completes_a_forward_only_in_its_own_view(self):
        def add_types(types, end):
            types.add(btf.TYPEDEF, "end_t", end)
            self.chain(types, end)

        add_types(self.base, self.base.add(btf.FWD, "end", 0))
        for name, members in ("m", "a"), ("n", "ab"), ("twice", "abc"), ("twice", "abc"):
            add_types(self.module(name), self.struct(self.module(name), "end", *members))
        torn = self.module("torn")
        self.struct(torn, "end", "a")
        add_types(torn, self.struct(torn, "end", *"abcd"))
        add_types(self.module("union"), self.module("union").add(btf.UNION, "end", 40))
        self.build()
        self.assert_kept_by("task", "torn", "union")
        for name, size in {"m": 8, "n": 16, "twice": 24, "torn": 32, "union": 40,
                           "vmlinux": "ENODATA"}.items():
            self.assert_answers(self.output, {"sizeof/end_t": size}, name)

    def test_a_modules_forward_is_not_taken_for_one_of_two_definitions(self):
        for tag in "sole", "twin", "rivalled":
            self.base.add(btf.TYPEDEF, f"{tag}_t", self.struct(self.base, tag, "a"))
        self.struct(self.base, "twin", "a", "b")
        own = self.module()
        for tag in "sole", "twin", "rivalled":
            own.add(btf.TYPEDEF, f"{tag}_t", own.add(btf.FWD, tag, 0))
        self.struct(own, "rivalled", "a", "b")
        self.build()
        self.assert_kept_by("sole_t")
        self.assert_answers(self.output, {
            "sizeof/sole_t": 8, "sizeof/twin_t": "ENODATA", "sizeof/rivalled_t": "ENODATA"}, "m")

    def test_a_copy_stays_if_it_hides_another_meaning(self):
        self.struct(self.base, "end", "other")
        self.chain(self.base, self.struct(self.base, "end", "a", "b"))
        self.struct(self.base, "both", "a", "b")
        self.base.add(btf.TYPEDEF, "both", self.long)
        for tag, name, value in ("", "ON", 1), ("", "ON", 2), ("e", "UP", 3), ("f", "UP", 4):
            self.base.add(btf.ENUM, tag, 4, (name, value))
        own = self.module()
        self.chain(own, self.struct(own, "end", "a", "b"))
        self.struct(own, "both", "a", "b")
        own.add(btf.ENUM, "", 4, ("ON", 2))
        own.add(btf.ENUM, "f", 4, ("UP", 4))
        self.build()
        self.assert_kept_by("task")
        self.assert_answers(self.output, {
            "sizeof/end": 16, "sizeof/both": 16, "value/ON": 2, "value/UP": 4}, "m")
        self.assert_answers(self.output, {
            "sizeof/end": "ENOTUNIQ", "sizeof/both": 8, "value/ON": "ENOTUNIQ"})

    def test_a_copy_stays_if_the_module_has_another_meaning(self):
        self.struct(self.base, "twin", "a")
        self.base.add(btf.TYPEDEF, "both", self.long)
        self.base.add(btf.ENUM, "e", 4, ("ON", 1))
        own = self.module()
        self.struct(own, "twin", "a")
        self.struct(own, "twin", "a", "b")
        own.add(btf.TYPEDEF, "both", self.long)
        self.struct(own, "both", "a", "b")
        own.add(btf.ENUM, "e", 4, ("ON", 1))
        own.add(btf.ENUM, "f", 4, ("ON", 2))
        self.build()
        self.assert_answers(self.output, {
            "sizeof/twin": "ENOTUNIQ", "sizeof/twin___1": 8, "sizeof/twin___2": 16,
            "sizeof/both": 8, "sizeof/struct both": 16, "value/ON": "ENOTUNIQ"}, "m")

    def test_a_definition_from_the_headers_counts_as_the_parents(self):
        self.base.add(btf.TYPEDEF, "end_t", self.base.add(btf.FWD, "end", 0))
        self.struct(self.base, "core", "a")
        own = self.module()
        own.add(btf.TYPEDEF, "end_t", self.struct(own, "end", "a", "b"))
        self.struct(own, "mine", ("core", self.struct(own, "core", "a")))
        headers = fake_headers(self, {"kernel.h": "struct end { char c; }; extern struct end v;"})
        self.build("--headers", headers, source="char v;")
        self.assert_kept_by("core")
        self.assert_answers(self.output, {"sizeof/end_t": 1})
        self.assert_answers(self.output, {"sizeof/end_t": 16, "sizeof/mine.core.a": 8}, "m")

    def test_long_chains_and_crowds_of_namesakes_are_survived(self):
        def add_chain(types, last):
            target = self.struct(types, "s0", last)
            for i in range(1, 20000):
                target = self.struct(types, f"s{i}", ("next", types.add(btf.PTR, "", target)))

        add_chain(self.base, "a")
        add_chain(self.module("same"), "a")
        add_chain(self.module("other"), "b")
        crowd = self.module("crowd")
        for i in range(500):
            self.struct(crowd, "many", ("next", crowd.add(btf.PTR, "", crowd.add(
                btf.FWD, "many", 0))), f"m{i}")
        self.build()
        self.assert_kept_by("s19999", "other")
        self.assertIn("m499", ask(self.output, ["crowd/struct/many___500"]).popitem()[1])
