# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build --headers on Debian's kernels, judged by their compilers."""

import json
import re

from guest.kernels import kernel
from guest.relay import GuestCases
from support import BUILD, ROOT, ask, ctftool, run

WELL_KNOWN = """TASK_INTERRUPTIBLE GFP_KERNEL O_CLOEXEC S_IRUSR PF_KTHREAD EINVAL SIGKILL CLONE_VM
    AF_INET6 PAGE_SIZE HZ VM_READ""".split()


def listed(archive, kinds):
    return json.loads(run(BUILD / "ctftool", "-f", archive, "list", "--json", "--kind", kinds))


def includes():
    text = (ROOT / "tools/ctftool/builder/headers/header_list.c").read_text()
    return [f"#if __has_include(<{folder}/{name}.h>)\n#include <{folder}/{name}.h>\n#endif"
            for folder, names in re.findall(r'(?s){ "([\w/]+)", (.*?) },', text)
            for name in names.replace('"', "").split()]


class RealHeaders(GuestCases):
    def declarations(self, archive, names):
        """Those that C could be given again: they have no numbered or anonymous type."""
        replies = ask(archive, (f"/{kind}/{name}" for kind, name in names))
        return [text.split(";")[0] for text in replies.values()
                if not re.search(r"{|___\d|unknown|per-CPU", text)]

    def check(self, name):
        stock = kernel(name)
        plain, full = stock.archive, stock.full_archive
        macros = listed(full, "macro")
        had = {each["name"] for each in listed(plain, "var,func")}
        added = [(each["kind"], each["name"]) for each in listed(full, "var,func")
                 if each["name"] not in had]
        replies = ask(full, (f"/{kind}/{name}" for kind, name in added))
        added = [each for each, text in zip(added, replies.values())
                 if "source: catalogue" not in text]
        variables = {name for kind, name in added if kind == "var"}
        declarations = self.declarations(full, [*added, ("func", "memcpy")])

        self.write("judge.c", "\n".join([
            *includes(),
            *(f"_Static_assert((u64)({each['name']}) == {each['value'] % (1 << 64)}ULL && "
              f"sizeof({each['name']}) == {each['size']} && "
              f"((typeof({each['name']}))-1 < 0) == {int(each['is_signed'])});" for each in macros),
            *(f"#undef {name}" for _, name in added), "#undef memcpy",
            *(f"extern {text};" for text in declarations), ""]))
        # CTF has no address spaces.
        self.write("Kbuild", "obj-y := judge.o\nccflags-y := -w -fsyntax-only -D__seg_gs=\n")
        run(*stock.in_build_system, "make", "-s", "-C", stock.kdir, f"M={self.dir}", "judge.s",
            env={"PATH": "/usr/bin"})

        growth = full.stat().st_size - plain.stat().st_size
        self.figures = (f"{len(variables)} variables, {len(added) - len(variables)} functions, "
                        f"{len(macros)} macros, {len(declarations)} declared again; "
                        f"{growth} bytes with the catalogue's")
        self.assertLessEqual({"jiffies", "init_task", "init_net"}, variables)
        self.assertEqual([query for query, reply in ask(full, (
            f"/value/{name}" for name in WELL_KNOWN)).items() if not reply.isdigit()], [])
        self.assertGreater(len(variables), 950)
        self.assertGreater(len(declarations), 0.9 * len(variables))
        self.assertGreater(len(macros), 15000)
        self.assertLess(growth, 1_000_000)

    def test_612(self):
        self.check("6.12")

    def test_61(self):
        self.check("6.1")

    def test_newest(self):
        self.check("newest")

    def test_arm64(self):
        self.check("arm64")

    def test_another_kernels_headers_are_refused(self):
        stock, other = kernel("6.12"), kernel("6.1")
        # The second has no release to compare, so only its layouts show it.
        for source, message in [(["--image", stock.image], "headers are for Linux 6.1"),
                                (["--btf", stock.kdir / "vmlinux"], "is not the kernel's")]:
            done = ctftool("build", *source, "--headers", other.kdir, "-o", self.dir / "out")
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)

    def test_in_the_guest(self):
        stock = kernel("6.12")
        self.run_cases(stock, "headers",
                       {"full": stock.full_archive, "other": kernel("6.1").archive})
