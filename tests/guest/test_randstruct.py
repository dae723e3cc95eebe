# SPDX-License-Identifier: GPL-2.0-or-later
"""Kernels whose structs are shuffled. The running program says where the members really are."""

from host.btf_writer import Btf, elf_with, modinfo
from host.dwarf_cases import RELEASE, DwarfCases
from host.fake_tree import make_tree
from support import ctftool, from_cache, run

MEMBERS = "owner a group b p c".split()
PROGRAM = """#include <stddef.h>
#include <stdio.h>
struct badge { int owner; long a; int group; long b; void *p; char c[16]; }
    __attribute__((randomize_layout)) badge;
int main(void) {""" + "".join(f'printf("%zu ", offsetof(struct badge, {name}));'
                              for name in MEMBERS) + "}"
UNSHUFFLED = ["0", "8", "16", "24", "32", "40"]
SEED = "0123456789abcdef" * 4
MAGIC = f"{RELEASE} SMP RANDSTRUCT_{SEED}"


class Randstruct(DwarfCases):
    def assert_plugin_is_blamed(self, *command):
        done = ctftool(*command, "-o", self.output)
        self.assertEqual(done.returncode, 2, command)
        self.assertIn("GCC's RANDSTRUCT plugin", done.stderr)
        self.assertFalse(self.output.exists())

    def program(self, compiler, *flags):
        run(compiler, "-g", *flags, self.write("badge.c", PROGRAM), "-o", self.dir / "badge")
        offsets = run(self.dir / "badge").split()
        self.assertNotEqual(offsets, UNSHUFFLED)
        return self.dir / "badge", offsets

    def test_gccs_plugin_is_refused(self):
        source = from_cache("kernel.sh", "source")
        self.write("randomize_layout_seed.h", f'const char *randstruct_seed = "{SEED}";')
        plugin = self.dir / "randomize_layout_plugin.so"
        run("g++-12", "-shared", "-fPIC", "-fno-rtti", "-w", '-DPLUGIN_VERSION="1"',
            f"-I{self.dir}", f"-I{run('gcc-12', '-print-file-name=plugin').strip()}/include",
            source / "scripts/gcc-plugins/randomize_layout_plugin.c", "-o", plugin)
        self.assert_plugin_is_blamed("build", "--dwarf",
                                     self.program("gcc-12", f"-fplugin={plugin}")[0])

    def test_clang_records_the_true_layout(self):
        path, offsets = self.program("clang-19", f"-frandomize-layout-seed={SEED}")
        self.build(path)
        self.assert_answers(self.output, {f"offsetof/badge.{name}": offset
                                          for name, offset in zip(MEMBERS, offsets)})

    def test_a_kernel_is_known_by_its_vermagic_and_its_compiler(self):
        types = Btf()
        types.integer("long int", 8)
        for compiler in "gcc (GCC) 12.2.0", "Debian clang version 19.1.7":
            kernel = elf_with(self, "vmlinux", {".BTF": types.pack()}, f"""
                const char banner[] = "Linux version {RELEASE} (me) ({compiler}) #1 SMP\\n";
                const char vermagic[] = "{MAGIC}";""", "-gctf0", "-g")
            for source in "--image", "--dwarf":
                if "gcc" in compiler:
                    self.assert_plugin_is_blamed("build", source, kernel)
                else:
                    self.assertEqual(ctftool("build", source, kernel, "-o", self.output).stderr, "")

    def test_so_is_a_module_and_a_tree_by_its_configuration(self):
        self.assert_plugin_is_blamed("install", elf_with(
            self, "m.ko", {".modinfo": modinfo("m", MAGIC)}, "int a;", "-gctf"))
        tree = make_tree(self, ["int a;"])
        self.write("tree/include/config/auto.conf", "CONFIG_GCC_PLUGIN_RANDSTRUCT=y\n")
        self.assert_plugin_is_blamed("build", "--tree", tree)
