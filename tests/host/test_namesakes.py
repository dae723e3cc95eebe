# SPDX-License-Identifier: GPL-2.0-or-later
"""Several types, variables or functions of one name: when they count as one, and when not."""

import json

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with, modinfo
from host.ctf_writer import Dict
from host.fake_kallsyms import kallsyms_of
from host.fake_tree import merge
from host.header_checks import check_header
from support import Cases, ask, ctftool, run

KEEP = "static __attribute__((used))"
RELEASE = "6.99.0-test"


class Types(Cases):
    def test_definitions_that_differ_only_in_typedefs_are_one(self):
        path = merge(self, [
            "typedef unsigned char __u8; typedef __u8 u8; struct s { char c; u8 m[2], *p; } a;"
            "typedef const int fixed; typedef int word; struct t { int a; } t1;",
            "typedef unsigned char u8; struct s { char c; unsigned char m[2], *p; } b;"
            "typedef int fixed; typedef unsigned word; struct t { int b; } t2;"])
        self.assert_answers(path, {
            "sizeof/u8": 1, "sizeof/u8[16]": 16, "offsetof/s.m[1]": 2,
            "sizeof/u8___2": "ENOENT", "sizeof/fixed": "ENOTUNIQ",
            "sizeof/word": "ENOTUNIQ", "sizeof/t": "ENOTUNIQ"})
        check_header(self, ctftool("-f", path, "header").stdout, [
            "sizeof(u8) == 1", "sizeof(struct s) == 16"], {})

    def test_a_forward_stands_for_such_definitions(self):
        types = Dict()
        number = types.integer()
        for member in number, types.typedef("alias", number):
            types.struct("inner", 8, ("m", member, 32))
        types.struct("outer", 8, ("in", types.forward("inner"), 0))
        self.assert_answers(self.write("dict", types.pack()), {"offsetof/outer.in.m": 4})

    def test_a_distilled_base_tells_them_apart_by_size(self):
        kernel = Btf()
        long = kernel.integer("long int", 8)
        for size, member in (40, "hvc"), (280, "flags"), (16, "left"), (16, "right"):
            kernel.add(btf.STRUCT, "console", size, (member, long, 64))
        archive, installed = self.dir / "vmlinux.ctfa", self.dir / "m.ctf"
        ctftool("build", "--btf", self.write("raw", kernel.pack()), "-o", archive)
        for size, path, answer in [(280, "flags", "16\n"), (40, "hvc", "16\n"), (40, "flags", ""),
                                   (16, "left", ""), (48, "hvc", "")]:
            distilled = Btf()
            distilled.add(btf.STRUCT, "console", size)
            own = Btf(distilled)
            own.add(btf.STRUCT, "own", 8 + size, ("console", 1, 64))
            done = ctftool("install", "-o", installed, elf_with(self, "m.ko", {
                ".BTF": own.pack(), ".BTF.base": distilled.pack(),
                ".modinfo": modinfo("m", RELEASE)}))
            self.assertEqual(done.returncode, 0, done.stderr)
            done = ctftool("-f", installed, "--parent", archive, "offsetof", f"own.console.{path}")
            self.assertEqual((done.returncode, done.stdout), (not answer, answer), done.stderr)

    def test_a_definition_beats_a_declaration_that_was_linked_first(self):
        objects = [self.compile(source, f"file{i}", "-fPIC") for i, source in enumerate([
            "extern int tab[], lone[]; int f(void) { return tab[1] + lone[1]; }",
            "int tab[7] = { 1 };"])]
        for linker in "bfd", "gold":
            linked = self.dir / f"{linker}.so"
            run("gcc", "-shared", f"-fuse-ld={linker}", *objects, "-o", linked)
            self.assertRegex(ctftool("-f", linked, "show", "tab").stdout,
                             r"^int tab\[7\]; +/\* size: 28 \*/\n$")
            self.assertEqual(ctftool("-f", linked, "sizeof", "tab").stdout, "28\n")
        self.assertEqual(ask(objects[0], ["/var/lone", "/sizeof/lone"]),
                         {"/var/lone": "int lone[];", "/sizeof/lone": "ENODATA"})


