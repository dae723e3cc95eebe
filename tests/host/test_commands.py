# SPDX-License-Identifier: GPL-2.0-or-later
"""list, find, header, diff and the conventions that all commands share."""

import json
import os
import pty
import signal
import subprocess

from host import btf_writer, samples
from host.ctf_writer import UNION, UNKNOWN, Dict
from host.fake_tree import merge
from host.header_checks import check_header
from host.random_types import Generator
from support import CHECKED, ROOT, Cases, ctftool, run, without_comments

KERNEL = """
typedef int pid_t;
enum mode { READ = 1, WRITE = 4, SYNC = 8 }; enum state { IDLE, BUSY, GONE = -1 };
struct node { struct node *next; };
struct task { pid_t pid; char pad[70]; struct { struct node links[2]; } in; };
struct waiter { struct task **tasks; int count; };
struct hidden *handle;
int wake(struct task *task) { return 0; }
"""


class Commands(Cases):
    def setUp(self):
        super().setUp()
        self.path = merge(self, [KERNEL], {
            "one": ["struct hidden { int a; };"],
            "two": ["struct hidden { long b; }; struct only { char c; };"]})

    def text(self, *arguments, status=0):
        done = ctftool("-f", self.path, *arguments)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def names(self, *arguments):
        return [line.split("\t")[1]
                for line in self.text("list", *arguments).splitlines()]

    def test_list_filters(self):
        for arguments, names in {
                "wa*": "waiter wake", "wa* --kind func": "wake",
                "--size 16": "waiter", "--size 9-0x60": "task waiter",
                "--embeds node": "task", "--embeds pid_t": "task",
                "--points-to task": "waiter", "--kind enumerator ?E*": "READ",
                "--points-to task --kind func,struct": "waiter wake"}.items():
            self.assertEqual(self.names(*arguments.split()), names.split())
        self.assertIn("nothing", self.text("list", "--size", "3", status=1))
        self.assertIn("--size", self.text("list", "--size", "9-3", status=2))
        self.assertIn("--kind", self.text("list", "--kind", "x", status=2))

    def test_find_and_misses(self):
        self.assertRegex(self.text("find", "hidden"),
                         r"^one: struct hidden .*4 bytes: a\ntwo: .*8 bytes: b")
        for arguments, hint in {
                "sizeof only": "defined in two; choose",
                "sizeof hidden": "defined in one, two",
                "show hidden": "defined in one, two",
                "show tsak": "did you mean task?", "find Waiter": "mean waiter?",
                "offsetof task.in.lniks": "did you mean links?",
                "value mode.SINC": "did you mean SYNC?",
                "sizeof wake": "there is a func"}.items():
            self.assertIn(hint, self.text(*arguments.split(), status=1))

    def test_a_clone_shows_the_source_prototype_with_a_warning(self):
        self.assertRegex(self.text("show", "wake.isra.0+0x1c/0x80"),
                         r"wake.isra.0 .*may differ.*\nint wake\(struct task")
        self.assertEqual(self.text("show", "wake+0x1c/0x80"),
                         "int wake(struct task *);\n")

    def test_from_a_number_to_its_names(self):
        for arguments, names in {
                "mode 8": "SYNC", "enum mode 0x49": "READ|SYNC|0x40",
                "state=-1": "GONE", "1": "BUSY READ"}.items():
            self.assertEqual(self.text("value", *arguments.split()).split(),
                             names.split())
        self.assertIn("no enumerator", self.text("value", "state", "7", status=1))

    def test_show_expands_and_marks_cache_lines(self):
        text = self.text("show", "-Ex", "task")
        self.assertIn("struct node { struct node *next; } links[2];",
                      without_comments(text))
        self.assertRegex(text, r"cache line 1, from byte 0x40(?s:.*)0x50 +0x8")

    def test_json(self):
        def answer(*arguments):
            return json.loads(self.text("--json", *arguments))

        self.assertEqual(answer("sizeof", "node")["size"], 8)
        self.assertEqual(answer("offsetof", "task.in")["offset"], 80)
        self.assertEqual(answer("bits", "task.pad")["bit_size"], 560)
        self.assertEqual(answer("value", "GONE")["value"], -1)
        self.assertEqual(answer("value", "mode", "4")["names"], ["WRITE"])
        self.assertEqual(answer("at", "task+75")["paths"], [])
        self.assertEqual(answer("at", "task+5")["paths"], ["pad[1]"])
        self.assertEqual(answer("show", "waiter")[0]["members"][1], {
            "name": "count", "type": "int", "bit_offset": 64, "bit_size": 32,
            "is_bitfield": False})
        self.assertEqual(answer("show", "wake")[0]["returns"], "int")
        self.assertEqual(answer("list", "node"),
                         [{"kind": "struct", "name": "node", "size": 8}])
        self.assertEqual(answer("find", "only")[0]["module"], "two")
        self.assertIn("struct node {", answer("header", "node")["header"])
        self.assertEqual([each["role"] for each in answer("info")["dicts"]],
                         ["child", "parent", "child", "child"])
        self.assertEqual(answer("check", "-m", "one")["dicts"],
                         [{"name": "one", "faults": []}])
        self.assertRegex(self.text("info"), r"archive in an ELF(?s:.*)two +GNU v3")

    def test_completion(self):
        def complete(*words):
            return run("bash", "-c", """. "$0"; COMP_WORDS=("$@")
                COMP_CWORD=$(($# - 1)); _ctftool "$1" "${@: -1}" "${@: -2:1}"
                echo "${COMPREPLY[@]}" """, ROOT / "tools/ctftool/completion.bash",
                       CHECKED / "ctftool", "-f", self.path, *words).split()

        self.assertEqual(complete("he"), ["header"])
        self.assertEqual(complete("list", "--em"), ["--embeds"])
        self.assertEqual(complete("sizeof", "wa"), ["waiter"])
        self.assertEqual(complete("offsetof", "task.in.l"), ["task.in.links"])
        self.assertEqual(complete("-m", "two", "show", "on"), ["only"])
        self.assertEqual(complete("-m", "t"), ["two"])

    def test_colour_only_on_a_terminal_and_quiet_on_a_closed_pipe(self):
        command = [CHECKED / "ctftool", "-f", self.path, "show", "node"]
        self.assertNotIn("\033", self.text("show", "node"))
        for refusal, is_coloured in ("", True), ("1", False):
            ours, theirs = pty.openpty()
            subprocess.run(command, stdout=theirs, env={"NO_COLOR": refusal})
            self.assertEqual(b"\033[" in os.read(ours, 999), is_coloured)
            os.close(ours)
            os.close(theirs)
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE,
                              restore_signals=False)
        os.close(writer)
        self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))

    def test_each_command_has_help_with_an_example(self):
        for command in ("sizeof offsetof bits value at show list find header "
                        "diff info check dump build install").split():
            self.assertIn(f"Examples:\n  ctftool {command}",
                          ctftool(command, "--help").stdout)


