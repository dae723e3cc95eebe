# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool oops, on reports that real kernels made. The compiler's offsetof is the oracle."""

import json
import random
import re
import textwrap

from guest.demo import demo
from guest.faults import FOR_KASAN, OTHERS, SHAPES, STOCK, check_offsets, faults
from guest.kernels import kernel
from guest.qemu import boot, standard_files
from guest.relay import only_if_thorough
from oops.verdicts import Verdicts
from support import BUILD, ROOT, Cases, ctftool, run

SCRIPT = """
echo 0 >/proc/sys/kernel/panic_on_oops
[ ! -e /dm-mod.ko ] || insmod /dm-mod.ko
mkdir -p /tmp/modules && cp /faulty.ko /tmp/modules && insmod /faulty.ko || exit
{first}
for number in {numbers}; do
    dmesg -c >/dev/null
    sh -c "echo $number >/proc/fault"
    echo "=== case"; dmesg
done
echo "=== case"
{last}
"""
# The kernel looks for hung tasks only until its first oops.
HANG = """
echo 1 >/proc/sys/kernel/hung_task_timeout_secs
insmod /kctf.ko && insmod /kctf_judge.ko && dmesg -c >/dev/null
until grep -qs '(holder) S' /proc/[0-9]*/stat; do :; done
cat /proc/kctf_judge &
until dmesg | grep -q -i 'entry_SYSCALL\\|el0t_64_sync'; do sleep 1; done
echo 0 >/proc/sys/kernel/hung_task_timeout_secs
echo "=== case"; dmesg
"""
LIVE = """
sh -c "echo 0 >/proc/fault"
ctftool oops --json --modules /tmp/modules
"""


