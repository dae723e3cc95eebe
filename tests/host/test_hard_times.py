# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool when memory runs out, when it is interrupted, and when its files change under it."""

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
# Has something happen in the middle of the work: when the answer is printed, or a unit is read.
MEDDLER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#define BEFORE(name) long name(long a, long b, long c) { \\
    static int calls; \\
    const char *command = getenv("BEFORE_" #name); \\
    if (command && !calls++) { \\
        unsetenv("LD_PRELOAD"); \\
        if (!*command) errno = ENOMEM, *(volatile int *)0 = 0; \\
        system(command); } \\
    return ((long (*)(long, long, long))dlsym(RTLD_NEXT, #name))(a, b, c); }
BEFORE(json_object_new_object) BEFORE(dwarf_offdie)
"""
LACK_OF_MEMORY = r"\Actftool: [^\n]*(out of memory|allocate memory|creating thread)[^\n]*\n\Z"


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

    def test_reading_dwarf_with_too_little_memory_does_not_crash(self):
        objects = [self.compile("".join(f"struct s{unit}_{i} {{ long a, b; }} v{unit}_{i};"
                                        for i in range(1500)), f"unit{unit}", "-gctf0", "-g")
                   for unit in range(6)]
        run("ld", "-r", *objects, "-o", self.dir / "vmlinux")
        arguments = "build", "--dwarf", self.dir / "vmlinux", "-o", self.dir / "out"
        size = least = next(size for size in range(2048, 131072, 256)
                            if not self.capped(size, "--version").returncode)
        while (done := self.capped(size, *arguments)).returncode:
            self.assertEqual(done.returncode, 2, (size, done.stderr))
            self.assertRegex(done.stderr, LACK_OF_MEMORY, size)
            size += 256
        self.assertGreater(size, least + 4096)

    def meddled(self, call, command, *arguments):
        run("gcc", "-shared", "-fPIC", self.write("hook.c", MEDDLER), "-o", self.dir / "hook.so")
        return subprocess.run(
            [BUILD / "ctftool", *arguments], capture_output=True, text=True,
            env={**os.environ, "LD_PRELOAD": self.dir / "hook.so", f"BEFORE_{call}": command})

    def test_an_archive_that_is_overwritten_in_use_changes_no_answer(self):
        archive = self.dir / "archive"
        for spoil in f": >{archive}", f"yes | dd of={archive} count=999 conv=notrunc status=none":
            run(BUILD / "ctftool", *self.kernel(2000), "--uncompressed", "-o", archive)
            expected = run(BUILD / "ctftool", "-f", archive, "--json", "list")
            done = self.meddled("json_object_new_object", spoil, "-f", archive, "--json", "list")
            self.assertEqual((done.returncode, done.stdout), (0, expected))
            self.assertFalse(archive.read_bytes().startswith(b"\x7fELF"))

    def test_dwarf_that_changes_in_use_is_an_error(self):
        for spoil, message in (": >{}", "cut short"), ("touch -d 2001-01-01 {}", "rewritten"):
            path = self.dir / "linked"
            run("gcc", "-g", "-shared", self.write("a.c", "struct s { int a; } s;"), "-o", path)
            done = self.meddled("dwarf_offdie", spoil.format(path), "build", "--dwarf", path, "-o",
                                self.dir / "out")
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
            self.assertFalse((self.dir / "out").exists())

    def test_a_crash_is_not_called_a_lack_of_memory(self):
        done = self.meddled("json_object_new_object", "", "-f", self.compile("int a;"), "--json",
                            "list")
        self.assertEqual((done.returncode, done.stderr), (-signal.SIGSEGV, ""))
