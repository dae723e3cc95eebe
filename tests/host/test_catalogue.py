# SPDX-License-Identifier: GPL-2.0-or-later
"""Which of a made-up catalogue's declarations a made-up kernel gets. The compiler has the truth."""

from host.fake_headers import fake_headers
from host.linked_kernel import PRELUDE, LinkedKernel
from support import ctftool, run

# The kernel is 6.99.
OWN = "6.90.0", "6.99.5", "7.5.0"
BETWEEN = "6.90.0", "6.95.0", "7.5.0"
BEYOND = "6.80.0", "6.90.0", "6.95.0"
LIST = "struct list_head"


def list_head(name):
    return f"struct list_head {name} = {{ &{name}, &{name} }};"


class Catalogue(LinkedKernel):
    def apply(self, series, entries, *arguments):
        """An entry's fields are separated by |. The first file is vmlinux's."""
        text = "\n".join([*(f"series {each}" for each in series), "file mm/a.c vmlinux",
                          *(entry.replace("|", "\t") for entry in entries)])
        done = self.try_build("--catalogue", self.write("catalogue", text), *arguments)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def typed(self, series, *entries):
        """Both anchors are always right, and show which file the statics near them are from."""
        self.apply(series, [f"anchor|+++|D|{LIST}", *entries])
        found = self.variables()
        self.assertEqual(found.pop("anchor"), LIST)
        return found

    def link(self, source):
        super().link(list_head("anchor") + source)

    def test_types_come_back_as_the_compiler_has_them(self):
        declarations = {
            "hook": "D|int (*)(struct base *, ...)", "names": "R|const char *const|[3]|3",
            "grid": "D|int [3]|[2]|2", "count": "P|u32", "core": "B|struct { seq; link; }",
            "mode": "D|enum { SLOW, FAST, }", "_stext": "T|char|[0]"}
        self.link("""int (*hook)(struct base *, ...) = (void *)start;
            const char *const names[] = { "a", "b", "c" }; int grid[2][3] = { { 1 }, { 2 } };
            enum { SLOW, FAST } mode = FAST; PER_CPU u32 count;
            struct { int seq; struct list_head link; } core;
            extern char _stext[]; void *use(void) { return _stext; }""")
        self.apply(OWN, [f"{name}|+++|{rest}" for name, rest in declarations.items()])
        ours = {name: self.json("show", name)[0] for name in declarations}
        self.assertEqual(self.json("info")["sources"], ["btf", "catalogue"])
        self.assertRegex(self.answer("show", "count"), "per-CPU, size: 4, source: catalogue ")
        self.build(self.image, "--no-catalogue")
        for name, found in ours.items():
            self.assertEqual(found, {**self.json("show", name)[0], "source": "catalogue"})

    def test_room_section_and_initial_bytes_can_each_refuse(self):
        self.link(f"""long small = 1, next = 2; {list_head("linked")} void *code = start;
            long zeroed; const long constant = 1; char flag = 7; PER_CPU long each;""")
        right = {"small": "D|long", "linked": f"D|{LIST}", "code": "D|void (*)(struct base *)",
                 "zeroed": "B|long", "constant": "R|const long", "flag": "D|char", "each": "P|long"}
        wrong = {"small": f"D|{LIST}", "linked": "D|int|[4]|4", "code": "D|struct base *",
                 "zeroed": "D|long", "constant": "D|long", "flag": "D|_Bool", "each": "B|long",
                 "next": "D|struct absent"}
        for entries, expected in (right, set(right)), (wrong, set()):
            self.assertEqual(set(self.typed(OWN, *(f"{name}|+++|{rest}"
                                                   for name, rest in entries.items()))), expected)

    def test_between_two_series_both_must_agree(self):
        self.link("long same = 1, changed = 1, added = 1, removed = 1;")
        self.assertEqual(
            self.typed(BETWEEN, "same|.++|D|long", "changed|++.|D|long", "changed|..+|D|char *",
                       "added|..+|D|long", "removed|++.|D|long"), {"same": "long int"})

    def test_what_a_backport_could_bring_refuses_unless_it_does_not_fit(self):
        self.link("long rival = 1, safe = 1, end = 1;")
        self.assertEqual(
            self.typed(OWN, "rival|++.|D|long", "rival|..+|D|unsigned long", "safe|++.|D|long",
                       f"safe|..+|D|{LIST}"), {"safe": "long int"})

    def test_beyond_the_series_the_kernel_must_confirm_a_type(self):
        self.link(f"""{list_head("linked")} {list_head("changed")} long plain = 1, exported = 1,
            young = 1; char __ksymtab_exported = 1, __ksymtab_young = 1;""")
        self.assertEqual(
            set(self.typed(BEYOND, f"linked|..+|D|{LIST}", f"changed|.++|D|{LIST}",
                           "changed|+..|D|long", "plain|+++|D|long", "exported|+++|D|long",
                           "young|.++|D|long")), {"linked", "exported"})

    def test_a_static_needs_a_neighbour_from_its_file(self):
        self.link("static long near = 1; long a = 1, b = 1, c = 1, d = 1; static long far = 1;")
        self.assertEqual(set(self.typed(
            OWN, "near|+++|d|long", "far|+++|d|long", "file fs/b.c vmlinux",
            *(f"{name}|+++|D|long" for name in "abcd"))), {"near", *"abcd"})

    def test_a_length_that_nothing_proves_is_left_unknown(self):
        self.link("""long exact[3] __attribute__((aligned(8))) = { 1 }; char after = 1;
            long fixed[3], chosen[3], grown[12], end[4];""")
        self.assertEqual(self.typed(
            OWN, "exact|xxx|D|long|[3]|1", "exact|aaa|D|long|[9]|1", "fixed|+++|B|long|[3]",
            "chosen|xxx|B|long|[3]", "chosen|aaa|B|long|[4]", "grown|+++|B|long|[2]"),
            {"exact": "long int[3]", "fixed": "long int[3]", "chosen": "long int[]",
             "grown": "long int[]"})

    def test_the_headers_win_but_may_be_completed(self):
        self.link("unsigned long both = 1; long loads[3], end[4];")
        headers = fake_headers(self, {
            "kernel.h": "extern unsigned long both; extern long loads[];"})
        self.apply(OWN, ["both|+++|D|long", "loads|+++|B|long|[3]"], "--headers", headers)
        self.assertEqual(self.variables(), {"both": "long unsigned int", "loads": "long int[3]"})

    def test_only_the_kernels_own_modules_get_types(self):
        self.link("")
        source = PRELUDE + """struct own { long a; }; static struct own mine[2] = { 1 };
            static int timeout = 1, resized[3] = { 1 }; static long grown = 1;"""
        self.link_module("ours", source, "intree=Y\\0parmtype=timeout:int")
        self.link_module("foreign", source)
        self.apply(OWN, ["file a.c ours foreign", "mine|+++|d|struct own|[2]|1", "grown|+++|d|int",
                         "timeout|+++|d|unsigned int", "resized|+++|d|int|[2]|1"])
        self.assertEqual(self.variables("-m", "ours"),
                         {"mine": "struct own[2]", "resized": "int[3]"})
        self.assertEqual(ctftool("-f", self.output, "-m", "foreign", "show", "mine").returncode, 1)

    def test_a_miss_says_how_to_declare_the_variable(self):
        self.link("long unknown = 1;")
        self.typed(OWN)
        self.assertRegex(ctftool("-f", self.output, "show", "unknown").stderr,
                         r"(?s)the catalogue has none.*--declare FILE\n.*--dwarf VMLINUX")

    def test_no_catalogue_and_a_bad_one(self):
        self.link("")
        for arguments, sources in ([], ["btf", "catalogue"]), (["--no-catalogue"], ["btf"]):
            self.assertEqual(self.try_build(*arguments).returncode, 0)
            self.assertEqual(self.json("info")["sources"], sources)
        for text, message in [("", "names no series"), ("int a;", ":1: .*use --declare"),
                              ("series 6.1.0\nfile a\nb\t++\tD\tint", ":3: ")]:
            done = self.try_build("--catalogue", self.write("bad", text))
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, message)


