# SPDX-License-Identifier: GPL-2.0-or-later
"""The compiler is the oracle for random types. KCTF_SEEDS sets how many."""

import os
import re

from host.fake_tree import merge
from host.random_types import Generator
from support import Cases, ask

SEEDS = range(int(os.environ.get("KCTF_SEEDS", 6)))


class RandomTypes(Cases):
    def assert_at_finds_each_member(self, path, expected):
        wanted = {}
        for query, answer in expected.items():
            question, member_path = query.split("/")
            if question == "bits":
                name, member = member_path.split(".", 1)
                start = int(answer.split()[0])
                wanted.setdefault(f"/at/{name}+{start // 8}",
                                  []).append(member)
        for query, reply in ask(path, wanted).items():
            for member in wanted[query]:
                self.assertRegex(reply, rf"(?m)^{re.escape(member)}($|[.[])",
                                 query)

    def test_objects_and_merged_archives_agree_with_the_compiler(self):
        total = nested = 0
        for seed in SEEDS:
            generator = Generator(seed)
            expected = generator.measure(self)
            total += len(expected)
            nested += sum("][" in query for query in expected)
            compiled = self.compile(generator.types(), "types")
            with self.subTest(seed=seed, form="object"):
                self.assert_answers(compiled, expected)
                self.assert_at_finds_each_member(compiled, expected)
            with self.subTest(seed=seed, form="merged"):
                self.assert_answers(
                    merge(self, ["int x;"], {"mod": [generator.types()]}),
                    expected, "mod")
        self.assertGreater(nested, 0)
        self.figures = f"{total} answers, {nested} through a[i][j]"
