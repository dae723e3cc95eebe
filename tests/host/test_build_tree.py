# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build --tree, on trees small enough to state every expectation."""

from host.fake_tree import make_tree, merge
from support import Cases, ask, ctftool

KEEP = "static __attribute__((used))"


class BuildTree(Cases):
    def test_a_symbol_belongs_to_the_module_that_defines_it(self):
        path = merge(self, ["int shared(void); int core(void) { return 1; }"], {
            "user": ["int core(void), lent(long);"
                     "int init(void) { return core() + lent(1); }"],
            "lender": ["int lent(long x) { return x; } void init(char c) {}"]})
        self.assert_answers(path, {"func/lent": "ENOENT", "func": "core"})
        self.assert_answers(path, {
            "func/core": "int core(void);", "func/lent": "ENOENT",
            "func/init": "int init(void);"}, "user")
        self.assert_answers(path, {"func/lent": "int lent(long int);",
                                   "func/init": "void init(char);"}, "lender")

    def test_a_definition_beats_declarations_and_weak_defaults(self):
        self.assert_answers(merge(self, [
            "extern int table[]; long old();"
            "long use(void) { return table[0] + old(); }"
            "__attribute__((weak)) char hook;",
            "extern int table[]; int table[4]; long old(int x) { return x; }"
            "long hook;"]), {
            "var/table": "int table[4];", "func/old": "long int old(int);",
            "var/hook": "long int hook;"})

    def test_declarations_type_what_c_does_not_define(self):
        path = merge(self, [
            ("s", ".globl copy\ncopy: .byte 0"),
            "extern char text[]; char *a(void) { return text; }",
            "extern char text[8]; char *b(void) { return text; }"], {
            "mod": ["struct arg; void copy(struct arg *); extern long ticks;"
                    "long f(void) { copy(0); return ticks; }"]})
        self.assert_answers(path, {
            "func/copy": "void copy(struct arg *);",
            "var/ticks": "long int ticks;", "var/text": "char text[8];"})

    def test_statics_stay_apart_unless_identical(self):
        path = merge(self, [
            f"{KEEP} int count; {KEEP} int same; {KEEP} void f(int x) {{}}",
            f"{KEEP} long count; {KEEP} int same; {KEEP} void f(char x) {{}}"],
            {"mod": [f"{KEEP} void f(char x) {{}}"]})
        self.assert_answers(path, {
            "var/count": "int count___1; long int count___2;",
            "var/same": "int same;", "func/f___2": "void f___2(char);"})
        self.assert_answers(path, {"func/f": "void f(char);"}, "mod")

    def test_types_go_to_the_parent_or_their_module(self):
        common = "struct common { unsigned long a:12, b:40, c:12; };"
        path = merge(self, [common + "struct clash { int x; };"], {
            "my-mod": [common + "struct clash { long x; } v; struct own {};"]},
            builtin=["built-in"])
        for module, clash, own in [("my_mod", 8, 0), ("vmlinux", 4, "ENOENT"),
                                   ("built_in", 4, "ENOENT")]:
            self.assert_answers(path, {"sizeof/common": 8, "sizeof/own": own,
                                       "sizeof/clash": clash}, module)

    def test_what_btf_lacks_survives(self):
        self.assert_answers(merge(self, ["""
            enum { OTHER } other;
            struct s { enum { WIDE = 1UL << 40 } e; _Complex long double z;
                       int v __attribute__((vector_size(16))); } s;"""]), {
            "sizeof/s.z": 32, "sizeof/s.v": "ENODATA", "offsetof/s.v": 48})

    def test_a_packed_enum_gets_its_size_from_any_struct_that_shows_it(self):
        enums = ("enum __attribute__((packed)) small { A, B = 200 };"
                 "enum __attribute__((packed)) medium { C = -1, D = 200 };"
                 "enum plain { E };")
        self.assert_answers(merge(self, [
            enums + "struct roomy { enum small e; long l; };",
            enums + "struct tight { enum small s[2]; enum medium m;"
                    "enum plain p; };"]), {
            "sizeof/small": 1, "sizeof/medium": 2, "sizeof/plain": 4,
            "bits/roomy.e": "0 8", "offsetof/tight.s[1]": 1})

    def test_the_same_tree_gives_the_same_bytes(self):
        sources = [["int a; struct s { int b; } c;"], {"m": ["long d;"]}]
        first = merge(self, *sources).read_bytes()
        self.assertEqual(merge(self, *sources).read_bytes(), first)

    def test_a_failed_build_says_why_and_keeps_the_old_archive(self):
        output = merge(self, ["int kept;"])

        def refuse(tree, message, to=output):
            done = ctftool("build", "--tree", tree, "-o", to)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, message)

        refuse(self.dir, "no vmlinux.a")
        refuse(self.dir / "tree", "cannot write", self.dir / "absent/out")
        refuse(self.dir / "tree", "not a regular file", self.dir)
        tree = make_tree(self, ["int x;"], flags=["-gctf0"])
        refuse(tree, "KCFLAGS=-gctf")
        (tree / "kernel/file0.o").unlink()
        refuse(tree, "file0.o: No such file")
        self.assertEqual(ask(output, ["/var"]), {"/var": "kept"})
        self.assertEqual(list(self.dir.glob("vmlinux.ctfa?*")), [])
