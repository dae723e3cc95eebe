# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs crash and gdb, as they come."""

import subprocess

from support import from_cache, run


def crash_command(vmlinux, core):
    """Debian 13's, through its own loader."""
    root = from_cache("dump_tools.sh", "crash") / "usr"
    libraries = root / "lib/x86_64-linux-gnu"
    return [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries, root / "bin/crash",
            "-s", vmlinux, core]


def ask_crash(vmlinux, core, commands):
    """Returns what it says at its start, and then to each command."""
    script = "".join(f"!echo @@\n{command}\n" for command in commands) + "q\n"
    return subprocess.run(crash_command(vmlinux, core), input=script, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True,
                          errors="replace").stdout.split("@@\n")


def ask_gdb(file, *commands):
    return run("gdb-multiarch", "-nx", "-batch", "-iex", "set debuginfod enabled off", file,
               *(word for command in commands for word in ("-ex", command)))
