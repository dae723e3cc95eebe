# SPDX-License-Identifier: GPL-2.0-or-later
"""vmlinux's symbol table: what build records, who may read it, and how adopt adds it."""

import json
import os
import shutil
import struct
import zlib

from host.btf_writer import STRUCT, Btf
from host.details import (DETAILS_HEADER, SYMBOLS_TAG, members_of, split_details, symbols_of,
                          symbols_span, without_details)
from host.dwarf_cases import RELEASE, DwarfCases
from host.fake_kallsyms import BASE, ENCODINGS, kallsyms_of
from support import CHECKED, ROOT, Cases, ctftool, run

TWIN = "static __attribute__((used, noinline)) int twin({}) {{ return 1; }}"
SOURCES = {
    "core": TWIN.format("long first") + """
        struct task_struct { char comm[24]; } init_task = { "idle" };
        extern struct task_struct __another_name __attribute__((alias("init_task")));
        static __attribute__((used)) long renamed[3] __asm__("renamed.llvm.123") = { 1 };
        __attribute__((weak)) int maybe(void) { return 2; }
        int boot_only __attribute__((section(".init.data"))) = 3;
        short each __attribute__((section(".percpu"))) = 4;
        """,
    "fs": TWIN.format("char *text") + "int anchor(void) { return 5; }"}
LAYOUT = f"""SECTIONS {{
    . = {BASE:#x};
    .text : {{ _text = .; _stext = .; *(.text*) _etext = .; }}
    .rodata : {{ *(.rodata*) }}
    .note.gnu.build-id : {{ *(.note.gnu.build-id) }}
    .data : {{ _sdata = .; *(.data .data.rel*) }}
    .data..percpu : {{ __init_begin = .; __per_cpu_start = .; *(.percpu) __per_cpu_end = .; }}
    .init.data : {{ *(.init.data) __init_end = .; _end = .; }}
}}"""


class KernelWithSymbols(DwarfCases):
    def setUp(self):
        super().setUp()
        self.dir.chmod(0o755)
        self.link_image({})

    def link_image(self, more):
        banner = f'const char linux_banner[] = "Linux version {RELEASE} (me) #1 SMP\\n";'
        self.image = self.linked("vmlinux", {**SOURCES, **more, "version": banner}, "-fno-pic",
                                 "-mcmodel=kernel",
                                 link=["-static", "-T", self.write("layout", LAYOUT)])
        self.listing = [line.split() for line in run("nm", "-Sn", self.image).splitlines()]


class FromElf(KernelWithSymbols):
    def sites(self):
        return sorted(site.get("address", 0) for each in self.json("show", "twin")
                      for site in each["sites"])

    def test_addresses_and_sizes_are_those_of_nm(self):
        self.build(self.image)
        start, symbols = symbols_of(self.output.read_bytes())
        self.assertCountEqual(
            [(each.name, start + each.offset, each.size * ("sized" in each.flags))
             for each in symbols],
            [(row[-1].removesuffix(".llvm.123"), int(row[0], 16),
              int(row[1], 16) if len(row) == 4 else 0) for row in self.listing])
        self.assertEqual(self.json("info")["kernel_symbols"], len(self.listing))
        flags = {each.name: each.flags - {"sized"} for each in symbols}
        for name, expected in {"init_task": {"global"}, "__another_name": {"global", "alias"},
                               "renamed": set(), "twin": {"code"}, "each": {"global", "percpu"},
                               "maybe": {"code", "global", "weak"},
                               "boot_only": {"global", "freed"}}.items():
            self.assertEqual(flags[name], expected, name)

    def test_no_address_is_among_the_types(self):
        self.build(self.image, "--uncompressed")
        data = bytearray(self.output.read_bytes())
        twins = [int(row[0], 16) for row in self.listing if row[-1] == "twin"]
        self.assertEqual(self.sites(), twins)
        span = symbols_span(data)
        data[span] = bytes(span.stop - span.start)
        self.assertNotIn(struct.pack("<Q", BASE)[3:], data)
        self.output.write_bytes(data)
        self.assertEqual(self.sites(), [0, 0])

    def test_the_archive_is_as_private_as_the_image(self):
        for image_mode, folder_mode, is_public in [(0o644, 0o755, True), (0o640, 0o755, False),
                                                   (0o644, 0o750, False)]:
            self.image.chmod(image_mode)
            self.dir.chmod(folder_mode)
            for command in ["build", "--dwarf"], ["adopt", self.output, "--image"]:
                output = self.output if command[0] == "build" else self.dir / "adopted"
                run(CHECKED / "ctftool", *command, self.image, "-o", output, umask=0o022)
                self.assertEqual(output.stat().st_mode & 0o777, 0o644 if is_public else 0o600)

    def test_a_table_that_cannot_be_found_is_not_taken_for_none(self):
        self.build(self.image)
        self.output.write_bytes(self.output.read_bytes().replace(SYMBOLS_TAG, SYMBOLS_TAG.upper()))
        done = ctftool("-f", self.output, "info")
        self.assertEqual((done.returncode, "corrupt" in done.stderr), (2, True), done.stderr)

    def test_a_program_that_is_no_kernel_gets_none(self):
        self.build(self.linked("program", SOURCES))
        self.assertNotIn("kernel_symbols", self.json("info"))


