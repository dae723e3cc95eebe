# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build --dwarf: symbols, modules, and files that are not what they should be."""

import lzma
import os
import pty
import random
import re
import subprocess

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with, modinfo
from host.dwarf_cases import RELEASE, DwarfCases
from support import CHECKED, ask, ctftool, run, with_installed

KEEP = "static __attribute__((noipa, used))"
TWINS = {
    "a": f"{KEEP} long twin(long first, long second) {{ return first - second; }}"
         "static __attribute__((used)) int count;",
    "b": f"{KEEP} long twin(const char *text) {{ return *text; }}"
         "static __attribute__((used)) char count[3];",
    "c": f"{KEEP} long twin(const char *other) {{ return other[1]; }}"}
CORE = "struct core { long a, b; short grid[2][3]; } core;"


class Symbols(DwarfCases):
    def test_every_variable_and_function_that_is_linked(self):
        self.build(self.linked("x.so", {"a": """
            extern volatile unsigned long jiffies; extern int absent; int in_assembly(char c);
            int each __attribute__((section(".data..percpu"))); __thread short own;
            static int unused; static inline int inlined(void) { return absent; }
            __attribute__((weak)) long chosen(void *weak) { return 0; }
            long use(void) { static int inner; return jiffies + inlined() + in_assembly(inner++); }
            int renamed __asm__("other_name"); long second(void) __attribute__((alias("use")));
            __asm__(".globl in_assembly, jiffies; .text; in_assembly: ret; .data; jiffies:");
            """, "b": "long chosen(int strong) { return strong; }"}))
        self.assert_answers(self.output, {
            "var/jiffies": "volatile long unsigned int jiffies;", "var/own": "short int own;",
            "func/in_assembly": "int in_assembly(char);", "var/other_name": "int other_name;",
            "func/chosen": "long int chosen(int strong);", "func/second": "long int second(void);",
            **dict.fromkeys(["var/absent", "var/unused", "var/inner", "func/inlined"], "ENOENT")})
        self.assertEqual([self.json("show", name)[0]["is_percpu"] for name in ("each", "own")],
                         [True, False])

    def test_namesakes_are_told_apart_by_source_and_address(self):
        for compiler, link in ("gcc", ["-shared"]), ("clang", ["-shared"]), ("gcc", ["-r"]):
            path = self.linked("twins", TWINS, compiler=compiler, link=link)
            self.build(path)
            listing = run("nm", "-n", path)
            for name, expected in [("twin", [["a.c"], ["b.c", "c.c"]]),
                                   ("count", [["a.c"], ["b.c"]])]:
                found = self.json("show", name)
                sites = sorted((site["address"], site["source"])
                               for each in found for site in each["sites"])
                self.assertEqual(sites, list(zip(
                    [int(text, 16) for text in re.findall(rf"(?m)^(\w+) . {name}$", listing)],
                    sum(expected, []))))
                self.assertEqual([[site["source"] for site in each["sites"]] for each in found],
                                 expected)
        self.assertRegex(self.answer("show", "twin___1"),
                         r"\(long int first, long int second\);\n"
                         r"/\* twin in a.c, at .text\+0x0 \*/\n\Z")
        self.assertRegex(ask(self.output, ["/func/twin___1"])["/func/twin___1"], r"a\.c \*/\Z")

    def test_declarations_that_disagree_are_all_kept(self):
        self.build(self.linked("x.so", {
            "a": 'extern char edge[]; void *a = edge; __asm__(".globl edge; .data; edge:");',
            "b": "extern long edge; void *b = &edge;", "c": "extern int edge; void *c = &edge;"}))
        self.assert_answers(self.output, {"sizeof/edge": "ENOTUNIQ", "sizeof/edge___2": 4})


