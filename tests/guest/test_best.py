# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build --best, in a mount namespace that has a made-up kernel installed."""

import shutil
import subprocess

from host import btf_writer as btf
from host.btf_writer import Btf
from host.dwarf_cases import RELEASE, DwarfCases
from host.fake_headers import fake_headers
from support import CHECKED, run, with_installed


class Best(DwarfCases):
    def setUp(self):
        super().setUp()
        types = Btf()
        types.add(btf.STRUCT, "core", 8, ("a", types.integer("long int", 8), 0))
        self.debug = self.dir / f"debug/boot/vmlinux-{RELEASE}"
        self.debug.parent.mkdir(parents=True)
        run("objcopy", "--only-keep-debug", self.kernel({"a": "struct core { long a; } core;"}),
            self.debug)
        run("objcopy", "--strip-debug", "--add-section", f".BTF={self.write('btf', types.pack())}",
            self.dir / "vmlinux")
        module = self.module("m", "short own[2][3];")
        twin = self.write(f"debug/lib/modules/{RELEASE}/kernel/m.ko.debug", module.read_bytes())
        run("objcopy", "--only-keep-debug", twin)
        run("objcopy", "--strip-debug", module)
        self.headers = fake_headers(self, {"kernel.h": "#define HZ 250\n"})

    def build_best(self):
        """Returns the sources, and what it said."""
        done = subprocess.run(with_installed(
            self.dir, RELEASE, self.dir / "debug", self.headers,
            [CHECKED / "ctftool", "build", "--best", "--image", self.dir / "vmlinux", "--modules",
             self.dir / "modules", "-o", self.output]), capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.json("info")["sources"], done.stderr

    def test_debug_files_and_headers_are_used(self):
        self.assertEqual(self.build_best(), (["dwarf", "headers"], ""))
        self.assert_answers(self.output, {"sizeof/own[1]": 6, "value/HZ": 250}, "m")
        self.assertEqual(self.json("info")["release"], RELEASE)

    def test_those_of_another_build_are_left_out(self):
        shutil.copy(self.linked("other", {"b": "int other;"}), self.debug)
        fake_headers(self, {}, version="#2 SMP")
        sources, said = self.build_best()
        self.assertEqual(sources, ["btf"])
        self.assertRegex(said, r"left out /usr/lib/debug/boot/vmlinux.* by its build ID\n"
                               r".*left out the headers .* for another build")

    def test_a_rebuilt_module_does_not_get_the_old_ones_dwarf(self):
        run("objcopy", "--strip-debug", self.module("m", "long own;"))
        self.assertIn("m.ko: it has neither DWARF nor BTF", self.build_best()[1])

    def test_damaged_dwarf_gives_way_to_btf(self):
        run("objcopy", "--update-section", f".debug_abbrev={self.write('zeros', bytes(9))}",
            self.debug)
        sources, said = self.build_best()
        self.assertEqual(sources, ["btf", "headers"])
        self.assertRegex(said, r"using BTF rather than /usr/lib/debug/.*: its DWARF is damaged")
