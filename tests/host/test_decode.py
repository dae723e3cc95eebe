# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool decode. The compiler lays the bytes out, and the real programs dump them."""

import json
import subprocess
import textwrap

from host import samples
from support import BUILD, Cases, ctftool, run

SOURCE = r"""
typedef unsigned short __be16, umode_t; typedef unsigned __be32;
typedef struct { int counter; } atomic_t;
struct in6_addr { unsigned char bytes[16]; };
struct record {
    char name[12]; __be32 saddr, seq, dma_addr, chip; __be16 port; umode_t mode;
    struct { atomic_t refs; } users; int low:3, high:9; _Bool on;
    enum { IDLE, BUSY } state; union { short whole; struct { char first, second; }; };
    struct in6_addr peer; void *failure, *none; long zeros[9]; struct { short a, b; } pairs[2];
    unsigned long long last; char tail[];
} record = {
    "a \"name\"", 0x0100007f, 0x70110100, 0x01000000, 0x02000000, 0x901f, 0100644, {{-3}}, -2, 200,
    1, BUSY, {0x0201}, {{0xfe, 0x80, [15] = 1}}, (void *)-517, 0, {}, {{1, 2}, {3, -4}}, -1ULL };
"""
AS_JSON = {
    "name": 'a "name"', "saddr": "127.0.0.1", "seq": 70000, "dma_addr": 1, "chip": 2, "port": 8080,
    "mode": "0100644", "users": -3, "low": -2, "high": 200, "on": True, "state": "BUSY",
    "whole": 513, "first": 1, "second": 2, "peer": "fe80::1", "failure": "ERR_PTR(-EPROBE_DEFER)",
    "none": None, "zeros": [0] * 9, "pairs": [{"a": 1, "b": 2}, {"a": 3, "b": -4}],
    "last": 2**64 - 1, "tail": "{...}"}


