# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool debuginfo on a made-up kernel. gdb must say what it does of the compiler's own DWARF."""

from guest.debuggers import ask_gdb
from host.dwarf_cases import RELEASE
from host.linked_kernel import PRELUDE, LinkedKernel
from support import CHECKED, ctftool, run, with_installed

SOURCE = """
struct odd { signed char a: 3; unsigned long b: 40; union { short c; char d[3][2]; }; long e[]; };
enum wide { LEAST = -0x7fffffffffffffff - 1, MOST = 0x7fffffffffffffff };
enum { ALL = 0xffffffffffffffff, SIXTY_FOUR = 64 };
typedef int (*hook_t)(const struct odd *volatile, ...);
struct odd odd = { -2, 1UL << 39, { 7 } }; enum wide wide = LEAST; hook_t hook; double real = 1.5;
struct list_head list = { &list, &list }; struct absent *absent; const char text[] = "text";
long twice(long number, _Bool really) { return 2 * number; }
"""
# gdb names no symbol that lacks a size, as the real file's do here.
QUESTIONS = ["set print symbol off", "ptype /o struct odd", "print odd", "print wide",
             "print (long)MOST", "print /x ALL",
             "print (int)SIXTY_FOUR", "ptype hook", "print real", "print list", "print text",
             "ptype absent", "ptype twice", "print &twice", "disassemble twice", "print &hook"]


class Debuginfo(LinkedKernel):
    def setUp(self):
        super().setUp()
        self.link(SOURCE)
        self.debug = self.dir / "debug"

    def write_files(self, *arguments):
        return ctftool("debuginfo", "--image", self.image, *arguments, "-o", self.debug)

    def test_gdb_reads_it_as_it_does_the_real_file(self):
        self.build(self.image)
        self.assertEqual(self.write_files("-f", self.output).stderr, "")
        self.assertEqual(ask_gdb(self.debug / "vmlinux", *QUESTIONS),
                         ask_gdb(self.image, *QUESTIONS))
        self.assertIn("No errors.", run("llvm-dwarfdump", "--verify", self.debug / "vmlinux"))

    def test_a_module_and_a_declared_variable(self):
        self.link_module("own", PRELUDE + """
            struct own { struct list_head link; struct base *base; } own = { .base = (void *)8 };
            long first = 1, second = 2;""")
        declared = self.write("local.h", "struct own own; long second;")
        self.assertEqual(self.write_files("--modules", self.dir / "modules", "--declare",
                                          declared).stderr, "")
        questions = ["ptype /o struct own", "print own", "print second"]
        self.assertEqual(ask_gdb(self.debug / "own.ko.debug", *questions),
                         ask_gdb(self.dir / "modules/own.ko", *questions))

    def test_it_says_what_crash_would_lack(self):
        self.link("long task_state_array[3] = { 1 };")
        self.assertRegex(self.write_files().stderr, "crash may be wrong.*: task_state_array\n")

    def test_it_replaces_only_its_own_files(self):
        for _ in range(2):
            self.assertEqual(self.write_files().returncode, 0)
        before = self.image.read_bytes()
        self.assertRegex(ctftool("debuginfo", "--image", self.image, "-o", self.dir).stderr,
                         "vmlinux: ctftool did not make this file")
        self.assertEqual(self.image.read_bytes(), before)

    def test_it_never_passes_for_the_real_debug_file(self):
        self.write_files()
        done = ctftool("build", "--dwarf", self.debug / "vmlinux", "-o", self.output)
        self.assertIn("ctftool debuginfo made it", done.stderr)
        self.write(f"installed/boot/vmlinux-{RELEASE}", (self.debug / "vmlinux").read_bytes())
        run(*with_installed(self.dir, RELEASE, self.dir / "installed", self.dir / "none", [
            CHECKED / "ctftool", "build", "--best", "--image", self.image, "-o", self.output]))
        self.assertEqual(self.json("info")["sources"], ["btf", "catalogue"])

    def test_the_types_of_another_build_are_refused(self):
        self.build(self.image)
        self.link("long other;")
        self.assertRegex(self.write_files("-f", self.output).stderr, "it describes .* but this is")
        self.assertFalse(self.debug.exists())
