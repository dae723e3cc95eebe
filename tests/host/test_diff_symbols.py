# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool diff of functions, variables and constants, on made-up kernels."""

import json
import subprocess

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with
from host.dwarf_cases import RELEASE, DwarfCases
from host.fake_headers import fake_headers
from support import ctftool

PERCPU = '__attribute__((section(".data..percpu")))'
# The old and the new declaration of each function.
PROTOTYPES = [
    ("int {}(int a)", "int {}(int renamed)"), ("int {}(int a)", "int {}(const int a)"),
    ("int {}(char *a)", "int {}(char *restrict a)"), ("int {}(int a[3])", "int {}(int *a)"),
    ("long {}(unsigned long a, short b)", "long int {}(long unsigned a, short int b)"),
    ("int {}(int a)", "long {}(int a)"), ("int {}(int a)", "int {}(unsigned a)"),
    ("int {}(long a)", "int {}(long long a)"), ("int {}(int a)", "int {}(int a, int b)"),
    ("int {}(int a)", "int {}(int a, ...)"), ("int {}(char *a)", "int {}(const char *a)"),
    ("int {}(int a, long b)", "int {}(long b, int a)"),
    ("int {}(void (*f)(int))", "int {}(void (*f)(long))"),
    ("int {}(struct one *a)", "int {}(struct two *a)"), ("void {}(void)", "void {}(void)")]
TAGS = "struct one; struct two;\n"


