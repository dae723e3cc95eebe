# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool header --bpf on Debian's kernels, judged by bpftool, Clang and the kernel itself."""

import collections
import json
import re
import shutil
import subprocess

from guest.bpf_programs import ours, run_in_guest
from guest.kernels import kernel
from guest.relay import IS_THOROUGH, GuestCases, only_if_thorough
from guest.test_real_headers import includes
from host import btf_writer as btf
from host.bpf_objects import (CLANG, LIBBPF_HEADERS, Types, compile_bpf, macro_assertion,
                              relocations)
from support import BUILD, run

PROLOGUE = f'#include "vmlinux.h"\n{LIBBPF_HEADERS}'
# Written as its author would for bpftool's header.
TRACER = PROLOGUE + r"""
#define TASK_COMM_LEN 16
#define AF_INET 2
#define ETH_P_IP 0x0800
char LICENSE[] SEC("license") = "GPL";
extern unsigned int CONFIG_HZ __kconfig __weak;

SEC("kprobe/vfs_mkdir")
int BPF_KPROBE(on_mkdir, void *idmap, struct inode *dir, struct dentry *dentry, umode_t mode)
{
    struct task_struct *task = (void *)bpf_get_current_task();

    bpf_printk("kprobe %s %d %d", BPF_CORE_READ(dentry, d_name.name), BPF_CORE_READ(task, tgid),
               BPF_CORE_READ(dir, i_ino));
    bpf_printk("facts %d %d %d", bpf_core_type_exists(struct task_struct),
               bpf_core_type_size(struct task_struct),
               bpf_core_enum_value(enum node_stat_item, NR_FILE_PAGES));
    return bpf_htons(ETH_P_IP) == AF_INET + CONFIG_HZ;
}

SEC("tp_btf/sched_process_exec")
int BPF_PROG(on_exec, struct task_struct *task)
{
    bpf_printk("exec %s %d %d", task->comm, task->real_parent->tgid,
               BPF_CORE_READ_BITFIELD(task, in_execve));
    return 0;
}
"""
# The kernel's struct ends in padding, which libbpf must not take for a member.
CONGESTION = PROLOGUE + r"""
char LICENSE[] SEC("license") = "GPL";
SEC("struct_ops/threshold") __u32 BPF_PROG(threshold, struct sock *sk) { return 2; }
SEC("struct_ops/undo") __u32 BPF_PROG(undo, struct sock *sk) { return 2; }
SEC("struct_ops/avoid") void BPF_PROG(avoid, struct sock *sk) {}
SEC(".struct_ops") struct tcp_congestion_ops ours = {
    .ssthresh = (void *)threshold, .undo_cwnd = (void *)undo, .cong_avoid = (void *)avoid,
    .name = "from_ctftool",
};
"""
SCRIPT = """
set -e
mount -t tracefs none /sys/kernel/tracing
/loader /tracer.o 'echo "truth $$ $(stat -c %i /tmp) $PPID"; exec /bin/mkdir /tmp/made'
cat /sys/kernel/tracing/trace
[ ! -e /congestion.o ] ||
    /loader /congestion.o 'cat /proc/sys/net/ipv4/tcp_available_congestion_control'
"""
KINDS = {btf.STRUCT: "struct", btf.UNION: "union"}
BPFTOOL = shutil.which("bpftool") or "/usr/sbin/bpftool"


def plain(name):
    """Without the number of a flavour."""
    return re.sub(r"___\d+$", "", name)


def layout(types, record):
    return record.size, tuple((each.name, each.offset, each.bits) for each in types.members(record))


def batches(items, size):
    return [items[start:start + size] for start in range(0, len(items), size)]


def fact_of(holder, member, fact):
    return f"__builtin_preserve_field_info((({holder} *)p)->{member.name}, BPF_FIELD_{fact})"


def function_of(name, expressions):
    body = "".join(f"*out = {each};\n" for each in expressions)
    return f"void {name}(void *p, volatile long *out) {{\n{body}}}\n"


