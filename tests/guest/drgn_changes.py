# SPDX-License-Identifier: GPL-2.0-or-later
"""A script for drgn on a live kernel: its symbols, and modules that come and go meanwhile."""

import pathlib
import subprocess

import drgn

prog = drgn.get_default_prog()


def check(name, expected, function):
    try:
        got = function()
    except Exception as error:
        got = f"{type(error).__name__}: {error}"
    agrees = got.startswith(expected) if isinstance(got, str) else got == expected
    print(f"ok {name}" if agrees else f"not ok {name}\n# got: {str(got)[:500]}", flush=True)


def run(command):
    subprocess.run(command.split(), check=True, stderr=subprocess.DEVNULL)


def parameter(module, name):
    return int(pathlib.Path(f"/sys/module/{module}/parameters/{name}").read_text())


in_vmlinux = [(int(row[0], 16), row[2]) for row in map(str.split, open("/proc/kallsyms"))
              if len(row) == 3]
check("vmlinux's symbols are those of /proc/kallsyms", in_vmlinux,
      lambda: [(symbol.address, symbol.name) for symbol in prog.symbols()][:len(in_vmlinux)])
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

run("insmod /kctf_described.ko")
check("a module without types names the command", "MissingTypeError: kctf_described has a symbol "
      "'described', but no type for it: run ctftool install", lambda: prog["described"])
run("ctftool install --best /kctf_described.ko")
prog = drgn.program_from_kernel()
check("which gives its types and variables", [parameter("kctf_described", "size")] * 2,
      lambda: [drgn.sizeof(prog["described"]), prog.variable("size", "kctf_described.ko").value_()])