class Decode(Cases):
    def setUp(self):
        super().setUp()
        self.types, self.raw = self.compile(SOURCE), self.dir / "raw"
        run("objcopy", "-O", "binary", "-j", ".data", self.types, self.raw)

    def decode(self, contents, *arguments):
        done = ctftool("-f", self.types, "decode", *arguments or ["struct", "record"], text=False,
                       input=contents.encode() if isinstance(contents, str) else contents)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    def assert_decodes(self, contents, *options):
        status, output, errors = self.decode(contents, "--json", *options, "record")
        self.assertEqual((status, errors), (0, ""), contents)
        self.assertEqual(json.loads(output), AS_JSON, contents)

    def assert_message(self, contents, message, *arguments):
        status, output, errors = self.decode(contents, *arguments)
        self.assertEqual((status, output), (2, ""), errors)
        self.assertIn(message, errors)

    def dump(self, command):
        return run(*command.split(), self.raw)

    def test_raw_bytes(self):
        self.assert_decodes(self.raw.read_bytes())
        _, text, _ = self.decode("", "struct", "record", self.raw)
        for line in ['.name = "a \\"name\\"",', ".saddr = 127.0.0.1,", ".users = -3,",
                     ".zeros = {0, 0, 0, 0, 0, 0, 0, 0, 0},", "\t\t.b = -4\n"]:
            self.assertIn(f"\t{line}", text)
        _, text, _ = self.decode("", "-x", "--depth", "1", "record", self.raw)
        for line in ".port = 0x1f90,", ".low = 0x6,", ".pairs = {...},":
            self.assertIn(line, text)

    def test_dumps(self):
        for command in ["xxd", "xxd -a", "xxd -u", "xxd -p", "xxd -g1", "xxd -g4", "xxd -c8",
                        "xxd -e", "xxd -o 4096", "hexdump -C", "hexdump -Cv", "hexdump"]:
            self.assert_decodes(self.dump(command))
        self.assertIn("\n*\n", self.dump("hexdump -C"))

    def test_dumps_as_people_paste_and_save_them(self):
        for dump in self.dump("xxd"), self.dump("hexdump -C"):
            for changed in [dump.replace("\n", "\r\n"), textwrap.indent(dump, "\t"), dump.rstrip(),
                            f"\ufeff\n{dump}\n\n", dump.replace(" ", "\xa0"), f"```\n{dump}```\n",
                            dump.encode("utf-16"), dump.replace("\n", "  \n"),
                            dump.replace("\n", "\r")]:
                self.assert_decodes(changed)

    def test_the_kernels_prefixes(self):
        rows = [line[10:] for line in self.dump("xxd -g1").splitlines()]
        for prefix in ["[   12.{0:06}] Object   {1:x}: ", "[ 12.{0:06}][  T{0}] raw: ", "{1:x}: ",
                       "Dec 29 10:00:01 host kernel: data {0:08x}: ", "(____ptrval____): ", "  "]:
            self.assert_decodes("".join(
                prefix.format(16 * i, 0xffff888003c1e000 + 16 * i) + f"{row}\n"
                for i, row in enumerate(rows)))

    def test_groups_that_may_be_words(self):
        self.assert_message("00000000: 01020304\n", "--dump bytes or --dump words", "int")
        for line in "[ 1.5] tag: 01020304", "[ 1.5] 00000000: 01020304", "00000000: 0102 0304":
            self.assert_message(line, "--dump bytes or --dump words", "int")
        for options, line, value in [(["--dump", "bytes"], "01020304", 0x04030201),
                                     (["--dump", "words"], "01020304", 0x01020304),
                                     ([], "ffff888003c1e000: 01020304", 0x01020304),
                                     ([], "$ xxd f\n00000000: 0102 0304  ....", 0x04030201),
                                     ([], "\t0x0000:  0102 0304", 0x04030201),
                                     ([], "00000000: 4142 4344  BADC", 0x43444142)]:
            self.assertEqual(self.decode(line, *options, "int"), (0, f"{value}\n", ""), line)

    def test_text_that_may_be_raw(self):
        self.assertEqual(self.decode("word", "char[4]"), (0, '"word"\n', ""))
        self.assert_message("beef", "may be raw bytes or a hex dump", "char[4]")
        self.assertEqual(self.decode("beef", "--dump", "raw", "char[4]"), (0, '"beef"\n', ""))

    def test_damaged_dumps(self):
        lines = self.dump("xxd").splitlines(True)
        for contents, message in [
                (lines[0] + lines[2], "line 2: its offset does not follow"),
                (lines[0] + "Call Trace:\n" + lines[1], "line 2: it is not a line of a hex dump"),
                (lines[0].replace("6120", "6220"),
                 "line 1: it is not a line of a hex dump, or its text"),
                ("01 02\n01\n01 02\n", "line 3: the line before it is shorter"),
                ("Redzone: bb bb\nObject: 01 02\n", "line 2: it starts otherwise"),
                (lines[0] + "*\n", "ends with *"), ("", "no bytes"), ("\n", "no bytes")]:
            self.assert_message(contents, message)
        self.assert_message("00", "--depth is a number", "--depth", "0", "char")
        self.assert_message("00", "--dump is raw, bytes or words", "--dump", "hex", "char")

    def test_too_few_or_too_many_bytes(self):
        status, output, errors = self.decode(self.raw.read_bytes()[:16])
        self.assertEqual(status, 0)
        self.assertIn(".saddr = 127.0.0.1,\n\t.seq = <fault>,", output)
        self.assertIn("and 16 were given", errors)
        self.assertEqual(self.decode("01 00 07", "unsigned", "short")[1], "1\n")

    def test_repeats_that_are_not_needed_take_no_memory(self):
        row = "01 00 00 00 00 00 00 00  00 00 00 00 00 00 00 00  |................|"
        for size in 1 << 28, 1 << 40:
            done = subprocess.run(
                ["prlimit", f"--as={128 << 20}", BUILD / "ctftool", "-f", self.types, "decode",
                 "long[5]"], input=f"00000000  {row}\n*\n{size:08x}\n", text=True,
                capture_output=True)
            self.assertEqual(done.stdout, "{1, 0, 1, 0, 1}\n", done.stderr)
            self.assertIn(f"and {size} were given", done.stderr)
        self.assert_message(f"00000000  {row}\n*\n00001008\n", "does not follow", "long")

    def test_the_other_byte_order_is_refused(self):
        self.types = self.write("foreign", samples.in_elf("gnu_v3", ">", 64))
        self.assert_message("00 00 00 01", "other byte order", "int")