def in_other_forms(text):
    """Yields the text as logs and mail give it."""
    lines = re.findall(r"(?m)^\[ *(\d+)\.(\d+)\] (.*)$", text)
    for prefix in ["", "> ", ">> [{0:>5}.{1}] ", "<4>[{0:>5}.{1}] ", "[{0:>5}.{1}][  T123] ",
                   "Dec 31 07:15:08 db1 kernel: ", "Dec  1 07:15:08 db1 kernel: [{0:>5}.{1}] ",
                   "2026-12-31T07:15:08.{1}+00:00 db1 kernel: ", "[{0:>5}.{1}] db1 kernel: ",
                   "[Thu Dec 31 07:15:08 2026] ", "4,{0},{0}{1},-;",
                   "kern  :warn  : [{0:>5}.{1}] "]:
        form = "".join(f"{prefix.format(*line)}{line[2]}\n" for line in lines)
        yield form
        yield "".join(f"{piece}\n" for line in form.splitlines() for piece in textwrap.wrap(
            line, 72, break_long_words=False, break_on_hyphens=False))
        yield run("fold", "-w", "80", input=form)
    yield text.replace("\n", "\r\n")
    yield text.encode("utf-16")
    yield text.replace("] ", "] \33[0m").replace("  ", " \xa0")
    yield text.replace("\n", "\n[   99.000001] e1000e 0000:00:1f.6 eth0: link is up\n")
    yield re.sub(r"(?m)^\[.*?\] (.*)", r"Dec 31 07:15:08 db1 kernel: \1\n"
                 "Dec 31 07:15:08 db1 sshd[1]: RIP: 0010:vfs_read+0x1/0x2", text)
    yield re.sub(r"(?m)^(\[.*?\])( .*)", r"\1[ T1]\2\n\1[ C0] RAX: 0000000000000bad", text)
    half = text.index("\n", len(text) // 3) + 1
    yield f"Oops#1 Part2\n{text[:half]}".join([f"Oops#1 Part1\n{text[half:]}", ""])


@only_if_thorough("6_1", "newest")
class Oops(Cases):
    def make_reports(self, name, numbers=None, first="", last=""):
        self.kernel = kernel(name)
        self.faults = faults(self.kernel)
        self.archive = self.kernel.dwarf_archive if name == "debug" else self.kernel.full_archive
        self.write("modules/faulty.ko", self.faults.module.read_bytes())
        files = {"faulty.ko": self.faults.module}
        if name != "debug":
            stock, = self.kernel.modules.rglob("dm-mod.ko*")
            self.write(f"modules/{stock.name}", stock.read_bytes())
            files["dm-mod.ko"] = self.kernel.module("dm-mod")
        numbers = numbers or range(len(self.faults.cases) - 1)
        script = SCRIPT.format(numbers=" ".join(map(str, numbers)), first=first, last=last)
        outcome = boot(self.kernel, script, {
            **standard_files(self.kernel, archive=self.archive), **files})
        reports = outcome.output.split("=== case\n")[1:]
        self.assertGreater(len(reports), len(numbers), outcome.explain())
        return reports

    def oops(self, text, *options, with_files=True):
        files = ["--image", self.kernel.image, "--modules", self.dir / "modules"] * with_files
        return ctftool("-f", self.archive, "oops", *files, *options, text=False,
                       input=text if isinstance(text, bytes) else text.encode())

    def explain(self, text, **options):
        done = self.oops(text, "--json", **options)
        self.assertEqual(done.returncode, 0, done.stderr.decode() + str(text)[:2000])
        return [json.loads(line) for line in done.stdout.splitlines()]

    def check_cases(self, reports):
        claims = []
        # On arm64, warnings follow the last, which is a BUG.
        explained = self.explain("".join(reports))[:len(reports)]
        for (_, shape, member), got in zip(self.faults.cases[:-1], explained, strict=True):
            fault = got["fault"]
            with self.subTest(shape):
                if shape in SHAPES and SHAPES[shape][1]:
                    self.assertEqual(fault["member"], f"leaf.{member}", fault)
                    self.assertRegex(fault["pointer"]["origin"], SHAPES[shape][1])
                    self.assertEqual(fault["access"], "write" if shape == "write" else "read")
                elif shape in SHAPES:
                    self.assertIsNone(fault["member"], fault)
                elif shape in STOCK:
                    self.assertRegex(fault["member"] or fault["candidates"][0],
                                     rf"^{STOCK[shape]}\.")
                elif shape == OTHERS[0]:
                    self.assertEqual((fault["access"], fault["candidates"]), ("call", ["top.call"]))
                else:
                    self.assertIn(got["kind"], ["warning", "BUG"])
                # No header has struct dm_table.
                if fault["member"] and not re.match("poison|container|dm_", shape):
                    is_interior = shape.startswith("mutex_lock")
                    claims.append(("leaf.lock" if is_interior else fault["member"],
                                   fault["address"]))
                if shape.startswith("mutex_lock"):
                    caller = fault["callers"][0]
                    self.assertEqual([caller["argument"], caller["base_value"]],
                                     ["&top->mid->leaf->lock", "0"])
                if shape == "poison":
                    self.assertIn("POISON_FREE", fault["pointer"]["meaning"])
                self.assertIn("ssize_t vfs_write(struct file *", str(got["frames"]))
                self.assertIn("O", [each["letter"] for each in got["taints"]])
        self.assertGreater(len(claims), 14)
        check_offsets(self.kernel, claims)

    def check_forms(self, text):
        def essence(explanation):
            return [{**each, "title": None} for each in explanation]

        expected = essence(self.explain(text, with_files=False))
        for form in in_other_forms(text):
            with self.subTest(form=form[:60]):
                self.assertEqual(essence(self.explain(form, with_files=False)), expected, form)

    def check_other_builds(self, text):
        code = re.search(r"Code: .*", text)[0]
        other = re.sub(r"(?<= )[0-9a-f]", lambda digit: "01"[digit[0] == "0"], code)
        for changed in [text.replace(code, other), text.replace(self.kernel.release, "6.0.0-other"),
                        re.sub(r" #\d+", " #987", text),
                        re.sub(r"(skb_put\+\w+/0x)", r"\g<1>1", text)]:
            done = self.oops(changed, "--json")
            self.assertEqual(done.returncode, 1, changed)
            self.assertRegex(done.stderr, b"another|but the report is from")
            self.assertEqual(json.loads(done.stdout)["fault"]["member"], None)
            self.assertNotIn(b"prototype", done.stdout)
        jitted, = self.explain(text.replace("skb_put", "bpf_prog_6deef7357e7b4530_foo"))
        self.assertIn("cannot be followed", jitted["note"])
        moved, = self.explain(re.sub(r"(address:? )0000", r"\g<1>0001", text))
        self.assertIn("do not give the address", moved["fault"]["doubt"])
        self.assertIsNone(moved["fault"]["member"])

    def check_with_less(self, text):
        whole, = self.explain(text)
        bare, = self.explain(text, with_files=False)
        self.assertIsNone(bare["fault"]["member"])
        self.assertIn(whole["fault"]["member"], bare["fault"]["candidates"])
        self.assertEqual(*([frame for frame in each["frames"] if "[faulty]" not in frame["frame"]]
                           for each in (bare, whole)))
        no_archive = run(BUILD / "ctftool", "oops", "--json", "--image", self.kernel.image,
                         input=text)
        self.assertEqual(json.loads(no_archive)["fault"]["member"], whole["fault"]["member"])
        no_types = ctftool("oops", input=text)
        self.assertIn("no types of that kernel", no_types.stderr)
        self.assertRegex(no_types.stdout, r"^NULL pointer: read of \d bytes? at offset 0x")

    def judge(self, name):
        hung, *reports, live = self.make_reports(name, first=HANG, last=LIVE)
        (self.kernel.work / "reports.txt").write_text("".join(reports) + hung)
        self.check_cases(reports)
        self.assertEqual(json.loads(re.search(r"{.*", live)[0])["fault"]["member"],
                         f"leaf.{self.faults.cases[0][2]}")
        blocked = self.explain(hung)[0]
        self.assertEqual(blocked["kind"], "hung task")
        self.assertIn("ssize_t seq_read_iter(struct kiocb *", str(blocked["frames"]))
        stock = reports[len(SHAPES) + 1]
        self.check_forms(reports[0])
        self.check_other_builds(stock)
        longer = re.sub(r"(case_0\+\w+/0x)", r"\g<1>9", reports[0])
        self.assertEqual(self.oops(longer).returncode, 1)
        self.check_with_less(stock)
        return stock

    def test_6_12(self):
        text, chance = self.judge("6.12").encode(), random.Random(29)
        done = self.oops(text.replace(b"BUG: kernel NULL", b"BUG: \x9b\x07\x1b]0;x\x07"))
        self.assertNotRegex(done.stdout + done.stderr, b"[^\n -~]")
        for _ in range(10):
            damaged = bytearray(text)
            for _ in range(20):
                damaged[chance.randrange(len(text))] = chance.choice(b"0123456789abcdef <\n")
            done = self.oops(bytes(damaged))
            self.assertIn(done.returncode, (0, 1), done.stderr)
            self.assertNotRegex(done.stderr, b"Sanitizer|runtime error")

    def test_the_demo_gives_what_the_manual_shows(self):
        stock = kernel("6.12")
        shown = demo(stock, standard_files(stock, archive=stock.full_archive))
        for name in "Documentation/tasks.rst", "README.md":
            expected = re.search(r"(?m)^ *# ctftool oops\n((?: *[^#`\n].*\n)+)",
                                 (ROOT / name).read_text())[1]
            words = re.sub(r"ffff\w{12}|\+0x\w+", "...", " ".join(expected.split()))
            self.assertRegex(" ".join(shown.split()), ".*".join(map(re.escape, words.split("..."))))

    def test_arm64(self):
        self.judge("arm64")

    def test_6_1(self):
        self.judge("6.1")

    def test_newest(self):
        self.judge("newest")

    def test_the_flow_with_clones(self):
        debug = kernel("debug")
        verdicts = Verdicts(debug.dwarf_archive, debug.image, debug.kdir / "vmlinux", 3)
        self.figures = str(verdicts)
        self.assertGreater(verdicts.named / verdicts.total, 0.7, self.figures)
        self.assertLess(verdicts.counts["wrong"] / verdicts.named, 0.001, self.figures)
        self.assertGreater(verdicts.in_clones["right"] / verdicts.in_clones.total(), 0.5)

    def test_kasan(self):
        cases = faults(kernel("debug")).cases
        self.assertEqual(cases[-1][1], FOR_KASAN)
        freed, null, _ = self.make_reports("debug", [len(cases) - 1, 0])
        for text, kind, member in (freed, "KASAN", "m3"), (null, "NULL pointer", cases[0][2]):
            got, = self.explain(text)
            self.assertEqual((got["kind"], got["fault"]["member"]), (kind, f"leaf.{member}"), got)
