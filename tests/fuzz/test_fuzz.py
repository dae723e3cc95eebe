# SPDX-License-Identifier: GPL-2.0-or-later
"""A short pass from a fixed seed; or with KCTF_FUZZ_SECONDS, a campaign."""

import os
import re
import subprocess

from fuzz import seeds
from host import samples
from support import BUILD, Cases

SECONDS = os.environ.get("KCTF_FUZZ_SECONDS")
# Campaigns build on each other, and leave their findings, here.
KEPT = BUILD / "fuzz/kept"


class Fuzz(Cases):
    def run_target(self, target, *arguments):
        """Returns how many inputs there were, and how many were accepted."""
        KEPT.mkdir(exist_ok=True)
        done = subprocess.run(
            [BUILD / "fuzz" / target, f"-artifact_prefix={KEPT}/{target}-",
             "-timeout=25", "-rss_limit_mb=2048", *arguments],
            env={**os.environ, "KCTF_FIXTURE": seeds.fixture(self)},
            capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stderr[-6000:])
        counts = re.search(r"kctf: (\d+) inputs, (\d+) accepted", done.stderr)
        edges = re.findall(r"DONE +cov: (\d+)", done.stderr)
        self.figures = counts[0][6:] + "".join(f", {count} edges" for count in edges)
        return int(counts[1]), int(counts[2])

    def fuzz(self, target, runs, *options):
        paths = [self.write(f"seeds/{number}", seed)
                 for number, seed in enumerate(getattr(seeds, target)(self))]
        if target == "files":
            self.assertEqual(self.run_target(target, *paths), (len(paths),) * 2)
        corpus = KEPT / target if SECONDS else self.dir / "corpus"
        corpus.mkdir(parents=True, exist_ok=True)
        length = [f"-max_total_time={SECONDS}"] if SECONDS else [f"-runs={runs}", "-seed=1"]
        _, accepted = self.run_target(target, *length, *options, corpus, self.dir / "seeds")
        self.assertGreater(accepted, 2 * len(paths))

    def fuzz_grammar(self, target):
        self.fuzz(target, 40000, "-max_len=4200",
                  f"-dict={self.write('words', seeds.dictionary())}")

    def test_files(self):
        self.fuzz("files", 4000, "-max_len=16384")

    def test_types(self):
        self.fuzz("types", 1500, "-max_len=2048")

    def test_queries(self):
        self.fuzz_grammar("queries")

    def test_accessors(self):
        self.fuzz_grammar("accessors")

    def test_reports(self):
        self.fuzz("reports", 3000, "-max_len=4096", "-close_fd_mask=1")

    def test_a_change_within_a_compressed_dict_gets_past_zlib(self):
        seed = seeds.stored_dict(samples.parent("gnu_v3"))
        changed = seed.replace(b"sample", b"simple")
        self.assertTrue(seed[3] & 1 and changed != seed)
        self.assertEqual(self.run_target("files", self.write("changed", changed)), (1, 1))