class Symbols(Cases):
    """BTF has one prototype for twin, and none for the module's borrower."""

    def setUp(self):
        super().setUp()
        self.types = Btf()
        long = self.types.integer("long int", 8)
        prototype = self.types.add(btf.FUNC_PROTO, "", long, ("first", long))
        for name in "twin", "single", "borrower":
            self.types.add(btf.FUNC, name, prototype)
        self.archive = self.dir / "vmlinux.ctfa"

    def build(self, *arguments):
        done = ctftool("build", *arguments, "-o", self.archive)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def shown(self, *arguments):
        return ctftool("-f", self.archive, "show", *arguments).stdout

    def assert_twins(self, count):
        self.assertIn(f"(long int first);\n/* This name is shared by {count} symbols.",
                      self.shown("twin"))
        self.assertEqual(json.loads(self.shown("--json", "twin"))[0]["shared_by"], count)
        self.assertIn(f"shared by {count}", ctftool("-f", self.archive, "find", "twin").stderr)
        self.assertEqual(self.shown("single"), "long int single(long int first);\n")

    def vmlinux(self):
        first = self.compile(f"{KEEP} void twin(void) {{}}", "first", "-gctf0")
        second = elf_with(self, "second", {".BTF": self.types.pack()},
                          "void twin(void) {} void single(void) {} void borrower(void) {}")
        run("ld", "-r", first, second, "-o", self.dir / "vmlinux")
        return self.dir / "vmlinux"

    def test_an_elf_symbol_table_is_counted(self):
        self.build("--btf", self.vmlinux())
        self.assert_twins(2)

    def test_an_images_own_table_is_counted(self):
        names = ["twin", *(f"other{i}" for i in range(600)), "twin", "single", "twin"]
        image = bytes(64) + kallsyms_of([f"t{name}" for name in names]) + self.types.pack()
        self.build("--image", self.write("flat", image))
        self.assert_twins(3)

    def test_a_rename_by_thin_lto_is_counted_and_a_clone_is_not(self):
        names = ["twin.llvm.1", "twin.llvm.18446744073709551615", "twin.isra.0", "twin.llvm.1.cold",
                 "twin.cold.llvm.1", "single.llvm.2", *(f"other{i}" for i in range(600))]
        image = bytes(64) + kallsyms_of([f"t{name}" for name in names]) + self.types.pack()
        self.build("--image", self.write("flat", image))
        self.assert_twins(2)

    def test_a_module_does_not_silently_borrow_a_prototype(self):
        own = Btf(self.types)
        own.add(btf.STRUCT, "own", 0)
        elf_with(self, "mods/m.ko", {".BTF": own.pack(), ".modinfo": modinfo("m", RELEASE)},
                 f"{KEEP} void borrower(void) {{}} void single(void); void *p = single;")
        self.build("--btf", self.vmlinux(), "--modules", self.dir / "mods")
        self.assertIn("The type is vmlinux's", self.shown("-m", "m", "borrower"))
        self.assertNotIn("shared", self.shown("borrower") + self.shown("-m", "m", "single"))

    def test_a_frame_in_a_modules_own_file_is_not_shared_with_vmlinux(self):
        module = elf_with(self, "m.ko", {".modinfo": modinfo("m", RELEASE)},
                          "long own(long n) { return n; }", "-g")
        ctftool("install", module, "-o", self.archive)
        for frame in "own+0x4/0x10 [m]", "own+0x4/0x10":
            self.assertEqual(self.shown(frame), "long int own(long int n);\n")
            self.assertNotIn("shared_by", json.loads(self.shown("--json", frame))[0])
