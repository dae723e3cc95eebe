# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build --uncompressed."""

import json

from host import btf_writer as btf
from host.btf_writer import Btf, elf_with, modinfo
from support import CHECKED, ROOT, Cases, ctftool, run

RELEASE = "6.99.0-test"
# Enough to make a dict worth compressing.
NR_STRUCTS = 500


class Uncompressed(Cases):
    def setUp(self):
        super().setUp()
        base = Btf()
        long = base.integer("long int", 8)
        for i in range(NR_STRUCTS):
            base.add(btf.STRUCT, f"in_vmlinux_{i}", 16, ("a", long, 64))
            base.add(btf.FUNC, f"f{i}", base.add(btf.FUNC_PROTO, "", long, (f"param_{i}", long)))
        own = Btf(base)
        for i in range(NR_STRUCTS):
            own.add(btf.STRUCT, f"in_module_{i}", 24, ("b", long, 128))
        self.image = elf_with(self, "vmlinux", {".BTF": base.pack()},
                              f'char banner[] = "Linux version {RELEASE} (me)";')
        elf_with(self, "modules/mod.ko", {".BTF": own.pack(), ".modinfo": modinfo("mod", RELEASE)})

    def build(self, *options):
        path = self.dir / f"out{len(options)}.ctfa"
        run(CHECKED / "ctftool", "build", "--image", self.image, "--modules", self.dir / "modules",
            "-o", path, *options)
        return path

    def test_only_the_parent_is_stored_as_it_is(self):
        for options, storage, visible in [
                ([], "compressed", []),
                (["--uncompressed"], "uncompressed", [b"in_vmlinux_321\0", b"param_321\0"])]:
            path = self.build(*options)
            self.assertEqual([name for name in (b"in_vmlinux_321\0", b"param_321\0",
                                                b"in_module_321\0") if name in path.read_bytes()],
                             visible)
            info = json.loads(ctftool("-f", path, "info", "--json").stdout)
            self.assertEqual((info["format"], info["storage"]), (2, storage))
            self.assertIn(f"\nstorage: {storage}\n", ctftool("-f", path, "info").stdout)
            self.assert_answers(path, {"offsetof/in_vmlinux_7.a": 8, "sizeof/in_module_7": 24,
                                       "func/f7": "long int f7(long int param_7);"}, "mod")

    def test_damage_to_an_uncompressed_parent_is_found(self):
        data = self.build("--uncompressed").read_bytes()
        for name in b"in_vmlinux_321\0", b"param_321\0":
            self.assert_refused(self.write("damaged", data.replace(name, name.upper())), "checksum")

    def test_the_shell_completes_the_option(self):
        self.assertEqual(run("bash", "-c", f"""
            . {ROOT}/tools/ctftool/completion.bash
            COMP_WORDS=(ctftool build --unc) COMP_CWORD=2
            _ctftool {CHECKED}/ctftool --unc build
            echo "${{COMPREPLY[@]}}"
            """), "--uncompressed\n")
