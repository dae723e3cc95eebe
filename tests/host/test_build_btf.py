# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build from BTF, and ctftool install."""

import json
import lzma
import os
import pty
import subprocess

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with, modinfo
from support import CHECKED, Cases, ask, core_program, ctftool, mutation, run

RELEASE = "6.99.0-test"


class FromBtf(Cases):
    def setUp(self):
        super().setUp()
        self.base = Btf()
        self.long = self.base.integer("long int", 8)
        self.core = self.base.add(btf.STRUCT, "core", 16, ("a", self.long, 0),
                                  ("b", self.long, 64))
        self.output = self.dir / "out.ctfa"

    def vmlinux(self):
        return elf_with(self, "vmlinux", {".BTF": self.base.pack()},
                        f'char banner[] = "Linux version {RELEASE} (me)";')

    def module(self, name, own="own", release=RELEASE, base=None):
        types = Btf(base or self.base)
        types.add(btf.STRUCT, own, 24, ("core", self.core, 64))
        return elf_with(self, name, {
            ".BTF": types.pack(),
            ".modinfo": modinfo(name.split("/")[-1][:-3], release)})

    def build(self, *arguments):
        done = ctftool("build", *arguments, "-o", self.output)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def test_what_ctf_cannot_hold_is_kept(self):
        add = self.base.add
        add(btf.ENUM, "tiny", 1, ("TINY", 200))
        add(btf.ENUM, "high", 4, ("HIGH", 0xfffffffe))
        add(btf.ENUM, "low", 4, ("LOW", -2), flag=True)
        add(btf.ENUM64, "wide", 8, ("WIDE", -128, -1), ("BIG", 1, 2))
        add(btf.ENUM64, "deep", 8, ("DEEP", 0, -3), flag=True)
        add(btf.ENUM, "later", 4)
        add(btf.STRUCT, "bits", 16, ("a", self.long, 3 << 24 | 5),
            ("whole", self.long, 64 << 24 | 64), flag=True)
        tagged = add(btf.PTR, "", add(btf.TYPE_TAG, "user", self.core))
        callback = add(btf.PTR, "", add(btf.FUNC_PROTO, "", 0, ("", tagged)))
        for name, first in ("f", "from"), ("g", "to"):
            function = add(btf.FUNC, name, add(
                btf.FUNC_PROTO, "", callback, (first, callback), ("p", tagged),
                ("", 0)))
        add(btf.DECL_TAG, "kfunc", function, fixed=[-1])
        add(btf.DATASEC, ".data..percpu", 16,
            (add(btf.VAR, "each", self.core, fixed=[1]), 0, 16))
        self.build("--btf", self.write("raw", self.base.pack()))

        self.assert_answers(self.output, {
            "sizeof/tiny": 1, "sizeof/wide": 8, "value/HIGH": 0xfffffffe,
            "value/LOW": -2, "value/WIDE": (1 << 64) - 128,
            "value/wide.BIG": (2 << 32) + 1, "value/DEEP": -3 << 32,
            "sizeof/later": "ENODATA", "bits/bits.a": "5 3",
            "offsetof/bits.whole": "EDOM",
            "func/g": "void (*g(void (*to)(struct core *), struct core *p, "
                      "...))(struct core *);"})
        self.assertIn("per-CPU", ask(self.output, ["/var/each"])["/var/each"])
        self.assertRegex(ctftool("-f", self.output, "show", "jiffies").stderr,
                         "BTF, which has per-CPU variables but no ordinary")

    def test_a_signed_char_has_its_sign_though_pahole_gave_none(self):
        chars = [(name[0], self.base.add(btf.INT, name, 1, fixed=[8]), 8 * number)
                 for number, name in enumerate(["signed char", "unsigned char"])]
        self.base.add(btf.STRUCT, "chars", 2, *chars)
        self.build("--image", self.vmlinux())
        done = ctftool("-f", self.output, "decode", "--json", "chars",
                       self.write("bytes", b"\xff\xff"))
        self.assertEqual(json.loads(done.stdout), {"s": -1, "u": 255})

    def test_btf_with_a_layout_section_is_read_in_every_form(self):
        for order in "<>":
            packed = self.base.pack(btf.layout_of(), order)
            own = Btf(self.base)
            own.add(btf.STRUCT, "own", 24, ("core", self.core, 64))
            elf_with(self, "mods/m.ko", {".BTF": own.pack(btf.layout_of(), order)})
            for image in (self.write("raw", packed), elf_with(self, "elf", {".BTF": packed}),
                          self.write("flat", bytes(64) + packed + b"rest")):
                with self.subTest(order=order, form=image.name):
                    warnings = self.build("--image", image, "--modules", self.dir / "mods")
                    self.assertEqual(warnings, "")
                    self.assert_answers(self.output, {"offsetof/own.core.b": 16}, "m")

    def test_an_unknown_kind_is_refused_by_its_number(self):
        # In five bits, as older headers read it, 34 is a pointer.
        for kind in 0, 20, 34, 127:
            whole, split = Btf(), Btf(self.base)
            for types in whole, split:
                types.add(kind, "", types.integer("int", 4))
            layout = btf.layout_of(128)
            message = f"its BTF has a type of kind {kind}, which"
            done = ctftool("build", "--btf", self.write("raw", whole.pack(layout)),
                           "-o", self.output)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
            elf_with(self, "mods/m.ko", {".BTF": split.pack(layout)})
            self.assertRegex(self.build("--btf", self.vmlinux(), "--modules", self.dir / "mods"),
                             f"skipped .*m.ko: {message}")

    def test_a_count_of_more_than_16_bits_is_right_or_refused(self):
        self.base.add(btf.ENUM, "vast", 4, *[("", 0)] * 65536, ("LAST", 7))
        done = ctftool("build", "--btf", self.write("raw", self.base.pack()), "-o", self.output)
        if done.returncode:
            self.assertIn("65537 members, too many for this libbpf", done.stderr)
        else:
            self.assert_answers(self.output, {"value/LAST": 7})

    def test_modules_of_every_compression_and_built_in_ones(self):
        self.module("mods/kernel/plain.ko")
        run("xz", self.module("mods/kernel/fs/with-xz.ko"))
        run("gzip", self.module("mods/kernel/with_gz.ko"))
        run("zstd", "--rm", self.module("mods/kernel/with_zst.ko"))
        self.module("mods/kernel/replaced.ko", own="old")
        self.module("mods/updates/replaced.ko")
        self.write("mods/modules.builtin", "kernel/fs/built-in.ko\n")
        (self.dir / "mods/build").symlink_to(self.dir)
        arguments = "--btf", self.vmlinux(), "--modules", self.dir / "mods"

        self.assertEqual(self.build(*arguments), "")
        for name in "plain", "with_xz", "with_gz", "with_zst", "replaced":
            self.assert_answers(self.output, {"offsetof/own.core.b": 16}, name)
        self.assert_answers(self.output, {"sizeof/core": 16}, "built_in")
        first = self.output.read_bytes()
        self.build(*arguments)
        self.assertEqual(self.output.read_bytes(), first)

    def test_a_bad_module_is_skipped_with_a_warning(self):
        other, cyclic, dangling = Btf(), Btf(self.base), Btf(self.base)
        other.integer("x", 8)
        other.integer("y", 8)
        cyclic.add(btf.TYPEDEF, "t", cyclic.first_id)
        dangling.add(btf.PTR, "", 999)
        good = self.module("mods/good.ko")
        self.module("mods/old.ko", release="5.0")
        self.module("mods/foreign.ko", base=other)
        self.write("mods/text.ko", "text")
        self.write("mods/short.ko", good.read_bytes()[:200])
        self.write("mods/cut.ko.xz", lzma.compress(good.read_bytes())[:-40])
        elf_with(self, "mods/bare.ko", {})
        elf_with(self, "mods/cyclic.ko", {".BTF": cyclic.pack()})
        elf_with(self, "mods/dangling.ko", {".BTF": dangling.pack()})

        warnings = self.build("--image", self.vmlinux(),
                              "--modules", self.dir / "mods")
        causes = {"old": "built for Linux 5.0", "foreign": "another kernel",
                  "text": "not an ELF", "short": "truncated",
                  "cut": "truncated", "bare": "no BTF", "cyclic": "itself",
                  "dangling": "corrupt"}
        for name, cause in causes.items():
            self.assertRegex(warnings, rf"skipped \S*/{name}\.ko.*{cause}")
            self.assert_answers(self.output, {"sizeof/core": "ENOENT"}, name)
        self.assertEqual(len(warnings.splitlines()), len(causes))
        self.assert_answers(self.output, {"sizeof/own": 24}, "good")

    def test_a_bad_source_is_refused(self):
        raw = self.write("raw", self.base.pack())
        for arguments, message in [
                (["--image", self.write("text", "text")], "no BTF found"),
                (["--btf", self.write("cut", self.base.pack()[:-5])], "corrupt"),
                (["--btf", self.module("m.ko")], "a module's BTF"),
                (["--btf", raw, "--modules", raw], "Not a directory"),
                (["--btf", raw, "--modules", self.dir / "no"], "No such file"),
                (["--btf", raw, "--tree", self.dir], "only one of")]:
            done = ctftool("build", *arguments, "-o", self.output)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
        self.assertFalse(self.output.exists())

    def test_progress_shows_on_a_terminal(self):
        self.module("mods/m.ko")
        ours, theirs = pty.openpty()
        subprocess.run([CHECKED / "ctftool", "build", "--btf",
                        self.vmlinux(), "--modules", self.dir / "mods",
                        "-o", self.output], stderr=theirs, check=True)
        self.assertIn(b"of 1 modules", os.read(ours, 999))
        os.close(ours)
        os.close(theirs)

    def test_damage_to_the_details_causes_no_memory_error(self):
        self.base.add(btf.ENUM64, "wide", 8, ("WIDE", 1, 2))
        self.base.add(btf.FUNC, "f", self.base.add(btf.FUNC_PROTO, "", 0,
                                                   ("p", self.long)))
        self.build("--btf", self.vmlinux())
        for how in mutation(), "starve":
            self.assertRegex(run(*core_program("damage"), how, self.output),
                             r"^[1-9]\d* opened, [1-9]\d* refused")
        data = self.output.read_bytes().replace(b"kctf\2", b"kctf\3")
        self.assert_refused(self.write("newer", data), "format 3 is unknown")

    def install(self, module, *arguments):
        return ctftool("install", module, *arguments, "-o", self.output)

    def test_installed_btf_stands_alone_with_only_what_it_needs(self):
        self.base.add(btf.STRUCT, "unrelated", 0)
        self.install(self.module("m.ko"), "--image", self.vmlinux())
        self.assert_answers(self.output, {"offsetof/own.core.b": 16,
                                          "sizeof/unrelated": "ENOENT"})

    def test_a_distilled_base_gives_forwards_that_the_kernel_completes(self):
        distilled = Btf()
        distilled.add(btf.STRUCT, "core", 16)
        own = Btf(distilled)
        own.add(btf.STRUCT, "own", 24, ("core", 1, 64))
        self.install(elf_with(self, "m.ko", {
            ".BTF": own.pack(), ".BTF.base": distilled.pack(),
            ".modinfo": modinfo("m", RELEASE)}))
        installed = self.output.rename(self.dir / "m.ctf")
        self.build("--btf", self.vmlinux())
        self.assertEqual(ctftool("-f", installed, "--parent", self.output,
                                 "offsetof", "own.core.b").stdout, "16\n")

    def test_installed_ctf_has_the_modules_own_symbols(self):
        self.install(elf_with(
            self, "m.ko", {".modinfo": modinfo("m", RELEASE)},
            "struct s { int a[2][3]; } v; int theirs(void);"
            "int mine(void) { return theirs(); }", "-gctf"))
        self.assert_answers(self.output, {
            "offsetof/s.a[1][0]": 12, "func": "mine", "var/v": "struct s v;"})

    def test_install_refuses_what_it_cannot_describe(self):
        for module, arguments, message in [
                (self.write("text.ko", "text"), [], "not a kernel module"),
                (elf_with(self, "a.ko", {".modinfo": modinfo("../a", "1")}),
                 [], "not a kernel module"),
                (elf_with(self, "b.ko", {".modinfo": modinfo("b", RELEASE)}),
                 [], "neither BTF nor CTF"),
                (self.module("c.ko"), [], "name that kernel with --image"),
                (self.module("d.ko", release="5.0"),
                 ["--image", self.vmlinux()], "built for Linux 5.0")]:
            done = self.install(module, *arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(message, done.stderr)
