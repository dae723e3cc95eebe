# SPDX-License-Identifier: GPL-2.0-or-later
"""Each way in which a guest can go wrong must fail the run."""

from guest.kernels import kernel
from guest.qemu import boot, standard_files
from support import Cases


class Harness(Cases):
    def fault(self, script, name="gctf", **options):
        chosen = kernel(name)
        outcome = boot(chosen, script, standard_files(chosen), **options)
        return outcome.explain()

    def test_an_oops_fails(self):
        self.assertRegex(self.fault("insmod /kctf_faulty.ko fault=oops"),
                         "(?s)^the kernel reported a fault.*NULL pointer")

    def test_a_leak_in_a_failed_load_fails(self):
        self.assertRegex(self.fault("insmod /kctf_faulty.ko; true"),
                         "(?s)^the kernel reported a fault.*allocated at")

    def test_each_sanitiser_is_awake(self):
        self.assertRegex(
            self.fault("insmod /kctf_faulty.ko fault=all", "debug"),
            "(?s)^the kernel reported a fault.*UBSAN: shift.*circular locking"
            ".*sleeping function.*KASAN: slab-out-of-bounds.*unreferenced object")

    def test_a_hang_fails(self):
        self.assertRegex(self.fault("sleep 999", seconds=3), "^the guest hung")

    def test_a_missing_verdict_fails(self):
        self.assertRegex(self.fault("reboot -f"), "^the guest gave no verd")

    def test_a_script_that_stops_early_fails(self):
        self.assertRegex(self.fault("exit 3"), "^the script exited with st")
