# SPDX-License-Identifier: GPL-2.0-or-later
"""make bench: kctf beside its peers, on the types of Debian's 6.12 kernel."""

import collections
import json
import re
import shutil
import statistics
import sys

from bench import answers
from bench.drgn import measure_drgn
from bench.tenfold import tenfold
from guest.kernels import kernel
from guest.machines import X86_64
from guest.qemu import boot, choose_accelerator
from support import BUILD, ROOT, once, run

WORK = BUILD / "bench"
BPFTOOL = "/usr/sbin/bpftool"
NS, MS, MB, KB = ("ns", 1), ("ms", 1e6), ("MB", 1e6), ("kB", 1e3)

# What was measured, in the order of the report.
WORKS = {
    "type": ("find a struct by name", NS),
    "type-cold": ("  the first pass, after the others have had the caches", NS),
    "miss": ("miss a struct", NS),
    "member": ("find a member of task_struct", NS),
    "any-member": ("find any member of any struct", NS),
    "symbol": ("find a function", NS),
    "enumerator": ("find an enumerator", NS),
    "open": ("open vmlinux's dict", MS),
    "open-data": ("  its inflated data", MB),
    "open-memory": ("  heap beyond the dict, the details included", MB),
    "import": ("import xfs", MS),
    "import-memory": ("  heap beyond the dict", KB),
    "open-tenfold": ("open a dict ten times the size", MS),
    "open-tenfold-data": ("  its inflated data", MB),
    "open-tenfold-memory": ("  heap beyond the dict", MB),
    "type-tenfold": ("  find the same structs in it", NS),
    "type-tenfold-all": ("  find all its structs", NS),
    "show": ("print task_struct, whole process", MS),
    "header": ("write a header, whole process", MS),
    "find": ("find a name in every module", MS),
    "kernel": ("guest: find a struct by name", NS),
    "kernel-sorted": ("guest: the same on the newest kernel, whose BTF is sorted", NS),
    "accessor": ("guest: a three-hop read", NS),
    "cat": ("guest: print task_struct", MS),
    "tasks": ("guest: list 1,000 tasks", MS),
    "tasks-first": ("  the first time, which imports the types and symbols", MS),
    "resident": ("guest: resident after memory pressure", MB),
    "resident-in-use": ("guest: resident with vmlinux in use; vmlinux's BTF", MB),
    "full": ("full kernel's guest: resident after memory pressure", MB),
    "full-in-use": ("  with vmlinux in use", MB),
    "drgn": ("drgn: list a dump's tasks, whole process", MS),
    "drgn-cold": ("  with the types and the dump not in the page cache", MS),
    "drgn-memory": ("  peak resident memory", MB),
    "attach": ("  the plugin's import and attach() alone", MS),
}
# The name of each ratio, its work and peer, and its target.
RATIOS = [
    ("type-libctf", "type", "libctf", 2.5), ("type-sorted", "type", "sorted", 4.5),
    ("member-libctf", "member", "libctf", 10), ("any-member-libctf", "any-member", "libctf", 4),
    ("show-pahole", "show", "pahole", 3), ("header-bpftool", "header", "bpftool", 2),
    ("kernel-btf", "kernel", "btf", 1000), ("kernel-sorted-btf", "kernel-sorted", "btf", 5),
    ("cat-pahole", "cat", "pahole", 20), ("accessor-manual", "accessor", "manual", 0.5),
    ("tasks-ps", "tasks", "ps", 1.0), ("first-value-ps", "tasks-first", "ps", 3),
    ("drgn-dwarf", "drgn", "dwarf", 2), ("drgn-cold-dwarf", "drgn-cold", "dwarf", 2),
    ("drgn-memory-dwarf", "drgn-memory", "dwarf", 3),
]
# What kctf.ko may keep: after pressure, in all and for each module; in use, for a byte of BTF.
IDLE_BYTES, IDLE_BYTES_PER_MODULE, IN_USE_PER_BTF = 1e6, 300, 1.7


