# SPDX-License-Identifier: GPL-2.0-or-later
"""The manual's examples, on Debian's 6.12 kernel. Numbers must be exact, unless listed here."""

import os
import re
import shlex
import textwrap

from guest.kernels import kernel
from guest.relay import GuestCases
from guest.test_flags import hanging_files
from support import BUILD, ROOT, once, run

END_MARK = "=== end of an example ==="
ANY_NUMBER = "<number>"
# What differs from one boot to the next. test_values.py and test_tracer.py judge these.
PASSING = re.compile(r"(?m)^ *\d+(?= \w+: [$c])|^ *429\d{7}$|"
                     r"(?:(?<=refcnt = )|(?<=nr_running = )|(?<=nr_switches = )|"
                     r"(?<=curr->pid = ))\d+|\d+(?=, .comm = .hang)")
# The build that the manual's numbers are from. An update of the kernel may change those below.
MANUALS_BUILD = "6.12.122+"
SIZES = {"9792": "task_struct", "3456": "rq", "176": "vm_area_struct", "1592": "bdev_inode",
         "488": "loop:loop_device", "992": "xfs:xfs_inode"}
OFFSETS = {"2584": ("task_struct", "pid_links", 2 * 16 + 8), "0xba0": ("task_struct", "comm", 0),
           "80": ("inode", "i_size", 0)}


def page(name):
    return (ROOT / "Documentation" / name).read_text()


def section(name, title):
    return re.search(rf"(?ms)^{title}\n=+\n(.*?)^\w[^\n]*\n=+\n", page(name))[1]


def sessions(text, prompt):
    """Returns (command, output) for each line that starts with the prompt."""
    indent = re.escape(prompt[:-2])
    return re.findall(rf"(?m)^{re.escape(prompt)}(.*)\n((?:{indent}[^$#`\n].*\n)*)", text)


@once
def layout_numbers():
    """Returns what pahole gives for each number in SIZES and OFFSETS."""
    stock = kernel("6.12")

    def describe(name):
        module, _, tag = name.rpartition(":")
        vmlinux = stock.kdir / "vmlinux"
        files = [vmlinux]
        if module:
            files = [f"--btf_base={vmlinux}", stock.work / f"pahole-{module}.ko"]
            files[1].write_bytes(stock.module(module))
        return run("pahole", "-F", "btf", "-C", tag, *files)

    numbers = {number: re.search(r"size: (\d+)", describe(name))[1]
               for number, name in SIZES.items()}
    for number, (tag, member, within) in OFFSETS.items():
        offset = int(re.search(rf"\b{member}\S*; +/\* +(\d+)", describe(tag))[1]) + within
        numbers[number] = hex(offset) if "x" in number else str(offset)
    return numbers


def for_this_build(text):
    return re.sub(r"\w+", lambda word: layout_numbers().get(word[0], word[0]), text)


