# SPDX-License-Identifier: GPL-2.0-or-later
"""Counts what judge-flow says."""

import collections

from support import BUILD, run


class Verdicts:
    def __init__(self, *arguments):
        lines = [line.split() for line in run(BUILD / "judge-flow", *arguments).splitlines()]
        self.counts = collections.Counter(line[0] for line in lines)
        self.in_clones = collections.Counter(line[0] for line in lines if "." in line[1])
        self.total = len(lines)
        self.named = self.counts["right"] + self.counts["union"] + self.counts["wrong"]

    def __str__(self):
        return (f"{self.total} dereferences, {self.named / self.total:.1%} named, "
                f"{self.counts['right'] / self.total:.1%} as one member; "
                f"{self.counts['wrong']} wrong, {1000 * self.counts['wrong'] / self.named:.2f} in "
                f"1,000; {self.in_clones['right'] / max(1, self.in_clones.total()):.1%} right in "
                "clones")
