# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the test_*.py files of some directories, and counts every case."""

import argparse
import collections
import os
import sys
import unittest

from support import ROOT, Cases


class Reporter(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.counts = collections.Counter()

    def report(self, outcome, name, detail=""):
        self.counts[outcome] += 1
        label = {"passed": "ok", "failed": "FAIL", "skipped": "skip"}[outcome]
        machine = os.environ.get("KCTF_MACHINE")
        print(f"{label:4} {f'{machine}: ' if machine else ''}{name}", flush=True)
        for line in detail.splitlines():
            print(f"     {line}", flush=True)

    def addSuccess(self, test):
        # A test that only relays a guest's cases is not a case itself.
        if not getattr(test, "relayed", False):
            self.report("passed", test.id(), getattr(test, "figures", ""))

    def addFailure(self, test, err):
        self.report("failed", test.id(), self._exc_info_to_string(err, test))

    addError = addFailure

    def addSubTest(self, test, subtest, err):
        if err:
            self.addFailure(subtest, err)

    def addSkip(self, test, reason):
        self.report("skipped", f"{test.id()}: {reason}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", metavar="DIRECTORY[:MACHINE]")
    parser.add_argument("-k", action="append", default=[], metavar="WORD",
                        help="run only the tests with WORD in their name")
    arguments = parser.parse_args()

    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in arguments.k] or None
    reporter = Cases.reporter = Reporter()
    for suite in arguments.suites:
        directory, _, os.environ["KCTF_MACHINE"] = suite.partition(":")
        loader.discover(ROOT / "tests" / directory,
                        top_level_dir=ROOT / "tests").run(reporter)

    counts = reporter.counts
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
