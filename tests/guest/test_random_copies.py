# SPDX-License-Identifier: GPL-2.0-or-later
"""Modules that repeat a made-up kernel's types with slips, judged by libbpf. No guest is booted."""

import random
import subprocess

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with
from support import BUILD, Cases, ctftool

NR_TAGS = 8
LONG = 1


def add_graph(types, links, forwards=(), changed=()):
    """Adds a struct, a pointer and a typedef for each tag. Tag i points to those in links[i]."""
    first = types.first_id + len(types.types)
    for i, targets in enumerate(links):
        if i in forwards:
            types.add(btf.FWD, f"s{i}", 0)
        else:
            types.add(btf.STRUCT, f"s{i}", 32, ("odd" if i in changed else "even", LONG, 0),
                      *[(f"p{n}", first + 3 * to + 1, 64 * n) for n, to in enumerate(targets, 1)])
        types.add(btf.PTR, "", first + 3 * i)
        types.add(btf.TYPEDEF, f"t{i}", first + 3 * i)


class RandomCopies(Cases):
    def add_file(self, name, types):
        path = elf_with(self, name, {".BTF": types.pack()})
        return f"{path.stem}\t{path}\n"

    def build(self):
        done = ctftool("build", "--image", self.dir / "vmlinux", "--modules", self.dir / "mods",
                       "-o", self.dir / "out")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def compare(self, listing):
        return subprocess.run([BUILD / "compare-with-libbpf", self.dir / "out"], input=listing,
                              text=True, stdout=subprocess.PIPE).stdout

    def test_each_view_is_as_libbpf_reads_it(self):
        def some(chance):
            return {i for i in range(NR_TAGS) if dice.random() < chance}

        for seed in range(6):
            dice, base = random.Random(seed), Btf()
            links = [dice.sample(range(NR_TAGS), dice.randrange(3)) for _ in range(NR_TAGS)]
            base.integer("long int", 8)
            for _ in range(1 + seed % 2):
                add_graph(base, links, some(0.25), some(0.1))
            listing = self.add_file("vmlinux", base)
            for i in range(25):
                own = Btf(base)
                for _ in range(1 + i % 3):
                    add_graph(own, links, some(0.2), some(0.1))
                listing += self.add_file(f"mods/m{i}.ko", own)
            self.build()
            self.assertRegex(self.compare(listing), r"\A\d{3,} types.* 0 differences", seed)

    def test_the_comparison_sees_a_wrong_fold(self):
        links = [[1], [2], []]
        base = Btf()
        base.integer("long int", 8)
        add_graph(base, links)
        add_graph(base, [[]], changed={0})
        listing = self.add_file("vmlinux", base)
        (self.dir / "mods").mkdir()
        empty = Btf(base)
        empty.add(btf.TYPEDEF, "own", LONG)
        self.add_file("mods/m.ko", empty)
        self.build()
        # The archive is as if all of these had been folded.
        own = Btf(base)
        add_graph(own, links, changed={2})
        report = self.compare(listing + self.add_file("m.ko", own))
        self.assertRegex(report, r"m: s1 \(BTF ID \d+\) differs")
        self.assertIn("m: the meaning of s0 differs", report)