class Modules(DwarfCases):
    def test_a_module_has_only_what_the_kernel_lacks(self):
        kernel = self.kernel({"core": CORE})
        self.module("first", f"{CORE[:-6]}; struct own {{ int x; struct core c; }} mine;")
        packed = self.module("second", "struct own { char y; } mine; int f(int n) { return n; }")
        packed.with_suffix(".ko.xz").write_bytes(lzma.compress(packed.read_bytes()))
        packed.unlink()
        self.module("foreign", "int x;", release="1.0")
        self.write("modules/modules.builtin", "kernel/built-in.ko\n")
        self.assertRegex(self.build(kernel, "--modules", self.dir / "modules"),
                         r"\Actftool: warning: skipped .*foreign.ko: .* for Linux 1.0, .*\n\Z")
        self.assert_answers(self.output, {"offsetof/mine.c.grid[1][2]": 34}, "first")
        self.assert_answers(self.output, {"sizeof/own": 1, "func/f": "int f(int n);"}, "second")
        self.assert_answers(self.output, {"sizeof/core": 32}, "built_in")
        self.assertEqual(self.answer("find", "struct core").count("\n"), 1)
        info = self.json("info")
        self.assertEqual((info["release"], info["format"], info["sources"]),
                         (RELEASE, 2, ["dwarf"]))
        self.assertIn(info["build_id"], run("readelf", "-n", kernel))

        first = self.output.read_bytes()
        run("taskset", "-c", min(os.sched_getaffinity(0)), CHECKED / "ctftool", "build", "--dwarf",
            kernel, "--modules", self.dir / "modules", "-o", self.output)
        self.assertEqual(self.output.read_bytes(), first)

    def test_a_stripped_module_is_described_from_its_btf(self):
        base = Btf()
        long, short = base.integer("long int", 8), base.integer("short int", 2)
        grid = base.add(btf.ARRAY, "", 0, fixed=[short, long, 6])
        core = base.add(btf.STRUCT, "core", 32, ("a", long, 0), ("b", long, 64),
                        ("grid", grid, 128))
        own = Btf(base)
        own.add(btf.STRUCT, "own", 40, ("core", core, 64))
        elf_with(self, "modules/stripped.ko", {".BTF": own.pack(),
                                               ".modinfo": modinfo("stripped", RELEASE)})
        elf_with(self, "modules/bare.ko", {".modinfo": modinfo("bare", RELEASE)})
        kernel = self.kernel({"core": CORE})
        self.assertIn("stripped.ko: it has no DWARF, and the kernel's file has no BTF",
                      self.build(kernel, "--modules", self.dir / "modules"))
        run("objcopy", "--add-section", f".BTF={self.write('btf', base.pack())}", kernel)
        self.assertRegex(self.build(kernel, "--modules", self.dir / "modules"),
                         r"\A[^\n]*bare.ko: it has neither DWARF nor BTF\n\Z")
        self.assert_answers(self.output, {"offsetof/own.core.grid[1][2]": 34}, "stripped")
        self.assertEqual(self.json("info")["sources"], ["dwarf", "btf"])

    def test_install_takes_dwarf_before_btf(self):
        types = Btf()
        types.add(btf.STRUCT, "core", 32)
        module = self.module("m", CORE)
        run("objcopy", "--add-section", f".BTF={self.write('btf', types.pack())}", module)
        for compression in "none", "zlib", "zstd", "zlib-gnu":
            run("objcopy", f"--compress-debug-sections={compression}", module, self.dir / "m.ko")
            done = ctftool("install", self.dir / "m.ko", "-o", self.output)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            self.assert_answers(self.output, {"offsetof/core.grid[1][2]": 26})
        run("objcopy", "--update-section", f".debug_abbrev={self.write('zeros', bytes(9))}", module)
        self.assertIn("left out its DWARF", ctftool("install", module, "-o", self.output).stderr)
        self.assertIn("ctftool install on the .ko before it is stripped",
                      ctftool("-f", self.output, "show", "counter").stderr)

    def test_best_takes_compressed_dwarf(self):
        types = Btf()
        types.integer("long int", 8)
        kernel, module = self.kernel({"core": CORE}), self.module("m", "short own[2][3];")
        run("objcopy", "--add-section", f".BTF={self.write('btf', types.pack())}", kernel)
        debug = self.write(f"debug/boot/vmlinux-{RELEASE}", "")
        for compression in "zlib", "zstd":
            for source, target in (kernel, debug), (module, module):
                run("objcopy", f"--compress-debug-sections={compression}", source, target)
            self.assertRegex(run("readelf", "-tW", debug, module),
                             "(?is)" + f"{compression},.*" * 2)
            run(*with_installed(self.dir, RELEASE, self.dir / "debug", self.dir / "none", [
                CHECKED / "ctftool", "build", "--best", "--image", kernel, "--modules",
                module.parent, "-o", self.output]))
            self.assertEqual(self.json("info")["sources"], ["dwarf"])
            self.assert_answers(self.output, {"sizeof/core": 32, "sizeof/own[1]": 6}, "m")

    def test_every_thread_finds_a_relative_alternate_file(self):
        sources = {f"u{i}": f"{CORE[:-6]} core{i};" + "".join(
            f"struct s{i}_{j} {{ struct core c; }} v{i}_{j};" for j in range(100))
            for i in range(40)}
        for name in "one", "two":
            self.linked(f"lib/{name}", sources)
        (self.dir / "shared").mkdir()
        run("dwz", "-m", "shared/alt", "-M", "../shared/alt", "lib/one", "lib/two", cwd=self.dir)
        packed = self.write("lib/one.xz", lzma.compress((self.dir / "lib/one").read_bytes()))
        for path in self.dir / "lib/one", packed:
            self.assertEqual(self.build(path), "")
            self.assert_answers(self.output, {f"sizeof/v{i}_99": 32 for i in range(40)})
        for spoil, message in [(lambda alt: alt.write_bytes(packed.with_name("two").read_bytes()),
                                "another build"), (lambda alt: alt.unlink(), "No such file")]:
            spoil(self.dir / "shared/alt")
            self.assertRegex(ctftool("build", "--dwarf", packed, "-o", self.output).stderr,
                             f"shared/alt.*{message}")

    def test_progress_shows_on_a_terminal(self):
        self.module("m", "int x;")
        ours, theirs = pty.openpty()
        subprocess.run([CHECKED / "ctftool", "build", "--dwarf", self.kernel({"core": CORE}),
                        "--modules", self.dir / "modules", "-o", self.output],
                       stderr=theirs, check=True)
        self.assertIn(b"of 1 modules", os.read(ours, 999))
        os.close(ours)
        os.close(theirs)