GRIDS = "struct grids { char pad; short known[5][10]; char doubtful[2][3]; short more[7][10]; };"


class WhatBtfLoses(LinkedKernel):
    def setUp(self):
        super().setUp()
        self.link(GRIDS)

    def offsets_by_the_compiler(self, *paths):
        self.write("judge.c", f"{GRIDS} int main(void) {{" + "".join(
            f'__builtin_printf("%zu ", __builtin_offsetof(struct grids, {path}));'
            for path in paths) + "}")
        run("gcc", self.dir / "judge.c", "-o", self.dir / "judge")
        return dict(zip((f"offsetof/grids.{path}" for path in paths),
                        run(self.dir / "judge").split()))

    def test_the_headers_give_the_rows(self):
        headers = fake_headers(self, {"kernel.h": f"{GRIDS} extern struct grids g;"})
        self.assertEqual(self.try_build("--headers", headers).stderr, "")
        self.assert_answers(self.output, self.offsets_by_the_compiler(
            "known[1]", "known[4][9]", "doubtful[1]", "more[6][1]"))

    def test_the_catalogue_gives_the_rows_or_refuses_an_index(self):
        if "[5][10]" in run("pahole", "-F", "btf", "-C", "grids", self.image):
            self.skipTest("this pahole does not flatten arrays")
        catalogue = self.write("catalogue", "\n".join([
            "series 6.90.0", "series 7.5.0", "file - vmlinux", "grids.known\t++\tm\t[5][10]",
            "grids.doubtful\t+.\tm\t[2][3]", "grids.doubtful\t.+\tm\t[3][2]",
            "grids.more\t+.\tm\t[2][10]", "grids.more\t.+\tm\t[3][10]"]))
        self.assertEqual(self.try_build("--catalogue", catalogue).stderr, "")
        self.assert_answers(self.output, {
            **self.offsets_by_the_compiler("known[1]", "known[4][9]", "more[6][1]", "doubtful"),
            "offsetof/grids.doubtful[1]": "EOVERFLOW"})
        self.assertRegex(ctftool("-f", self.output, "offsetof", "grids.doubtful[1]").stderr,
                         "array of arrays, which BTF has flattened; make the archive with")
        # As one string, it would lose its second row.
        data = self.write("bytes", bytes(102) + b"a\0\0b\0\0" + bytes(140))
        self.assertRegex(self.answer("decode", "grids", data), r"doubtful = .*\b(98|b)\b")
        self.assertIn("short known[5][10];", self.answer("header", "struct grids"))
        # libbpf matches a member's type with that in the kernel's own BTF.
        self.assertIn("short known[50];", self.answer("header", "--bpf", "struct grids"))
