# SPDX-License-Identifier: GPL-2.0-or-later
"""Flags and hex dumps, judged by the kernel's own words: printk, /proc and events' formats."""

import re
import shutil

from guest.kernels import kernel
from guest.qemu import HERE
from guest.relay import GuestCases, only_if_thorough
from host.test_hex_dumps import DumpCases
from support import BUILD, once, run

# The kernel defines these, but its table for %pe may lack them.
UNKNOWN_TO_PRINTK = {"-ENOGRACE": "-531", "-ENOPARAM": "-519", "-EFTYPE": "-134"}


@once
def hang_program(chosen):
    path = chosen.work / "hang"
    run(chosen.machine.compiler, "-static", "-pthread", HERE / "hang.c", "-o", path)
    return path


def hanging_files(chosen):
    return {"hang.sh": HERE / "hang.sh", "hang": hang_program(chosen)}


def parts_of(text):
    """Returns the names, and the bits that have none."""
    words = text.split("|")
    return ({word for word in words if word and not word[0].isdigit()},
            sum(int(word, 16) for word in words if word[:1].isdigit()))


def plain(name):
    """As printk spells it. It gives a field of 0 too, and one name for the machine's own bit."""
    name, _, number = re.sub("^(VM|PG)_", "", name).lower().partition("=")
    name = {"pat": "arch_1", "arm64_bti": "arch_1"}.get(name, name).replace("_read", "read")
    return name if not number else f"{name}={int(number, 0)}" if int(number, 0) else None


@only_if_thorough("6_1", "arm64", "kmemleak")
class Flags(GuestCases, DumpCases):
    def judge(self, name):
        self.stock = kernel(name)
        output = self.run_script(self.stock, "flags", {
            "values.sh": HERE / "values.sh", "dummy.ko": self.stock.module("dummy"),
            self.stock.archive_place: self.stock.full_archive, **hanging_files(self.stock)}).output
        self.relay_checks(f"{name}.flags", output)
        self.check_printk(re.findall(r"judge (\w+) (\S*) (\S+)\n", output))
        self.check_events(output)
        dumps = re.findall(r"(?s)dump of (\w+)\n(.*?)[^\n]*end of the dump", output)
        self.assertEqual(len(dumps), 24)
        for number, (data, text) in enumerate(dumps if name == "6.12" else []):
            # Only the text, an address or a group of one byte can settle the order.
            self.check(bytes.fromhex(data), re.sub(r"(?m)^\[.*?\] ", "", text),
                       number < 15 or number % 3 == 1)

    def check_printk(self, lines):
        self.assertGreater(len(lines), 450)
        for what, theirs, ours in lines:
            if what == "errno":
                self.assertIn(theirs, [ours, UNKNOWN_TO_PRINTK.get(ours)])
                continue
            their_names, their_rest = parts_of(re.sub(r".*\(|\)", "", theirs))
            our_names, our_rest = parts_of(ours)
            their_names, our_names = ({plain(name) for name in names} - {None}
                                      for names in (their_names, our_names))
            self.assertLessEqual(their_names, our_names, (theirs, ours))
            # Each name that only kctf has stands for a bit that printk leaves in hex.
            self.assertEqual(len(our_names - their_names),
                             (their_rest & ~our_rest).bit_count(), (theirs, ours))

    def check_events(self, output):
        pairs = re.findall(r'{ ?([\d()<ULx ]+), "((?:TCP|AF|I)_\w+)" ?}', output)
        self.assertGreater(len(pairs), 20)
        for value, name in pairs:
            what = {"T": "tcp_state", "A": "address_family", "I": "inode.i_state"}[name[0]]
            self.assertEqual(run(BUILD / "ctftool", "-f", self.stock.full_archive, "flags", what,
                                 eval(re.sub("[UL]", "", value))), f"{name}\n")

    def test_6_12(self):
        self.judge("6.12")

    def test_6_1(self):
        self.judge("6.1")

    def test_newest(self):
        self.judge("newest")

    def test_arm64(self):
        self.judge("arm64")

    def test_bpftool(self):
        stock, bpftool = kernel("6.12"), shutil.which("bpftool", path="/usr/sbin")
        values = [self.chance.randbytes(size) for size in (3, 8, 16, 17, 40)]
        output = self.boot(stock, "mount -t bpf none /mnt\n" + "".join(f"""
            bpftool map create /mnt/m{number} type array key 4 value {len(value)} entries 1 name m
            bpftool map update pinned /mnt/m{number} key 0 0 0 0 value hex {value.hex(" ")}
            echo '# bpftool map dump'; bpftool map dump pinned /mnt/m{number}
            """ for number, value in enumerate(values)),
            {"bin/bpftool": bpftool, **stock.machine.libraries_of(bpftool)}).output
        for value, text in zip(values, re.findall(r"(?s)# bpftool.*?Found 1 element\n", output),
                               strict=True):
            self.check(value, text)

    def test_kmemleak(self):
        data = self.chance.randbytes(32)
        output = self.boot(kernel("debug"), f"""
            . /checks.sh
            insmod /kctf_leaker.ko bytes={",".join(map(str, data))}
            until grep -m 1 -A 6 -B 3 '{data[:4].hex(" ")}' /sys/kernel/debug/kmemleak; do
                sleep 3; echo scan >/sys/kernel/debug/kmemleak
            done
            sleep 6; for word in scan scan clear; do echo $word >/sys/kernel/debug/kmemleak; done
            """).output
        self.check(data, re.search(r"(?s)unreferenced object.*backtrace.*\+0x.*?\n", output)[0])