class Manual(GuestCases):
    def assert_like(self, output, expected, command):
        """In the expected output, "..." is anything."""
        expected = for_this_build(PASSING.sub(ANY_NUMBER, textwrap.dedent(expected)))
        pattern = ".*".join(re.escape(" ".join(piece.split())).replace(ANY_NUMBER, r"\d+")
                            for piece in expected.split("..."))
        self.assertRegex(" ".join(output.split()), f"^{pattern}$", command)

    def test_a_wrong_number_fails(self):
        self.assert_like(for_this_build("2584"), "2584", "an offset")
        for output, expected in ("999", "2584"), ("3265", "3264"), ("size: 41", "size: 40"):
            with self.assertRaises(AssertionError):
                self.assert_like(output, expected, "a wrong number")

    def test_layouts_are_paholes(self):
        if not self.stock.release.startswith(MANUALS_BUILD):
            self.skipTest(f"the manual's numbers are of {MANUALS_BUILD}, which has been updated")
        self.assertEqual(layout_numbers(), {number: number for number in [*SIZES, *OFFSETS]})

    def shell(self, command):
        return run("sh", "-c", f"exec 2>&1; {command}", cwd=self.dir,
                   env={"PATH": f"{self.dir}/bin:{os.environ['PATH']}"})

    def setUp(self):
        super().setUp()
        self.stock = kernel("6.12")
        self.write("bin/ctftool", f"""#!/bin/sh
            [ "$1" = diff ] || set -- -f '{self.stock.full_archive}' "$@"
            exec '{BUILD}/ctftool' "$@"
            """).chmod(0o755)

    def test_ctftools_sessions(self):
        for series in "6.1", "6.12":
            (self.dir / f"{series}.ctfa").symlink_to(kernel(series).archive)
        examples = [example for path in (ROOT / "Documentation").glob("*.rst")
                    for example in sessions(path.read_text(), "    $ ")]
        for command, expected in examples:
            self.assert_like(self.shell(f"{for_this_build(command)}; true"), expected, command)
        self.assertGreater(len(examples), 15)
        self.assertIn("void memcpy(void);",
                      run(BUILD / "ctftool", "-f", self.stock.archive, "show", "memcpy"))
        self.figures = f"{len(examples)} examples"

    def test_pasted_text(self):
        pairs = re.findall(r"(?m)^``(.*?)`` +``(.*)``$", section("ctftool.rst", "Pasted text"))
        for pasted, clean in pairs:
            self.assertEqual(self.shell(f"ctftool {pasted}"), self.shell(f"ctftool {clean}"))
        self.assertGreater(len(pairs), 10)

    def test_in_the_guest(self):
        """Queries and expressions must be accepted, and sessions must give what is shown."""
        queries = re.findall(r"``([a-z][^`]+)``", section("queries.rst", "Grammar"))
        expressions = [text for cell in re.findall(r"(?m)^``.*?``(?=  )",
                                                   section("api.rst", "Expressions"))
                       for text in re.findall(r"``(.*?)``", cell)]
        readme = re.search(r"(?s)```\n(.*)```", (ROOT / "README.md").read_text())[1]
        examples = [
            *((f"cat vmlinux/sizeof/{shlex.quote(query)}", ANY_NUMBER) for query in queries),
            ("insmod /kctf_holder.ko 'type=file*'", ""),
            *((f"echo -n {shlex.quote(text)} >/sys/module/kctf_holder/parameters/expression", "")
              for text in expressions),
            *sessions(readme, "# "),
            ("rmmod kctf_trace 2>/dev/null; cd /", ""),
            *sessions(page("tutorial.rst"), "    # ")]
        self.run_examples(examples)
        self.assertIn("u8[16]", queries)
        self.assertGreater(len(expressions), 6)

    def test_values(self):
        expressions = [text for cell in re.findall(r"(?m)^``.*?``(?=  )",
                                                   section("values.rst", "Expressions"))
                       for text in re.findall(r"``(.*?)``", cell)]
        # test_oops.py has the one that needs an oops.
        recipes = [each for each in sessions(page("tasks.rst"), "    # ") if "oops" not in each[0]]
        self.run_examples([
            ("insmod /kctf_values.ko; cd /; mount -t ctfvalues none /sys/kernel/ctf/values", ""),
            (". /hang.sh", ""),
            *sessions(page("values.rst"), "    # "), *recipes,
            *((f"cat {shlex.quote(text)} >/tmp/value; grep -c . /tmp/value; grep '<' /tmp/value",
               ANY_NUMBER) for text in expressions)])
        self.assertGreater(len(expressions), 14)
        self.assertGreater(len(recipes), 8)

    def run_examples(self, examples):
        script = "".join(f"{command}\necho {END_MARK}\n" for command, _ in examples)
        outputs = self.boot(self.stock, f". /checks.sh; load\n{script}", {
            self.stock.archive_place: self.stock.full_archive, **hanging_files(self.stock),
            "kmod/samples/kctf_trace.ko": self.stock.work / "kmod/samples/kctf_trace.ko"
        }).output.split(END_MARK)
        for (command, expected), output in zip(examples, outputs[:-1], strict=True):
            self.assert_like(output, expected, command)
        self.figures = f"{len(examples)} examples"