@only_if_thorough("relocations_are_bpftools_on_arm64")
class RealBpf(GuestCases):
    def target(self, stock):
        return f"-D__TARGET_ARCH_{'arm64' if stock.name == 'arm64' else 'x86'}"

    def every_type(self, header, names, name):
        source = "".join(f"{each} *v{number};\n" for number, each in enumerate(names))
        return Types(compile_bpf(self, header, f'#include "vmlinux.h"\n{source}', name=name))

    def relocate(self, side, expressions):
        """Uses that side's precompiled header. Returns None if Clang's back end gives up."""
        source = "".join(function_of(f"f{number}", some)
                         for number, some in enumerate(batches(expressions, 50)))
        done = subprocess.run(
            [*CLANG, "-include-pch", f"{side}.pch", "-c", "-xc", "-", "-o", "out.o"],
            input=source, cwd=self.dir, text=True, capture_output=True, timeout=300)
        if "Unsupported field expression" in done.stderr:
            return None
        self.assertEqual(done.returncode, 0, done.stderr[:2000])
        return relocations(self.dir / "out.o")

    def bitfield_accesses(self, holders):
        """Clang cannot read those of some packed structs, even with bpftool's header."""
        shifts, presences = ([fact_of(name, each, fact) for name, members in holders
                              for each in members] for fact in ("LSHIFT_U64", "EXISTS"))
        if self.relocate("theirs", shifts) is not None:
            return shifts
        if len(holders) == 1:
            return presences
        return [each for half in batches(holders, (len(holders) + 1) // 2)
                for each in self.bitfield_accesses(half)]

    def accesses(self, types):
        """Yields an expression to be relocated for each type, member and enumerator."""
        holders = []
        for record in types:
            whole = types.resolve(record.size) if record.kind == btf.TYPEDEF else record
            if not record.name or (whole is not record and whole.name):
                continue
            name = f"{KINDS.get(record.kind, 'enum' * (whole is record))} {record.name}"
            if whole.kind in KINDS or whole.kind == btf.ENUM:
                yield f"bpf_core_type_exists({name})"
            if whole.kind == btf.ENUM:
                yield from (f"bpf_core_enum_value({name}, {part[0]})" for part in whole.parts)
            members = list(types.members(whole))
            yield from (fact_of(name, each, "BYTE_OFFSET") for each in members if not each.bits)
            if bitfields := [each for each in members if each.bits]:
                holders.append((name, bitfields))
        yield from self.bitfield_accesses(holders)

    def compare_with_bpftool(self, stock, module=None):
        vmlinux = stock.kdir / "vmlinux"
        truth, source = Types(vmlinux), [vmlinux]
        if module:
            source = [self.write("module.ko", stock.module(module)), "--base-btf", vmlinux]
            truth = Types(source[0], truth)
        headers = {"theirs": run(BPFTOOL, "btf", "dump", "file", *source, "format", "c"),
                   "ours": ours(stock.archive, "-m", module or "vmlinux")}
        names = re.findall(r"(?m)^((?:struct|union|enum) \w+) \{", headers["theirs"])
        names += re.findall(r"(?m)^\} (\w+);", headers["theirs"])
        types = {side: self.every_type(text, names, side) for side, text in headers.items()}

        for side, text in headers.items():
            run(*CLANG, self.target(stock), self.write(f"{side}.h", text + LIBBPF_HEADERS),
                "-o", self.dir / f"{side}.pch")
        stride, counts = 1 if IS_THOROUGH else 5, collections.Counter()
        accesses = list(self.accesses(types["theirs"]))[::stride]
        # Clang's time grows faster than the file.
        for some in batches(accesses, 2500):
            expected, found = (self.relocate(side, some) for side in headers)
            self.assertIsNotNone(found, "Clang cannot read a bit-field that it can with bpftool's")
            self.assertEqual([pair for pair in zip(expected, found, strict=True)
                              if pair[0] != pair[1]][:5], [])
            counts.update(each.kind for each in found)
        self.assertGreater(counts.total(), max(0.99 * len(accesses), 60000 / stride))

        # bpftool's own layouts are wrong around packed enums and va_list, so these go by BTF.
        layouts = {(each.name, layout(truth, each)) for each in truth if each.kind in KINDS}
        structs = [each for each in types["ours"] if each.kind in KINDS and each.name]
        self.assertEqual([each.name for each in structs if
                          (plain(each.name), layout(types["ours"], each)) not in layouts], [])
        self.figures = f"{counts.total()} relocations {dict(counts)}; {len(structs)} layouts"

    def test_relocations_are_bpftools_in_a_modules_view(self):
        self.compare_with_bpftool(kernel("6.12"), "xfs")

    def test_relocations_are_bpftools_on_arm64(self):
        self.compare_with_bpftool(kernel("arm64"))

    def test_programs_compile_with_and_without_macros(self):
        for stock in map(kernel, ("6.1", "6.12", "newest", "arm64")):
            with self.subTest(stock.name):
                bare, with_macros = (relocations(compile_bpf(
                    self, ours(stock.full_archive, *flags), TRACER, self.target(stock)))
                    for flags in ([], ["--macros"]))
                self.assertEqual(bare, with_macros)
                self.assertLessEqual({("offset", "dentry", "d_name.name"),
                                      ("left_shift", "task_struct", "in_execve"),
                                      ("enumerator_value", "node_stat_item", "NR_FILE_PAGES")},
                                     {each[:3] for each in bare})

    def test_macros_are_the_kernels(self):
        """The kernel's compiler checks each definition against the kernel's own."""
        stock = kernel("6.12")
        header = ours(stock.full_archive, "--macros")
        # The header's own macros stand for words, and the kernel's for numbers.
        definitions = dict(re.findall(r"(?m)^#define (\w+) ([-(\d].*)$", header))
        self.write("judge.c", "\n".join([*includes(), *(
            f"_Static_assert(({name}) == {text} && sizeof({name}) == sizeof({text}) && "
            f"((typeof({name}))-1 < 0) == ((typeof({text}))-1 < 0));"
            for name, text in definitions.items()), ""]))
        self.write("Kbuild", "obj-y := judge.o\nccflags-y := -w -fsyntax-only\n")
        run("make", "-s", "-C", stock.kdir, f"M={self.dir}", "judge.s", env={"PATH": "/usr/bin"})

        macros = json.loads(run(BUILD / "ctftool", "-f", stock.full_archive, "list", "--json",
                                "--kind", "macro"))
        compile_bpf(self, header, PROLOGUE + "".join(
            macro_assertion(each["name"], each["value"], each["size"], each["is_signed"])
            for each in macros if each["name"] in definitions), self.target(stock))
        self.assertGreater(len(definitions), 15000)
        self.figures = f"{len(definitions)} of {len(macros)} macros"

    def trace(self, header, *flags, congestion=False):
        """Returns what the 6.12 guest printed."""
        stock = kernel("6.12")
        files = {f"{name}.o": compile_bpf(self, header, source, self.target(stock), *flags,
                                          name=name)
                 for name, source in [("tracer", TRACER), ("congestion", CONGESTION)]
                 if name == "tracer" or congestion}
        return run_in_guest(self, stock, SCRIPT, files)

    def facts(self, types):
        size, = {each.size for each in types if each[:2] == (btf.STRUCT, "task_struct")}
        value, = {part[1] for each in types if each.kind == btf.ENUM
                  for part in each.parts if part[0] == "NR_FILE_PAGES"}
        return f"facts 1 {size} {value}\n"

    def assert_reads_the_truth(self, output):
        pid, inode, parent = re.search(r"truth (\d+) (\d+) (\d+)", output).groups()
        self.assertIn(f"kprobe made {pid} {inode}\n", output)
        self.assertIn(f"exec mkdir {parent} 1\n", output)
        self.assertIn(self.facts(Types(kernel("6.12").kdir / "vmlinux")), output)

    def test_programs_read_the_truth_in_the_guest(self):
        output = self.trace(ours(kernel("6.12").full_archive, "--macros"), congestion=True)
        self.assert_reads_the_truth(output)
        self.assertIn("from_ctftool", output.splitlines()[-2])

    def test_another_kernels_header_is_relocated_in_the_guest(self):
        headers = {name: ours(kernel(name).archive) for name in ("6.1", "6.12")}
        places = [{member.name: member.offset for each in types if each.name == "task_struct"
                   for member in types.members(each)}
                  for types in (self.every_type(text, ["struct task_struct"], name)
                                for name, text in headers.items())]
        for member in "tgid", "real_parent", "in_execve":
            self.assertNotEqual(places[0][member], places[1][member], member)
        self.assert_reads_the_truth(self.trace(headers["6.1"]))
