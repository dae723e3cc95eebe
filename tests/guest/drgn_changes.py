# SPDX-License-Identifier: GPL-2.0-or-later
"""A script for drgn on a live kernel: its symbols, and modules that come and go meanwhile."""

import drgn
from drgn.helpers.linux import find_vmap_area, per_cpu

from drgn_checks import check, parameter, run

prog = drgn.get_default_prog()

in_vmlinux = {(int(row[0], 16), row[2]) for row in map(str.split, open("/proc/kallsyms"))
              if len(row) == 3 and not row[2].startswith("__pfx_")}
check("vmlinux's symbols are those of /proc/kallsyms", set(),
      lambda: in_vmlinux - {(symbol.address, symbol.name) for symbol in prog.symbols()})
check("jiffies is no function", drgn.SymbolKind.OBJECT, lambda: prog.symbol("jiffies").kind)
check("a macro is a constant", 0o2000000, lambda: prog["O_CLOEXEC"].value_())
check("char is as the kernel has it", prog["init_task"].comm.type_.type.is_signed,
      lambda: prog.type("char").is_signed)
check("an end marker covers no address", [],
      lambda: prog.symbols(prog.symbol("_einittext").address + 8))
check("a name that the kernel lacks is a KeyError", "KeyError", lambda: prog["no_such_name"])
check("a type is not found before its module is loaded", "LookupError",
      lambda: prog.type("struct loop_device"))

run("insmod /loop.ko")
size = drgn.sizeof(prog.type("struct loop_device", "loop.ko"))
check("but is once it has been", size, lambda: drgn.sizeof(prog.type("struct loop_device")))
check("and so are its functions", "lo_ioctl", lambda: prog.symbol(prog["lo_ioctl"].address_).name)
run("rmmod loop")
check("they go when it is unloaded", "KeyError", lambda: prog["lo_ioctl"])
run("insmod /other-loop.ko")
check("another build's types are not used", "LookupError", lambda: prog.type("struct loop_device"))
check("even if they are asked for", "ArchiveError: loop: stale",
      lambda: prog.type("struct loop_device", "loop.ko"))
run("rmmod loop")

run("insmod /sleeper.ko")
check("a per-CPU symbol's value is no address", False,
      lambda: prog.symbol("naps") in prog.symbols(prog.symbol("naps").address))
run("sysctl -q kernel.kptr_restrict=1")
start, end = (int(each, 16) for each in open("/proc/vmallocinfo").readline().split()[0].split("-"))
check("an address leads to its vmalloc area", end,
      lambda: find_vmap_area(start + 8).va_end.value_())
check("a module without types names the command", "MissingTypeError: sleeper has a symbol 'nap', "
      "but no type for it: run ctftool install sleeper.ko on the loaded build, compiled with -g "
      "and not stripped; then start drgn again", lambda: prog["nap"])
run("ctftool install /sleeper.ko")
prog = drgn.program_from_kernel()
check("which gives its types and variables", [parameter("sleeper", "size")] * 3, lambda: [
    drgn.sizeof(prog["nap"]), prog.variable("size", "sleeper.ko").value_(),
    per_cpu(prog["naps"], 1).value_()])
run("rmmod sleeper")
