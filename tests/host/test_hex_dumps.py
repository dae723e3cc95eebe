# SPDX-License-Identifier: GPL-2.0-or-later
"""Random bytes, through each real tool and each prefix, come back the same or are refused."""

import json
import random
import struct
import subprocess

from support import BUILD, CHECKED, Cases, run

ROUNDS = 6
PREFIXES = ["", "> ", ">> ", ">", "    ", "\t", "[{n:5}.{n:06}] ", "[  12.{n:06}][ T{n}] ", "# ",
            "Dec 12 10:11:{n:02} ab kernel: ", "2026-12-31T07:15:08.{n:06}+00:00 db1 kernel: ",
            "<4>[ 1.{n:06}] e1000e 0000:00:1f.6 eth0: ", "> [ 1.{n:06}] ", "// ", "| "]
# The text of these always settles the order.
SETTLED = ["xxd -g1", "xxd -g1 -c8", "xxd -u -g1", "hexdump -C", "hexdump -Cv", "hexdump -v",
           "od -Ax -tx1", "od -Ax -tx1z", "od -Ax -tx2", "od -Ax -tx4z", "od -Ax -tx8",
           "od -v -tx1", "od -v -x", "od -v -Ad -tx4", "od -v -An -tx1", "xxd -i"]
OTHERS = ["xxd", "xxd -a", "xxd -p", "xxd -e", "xxd -g4", "xxd -g8", "xxd -o 4096", "hexdump",
          "od -tx1", "od -x", "od -Ad -tx1", "od -v -An -tx2", "od -v -An -tx8"]
NOT_HEX = ["od", "od -b", "od -tu1", "od -td2", "od -tu4", "xxd -b", "hexdump -d", "hexdump -b"]


def random_bytes(chance):
    alphabet = chance.choice([bytes(range(256)), b"\0\0\0\1\x10\x20\x99\xff", b"0a1f :|>.<*\0"])
    data = bytes(chance.choices(alphabet, k=8 * chance.randint(2, 6)))
    return data[:16] + bytes(chance.choice([0, 0, 48, 112])) + data[16:]


def behind(prefix, text):
    return "".join(prefix.format(n=n) + line for n, line in enumerate(text.splitlines(True), 8))


def capture(data):
    """A pcap file with one packet, of a link type that is for private use."""
    return struct.pack("<IHHiIII4I", 0xa1b2c3d4, 2, 4, 0, 0, 65535, 147,
                       1, 0, *[len(data)] * 2) + data


class DumpCases(Cases):
    def setUp(self):
        super().setUp()
        self.types = self.compile("typedef unsigned char u8; u8 one;")
        self.chance = random.Random(28)

    def decode(self, text, size, program=BUILD):
        """Returns the bytes, or None for a refusal."""
        done = subprocess.run([program / "ctftool", "-f", self.types, "decode", "--json",
                               f"u8[{size}]"], input=text, text=True, capture_output=True)
        if done.returncode:
            self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
            self.assertRegex(done.stderr, r"\Actftool: .*\n\Z")
            return None
        self.assertEqual(done.stderr, "", text)
        return bytes(json.loads(done.stdout))

    def check(self, data, text, is_settled=True):
        plain = self.decode(text, len(data), CHECKED)
        self.assertIn(plain, [data] if is_settled else [data, None], text)
        for prefix in PREFIXES[1:]:
            self.assertEqual(self.decode(behind(prefix, text), len(data)), plain,
                             behind(prefix, text))
        return plain is not None


class HexDumps(DumpCases):
    def test_programs_that_dump_files(self):
        taken = []
        for command in SETTLED + OTHERS:
            for _ in range(ROUNDS):
                data = random_bytes(self.chance)
                data += data[:self.chance.choice([0, 0, 1, 3, 5])] * ("-An" not in command)
                text = run(*command.split(), input=data, text=False).decode()
                taken.append(self.check(data, text, command in SETTLED))
                self.assertEqual(self.decode(f"$ {command} file\n{text}$ \n", len(data)), data,
                                 f"{command}\n{text}")
        self.figures = f"{sum(taken)} of {len(taken)} read with no heading, and the rest refused"

    def test_other_bases_are_refused(self):
        for command in NOT_HEX:
            for _ in range(ROUNDS):
                data = random_bytes(self.chance)
                text = run(*command.split(), input=data, text=False).decode()
                self.assertFalse(self.check(data, text, False), text)

    def test_packets(self):
        for command in "tcpdump -x -r", "tcpdump -X -r", "tshark -x -r":
            for _ in range(2):
                data = random_bytes(self.chance)
                path = self.write("packet", capture(data).replace(b"\x93\0\0\0", b"\x65\0\0\0", 1))
                self.check(data, run(*command.split(), path, errors="replace"))

    def test_gdb(self):
        data = random_bytes(self.chance)
        program = self.compile(f"unsigned char buffer[] = {{{str(list(data))[1:-1]}}};", "data")
        for letter, size in zip("bhwg", (1, 2, 4, 8)):
            for base in "xd":
                command = f"x/{len(data) // size}{base}{letter} &buffer"
                text = run("gdb", "-nx", "-batch", program, "-ex", command)
                for form in text, text.expandtabs(), f"(gdb) {command}\n{text}(gdb) \n":
                    self.assertEqual(self.check(data, form, base == "x"), base == "x")

    def test_a_missing_row_is_noticed(self):
        data = self.chance.randbytes(64)
        for command in SETTLED[:-2] + ["xxd"]:
            rows = run(*command.split(), input=data, text=False).decode().splitlines(True)
            self.assertIsNone(self.decode("".join(rows[:1] + rows[2:]), 48), command)
        self.assertIsNone(
            self.decode("00: 01 00 00 00 00 00 00 00\n10: 02 00 00 00 00 00 00 00", 16))

    def test_no_byte_is_taken_for_a_prefix_or_a_heading(self):
        for text in ["Code: 48 89 e5 <0f> 0b 11 22 33", "01 02 03 ?? 05 06 07 08", "01, 02, 03, 04",
                     "{0x1, 0x2, 0x3, 0x4, 0x50, 0x60, 0x70, 0x80", "0" * 59 + "\n01020304ff",
                     "ab" * 30 + "\n" + "0" * 59 + "\n01020304ff",
                     "0x601040 <buf>:\t0x0001\t0x002\n0x601044 <buf+4>:\t0x0003\t0x0004"]:
            self.assertIsNone(self.decode(text, 4, CHECKED), text)

    def test_kasans_shadow_is_refused(self):
        row = "ffff888003c1e0{:02x}: fa fb fb fb fb fb fb fb fc fc fc fc fc fc fc fc\n"
        for text in [">" + row.format(0), row.format(0), f" {row.format(0)}>{row.format(0x80)}"]:
            self.assertFalse(self.check(bytes(16), text, False))
