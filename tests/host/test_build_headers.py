# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build --headers on made-up headers, and the questions that macros answer."""

import os
import shutil
import signal
import subprocess
import time

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with, modinfo
from host.dwarf_cases import RELEASE, DwarfCases
from host.fake_headers import fake_headers
from support import CHECKED, ctftool, run, with_installed

CORE = "struct core { long a, b; short grid[2][3]; };\n"
KERNEL_H = CORE + r"""
extern struct core first, *list[4]; extern int absent, hidden, shadowed; struct core;
extern __attribute__((section(".data..percpu" ""))) __typeof__(long) each[2]
;
struct extra { int (*call)(struct core *); }; extern struct extra more;
void *copy(void *to, const void *from, unsigned long size); long known(long);
static inline int stub(void) { return 0; }
enum { COUNTED = 7, BOTH = 1 };
#define BOTH 2
#define shadowed 9
#define Q_RDONLY 0
#define Q_WRONLY 01
#define Q_RDWR 02
#define Q_NDELAY Q_NONBLOCK
#define Q_NONBLOCK 04000
#define Q_CLOEXEC 02000000
#define BIT(n) (1UL << (n))
#define TOP BIT(63)
#define MINUS (-22)
#define ALL_ONES (~0U)
#define BYTE ((unsigned char)-1)
#define LETTER ','
#define SIZED sizeof(struct core)
#define FROM_ENUM (COUNTED + sizeof(struct { int a; }))
#define TEXT "text"
#define REAL 1.5
#define POINTER ((void *)0)
#define ADDRESS ((unsigned long)&first)
#define VARIABLE absent
#define HERE __LINE__
#define WIDE ((__int128)1 << 64)
#define UNKNOWN_SIZE sizeof(nowhere(1))
#define OPEN do {
#define UNFINISHED BIT(
#define MEMBER_1 (a + 1)
#define MEMBER_2 (a + 2)
#define EMPTY
#define DISPUTED 1
#define GONE 1
#undef GONE
#define AFTER_ALL_THAT 42
""" + "".join(f"#define LITERAL_{i} ((struct core) {{ {i} }})\n" for i in range(20))
MACROS = {"TOP": 1 << 63, "MINUS": -22, "ALL_ONES": (1 << 32) - 1, "BYTE": 255, "LETTER": 44,
          "SIZED": 32, "FROM_ENUM": 11, "Q_NDELAY": 0o4000, "AFTER_ALL_THAT": 42, "shadowed": 9}
NOT_MACROS = """TEXT REAL POINTER ADDRESS VARIABLE HERE WIDE UNKNOWN_SIZE OPEN UNFINISHED MEMBER_1
    MEMBER_2 LITERAL_0 EMPTY DISPUTED GONE BIT __GNUC__""".split()
HEADERS = {"kernel.h": KERNEL_H, "fs.h": "#define DISPUTED 2\n"}
SYMBOLS = f"""char banner[] = "Linux version {RELEASE} (me) #1 SMP\\n";
    char first, list, each, more, shadowed, stub; static char hidden __attribute__((used));
    void copy(void) {{}} void known(void) {{}}"""


