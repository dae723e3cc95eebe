# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool debuginfo on Debian's kernels. pahole must find in its DWARF what their BTF has."""

import re

from guest.debuggers import ask_gdb
from guest.kernels import kernel
from guest.relay import only_if_thorough
from support import BUILD, Cases, ctftool, run


def layouts(*arguments):
    """The set of each struct's tag, with its size and its members' names, offsets and sizes."""
    found = set()
    text = run("pahole", "--suppress_aligned_attribute", "--suppress_packed",
               "--suppress_force_paddings", *arguments)
    for tag, body in re.findall(r"(?ms)^struct (\w+) {\n(.*?)^}", text):
        members = re.findall(r"(\w+)\)?(?:\(.*\))?(?:\[\d*\])*(:\d+)?;\s+/\* +([\d: ]+)\*/", body)
        found.add((tag, re.search(r"size: \d+", body)[0],
                   *((name, bits, *numbers.split()) for name, bits, numbers in members)))
    return found


@only_if_thorough("arm64", "newest")
class RealDebuginfo(Cases):
    def write_files(self, name):
        stock = kernel(name)
        self.write("modules/loop.ko", stock.module("loop"))
        done = ctftool("debuginfo", "--image", stock.image, "--modules", self.dir / "modules", "-o",
                       self.dir / "debug")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        vmlinux, loop = self.dir / "debug/vmlinux", self.dir / "debug/loop.ko.debug"
        for path in vmlinux, loop:
            self.assertIn("No errors.", run("llvm-dwarfdump", "--verify", path))
        self.assertIn(re.search(r"Build ID: (\w+)", run("readelf", "-n", vmlinux))[1],
                      run(BUILD / "ctftool", "-f", stock.archive, "info"))
        self.assertRegex(
            ask_gdb(vmlinux, "print init_task.comm", "whatis vfs_read", "print (int)PIDTYPE_SID",
                    "print init_task.tasks.next == &init_task.tasks", "print task_state_array[1]"),
            r'(?s)"swapper.*\(struct file \*, char \*, size_t, loff_t \*\).*= 3\n.*= 1\n.*"S \(sl')
        self.assertRegex(ask_gdb(loop, "ptype struct loop_device", "print max_loop"),
                         r"(?s)int lo_number;.*= 8\n")
        return stock, vmlinux, loop

    def test_612(self):
        stock, vmlinux, loop = self.write_files("6.12")
        base = stock.kdir / "vmlinux"
        ours, theirs = layouts("-F", "dwarf", vmlinux), layouts("-F", "btf", base)
        self.assertGreater(len(theirs), 7000)
        self.assertEqual(sorted(theirs ^ ours)[:2], [])
        own = ["-C", "loop_device,loop_cmd"]
        self.assertEqual(layouts("-F", "dwarf", *own, loop),
                         layouts("-F", "btf", f"--btf_base={base}", *own,
                                 self.dir / "modules/loop.ko"))
        self.figures = f"{len(theirs)} structs"

    def test_arm64(self):
        self.write_files("arm64")

    def test_newest(self):
        self.write_files("newest")