class Adopting(KernelWithSymbols):
    def adopt(self, path, output=None):
        done = ctftool("adopt", path, "--image", self.image, "-o", output or path)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return (output or path).read_bytes()

    def test_it_gives_what_build_would_have(self):
        """Without _stext, build does not see a kernel, and leaves the addresses in the sites."""
        self.build(self.image, "--uncompressed", "--no-catalogue")
        expected = self.output.read_bytes()
        run("objcopy", "--redefine-sym", "_stext=_sorry", self.image, self.dir / "unknown")
        self.build(self.dir / "unknown", "--uncompressed", "--no-catalogue")
        details = members_of(split_details(self.output.read_bytes())[1])["shared_ctf"]
        self.assertIn(struct.pack("<Q", BASE)[3:], zlib.decompress(details[DETAILS_HEADER:]))
        self.assertEqual(self.adopt(self.output), expected)

    def test_a_table_that_is_damaged_or_withheld_is_replaced(self):
        self.build(self.image, "--uncompressed")
        whole = self.output.read_bytes()
        span = symbols_span(whole)
        for filler in b"\0", b"x":
            self.output.write_bytes(whole[:span.start] + filler * len(whole[span]) +
                                    whole[span.stop:])
            self.assertEqual(self.answer("sizeof", "task_struct"), "24\n")
            self.assertEqual(self.adopt(self.output), whole)

    def test_a_sound_archive_in_place_is_not_written(self):
        self.build(self.image)
        before = os.stat(self.output).st_ino
        self.adopt(self.output)
        self.assertEqual(os.stat(self.output).st_ino, before)

    def test_released_and_foreign_archives_keep_every_type(self):
        self.build(self.image)
        symbols = symbols_of(self.output.read_bytes())
        for released in (ROOT / "tests/host/released").glob("*.ctfa"):
            for path in (shutil.copy(released, self.dir / "own"),
                         self.write("foreign", without_details(released.read_bytes()))):
                before = ctftool("-f", path, "dump").stdout
                recorded = json.loads(ctftool("-f", path, "info", "--json").stdout)
                if "build_id" in recorded:
                    self.image_with_id(recorded["build_id"])
                self.assertEqual(symbols_of(self.adopt(path)), symbols)
                self.assertEqual(ctftool("-f", path, "dump").stdout, before)
                self.assertIn("struct", before)

    def image_with_id(self, text):
        old = run("readelf", "-n", self.image).split()[-1]
        self.image.write_bytes(self.image.read_bytes().replace(bytes.fromhex(old),
                                                               bytes.fromhex(text)))

    def test_a_table_binds_an_archive_that_has_no_build_id(self):
        self.build(self.linked("program", SOURCES))
        self.output.write_bytes(without_details(self.output.read_bytes()))
        self.adopt(self.output)
        self.image_with_id("12" * 20)
        done = ctftool("adopt", "--dry-run", self.output, "--image", self.image)
        self.assertEqual(done.returncode, 1, done.stderr)

    def test_the_installed_archive_has_one_form(self):
        self.link_image({"large": "".join(f"struct s{i} {{ long a; }} v{i};" for i in range(500))})
        installed = self.write(f"{RELEASE}/kernel/vmlinux.ctfa", "")
        self.build(self.image, "--uncompressed")
        plain = self.output.read_bytes()
        self.build(self.image)
        self.assertLess(len(self.output.read_bytes()), len(plain) / 2)
        self.assertEqual(self.adopt(self.output, installed), plain)
        run(CHECKED / "ctftool", "build", "--dwarf", self.image, "-o", installed)
        self.assertEqual(installed.read_bytes(), plain)


class FromKallsyms(Cases):
    def table_of(self, symbols, *options):
        types = Btf()
        types.add(STRUCT, "core", 8, ("a", types.integer("long int", 8), 0))
        image = bytes(64) + kallsyms_of(*zip(*symbols), *options) + types.pack()
        run(CHECKED / "ctftool", "build", "--image", self.write("image", image), "-o",
            self.dir / "out")
        return {each.name: each for each in symbols_of((self.dir / "out").read_bytes())[1]}

    def test_every_layout_and_encoding(self):
        for encoding, comes_first, count in [(encoding, comes_first, count)
                                             for encoding in ENCODINGS
                                             for comes_first in (False, True)
                                             for count in (300, 301)]:
            per_cpu = 0 if encoding == "absolute per-CPU" else BASE + 0x9000
            data = "T" if encoding == "from itself" else "D"
            symbols = sorted([
                ("T_stext", BASE), ("T_text", BASE),
                *((f"t{prefix}f{i}", BASE + 32 * i + 32 - 16 * bool(prefix))
                  for i in range(count) for prefix in ("__pfx_", "")), *[("tlast", BASE + 0x3ff0)]
                * (count % 2), ("T_etext", BASE + 0x4000), (f"{data}_sdata", BASE + 0x8000),
                (f"{data}jiffies", BASE + 0x8010), (f"{data}jiffies_64", BASE + 0x8010),
                (f"{data.lower()}foo.llvm.123", BASE + 0x8018), ("D__per_cpu_start", per_cpu),
                ("Drunqueues", per_cpu + 64), ("D__per_cpu_end", per_cpu + 128),
                ("B_end", BASE + 0xa000)], key=lambda symbol: symbol[1])
            with self.subTest(encoding, comes_first=comes_first, count=count):
                table = self.table_of(symbols, encoding, comes_first)
                self.assertEqual(
                    {name: each.offset + BASE * ("absolute" not in each.flags)
                     for name, each in table.items()},
                    {name[1:].removesuffix(".llvm.123"): address for name, address in symbols
                     if "__pfx_" not in name})
                self.assertEqual([table[name][2:] for name in ("f7", "jiffies", "jiffies_64")],
                                 [(16, {"code"}), (8, {"global"}), (8, {"global", "alias"})])
                self.assertEqual(table["_etext"].size, 0)
                self.assertIn("percpu", table["runqueues"].flags)