class OddInput(Cases):
    def test_names_stay_text_and_values_exact(self):
        types = btf_writer.Btf()
        evil = 'x;}\033[2J"\n#error'
        wide = types.add(btf_writer.ENUM64, "int", 8, (evil, -2, -1))
        types.add(btf_writer.STRUCT, evil, 16, (evil, wide, 0), ("while", wide, 64))
        path = self.dir / "odd"
        ctftool("build", "--btf", self.write("btf", types.pack()), "-o", path)
        for command in "list", "dump", "header":
            self.assertNotIn("\033", ctftool("-f", path, command).stdout)
            json.loads(ctftool("-f", path, command, "--json").stdout)
        self.assertIn(str((1 << 64) - 2), ctftool(
            "-f", path, "--json", "show", "enum int").stdout)
        check_header(self, ctftool("-f", path, "header").stdout,
                     ["sizeof(enum int_) == 8"], {})

    def test_headers_of_random_types_keep_their_layouts(self):
        for seed in range(3):
            generator = Generator(seed)
            run("gcc", "-w", self.write("measure.c", generator.program()),
                "-o", self.dir / "measure")
            facts = [line.replace("/", "=").split("=")
                     for line in run(self.dir / "measure").splitlines()]
            placed = {query for question, query, _ in facts
                      if question == "offsetof"}
            assertions = [
                "__builtin_offsetof({}, {}) == {}".format(*query.split(".", 1), n)
                if question == "offsetof" else f"sizeof({query}) == {n}"
                for question, query, n in facts if question == "offsetof" or
                (question == "sizeof" and "." not in query)]
            check_header(
                self, ctftool("-f", self.compile(generator.types()),
                              "header").stdout, assertions,
                {query: bits for question, query, bits in facts
                 if question == "bits" and query not in placed})

    def test_a_header_for_names_has_only_what_they_need(self):
        header = ctftool("-f", self.compile(KERNEL), "header", "struct", "waiter",
                         "wake").stdout
        self.assertEqual(without_comments(header).partition("i386 ")[2],
                         "struct task; struct waiter { struct task **tasks; "
                         "int count; }; extern int wake(struct task *);")

    def test_a_header_names_things_as_queries_do(self):
        types = Dict()
        number = types.integer()
        types.enum("s", SHARED=7, CLASH=1)
        types.struct("s", 4, ("m", number, 0), kind=UNION)
        types.struct("s", 8, ("m", number, 0), ("n", number, 32))
        types.enum("", SHARED=7, CLASH=2, OTHER=3)
        path = self.write("dict", types.pack())
        self.assert_answers(path, {"sizeof/s": 8, "value/CLASH___1": 1, "value/CLASH___2": 2})
        check_header(self, ctftool("-f", path, "header").stdout, [
            "sizeof(struct s) == 8", "SHARED == 7", "CLASH___1 == 1", "CLASH___2 == 2"], {})

    def test_a_header_that_fails_midway_does_not_compile(self):
        types = Dict()
        for number in range(9000):
            types.struct(f"early{number}", 0)
        types.struct("loop", 4, ("", types.forward("loop"), 0))
        done = ctftool("-f", self.write("dict", types.pack()), "header",
                       env={"ASAN_OPTIONS": "detect_leaks=0"})
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stdout.splitlines()[-1], "^#error .*too deeply nested")

    def test_members_that_c_cannot_declare_become_padding(self):
        types = samples.parent("gnu_v3")
        types.struct("s", 32, ("vector", types.add(UNKNOWN, "unknown", 0), 0),
                     ("a", 1, 128), ("overlaps", 1, 136), ("b", 1, 192))
        check_header(self, ctftool("-f", self.write("dict", types.pack()), "header").stdout,
                     ["sizeof(struct s) == 32",
                      "__builtin_offsetof(struct s, b) == 24"], {})

    def test_diff(self):
        old = self.compile("""struct in { int a, b; }; struct same { int x; };
            struct s { int gone; struct in in; int bits:3; }; struct old {};
            enum e { A, B };""", "old")
        new = self.compile("""struct in { int b, a; }; struct same { int x; };
            struct s { long came; struct in in; int bits:4; };
            enum e { B };""", "new")
        done = ctftool("diff", old, new, "s")
        self.assertEqual((done.returncode, done.stdout.splitlines()), (1, [
            "struct s: 16 -> 24 bytes", "-\tgone: int at 0, 4 bytes",
            "-\tin: struct in at 4, 8 bytes", "+\tin: struct in at 8, 8 bytes",
            "-\tin.a: int at 4, 4 bytes", "+\tin.a: int at 12, 4 bytes",
            "-\tin.b: int at 8, 4 bytes", "+\tin.b: int at 8, 4 bytes",
            "-\tbits: int at 12:0, 3 bits", "+\tbits: int at 16:0, 4 bits",
            "+\tcame: long int at 0, 8 bytes"]))
        changes = json.loads(ctftool("diff", "--json", old, new).stdout)
        self.assertEqual({each["name"]: each["change"] for each in changes}, {
            "enum e": "changed", "struct in": "changed", "struct s": "changed",
            "struct old": "removed", "base long int": "added"})
        for arguments, status in [((old, old), 0), ((old, new, "same"), 0),
                                  ((old, new, "nosuch"), 2),
                                  ((old, self.write("x", Dict().pack()[:9])), 2)]:
            self.assertEqual(ctftool("diff", *arguments).returncode, status)
