# SPDX-License-Identifier: GPL-2.0-or-later
"""The archive of the -gctf kernel, judged by binutils. No guest is booted."""

import collections
import subprocess

from guest.kernels import kernel
from host.reference_dumps import compare_with_dump, parse_objdump
from support import BUILD, Cases, ask, ctftool, run


class RealTree(Cases):
    @property
    def kernel(self):
        return kernel("gctf")

    def test_merging_changes_nothing(self):
        objects = list(self.kernel.objects())
        symbols = [line.replace(":", "").split() for line in run(
            "nm", "-PA", "--defined-only", *(path for _, path in objects)
        ).splitlines()]
        strong = {name for _, name, kind, *_ in symbols if kind in "TDBR"}
        defined = collections.defaultdict(list)
        for path, name, kind, *_ in symbols:
            # The linker drops a weak default that has been overridden.
            if kind not in "WV" or name not in strong:
                defined[path].append(name.partition(".")[0] if kind in "tT"
                                     else name)
        self.figures = run(
            BUILD / "compare-with-libctf", self.kernel.archive,
            input="".join("\t".join([module, str(path), *defined[str(path)]])
                          + "\n" for module, path in objects))
        types, members, symbols, _ = map(int, self.figures.split()[::2])
        self.assertGreater(min(types, members, symbols), 10000)
        self.assert_answers(self.kernel.archive,
                            {"sizeof/perf_mem_data_src": 8})

    def test_objdump_reads_the_archive(self):
        done = subprocess.run(
            ["objdump", "--ctf=.ctf", "--ctf-parent=shared_ctf",
             self.kernel.archive], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        dump = done.stdout
        for module, name in ("", "task_struct"), ("ext2", "ext2_inode_info"):
            size, = ask(self.kernel.archive,
                        [f"{module}/sizeof/{name}"]).values()
            self.assertTrue(f"struct {name} (size {int(size):#x})" in dump)
        self.assertTrue("ext2_iget -> " in dump)

    def test_libctf_reads_every_record_as_kctf_does(self):
        differences, self.figures = compare_with_dump(
            self.kernel.archive, parse_objdump(run(
                "objdump", "--ctf=.ctf", "--ctf-parent=shared_ctf",
                self.kernel.archive)))
        self.assertEqual(differences, [])

    def test_a_sanitised_build_writes_the_same_bytes(self):
        done = ctftool("build", "--tree", self.kernel.kdir, "--no-catalogue",
                       "-o", self.dir / "again")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertTrue((self.dir / "again").read_bytes() ==
                        self.kernel.archive.read_bytes())