class BadFiles(DwarfCases):
    def assert_fails(self, path, message):
        done = ctftool("build", "--dwarf", path, "-o", self.output)
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, rf"\Actftool: {re.escape(str(path))}: [^\n]*{message}.*\n\Z")
        self.assertFalse(self.output.exists())

    def test_rust_units_are_skipped_with_one_remark(self):
        objects = [self.object("core", CORE)]
        for name in "one", "two":
            text = run("gcc", "-g", "-dA", "-S", "-o-", "-xc", "-",
                       input=f"struct {name} {{}} {name};")
            text, count = re.subn(r"0x\w+(\s+# DW_AT_language)", r"0x1c\1", text)
            self.assertEqual(count, 1)
            objects.append(self.write(f"{name}.s", text))
        run("gcc", "-shared", "-nostdlib", *objects, "-o", self.dir / "x.so")
        self.assertRegex(self.build(self.dir / "x.so"), r"\Actftool: skipped 2 units in Rust.*\n\Z")
        self.assert_answers(self.output, {"sizeof/core": 32, "sizeof/one": "ENOENT"})

    def test_a_file_that_has_no_usable_dwarf_is_named(self):
        whole = self.object("whole", CORE)
        self.assert_fails(self.dir / "missing", "No such file")
        self.assert_fails(self.dir, "not a regular file")
        self.assert_fails(self.write("text", "hello\n"), "not an ELF file")
        self.assert_fails(self.write("cut", whole.read_bytes()[:999]), "truncated")
        self.assert_fails(self.object("plain", CORE, "-g0"), "it has no DWARF")
        split = self.object("split", CORE, "-gsplit-dwarf")
        split.with_suffix(".dwo").unlink()
        self.assert_fails(split, r"\.dwo files, and one of them is missing")

    def test_damaged_dwarf_is_an_error_that_names_the_file(self):
        sound = self.linked("sound", {**TWINS, "core": CORE + "struct l { struct l *n; } l;"})
        data, generator, refused = sound.read_bytes(), random.Random(1), 0
        sections = re.findall(r"\.debug_(?:info|abbrev|str) +\w+ +\w+ (\w+) (\w+)",
                              run("readelf", "-SW", sound))
        spans = [range(int(at, 16), int(at, 16) + int(size, 16)) for at, size in sections]
        for _ in range(int(os.environ.get("KCTF_DAMAGES", 150))):
            damaged = bytearray(data)
            for _ in range(generator.choice([1, 1, 4])):
                damaged[generator.choice(generator.choice(spans))] = generator.randrange(256)
            path = self.write("damaged", damaged)
            done = ctftool("build", "--dwarf", path, "-o", self.output, errors="replace")
            self.assertIn(done.returncode, (0, 2), done.stderr)
            if done.returncode:
                self.assertRegex(done.stderr, rf"(?m)^ctftool: {re.escape(str(path))}: ")
                refused += 1
        self.assertGreater(refused, 30)
        self.figures = f"{refused} refused"

    def test_no_input_is_replaced_by_the_output(self):
        types = Btf()
        types.integer("long int", 8)
        kernel, module = self.kernel({"core": CORE}), self.module("m", CORE)
        run("objcopy", "--add-section", f".BTF={self.write('btf', types.pack())}", kernel)
        self.build(kernel)
        (self.dir / "link").symlink_to(kernel)
        for victim, *command in [
                (kernel, "build", "--dwarf", kernel), (kernel, "build", "--image", kernel),
                (kernel, "build", "--dwarf", self.dir / "link"), (module, "install", module),
                (module, "build", "--dwarf", kernel, "--modules", module.parent),
                (kernel, "adopt", "--image", kernel, self.output)]:
            before = victim.read_bytes()
            done = ctftool(*command, "-o", victim)
            self.assertEqual((done.returncode, victim.read_bytes()), (2, before), command)
            self.assertIn("the output would replace this input", done.stderr)

    def test_reduced_dwarf_is_named_and_gives_no_false_prototype(self):
        self.write("job.h", "struct job { long state; int id; };")
        source = '#include "job.h"\nstruct job job; int id_of(struct job *j) { return j->id; }'
        self.assertIn("DEBUG_INFO_REDUCED",
                      self.build(self.object("a", source, "-femit-struct-debug-baseonly")))
        done = ctftool("-f", self.output, "sizeof", "job")
        self.assertEqual(done.returncode, 1)
        self.assertIn("DEBUG_INFO_REDUCED", done.stderr)
        for compiler in "gcc", "clang":
            self.output.unlink()
            bare = self.object("bare", source + "static int f(void) { return job.id; }"
                               "int g(void) { return f(); }", "-g1", compiler=compiler)
            self.assert_fails(bare, "-g1")
            run("ld", "-r", bare, self.object("core", CORE), "-o", self.dir / "mixed")
            self.assertIn("-g1", self.build(self.dir / "mixed"))
            self.assert_answers(self.output, {"func/id_of": "ENOENT", "func/g": "ENOENT",
                                              "sizeof/core": 32})

    def test_a_type_past_a_limit_is_named(self):
        said = self.build(self.object("a", "".join([
            "struct crowd {", *(f"char m{i};" for i in range(66000)), "} *crowd;",
            "enum many {", *(f"E{i}," for i in range(66000)), "} many;",
            "char (*vast)[5UL << 30];"])))
        for cause in ["crowd, which has 66000 members", "many, which has 66000 enumerators",
                      f"an array of {5 << 30} elements"]:
            self.assertIn(f"left out {cause}", said)

    def test_a_damaged_module_is_skipped_by_name(self):
        module = self.module("m", CORE)
        run("objcopy", "--update-section", f".debug_abbrev={self.write('zeros', bytes(9))}", module)
        self.assertRegex(self.build(self.kernel({"a": "int x;"}), "--modules", module.parent),
                         r"skipped .*/m.ko: its DWARF is damaged")