def raw_btf(stock):
    """pahole and bpftool get the form that /sys/kernel/btf has, which they read fastest."""
    path = WORK / f"btf-{stock.release}"
    run("objcopy", "--dump-section", f".BTF={path}", stock.kdir / "vmlinux", "/dev/null")
    return path


@once
def packaged_archive(stock):
    """As the package makes it where there is only BTF."""
    path = WORK / f"packaged-{stock.release}.ctfa"
    run(BUILD / "ctftool", "build", "--uncompressed", *stock.build_arguments, "-o", path)
    return path


def measure_in_process(stock):
    btf = raw_btf(stock)
    large = btf.with_name(f"tenfold-{btf.name}")
    if not large.exists():
        large.write_bytes(tenfold(btf.read_bytes()))
    run(BUILD / "ctftool", "build", "--btf", large, "-o", WORK / "tenfold.ctfa")
    return run(WORK / "in-process", stock.archive, btf, WORK / "tenfold.ctfa")


def measure_processes(stock):
    btf, ctftool = raw_btf(stock), [BUILD / "ctftool", "-f", packaged_archive(stock)]
    compressed = [BUILD / "ctftool", "-f", stock.archive]
    commands = {
        ("show", "kctf"): [*ctftool, "show", "task_struct"],
        ("show", "compressed"): [*compressed, "show", "task_struct"],
        ("show", "pahole"): ["pahole", "-F", "btf", "-C", "task_struct", btf],
        ("header", "kctf"): [*ctftool, "header"],
        ("header", "compressed"): [*compressed, "header"],
        ("header", "bpftool"): [BPFTOOL, "btf", "dump", "file", btf, "format", "c"],
        ("find", "kctf"): [*ctftool, "find", "xfs_inode"]}
    output = {key: run(*command) for key, command in commands.items()}
    for work in "show", "header":
        answers.check(output[work, "kctf"] == output[work, "compressed"], f"{work}, compressed")
    answers.check_layouts(output["show", "kctf"], output["show", "pahole"])
    structs = answers.check_headers(WORK, output["header", "kctf"], output["header", "bpftool"],
                                    btf)
    answers.check(output["find", "kctf"].startswith("xfs: struct xfs_inode"), "find")
    words = [word for key, command in commands.items() for word in ("--", *key, *command)]
    return f"sample header names {structs}\n" + run(WORK / "processes", 21, *words[1:])


def run_guest(stock, script, files):
    modules = stock.work.with_name(f"{stock.work.name}-bench")
    stock.make(modules, "KCTF_BENCH=m")
    # As DKMS installs it.
    run("strip", "--strip-debug", "-o", WORK / "kctf.ko", modules / "kctf.ko")
    # The module calls functions through pointers that the kernel never takes.
    outcome = boot(stock, script, {
        stock.archive_place: packaged_archive(stock),
        f"lib/modules/{stock.release}/modules.builtin": stock.builtin_list,
        **{module.name: module for module in modules.rglob("*.ko")}, "kctf.ko": WORK / "kctf.ko",
        "resident.sh": ROOT / "tests/bench/resident.sh", **files}, parameters="ibt=off")
    if outcome.fault:
        raise SystemExit(outcome.explain())
    return outcome.output


def limits_of(archive, btf_size):
    dicts = json.loads(run(BUILD / "ctftool", "-f", archive, "info", "--json"))["dicts"]
    return (f"sample resident limit {IDLE_BYTES + IDLE_BYTES_PER_MODULE * len(dicts)}\n"
            f"sample resident-in-use limit {IN_USE_PER_BTF * btf_size}\n")


def measure_in_guest(stock):
    pahole, ps = shutil.which("pahole"), shutil.which("ps")
    output = run_guest(stock, (ROOT / "tests/bench/guest.sh").read_text(), {
        **X86_64.libraries_of(pahole), "bin/pahole": pahole, **X86_64.libraries_of(ps),
        "procps": ps, "processes": WORK / "processes", "compressed.ctfa": stock.archive})
    answers.check_layouts(*re.split(r"^--- \w+$", output, flags=re.M)[1:3])
    # The first value, too, is held to a ps that has run before.
    output += "".join(f"sample tasks-first ps {time}\n"
                      for time in re.findall(r"(?m)^sample tasks ps (\S+)$", output))
    return output + limits_of(stock.archive, raw_btf(stock).stat().st_size)


