# SPDX-License-Identifier: GPL-2.0-or-later
"""gdb, with a vmlinux from the boot image: on /proc/kcore, on QEMU's stub and on its dump."""

import concurrent.futures
import contextlib
import pathlib
import shutil
import time

from guest.debuggers import ask_gdb
from guest.kernels import kernel
from guest.qemu import boot
from guest.relay import only_if_thorough
from support import BUILD, Cases, run

QUESTIONS = ["print lease_break_time", "print init_task.comm", "print &super_blocks"]
ANSWERS = r'(?s)= 4321\n.*= "swapper/0.*\(struct list_head \*\) 0xffff'
# It goes on once gdb, from outside, has changed the variable.
SCRIPT = f"""
echo 4321 >/proc/sys/fs/lease-break-time
export PYTHONHOME=/usr
gdb -nx -batch /vmlinux /proc/kcore {" ".join(f"-ex '{each}'" for each in QUESTIONS)} 2>&1
echo 1234 >/proc/sys/fs/leases-enable
while grep -q 4321 /proc/sys/fs/lease-break-time; do sleep 0.2; done
"""


@only_if_thorough("a_running_kernel_and_its_dump")
class Gdb(Cases):
    def test_a_running_kernel_and_its_dump(self):
        stock, gdb = kernel("6.12"), shutil.which("gdb")
        vmlinux, socket, core = (self.dir / name for name in ("vmlinux", "stub", "vmcore"))
        run(BUILD / "ctftool", "debuginfo", "--image", stock.image, "-o", self.dir)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            guest = pool.submit(
                boot, stock, SCRIPT,
                {"bin/gdb": gdb, "vmlinux": vmlinux, **stock.machine.libraries_of(gdb),
                 **{str(path): path
                    for path in pathlib.Path("/usr/lib").glob("python3*/encodings/*.py")}},
                parameters="nokaslr", qemu_options=["-gdb", f"unix:{socket},server=on,wait=off"])
            said = ""
            while "= 1234" not in said and not guest.done():
                time.sleep(3)
                # It may stop the guest early in its boot, or in a process.
                with contextlib.suppress(AssertionError):
                    said = ask_gdb(vmlinux, f"target remote {socket}", *QUESTIONS,
                                   "print leases_enable")
            self.assertRegex(said, ANSWERS)
            ask_gdb(vmlinux, f"target remote {socket}", f"monitor dump-guest-memory -p {core}",
                    "set var lease_break_time = 1")
            self.assertFalse(guest.result().fault, guest.result().explain())
        self.assertRegex(guest.result().output, ANSWERS)
        self.assertRegex(ask_gdb(vmlinux, f"core-file {core}", *QUESTIONS), ANSWERS)