class Headers(DwarfCases):
    def setUp(self):
        super().setUp()
        self.base = Btf()
        add = self.base.add
        long, short = self.base.integer("long int", 8), self.base.integer("short int", 2)
        grid = add(btf.ARRAY, "", 0, fixed=[short, long, 6])
        self.core = add(btf.STRUCT, "core", 32, ("a", long, 0), ("b", long, 64),
                        ("grid", grid, 128))
        add(btf.FUNC, "copy", add(btf.FUNC_PROTO, "", 0))
        add(btf.FUNC, "known", add(btf.FUNC_PROTO, "", long, ("named", long)))
        self.image = elf_with(self, "vmlinux", {".BTF": self.base.pack()}, SYMBOLS)
        (self.dir / "tmp").mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.dir / "tmp"), "LANG": "C.UTF-8"}

    def try_headers(self, kdir, *arguments):
        done = ctftool("build", "--image", self.image, "--headers", kdir, *arguments, "-o",
                       self.output, env=self.environment)
        self.assertEqual(list((self.dir / "tmp").iterdir()), [])
        return done

    def add_headers(self, headers=HEADERS, *arguments, **options):
        done = self.try_headers(fake_headers(self, headers, **options), *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def test_variables_prototypes_and_macros_are_added(self):
        for is_clang in False, True:
            self.assertEqual(self.add_headers(is_clang=is_clang), "")
            self.assert_answers(self.output, {
                **{f"value/{name}": value for name, value in MACROS.items()},
                **{f"value/{name}": "ENOENT" for name in NOT_MACROS},
                "var/first": "struct core first;", "var/list": "struct core *list[4];",
                "var/shadowed": "int shadowed;", "sizeof/more.call": 8,
                "var/absent": "ENOENT", "var/hidden": "ENOENT", "func/stub": "ENOENT",
                "func/known": "long int known(long int named);"})
            self.assertRegex(self.answer("show", "copy"), r"\Avoid \*copy\(void \*, const void \*,")
            self.assertTrue(self.json("show", "each")[0]["is_percpu"])
            self.assertFalse(self.json("show", "first")[0]["is_percpu"])
            self.assertEqual(self.json("info")["sources"], ["btf", "headers"])
            if not is_clang:
                self.assertEqual(self.answer("list", "core*"), "struct\tcore\t32\n")

    def test_modules_keep_their_own_types(self):
        own = Btf(self.base)
        for size in range(8, 200, 8):
            pointer = own.add(btf.PTR, "", own.add(btf.STRUCT, f"own{size}", size))
            own.add(btf.FUNC, f"f{size}", own.add(btf.FUNC_PROTO, "", pointer - 1, ("p", pointer)))
        elf_with(self, "modules/m.ko", {".BTF": own.pack(), ".modinfo": modinfo("m", RELEASE)})
        self.add_headers(HEADERS, "--modules", self.dir / "modules")
        self.assert_answers(self.output, {
            "value/MINUS": -22, "sizeof/first": 32,
            **{f"func/f{size}": f"struct own{size} f{size}(struct own{size} *p);"
               for size in range(8, 200, 8)}}, "m")

    def test_they_add_to_dwarf_too(self):
        kernel = self.kernel({"a": CORE + "struct core first;"})
        self.build(kernel, "--headers", fake_headers(self, HEADERS))
        self.assert_answers(self.output, {"value/SIZED": 32, "offsetof/first.grid[1][2]": 26})
        self.assertEqual(self.json("info")["sources"], ["dwarf", "headers"])

    def test_a_header_that_does_not_compile_is_left_out(self):
        said = self.add_headers({**HEADERS, "mm.h": "#include <nowhere.h>\n#define LOST 1\n",
                                 "tty.h": "#include <linux/inner.h>\n", "inner.h": "struct {",
                                 "net.h": "#define KEPT 3\n", "swap.h": "int f(no_type x);\n"})
        self.assertRegex(said, r"left out <linux/mm.h>, which does not compile: .*nowhere.h")
        self.assertRegex(said, r"left out <linux/swap.h>, .*no_type")
        self.assert_answers(self.output, {"value/LOST": "ENOENT", "value/KEPT": 3,
                                          "value/BYTE": 255})

    def test_headers_of_another_build_are_refused(self):
        wider = {"kernel.h": CORE.replace("short", "long")}
        for make, message in [
                (lambda: fake_headers(self, HEADERS, release="1.0"), "for Linux 1.0, not 6.99"),
                (lambda: fake_headers(self, HEADERS, version="#2 SMP"), '"#2 SMP", not "#1 SMP"'),
                (lambda: fake_headers(self, wider), "their struct core is not the kernel's"),
                (lambda: self.write("headers/Makefile", "$(error no compiler)").parent,
                 "Kbuild failed: .*no compiler"),
                (lambda: self.dir, "has no include/generated/utsrelease.h"),
                (lambda: self.dir / "nowhere", "no such directory")]:
            done = self.try_headers(make())
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, rf"\Actftool: {self.dir}[^\n]*{message}[^\n]*\n\Z")
            self.assertFalse(self.output.exists())

    def test_ubuntus_banner_has_more_than_the_version(self):
        version = "#45~22.04.1-Ubuntu SMP PREEMPT_DYNAMIC Wed Sep 11 15:25:05 UTC 2"
        for said, rest, status in [(version, " (Ubuntu 6.8.0-45.45~22.04.1-generic 6.8.12)", 0),
                                   (version[:-1], "(Ubuntu 6.8.0-45.45-generic 6.8.12)", 0),
                                   ("#4", "5-Ubuntu SMP", 2), ("#45 SMP", " PREEMPT_RT", 2)]:
            self.image = elf_with(self, "vmlinux", {".BTF": self.base.pack()},
                                  SYMBOLS.replace("#1 SMP", said + rest))
            done = self.try_headers(fake_headers(self, {"kernel.h": CORE}, version=said))
            self.assertEqual(done.returncode, status, done.stderr)

    def test_no_path_is_run(self):
        kdir = fake_headers(self, {"kernel.h": CORE + "#define ONE 1\n"})
        self.write("headers/options", "seen := $(shell echo $(CURDIR) $(realpath $(M)) $(PWD))")
        (self.dir / "tmp").rmdir()
        self.environment["PATH"] = f"{self.dir}/bin:{os.environ['PATH']}"
        self.write("bin/mark", f"#!/bin/sh\n: >{self.dir}/ran\n").chmod(0o755)
        for name in ["a;mark;b", "h$(mark)", "`mark`", "a&mark&b", "a|mark|b", "$(shell mark)",
                     "a\nmark\n", "'", '"', "a b", "a>ran", "a,b", "*", "caf\u00e9-1.2~3+x"]:
            odd, link = self.dir / name, self.dir / "link"
            odd.mkdir()
            link.unlink(missing_ok=True)
            link.symlink_to(odd)
            shutil.copytree(kdir, odd / "headers")
            for tmp, headers, is_odd in [(odd, kdir, True), (link, kdir, True),
                                         (self.dir, odd / "headers", True),
                                         (self.dir, link / "headers", True),
                                         (self.dir, kdir, False)]:
                done = ctftool("build", "--image", self.image, "--headers", headers, "-o",
                               self.output, cwd=odd,
                               env={**self.environment, "TMPDIR": str(tmp), "PWD": str(odd)})
                self.assertFalse((self.dir / "ran").exists(), name)
                if is_odd and "caf" not in name:
                    self.assertEqual(done.returncode, 2, name)
                    self.assertIn("only letters, digits and", done.stderr)
                else:
                    self.assertEqual((done.returncode, done.stderr), (0, ""), name)
            self.assertEqual(os.listdir(odd), ["headers"])

    def test_a_full_tmpdir_is_an_error_and_no_headers_fault(self):
        kdir = fake_headers(self, {"kernel.h": "".join(f"extern int filler{i};\n"
                                                       for i in range(30000))})
        (self.dir / "debug").mkdir()
        for size in "4k", "100k":
            for source in ["--best"], ["--headers", kdir]:
                done = subprocess.run(with_installed(
                    self.dir, RELEASE, self.dir / "debug", kdir,
                    ["sh", "-ec", f'mount -t tmpfs -o size={size} none $TMPDIR; exec "$@"', "sh",
                     CHECKED / "ctftool", "build", "--image", self.image, *source, "-o",
                     self.output]), env=self.environment, capture_output=True, text=True)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertRegex(done.stderr,
                                 r"\A[^\n]*(No space left on device|filesystem full\?)\n\Z")
                self.assertFalse(self.output.exists())

    def test_an_interrupt_leaves_nothing_behind(self):
        kdir = fake_headers(self, HEADERS)
        self.write("headers/options", "$(shell touch started; sleep 60)")
        running = subprocess.Popen(
            [CHECKED / "ctftool", "build", "--image", self.image, "--headers", kdir, "-o",
             self.output], env=self.environment, start_new_session=True)
        while running.poll() is None and not (kdir / "started").exists():
            time.sleep(0.05)
        os.killpg(running.pid, signal.SIGTERM)
        self.assertEqual(running.wait(30), -signal.SIGTERM)
        self.assertEqual(list((self.dir / "tmp").iterdir()), [])

    def test_the_commands_that_take_macros(self):
        self.add_headers()
        for arguments, expected in [
                (["value", "-x", "MINUS"], "-0x16\n"),
                (["value", "#define TOP BIT(63)"], f"{1 << 63}\n"),
                (["value", "Q_*", "0x80002"], "Q_RDWR|Q_CLOEXEC\n"),
                (["value", "Q_*", "0"], "Q_RDONLY\n"),
                (["value", "Q_*", "0x811"], "Q_WRONLY|Q_NONBLOCK|0x10\n"),
                (["value", "Q_*", "2048"], "Q_NONBLOCK\nQ_NDELAY\n"),
                (["value", "M*=-22"], "MINUS\n"),
                (["value", "Q_RD*"], "Q_RDONLY\t0\nQ_RDWR\t2\n"),
                (["list", "Q_RD*", "--kind", "macro"], "macro\tQ_RDONLY\nmacro\tQ_RDWR\n"),
                (["complete", "value", "Q_C"], "Q_CLOEXEC\n")]:
            self.assertEqual(self.answer(*arguments), expected)
        self.assertEqual(self.json("show", "BYTE"), [
            {"kind": "macro", "name": "BYTE", "value": 255, "size": 1, "is_signed": False}])
        self.assertRegex(self.answer("show", "MINUS"), r"#define MINUS -22 +/\* signed, size: 4 ")
        self.assertNotIn("macro", self.answer("list"))
        self.assertEqual(self.answer("value", "Q_*", "02000002"), "Q_RDWR|Q_CLOEXEC\n")

    def test_an_enumerator_comes_before_a_macro(self):
        self.build(self.kernel({"a": "enum { BOTH = 1 } e;"}),
                   "--headers", fake_headers(self, HEADERS))
        done = ctftool("-f", self.output, "value", "BOTH")
        self.assertEqual(done.stdout, "1\n")
        self.assertIn("the macro BOTH is 2", done.stderr)

    def test_a_miss_says_what_would_add_the_name(self):
        def miss(*arguments):
            done = ctftool("-f", self.output, *arguments)
            self.assertEqual(done.stdout, "")
            return done.stderr

        run(CHECKED / "ctftool", "build", "--image", self.image, "-o", self.output)
        self.assertRegex(miss("show", "first"), r"(?s)no ordinary globals.*--headers.*--dwarf")
        self.assertRegex(miss("value", "Q_RDWR"), r"to add macros: ctftool build .*--headers")
        self.assertRegex(miss("value", "Q_*", "2"), r"to add macros")
        self.assertRegex(miss("offsetof", "core.grid[1][2]"), r"to add arrays of arrays: .*--dwarf")
        self.add_headers()
        self.assertRegex(miss("show", "hidden"),
                         r"common headers declare\n.*--declare FILE\n.*every variable: .*--dwarf")
        self.assertRegex(miss("value", "Q_RDRW"),
                         r"(?s)only the integer macros.*did you mean Q_RDWR")
        self.assertIn("there is a macro of that name", miss("sizeof", "TOP"))
        self.assertIn("no constant that matches", miss("value", "Q_*", "0x10"))
