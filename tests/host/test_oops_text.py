# SPDX-License-Identifier: GPL-2.0-or-later
"""What ctftool oops says with no code at hand. guest/test_oops.py has real reports, and the flow."""

import gzip
import json

from host import pasted_reports as reports
from host.fake_tree import merge
from support import Cases, ctftool

SOURCE = """
#include <stddef.h>
struct task { int pid; char state, spare[3]; struct task *parent; };
_Static_assert(offsetof(struct task, state) == 4, "the reports fault there");
long work(struct task *task) { return task->pid; }
"""


class OopsText(Cases):
    def setUp(self):
        super().setUp()
        self.write("tree/include/config/kernel.release", "6.0.0-text\n")
        self.archive = merge(self, [SOURCE])

    def oops(self, text, *arguments):
        return ctftool("oops", "-f", self.archive, *arguments, input=text)

    def explain(self, text):
        done = self.oops(text, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def test_members_are_only_candidates(self):
        for text, cause in (reports.NULL_X86, "error code 0x2"), (reports.NULL_ARM64, "ESR 0x96000044"):
            got, = self.explain(text)
            self.assertEqual([got["fault"][key] for key in ("member", "candidates", "size", "cause")],
                             [None, ["task.state"], 1, f"{cause}: a write of a page that is not mapped"])
            self.assertEqual(got["frames"], [
                {"frame": got["fault"]["place"], "prototype": "long int work(struct task *)"},
                {"frame": got["frames"][1]["frame"]}])
            self.assertEqual([each["letter"] for each in got["taints"]], list("PDWO"))
            self.assertIn("candidates are task.state", self.oops(text).stdout)

    def test_poisons_and_error_pointers(self):
        got, = self.explain(reports.POISON)
        self.assertEqual({each["name"]: each["meaning"].split(":")[0] for each in got["registers"]}, {
            "RAX": "ERR_PTR(-ENOMEM)", "RBX": "LIST_POISON1", "RCX": "LIST_POISON2",
            "RDX": "POISON_FREE", "RSI": "ERR_PTR(-EPROBE_DEFER)"})
        self.assertEqual(got["fault"]["pointer"]["register"], "RBX")

    def test_several_in_one_file(self):
        text = "noise\n".join(reports.ALL)
        got = self.explain(text)
        self.assertEqual([each["kind"] for each in got], [
            "NULL pointer", "NULL pointer", "general protection fault", "NULL pointer", "warning",
            "KASAN", "hung task"])
        self.assertNotRegex(json.dumps(got), "unreliable|allocator")
        self.assertEqual([each["frame"] for each in got[3]["frames"]],
                         ["work+0x2a", "outer", "caller+0x71"])
        packed = self.write("log.gz", gzip.compress(text.encode()))
        self.assertEqual(self.oops("", packed).stdout, self.oops(text).stdout)

    def test_another_release_is_refused(self):
        done = self.oops(reports.NULL_X86.replace("6.0.0-text", "5.4.0-other"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("but the report is from 5.4.0-other", done.stderr)
        self.assertNotIn("task", done.stdout)

    def test_text_without_a_report(self):
        for text in "", "hello\n" * 1000, "x" * 1000000:
            done = self.oops(text)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn("has no oops", done.stderr)

    def test_what_is_echoed_is_escaped(self):
        done = self.oops(reports.HUNG.replace("cat", "\x1b]0;title\x07\x9b\u202e")
                         .replace("schedule", "sche\x9bdule"))
        self.assertIn(r"\x07\xc2\x9b", done.stdout)
        self.assertNotRegex(done.stdout + done.stderr, "[^\n -~]")
