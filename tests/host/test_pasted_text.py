# SPDX-License-Identifier: GPL-2.0-or-later
"""Text as people paste it gets the answer of its clean form."""

import json

from host.fake_tree import merge
from support import Cases, ctftool, without_comments

KERNEL = """
struct common { short family; int daddr; };
struct sock { long lock; struct common common; struct { struct common peers[2]; } more; };
struct mm;
struct task { char pad[28]; int decimal; long gap; int hex; char rest[124]; struct mm *mm; };
struct rq { int lock; struct task *curr; } runqueues, all[4];
struct both { char c; }; long both;
enum state { IDLE, BUSY = 28, GONE = 0xa8 } state;
long vfs_read(struct task *task, int count) { return count; }
int status_show(int of_vmlinux) { return 0; }
"""
MODULE = "struct own { long a, b; } own; static __attribute__((used)) void status_show(char *s) {}"


class PastedText(Cases):
    def setUp(self):
        super().setUp()
        self.path = merge(self, [KERNEL], {"my_fs": [MODULE]})

    def outcome(self, *arguments):
        done = ctftool("-f", self.path, *arguments)
        return done.returncode, done.stdout, done.stderr

    def assert_same(self, clean, *pasted):
        """Each pasted form is a whole command line; "|" parts its words."""
        expected = self.outcome(*clean.split())
        self.assertEqual((expected[0], expected[2]), (0, ""), clean)
        self.assertTrue(expected[1])
        for line in pasted:
            self.assertEqual(self.outcome(*line.split("|")), expected, line)

    def test_lines_of_a_backtrace(self):
        self.assert_same("show vfs_read", *(f"show|{line}" for line in [
            "vfs_read+0x1c/0x80", " ? vfs_read+0x1c/0x80", "[  123.456789]  vfs_read+0x1c/0x80\r",
            "[  123.456789][ T1234] RIP: 0010:vfs_read+0x1c/0x80", "pc : vfs_read+0x1c/0x80",
            "[<ffffffff81234567>] ? vfs_read+0x1c/0x80", "[<0>] vfs_read+0x1c/0x80",
            "Dec 26 01:02:03 host kernel: [   12.345678]  ? vfs_read+0x1c/0x80",
            "[Sat Dec 26 01:02:03 2026]  vfs_read+0x1c/0x80 fs/read_write.c:565",
            "ffffffff81234567 T vfs_read", "?|vfs_read+0x1c/0x80",
            " vfs_read fs/read_write.c:613 [inline]", "RIP: 0010:vfs_read (fs/read_write.c:470)",
            "[ 1.5] ? vfs_read (./include/linux/fs.h:20 (discriminator 1) fs/read_write.c:470)",
            " #8 [ffffa2021d70f948] vfs_read at ffffffff8133e3a9", "[exception RIP: vfs_read+37]",
            "#0  vfs_read (task=0x10 <all+16>, count=3) at fs/read_write.c:470", "__pfx_vfs_read",
            "#1  0xffffffff8133e3a9 in vfs_read () at fs/read_write.c:470",
            "? __pfx_vfs_read+0x10/0x10", "vfs_read from status_show+0x5c/0xd0",
            "[<c0123456>] (vfs_read) from [<c0123400>] (status_show+0x5c/0xd0)",
            "vfs_read <-status_show", "0xffffffff8133e3a9 <vfs_read+12>"]))

    def test_a_name_from_thin_lto_is_the_sources_and_no_clone(self):
        renamed = "vfs_read.llvm.12345678901234567890"
        for command in "show", "find", "show --json":
            self.assert_same(f"{command} vfs_read", *(
                f"{command.replace(' ', '|')}|{line}" for line in [
                    renamed, f"{renamed}+28", f"RIP: 0010:{renamed}+0x1c/0x80",
                    f"ffffffff81234567 t {renamed}"]))
        self.assert_same("show runqueues", "show|runqueues.llvm.7")
        self.assertEqual(without_comments(self.outcome("show", "both.llvm.7")[1]), "long int both;")
        for clone in "vfs_read.specialized.1.llvm.7", "vfs_read.llvm.7.cold", "vfs_read.llvm.":
            self.assertIn(f"{clone} is a compiler's clone",
                          self.outcome("show", f"{clone}+0x1c/0x80")[1])

    def test_a_frames_module_chooses_the_view(self):
        self.assertIn("status_show(char *)", self.outcome("show", "-m", "my_fs", "status_show")[1])
        self.assert_same(
            "show -m my_fs status_show", "show|status_show+0x1c/0x80 [my_fs]",
            "show|status_show+0x1c/0x80|[my_fs]", "show|status_show [my_fs]",
            "show|[ 1.5] RIP: 0010:status_show+0x1c/0x80 [my_fs 0123abcd]",
            "show|ffffffffc0123000 t status_show\t[my_fs]", "show|my_fs:status_show",
            "show|#8 [ffffa2021d70f948] status_show at ffffffffc033e3a9 [my_fs]",
            "show|status_show (fs/my_fs/main.c:10) my_fs",
            "show|-m|my-fs|status_show+0x1c/0x80 [my_fs]")

    def test_a_frame_that_is_unclear_is_refused(self):
        for arguments, status, message in [
                (["status_show+0x1c/0x80 [absent]"], 1, "absent: no such module"),
                (["-m", "vmlinux", "status_show+0x1c/0x80 [my_fs]"], 2, "but -m names vmlinux"),
                (["vfs_read+0x1/0x8\n status_show+0x1/0x8"], 2, "several frames"),
                (["vfs_read a.c:1 [inline]\n status_show+0x1/0x8 a.c:9"], 2, "several frames"),
                (["#0  vfs_read () at a.c:1\n#1  status_show () at a.c:9"], 2, "several frames")]:
            got = self.outcome("show", *arguments)
            self.assertEqual(got[:2], (status, ""))
            self.assertIn(message, got[2])

    def test_a_frame_shows_that_the_module_has_a_function_of_its_own(self):
        self.assertIn("The type is vmlinux's; the module's may differ",
                      self.outcome("show", "vfs_read+0x1c/0x80 [my_fs]")[1])

    def test_declarations_and_calls(self):
        self.assert_same("show struct task", "show|struct task *task;", "show|struct task {",
                         "show|\tconst struct task __rcu *next; /* later */", "show|struct task *",
                         "show|`struct\u00a0task`", "show|\u201cstruct task\u201d")
        self.assert_same("show vfs_read", "show|vfs_read()", "show|vfs_read(task, 3);",
                         "show|static long vfs_read(struct task *task, int count)")
        self.assert_same("sizeof task*", "sizeof|struct task *task;")

    def test_operators_as_c_has_them(self):
        self.assert_same("sizeof task", "sizeof(struct task)", "sizeof|(struct task)",
                         "sizeof(struct|task);", "sizeof struct task")
        self.assert_same("offsetof task.mm", "offsetof(struct task, mm)",
                         "offsetof(struct|task,|mm)", "offsetof|task|mm", "offsetof|struct|task|mm",
                         "offsetof|task->mm", "offsetof|struct task -> mm")
        self.assertIn("pointer", self.outcome("offsetof", "rq->curr->mm")[2])

    def test_ways_to_name_a_module(self):
        self.assert_same("sizeof -m my_fs own", "sizeof|my_fs:own", "sizeof|struct my-fs:own",
                         "sizeof|my_fs:struct own", "sizeof|-m|my_fs.ko|own",
                         "sizeof|-m|[my_fs]|own", "sizeof|-m|/lib/modules/1/my-fs.ko.xz|own")

    def test_show_takes_a_path(self):
        self.assertRegex(self.outcome("show", "task.mm")[1],
                         r"^struct mm \*mm; +/\* +168 +8 \*/\n$")
        self.assert_same("show task.mm", "show|task->mm", "show|struct task.mm")
        shown, = json.loads(self.outcome("show", "--json", "sock.common.daddr")[1])
        self.assertEqual((shown["kind"], shown["name"], shown["bit_offset"]),
                         ("member", "daddr", 96))
        self.assertEqual(without_comments(self.outcome("show", "vfs_read.isra.0")[1]),
                         "long int vfs_read(struct task *, int);")

    def test_hex_answers(self):
        for arguments, answer in {"offsetof task.mm": "0xa8", "sizeof task": "0xb0",
                                  "bits task.hex": "0x140 0x20", "value BUSY": "0x1c"}.items():
            self.assertEqual(self.outcome("-x", *arguments.split()), (0, f"{answer}\n", ""))

    def test_a_variable_stands_for_its_type_unless_a_type_has_the_name(self):
        self.assert_answers(self.path, {
            "offsetof/runqueues.curr": 8, "sizeof/runqueues": 16, "sizeof/all": 64,
            "offsetof/all[2].curr": 40, "at/runqueues+8": "curr", "sizeof/both": 1,
            "sizeof/struct runqueues": "ENOENT", "sizeof/runqueues *": "ENOENT",
            "sizeof/vfs_read": "ENOENT", "offsetof/all[4].curr": "ERANGE"})

    def test_numbers_from_an_oops(self):
        self.assert_same("at task+0x28", *(f"at|{line}" for line in [
            "task+0000000000000028", "task+050", "task+0x28(%rdi)", "task|mov 0x28(%rdx),%rax",
            "struct task|[rdi+0x28]", "task|ldr x0, [x1, #40]", "task|CR2: 00000028 [ext4]",
            "task|[rdi + 0x28]",
            "task|CR2: 0000000000000028 CR3: 0000000104ef2000",
            "task|BUG: kernel NULL pointer dereference, address: 0000000000000028"]))
        self.assert_same("at task+0xa8", "at|task+00000000000000a8", "at|task+A8", "at|task|0xa8")
        self.assert_same("value state 0xa8", "value|state|00000000000000a8",
                         "value|state|mode:0xa8")
        for line, message in {"task+0028": "octal or hex", "task+00000050": "octal or hex",
                              "task -0x8(%rbp)": "negative", "task [rbp - 0x8]": "negative",
                              "task at:10000028": "eight digits",
                              "task 0x1 0x2": "several"}.items():
            self.assertRegex(str(self.outcome("at", line)), rf"^\(2, '', .*{message}")
        self.assert_answers(self.path, {"at/task+034": "decimal", "at/task+028": "EINVAL",
                                        "at/task+0000000000000028": "hex", "at/task+a8": "EINVAL"})

    def test_a_member_that_lies_deeper_is_suggested(self):
        status, _, errors = self.outcome("offsetof", "sock.daddr")
        self.assertEqual(status, 1)
        self.assertIn("did you mean common.daddr, more.peers[0].daddr?", errors)
