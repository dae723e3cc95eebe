# SPDX-License-Identifier: GPL-2.0-or-later
"""A made-up kernel as a boot image shows it: BTF without variables, and symbols without sizes."""

import re

from host.dwarf_cases import RELEASE, DwarfCases
from support import ctftool, run

SCRIPT = """SECTIONS {
    . = 0x40000000;
    .text : { _text = .; _stext = .; *(.text*) _etext = .; }
    .rodata ALIGN(4096) : { __start_rodata = .; *(.rodata*) . = ALIGN(64); __end_rodata = .; }
    .data ALIGN(4096) : { _sdata = .; *(.data) . = ALIGN(64); _edata = .; }
    .data..percpu : { __per_cpu_start = .; *(.data..percpu) __per_cpu_end = .; }
    .note.gnu.build-id : { *(.note.gnu.build-id) }
    .bss ALIGN(4096) : { __bss_start = .; *(.bss) . = ALIGN(64); __bss_stop = .; }
}"""
PRELUDE = f"""
    const char linux_banner[] = "Linux version {RELEASE} (me) #1 SMP\\n";
    #define PER_CPU __attribute__((section(".data..percpu")))
    typedef unsigned int u32;
    struct list_head {{ struct list_head *next, *prev; }};
    struct base {{ int a; unsigned long b; long c; char d; _Bool e; u32 f; struct list_head g; }};
    void start(struct base *base) {{}}
"""
FLAGS = ["-w", "-g", "-O0", "-fno-pic", "-fno-toplevel-reorder", "-fno-common",
         "-fno-eliminate-unused-debug-types"]
WITHOUT_VARIABLES = ["pahole", "-J", "--skip_encoding_btf_vars"]


class LinkedKernel(DwarfCases):
    def link(self, source):
        """The variables lie in the order of the source."""
        self.image = self.dir / "vmlinux"
        text = run("gcc", *FLAGS, "-S", self.write("kernel.c", PRELUDE + source), "-o", "-")
        run("gcc", "-nostdlib", "-static", "-no-pie", "-Wl,-e,start,--build-id", "-T",
            self.write("script", SCRIPT), self.write("kernel.s", re.sub(r"\t\.size\t.*", "", text)),
            "-o", self.image)
        run(*WITHOUT_VARIABLES, self.image)

    def link_module(self, name, source, info=""):
        """Give it the kernel's PRELUDE, if it is to have those types."""
        path = self.dir / f"modules/{name}.ko"
        path.parent.mkdir(exist_ok=True)
        run("gcc", *FLAGS, "-c", "-o", path, self.write(f"{name}.c", source + f"""
            static const char info[] __attribute__((section(".modinfo"), used)) =
                "name={name}\\0vermagic={RELEASE} SMP\\0{info}";"""))
        run(*WITHOUT_VARIABLES, "--btf_base", self.image, path)

    def try_build(self, *arguments):
        modules = ["--modules", self.dir / "modules"] * (self.dir / "modules").exists()
        return ctftool("build", "--image", self.image, *modules, *arguments, "-o", self.output)

    def variables(self, *module):
        """Maps each name to its type."""
        return {each["name"]: self.json(*module, "show", each["name"])[0]["type"]
                for each in self.json(*module, "list", "--kind", "var")}
