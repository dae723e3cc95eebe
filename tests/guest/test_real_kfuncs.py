# SPDX-License-Identifier: GPL-2.0-or-later
"""The kfuncs of ctftool header --bpf on Debian's kernels, judged by bpftool and by the verifier."""

import re

from guest.bpf_programs import ours, run_in_guest, tools
from guest.kernels import kernel
from guest.relay import GuestCases
from host.bpf_objects import CLANG_19, LIBBPF_HEADERS, compile_bpf
from support import run

PROGRAM = '#include "vmlinux.h"\n' + LIBBPF_HEADERS + r"""
char LICENSE[] SEC("license") = "GPL";
struct {
    __uint(type, BPF_MAP_TYPE_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, __u64);
} unused SEC(".maps");

SEC("tp_btf/sched_process_exec")
int BPF_PROG(on_exec, struct task_struct *task)
{
    struct task_struct *found = bpf_task_from_pid(task->real_parent->pid);

    if (!found)
        return 0;
    bpf_printk("%s saw %d", COMPILER, found->tgid);
    bpf_task_release(found);
#ifdef HAS_IMPLICIT_ARGUMENTS
    bpf_printk("%s streamed %d", COMPILER, bpf_stream_print_stack(1));
#endif
    return 0;
}
"""
SCRIPT = """
set -e
mount -t tracefs none /sys/kernel/tracing
for program in /clang.o /gcc.o; do
    /loader $program 'echo "truth $$"; /bin/sleep 0; :'
done
cat /sys/kernel/tracing/trace
"""


def prototypes(header):
    return re.findall(r"(?m)^extern .* __weak __ksym;$", header)


def names_in(prototype):
    """The function's and its parameters', without C's words for integers, whose order varies."""
    prototype = re.sub(r"__attribute__\(\(address_space\(1\)\)\)|__ctftool_arena", "", prototype)
    return [word for word in re.findall(r"\w+", prototype)
            if word not in ("long", "short", "unsigned", "int")]


class RealKfuncs(GuestCases):
    def test_kfuncs_are_bpftools(self):
        stock, newer = kernel("newest"), tools("trixie-backports")
        vmlinux, counts = stock.kdir / "vmlinux", {}
        sources = {"vmlinux": [vmlinux], "nf_conntrack": [
            self.write("module.ko", stock.module("nf_conntrack")), "--base-btf", vmlinux]}
        for module, source in sources.items():
            theirs = prototypes(run(*newer.bpftool, "btf", "dump", "file", *source, "format", "c"))
            # Where a module repeats one of the kernel's types, only bpftool numbers the copy.
            theirs = [re.sub(r"___\d+\b", "", each) for each in theirs]
            header = ours(stock.full_archive, "-m", module)
            self.assertCountEqual(map(names_in, prototypes(header)), map(names_in, theirs))
            # A function may be declared again only with the same type.
            compile_bpf(self, header, "\n".join(['#include "vmlinux.h"', *theirs, LIBBPF_HEADERS]),
                        "-fsyntax-only", *newer.with_libbpf, compiler=CLANG_19)
            counts[module] = len(theirs)
        self.assertTrue(100 < counts["vmlinux"] < counts["nf_conntrack"], counts)
        self.figures = f"kfuncs: {counts}"

    def call_kfuncs(self, stock, header, *flags):
        newer = tools("trixie-backports")
        compilers = {"clang": [*CLANG_19, *newer.with_libbpf], "gcc": newer.gcc}
        output = run_in_guest(self, stock, SCRIPT, {
            f"{name}.o": compile_bpf(self, header, PROGRAM, "-std=gnu23", f'-DCOMPILER="{name}"',
                                     *flags, name=name, compiler=compiler)
            for name, compiler in compilers.items()})
        for name, shell in zip(compilers, re.findall(r"truth (\d+)", output), strict=True):
            self.assertIn(f"{name} saw {shell}\n", output)
        return output

    def test_named_kfuncs_are_called_in_the_guest(self):
        """Debian 12's BTF marks no kfuncs, so they must be named."""
        stock = kernel("6.12")
        self.call_kfuncs(stock, ours(stock.full_archive, "bpf_task_from_pid", "bpf_task_release",
                                     "task_struct", "bpf_map_type"))

    def test_marked_kfuncs_are_called_in_the_newest_guest(self):
        stock = kernel("newest")
        output = self.call_kfuncs(stock, ours(stock.full_archive), "-DHAS_IMPLICIT_ARGUMENTS")
        for name in "clang", "gcc":
            self.assertIn(f"{name} streamed 0\n", output)
