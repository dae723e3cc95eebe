# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool when memory runs out, and when it is interrupted."""

import json
import os
import signal
import subprocess

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with, modinfo
from support import BUILD, Cases, run

# Has the program send itself a signal just after it has made a temporary file.
INTERRUPTER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

#define AFTER(name) long name(long a, long b, long c) { \\
    long (*real)(long, long, long) = dlsym(RTLD_NEXT, #name), result = real(a, b, c); \\
    if (getenv("AFTER_" #name)) raise(atoi(getenv("AFTER_" #name))); \\
    return result; }
AFTER(g_mkstemp_full) AFTER(g_file_open_tmp)
"""
# GLib 2.84's printf writes a line of its own to stderr, past any log handler.
LACK_OF_MEMORY = (r"\A(\S*/gprintf\.c:\d+: failed to allocate memory\n)?"
                  r"ctftool: [^\n]*(out of|allocate) memory\n\Z")


class HardTimes(Cases):
    def kernel(self, nr_structs):
        """Returns the arguments that build an archive of a kernel with one module."""
        types = Btf()
        number = types.integer("long int", 8)
        for i in range(nr_structs):
            types.add(btf.STRUCT, f"struct_{i}", 8, ("member", number, 0))
        own = Btf(types)
        own.add(btf.STRUCT, "own", 0)
        elf_with(self, "mods/m.ko", {".BTF": own.pack(), ".modinfo": modinfo("m", "1")})
        return "build", "--btf", self.write("raw", types.pack()), "--modules", self.dir / "mods"

    def test_an_interrupted_build_leaves_no_temporary_file(self):
        build, out = self.kernel(1), self.dir / "out"
        out.mkdir()
        run("gcc", "-shared", "-fPIC", self.write("hook.c", INTERRUPTER),
            "-o", self.dir / "hook.so")
        for call, left in ("g_file_open_tmp", []), ("g_mkstemp_full", ["whole"]):
            for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
                done = subprocess.run(
                    ["env", "--default-signal", BUILD / "ctftool", *build, "-o", out / "whole"],
                    env={**os.environ, "LD_PRELOAD": self.dir / "hook.so", "TMPDIR": out,
                         f"AFTER_{call}": str(int(number))})
                self.assertEqual((done.returncode, os.listdir(out)), (-number, left))

    def capped(self, kibibytes, *arguments):
        """The sanitisers need more address space than any cap, so this build has none."""
        return subprocess.run(["prlimit", f"--as={kibibytes << 10}", BUILD / "ctftool", *arguments],
                              capture_output=True, text=True)

    def test_a_lack_of_memory_is_called_that(self):
        build, archive = self.kernel(20000), self.dir / "archive"
        run(BUILD / "ctftool", *build, "-o", archive)
        # With less, the libraries cannot be loaded.
        least = next(size for size in range(2048, 131072, 256)
                     if not self.capped(size, "--version").returncode)
        for arguments in [(*build, "-o", self.dir / "again"), ("-f", archive, "--json", "list"),
                          ("-f", archive, "--json", "dump"), ("-f", archive, "header"),
                          ("-f", archive, "find", "own"), ("-f", archive, "check")]:
            size, whole = least, run(BUILD / "ctftool", *arguments)
            while (done := self.capped(size, *arguments)).returncode:
                self.assertEqual(done.returncode, 2, (size, arguments, done.stderr))
                self.assertRegex(done.stderr, LACK_OF_MEMORY, (size, arguments))
                size += 256 + (size - least) // 12
            self.assertEqual((done.stdout, done.stderr), (whole, ""), (size, arguments))
            self.assertGreater(size, least, arguments)
        self.assertEqual(archive.read_bytes(), (self.dir / "again").read_bytes())
        listed = self.capped(least + 16384, "-f", archive, "--json", "list", "--kind", "struct")
        self.assertEqual(len(json.loads(listed.stdout)), 20000)
