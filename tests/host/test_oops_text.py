# SPDX-License-Identifier: GPL-2.0-or-later
"""What ctftool oops says with no code at hand. guest/test_oops.py has real reports."""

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
PREFIXES = [
    "[   14.100000] ", "[Dec31 08:22] ", "[  +0.000363] ", "[Do Dez 31 07:15:08 2026] ",
    "[Thu Dec 31 07:15:08 2026 <    0.000363>] ", "2026-12-31T07:15:08,100000+00:00 ",
    "Dec 31 07:15:08 kernel: ", "déc. 31 07:15:08 db1 kernel: ", "12月 31 07:15:08 db1 kernel: ",
    "Thu 2026-12-31 07:15:08 +03 db1 kernel: ", "[   14.100000 <    0.000363 >] db1 kernel: ",
    "Thu Dec 31 07:15:08 2026 kern.warn kernel: [   14.100000] ", "<4> [14.1] ",
    "Dec 31 07:15:08 10.0.0.1 [   14.100000] ", "6.0.0-text,4,12,14100000,-;",
    "[2026-12-31 07:15:08] [   14.100000] ", "07:15:08.123 <4>[   14.100000] ",
    "kern.log:[   14.100000] "]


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
        for text, cause in [(reports.NULL_X86, "error code 0x2"),
                            (reports.NULL_ARM64, "ESR 0x96000044")]:
            got, = self.explain(text)
            self.assertEqual(
                [got["fault"][key] for key in ("member", "candidates", "size", "cause")],
                [None, ["task.state"], 1, f"{cause}: a write of a page that is not mapped"])
            self.assertEqual(got["frames"], [
                {"frame": got["fault"]["place"], "prototype": "long int work(struct task *)"},
                {"frame": got["frames"][1]["frame"]}])
            self.assertEqual([each["letter"] for each in got["taints"]], list("PDWO"))
            self.assertIn("candidates are task.state", self.oops(text).stdout)

    def test_poisons_and_error_pointers(self):
        got, = self.explain(reports.POISON)
        meanings = {each["name"]: each["meaning"].split(":")[0] for each in got["registers"]}
        self.assertEqual(meanings, {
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

    def test_prefixes_change_nothing(self):
        for text in reports.NULL_X86, reports.NULL_ARM64:
            forms = ["".join(f"{prefix}{line}\n" for line in text.splitlines())
                     for prefix in PREFIXES]
            forms.append("debian login: " + forms[0])
            forms.append("[    1.000000] eth0: link is up\n" + text)
            expected = self.explain(text)
            for form, got in zip(forms, self.explain("".join(forms)), strict=True):
                self.assertEqual([got], expected, form)

    def test_pstores_records_of_two_boots(self):
        texts = reports.NULL_X86, reports.POISON
        records = "".join("Oops#1 Part1\nRIP: 0010{2}Oops#1 Part2\n{0}".format(
            *text.partition("RIP: 0010")) for text in texts)
        self.assertEqual(self.explain(records), self.explain("".join(texts)))

    def test_a_report_takes_nothing_from_the_next(self):
        stall = reports.WARNING.partition("work+0x9/0x20\n")[2]
        counter, _, hung, _ = self.explain(
            f"BUG: Bad rss-counter state\nrcu: INFO: rcu_sched self-detected stall on CPU\n{stall}"
            f"{reports.HUNG}a invoked oom-killer: order=0\nCall Trace:\n dump_header+0x1/0x2\n")
        self.assertEqual((counter["fault"], counter["frames"]), ({"member": None}, []))
        self.assertEqual(hung, self.explain(reports.HUNG)[0])

    def test_code_without_a_symbol_is_no_bad_call(self):
        got, = self.explain(reports.NULL_X86.replace("work+0x9/0x20", "0xffffffffc0a01234"))
        self.assertEqual(got["fault"]["access"], "write")

    def test_an_address_that_is_cut_short_is_not_believed(self):
        got, = self.explain(reports.NULL_X86[:58])
        self.assertNotIn("address", got["fault"])
        self.assertIn("does not name its kernel", got["note"])

    def test_another_release_is_refused(self):
        for other in "5.4.0-other", "-------  ---  5.14.0-427.el9_4.x86_64":
            done = self.oops(reports.NULL_X86.replace("6.0.0-text", other))
            self.assertEqual(done.returncode, 1)
            self.assertIn(f"but the report is from {other.split()[-1]}", done.stderr)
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
