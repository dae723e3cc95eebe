# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool's output, messages and exit status."""

import subprocess

from host.ctf_writer import Dict, archive
from support import CHECKED, Cases, ctftool, without_comments


class CommandLine(Cases):
    def setUp(self):
        super().setUp()
        self.parent, self.child = Dict(), Dict("shared_ctf")
        number = self.parent.integer()
        self.parent.struct("pair", 8, ("a", number, 0), ("b", number, 32))
        self.parent.struct("twin", 4, ("left", number, 0))
        self.parent.struct("twin", 8, ("right", number, 0))
        self.parent.enum("colour", RED=3)
        self.parent.variable("pair", self.parent.function(number))
        self.child.typedef("own_t", number)
        self.path = self.write("archive", archive({
            "shared_ctf": self.parent, "my_mod": self.child}))

    def outcome(self, *arguments):
        done = ctftool("-f", self.path, *arguments)
        return done.returncode, done.stdout, done.stderr

    def test_answers(self):
        for arguments, answer in {
                "sizeof struct pair": "8", "offsetof pair.b": "4",
                "bits pair.b": "32 32", "value RED": "3", "at pair+5": "b",
                "sizeof own_t -m my-mod": "4"}.items():
            self.assertEqual(self.outcome(*arguments.split()),
                             (0, answer + "\n", ""))

    def test_show_gives_everything_of_the_name(self):
        for name, text in {
                "pair": "struct pair { int a; int b; }; int pair(void);",
                "struct pair": "struct pair { int a; int b; };",
                "RED": "enum colour { RED = 3, };"}.items():
            self.assertEqual(without_comments(self.outcome("show", name)[1]),
                             text)

    def test_a_question_without_an_answer_exits_1(self):
        for arguments, message in {
                "sizeof own_t": "own_t: no such type",
                "offsetof pair.c": 'at "c": no such member',
                "at pair+8": "offset outside the type",
                "show absent": "absent: no such name",
                "-m absent sizeof int": "absent: no such module",
                "sizeof twin": r"ambiguous.*\n.*twin___1 .*4 bytes: left\n"
                               r".*twin___2 .*8 bytes: right\n"}.items():
            status, output, errors = self.outcome(*arguments.split())
            self.assertEqual((status, output), (1, ""), arguments)
            self.assertRegex(errors, message)

    def test_bad_usage_exits_2(self):
        for arguments, message in {
                "": "no command", "frobnicate x": "unknown command",
                "sizeof": "usage: ctftool sizeof", "sizeof int -m": "a value",
                "--nope sizeof int": "unknown option --nope",
                "-o x sizeof int": "--output does not go with sizeof",
                "offsetof pair..a": "expected a member's name"}.items():
            status, output, errors = self.outcome(*arguments.split())
            self.assertEqual((status, output), (2, ""), arguments)
            self.assertRegex(errors, message)

    def test_a_bare_child_takes_its_parent_from_another_file(self):
        child = self.write("child", self.child.pack())
        parent = self.write("parent", self.parent.pack())
        self.assertEqual(
            ctftool("-f", child, "--parent", parent, "sizeof", "own_t").stdout,
            "4\n")

    def test_a_file_can_come_through_a_pipe(self):
        done = ctftool("-f", "-", "sizeof", "pair", text=False,
                       input=self.path.read_bytes())
        self.assertEqual(done.stdout, b"8\n")

    def test_a_failed_write_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run(
                [CHECKED / "ctftool", "-f", self.path, "sizeof", "int"],
                stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space left", done.stderr)
