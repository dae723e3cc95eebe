# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints the cost of reading a dump, and that of crash with ctftool's vmlinux and with Debian's."""

import os
import pathlib
import statistics
import struct
import subprocess
import tempfile
import time

from guest.debuggers import crash_command
from guest.drgn_guest import do_jobs
from guest.kdump import crash_guest
from guest.kernels import debug_root, kernel
from support import BUILD

ROUNDS = 5
MORE_MEMORY = 64 << 30


def cost(command, script=""):
    """Returns the seconds, and the peak megabytes."""
    with tempfile.TemporaryFile() as commands, tempfile.NamedTemporaryFile("r") as memory:
        os.pwrite(commands.fileno(), script.encode(), 0)
        start = time.perf_counter()
        said = subprocess.run(["/usr/bin/time", "-o", memory.name, "-f", "%M", *command],
                              check=True, stdin=commands, stdout=subprocess.PIPE, text=True).stdout
        assert not script or "kthreadd" in said
        return time.perf_counter() - start, int(memory.read()) / 1000


def report(title, *arguments):
    seconds, megabytes = map(statistics.median, zip(*(cost(*arguments) for _ in range(ROUNDS))))
    print(f"{title:44}{seconds:6.2f} s {megabytes:6.0f} MB", flush=True)
    return seconds, megabytes


def add_sparse_memory(core):
    """The program headers move to the end of the file, with one more."""
    with core.open("r+b") as file:
        start, count = struct.unpack_from("<32xQ16xH", file.read(64))
        segments, hole = os.pread(file.fileno(), 56 * count, start), file.seek(0, os.SEEK_END)
        os.pwrite(file.fileno(), segments + struct.pack(
            "<2I6Q", 1, 0, hole, 0, 1 << 32, MORE_MEMORY, MORE_MEMORY, 0), hole + MORE_MEMORY)
        os.pwrite(file.fileno(), struct.pack("<Q", hole + MORE_MEMORY), 32)
        os.pwrite(file.fileno(), struct.pack("<H", count + 1), 56)


def main():
    stock, ctftool = kernel("6.12"), BUILD / "ctftool"
    with tempfile.TemporaryDirectory(prefix="kctf-") as name:
        work = pathlib.Path(name)
        (work / "kdump").mkdir()
        elf = do_jobs(stock, stock.full_archive, work).core
        core = crash_guest(stock, work / "kdump").core
        build = [ctftool, "build", "-o", work / "vmlinux.ctfa", "--core"]
        report("build --core, compressed", [*build, core])
        report("build --core, ELF of 512 MB", [*build, elf])
        add_sparse_memory(elf)
        report("build --core, ELF of 64 GB", [*build, elf])
        report("debuginfo --image", [ctftool, "debuginfo", "-o", work, "--image", stock.image])
        report("debuginfo --core", [ctftool, "debuginfo", "-o", work, "--core", core])
        ours = report("crash to its first ps", crash_command(work / "vmlinux", core), "ps\nq\n")
        theirs = report("the same, with the debug package", crash_command(
            debug_root() / f"boot/vmlinux-{stock.release}", core), "ps\nq\n")
        print(f"ratio crash-dwarf {theirs[0] / ours[0]:.1f}\n"
              f"ratio crash-memory-dwarf {theirs[1] / ours[1]:.1f}")


if __name__ == "__main__":
    main()