def measure_on_newest(_):
    return run_guest(kernel("newest"), "dmesg -n 1 && insmod /kctf.ko backing=file && "
                     "insmod /kctf_bench.ko part=sorted && dmesg | grep -o 'sample .*'", {})


def measure_on_full(_):
    """The newest kernel for desktops, which has four times as many modules."""
    full = kernel("newest-full")
    output = run_guest(full, "set -e; . /resident.sh; for _ in 1 2 3 4 5; do "
                       "resident kctf backing=file; resident memory; done; "
                       "echo sample resident-in-use btf $(wc -c </sys/kernel/btf/vmlinux)", {})
    btf_size = int(re.search(r"btf (\d+)", output)[1])
    return (output + limits_of(packaged_archive(full), btf_size)).replace(" resident", " full")


def describe(values, unit):
    """The median, and the quartiles if the rounds differ."""
    name, scale = unit
    low, median, high = (statistics.quantiles(values, method="inclusive") if len(values) > 1
                         else values * 3)
    digits = 0 if median / scale >= 1000 else 1 if median / scale >= 10 else 2
    spread = f"  ({low / scale:,.{digits}f} to {high / scale:,.{digits}f})" * (low != high)
    return f"{median / scale:12,.{digits}f} {name}{spread}"


def report(samples):
    print("Medians of the rounds, with the quartiles in parentheses.")
    for work, (title, unit) in WORKS.items():
        figures = dict(samples.get(work, {}))
        names = figures.pop("names", None)
        if figures:
            print(title + (f" ({names[0]:,.0f} names)" if names else ""))
        for who, values in figures.items():
            print(f"    {who:10}{describe(values, unit)}")
    if {"show", "cat"} & set(samples):
        print("For whole processes and in guests, kctf has the package's archive, whose parent is\n"
              "uncompressed as BTF is, and backing=file; compressed has the archive that\n"
              "ctftool writes elsewhere, and backing=memory.")
    if "kernel" in samples and choose_accelerator() != "kvm":
        print("The guest was emulated, so its times are good only as ratios.")

    def ratio_of(work, peer):
        return statistics.median(samples[work][peer]) / statistics.median(samples[work]["kctf"])

    ratios = [(name, ratio_of(work, peer), target)
              for name, work, peer, target in RATIOS if work in samples]
    if "open" in samples:
        print("Lookups are timed warm. On the first pass, type-libctf is "
              f"{ratio_of('type-cold', 'libctf'):.2f} and type-sorted "
              f"{ratio_of('type-cold', 'sorted'):.2f}.")
    short = [f"{name} ({target})" for name, ratio, target in ratios if ratio < target]
    short += [f"{work} (at most its limit)"
              for work in ("resident", "resident-in-use", "full", "full-in-use")
              if work in samples and ratio_of(work, "limit") < 1]
    print("Short of target:", ", ".join(short) or "none")
    for name, ratio, _ in ratios:
        print(f"ratio {name} {ratio:.2f}")


def main():
    parts = {"in-process": measure_in_process, "processes": measure_processes,
             "guest": measure_in_guest, "newest": measure_on_newest, "drgn": measure_drgn,
             "full": measure_on_full}
    samples = collections.defaultdict(lambda: collections.defaultdict(list))
    # The last two fetch a great deal, so they are run only if they are named.
    for part in sys.argv[1:] or list(parts)[:-2]:
        if part not in parts:
            raise SystemExit(f"PARTS takes {', '.join(parts)}; not {part}")
        print(f"Measuring: {part}", flush=True)
        for work, who, value in re.findall(r"^sample (\S+) (\S+) (\S+)$",
                                           parts[part](kernel("6.12")), re.M):
            samples[work][who].append(float(value))
    report(samples)


main()