class DiffSymbols(DwarfCases):
    def archive(self, name, source, macros=None, **others):
        arguments = ["--headers", fake_headers(self, {"kernel.h": macros})] if macros else []
        self.output = self.dir / f"{name}.ctfa"
        self.build(self.kernel({"main": source, **others}), *arguments)
        return self.output

    def pair(self, old, new):
        return self.archive("old", old), self.archive("new", new)

    def outcome(self, *arguments):
        done = ctftool("diff", *arguments)
        return done.returncode, done.stdout.splitlines()

    def changes(self, *arguments):
        return {each["name"]: each["change"]
                for each in json.loads(ctftool("diff", "--json", *arguments).stdout)}

    def test_prototypes_differ_when_the_compiler_says_they_conflict(self):
        names = [f"f{number}" for number in range(len(PROTOTYPES))]
        conflicts = {
            f"func {name}": "changed" for name, pair in zip(names, PROTOTYPES) if subprocess.run(
                ["gcc", "-fsyntax-only", "-xc", "-"], text=True, capture_output=True,
                input=TAGS + "".join(f"{text.format(name)};" for text in pair)).returncode}
        self.assertTrue(0 < len(conflicts) < len(names))
        old, new = (TAGS + "".join(f"{pair[side].format(name)} {{}}\n"
                                   for name, pair in zip(names, PROTOTYPES)) for side in (0, 1))
        old = self.archive("old", old)
        for compiler in "gcc", "clang":
            self.output = self.dir / "new.ctfa"
            self.build(self.object("new", new, "-O0", compiler=compiler))
            self.assertEqual(self.changes(old, self.output, *names), conflicts, compiler)

    def test_text_json_and_status(self):
        files = self.pair("int f(int a) {} void gone(void) {} void same(void) {}",
                          "int f(int *b) {} void came(int c) {} void same(void) {}")
        lines = ["+func came: void came(int c)", "func f:", "-\tint f(int a)", "+\tint f(int *b)",
                 "-func gone: void gone(void)"]
        self.assertEqual(self.outcome(*files, "came", "f", "same", "gone"), (1, lines))
        self.assertEqual(self.outcome(*files, "--all"), (1, lines))
        self.assertEqual(self.outcome(*files), (0, []))
        self.assertEqual(self.outcome(*files, "same"), (0, []))
        change, = json.loads(ctftool("diff", "--json", *files, "f").stdout)
        self.assertEqual([change[side]["parameters"] for side in ("old", "new")],
                         [[{"name": "a", "type": "int"}], [{"name": "b", "type": "int *"}]])

    def test_a_typedef_that_changed_beneath_a_prototype(self):
        files = self.pair(*(f"typedef {base} count_t; void f(count_t *n) {{}}"
                            for base in ("int", "long")))
        self.assertEqual(self.outcome(*files, "f"), (1, [
            "func f:", "-\tvoid f(count_t *n); count_t is int",
            "+\tvoid f(count_t *n); count_t is long"]))

    def test_a_name_means_a_type_first(self):
        files = self.pair("struct stat { int a; } s; int stat(int a) {}",
                          "struct stat { long a; } s; int stat(long a) {}")
        for operands, expected in {
                ("stat",): ["struct stat"], ("stat()",): ["func stat"],
                ("--all", "stat"): ["struct stat", "func stat"],
                ("--all", "struct", "stat"): ["struct stat"],
                ("struct stat *p;",): ["struct stat"]}.items():
            self.assertEqual(list(self.changes(*files, *operands)), expected, operands)

    def test_pasted_names_and_modules(self):
        files = []
        for name, parameter in ("old", "int"), ("new", "long"):
            self.module("mod", f"int own({parameter} a) {{}}")
            self.output = self.dir / f"{name}.ctfa"
            self.build(self.kernel({"main": f"int f({parameter} a) {{}}"}),
                       "--modules", self.dir / "modules")
            files.append(self.output)
        for text in "f()", "f+0x1c/0x80", "int f(int a);", "[ 1.2] ? f.isra.0+0x1/0x8":
            self.assertEqual(self.changes(*files, text), {"func f": "changed"}, text)
        for operands in ["-m", "mod", "own"], ["own+0x1/0x8 [mod]"], ["mod:own"]:
            self.assertEqual(self.changes(*files, *operands), {"func own": "changed"}, operands)
        for operands, message in {
                ("own",): "own is defined in mod", ("struct", "f"): "there is a func",
                ("nowhere",): "no such name", ("linux_banner[0]",): "whole definitions",
                ("f", "nowhere"): "no such name",
                ("-m", "other", "mod:own"): "but -m names other"}.items():
            done = ctftool("diff", *files, *operands,
                           env={"ASAN_OPTIONS": f"detect_leaks={int('-m' not in operands)}"})
            self.assertRegex(f"{done.returncode} {done.stderr}", f"(?s)^2 .*{message}")

    def test_variables(self):
        files = self.pair(
            "int moved, table[2], same; struct p { int a, b; } held; struct { int x; } bare;",
            f"{PERCPU} int moved; int table[3], same; struct p {{ int b, a; }} held;"
            "struct { int y; } bare;")
        self.assertEqual(self.outcome(*files, "moved", "table", "same", "held"), (1, [
            "var moved:", "-\tint moved, 4 bytes", "+\tint moved, per-CPU, 4 bytes",
            "var table:", "-\tint table[2], 8 bytes", "+\tint table[3], 12 bytes",
            "var held: struct p held, 8 bytes", "-\ta: int at 0, 4 bytes",
            "+\ta: int at 4, 4 bytes", "-\tb: int at 4, 4 bytes", "+\tb: int at 0, 4 bytes"]))
        self.assertEqual(list(self.changes(*files, "--all")),
                         ["struct p", "var bare", "var moved", "var table"])

    def test_static_namesakes_pair_off_in_any_order(self):
        def units(*parameters):
            return {f"unit{number}": f"static __attribute__((used)) void show({each} a) {{}}"
                    for number, each in enumerate(parameters)}
        old = self.archive("old", "", **units("int", "char", "short"))
        new = self.archive("new", "", **units("char", "float", "int"))
        self.assertEqual(self.outcome(old, new, "show"), (1, [
            "func show:", "-\tvoid show(short int a)", "+\tvoid show(float a)"]))

    def test_constants(self):
        old = self.archive("old", "enum e { TAGGED } e; enum { LOOSE = 1, ECHOED = 3 } l;", """
            #define VALUE 1\n#define WIDENED 1\n#define BECAME 16\n#define SAME 2
            #define GONE 0\n#define ECHOED 3\n""")
        new = self.archive(
            "new", "enum e { TAGGED = 4 } e; enum { LOOSE = 2, ECHOED = 3, BECAME = 16 } l;",
            "#define VALUE (-1)\n#define WIDENED 1UL\n#define SAME (1 + 1)\n")
        self.assertEqual(self.outcome(old, new, "VALUE", "BECAME", "TAGGED", "SAME"), (1, [
            "macro VALUE:", "-\t1, a signed macro of 4 bytes", "+\t-1, a signed macro of 4 bytes",
            "macro BECAME:", "-\t16, a signed macro of 4 bytes", "+\t16, in enum {...}",
            "enumerator TAGGED:", "-\t0, in enum e", "+\t4, in enum e"]))
        self.assertEqual(self.changes(old, new, "--all"), {
            "enum e": "changed", "var l": "changed", "macro BECAME": "changed",
            "macro GONE": "removed", "enumerator LOOSE": "changed", "macro VALUE": "changed",
            "macro WIDENED": "changed"})

    def from_btf(self, name, parameter, *arguments):
        """It has two functions called show, one in assembly, and a global."""
        types = Btf()
        number = types.integer("int", 4)
        types.add(btf.FUNC, "copy", types.add(btf.FUNC_PROTO, "", 0))
        types.add(btf.FUNC, "show", types.add(
            btf.FUNC_PROTO, "", 0, ("a", types.add(btf.PTR, "", number) if parameter else number)))
        image = elf_with(self, "image", {".BTF": types.pack()}, f"""
            char banner[] = "Linux version {RELEASE} (me) #1 SMP\\n"; int global, list[2];
            void copy(void) {{}} void show(void) {{}}""")
        twin = self.object("twin", "static __attribute__((used)) void show(void) {}", "-g0")
        subprocess.run(["ld", "-r", image, twin, "-o", self.dir / "both"], check=True)
        done = ctftool("build", "--image", self.dir / "both", *arguments, "-o", self.dir / name)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.dir / name

    def test_what_a_source_lacks_is_not_removed(self):
        bare = self.from_btf("bare", False)
        full = self.from_btf("full", False, "--headers", fake_headers(self, {
            "kernel.h": "extern int global, list[]; void copy(int); \n#define HZ 250\n"}))
        for files in (bare, full), (full, bare):
            done = ctftool("diff", "--all", *files)
            self.assertEqual((done.returncode, done.stdout), (0, ""))
            self.assertRegex(done.stderr, r"(?s)skipped 1 function: \S*bare .*skipped 2 variables"
                                          r".*skipped \d+ macros?: \S*bare .*--headers")
            for name in "global", "HZ", "copy":
                done = ctftool("diff", *files, name)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertRegex(done.stderr, rf"cannot compare \w+ {name}: \S*bare .*\n.*--head")
        self.assertIn("neither file has macros", ctftool("diff", "--all", bare, bare).stderr)

        dwarf = self.archive("dwarf", "int list[2]; long global; static int own[1] = { 1 };"
                                      "int *use(void) { return own; }")
        done = ctftool("diff", "--all", full, dwarf)
        self.assertEqual([line for line in done.stdout.splitlines() if "var " in line],
                         ["var global:"])
        self.assertRegex(done.stderr, r"(?s)--dwarf.*only \S*full comes from BTF")

    def test_a_shared_name_is_marked(self):
        old, new = self.from_btf("old", False), self.from_btf("new", True)
        self.assertEqual(self.outcome(old, new, "--all")[1][0],
                         "func show (one of 2 symbols of that name):")
        done = ctftool("diff", old, old, "show")
        self.assertRegex(f"{done.returncode} {done.stderr}", "^0 .*shared by 2 symbols")
