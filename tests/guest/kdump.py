# SPDX-License-Identifier: GPL-2.0-or-later
"""Crashes a guest that has never had kctf, and has a second kernel save its dump, as kdump does."""

import pathlib
import re
import subprocess
import types

from guest.machines import X86_64
from guest.qemu import HERE, boot, make_initramfs
from support import from_cache, once, run

DISK_SIZE = 1 << 30
MODULES = ["loop", "dummy"]
# The second kernel runs this.
SAVE = """
while [ ! -e /dev/nvme0n1 ]; do sleep 0.1; done
{} /proc/vmcore >/dev/nvme0n1 && sync
"""
FILTERED = "/tools/run makedumpfile -F -l -d {} --message-level 4"


def tools_root(machine):
    return from_cache("dump_tools.sh", "amd64" if machine is X86_64 else "arm64")


@once
def tool_files(program, machine):
    """It runs through its own loader, as /tools/run PROGRAM."""
    root = tools_root(machine)
    libraries, = root.glob("usr/lib/*-linux-gnu")
    loader, = libraries.glob("ld-linux*")
    path, = root.glob(f"usr/*bin/{program}")
    emulator = [] if machine is X86_64 else ["qemu-aarch64"]
    listing = run(*emulator, loader, "--library-path", libraries, "--list", path)
    return {f"tools/{program}": path, "tools/ld.so": loader, "tools/run": HERE / "kdump_run.sh",
            **{f"tools/{name}": pathlib.Path(file)
               for name, file in re.findall(r"(lib\S+) => (\S+)", listing)}}


def makedumpfile(*arguments, **options):
    root = tools_root(X86_64)
    libraries = root / "usr/lib/x86_64-linux-gnu"
    subprocess.run([libraries / "ld-linux-x86-64.so.2", "--library-path", libraries,
                    *root.glob("usr/*bin/makedumpfile"), *arguments], check=True,
                   stdout=subprocess.DEVNULL, **options)


def crash_guest(kernel, directory, files={}):
    """Returns the dump, as it is and flattened, and what the guest said before it crashed."""
    # makedumpfile does not know the 52-bit addresses of Debian's arm64 kernel.
    is_filtered, core = kernel.machine is X86_64, directory / "vmcore"
    flattened = directory / "flattened" if is_filtered else core
    with flattened.open("wb") as disk:
        disk.truncate(DISK_SIZE)
    # On the newest kernel, makedumpfile takes some slab pages for page cache or a user's.
    saver = FILTERED.format(17 if kernel.name == "newest" else 31) if is_filtered else "cat"
    second = make_initramfs(directory / "second", SAVE.format(saver),
                            tool_files("makedumpfile", X86_64) if is_filtered else {},
                            kernel.machine)
    outcome = boot(
        kernel, f"console={kernel.machine.console}\n" + (HERE / "cases/kdump.sh").read_text(),
        {"vmlinuz": kernel.image, "second": second, **tool_files("kexec", kernel.machine),
         **{f"{name}.ko": kernel.module(name) for name in MODULES}, **files},
        parameters="crashkernel=256M", qemu_options=[
            "-m", "1G" if is_filtered else "512M", "-drive",
            f"file={flattened},format=raw,if=none,id=disk,cache=unsafe",
            "-device", "nvme,drive=disk,serial=dump"])
    assert "verdict: status 0" in outcome.output, outcome.explain()
    if is_filtered:
        with flattened.open("rb") as source:
            makedumpfile("-R", core, stdin=source)
    return types.SimpleNamespace(core=core, flattened=flattened, log=outcome.log,
                                 said=dict(re.findall(r"(?m)^(\w+): (.*)$", outcome.output)))
