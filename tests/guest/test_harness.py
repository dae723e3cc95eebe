# SPDX-License-Identifier: GPL-2.0-or-later
"""Each way in which a guest can go wrong must fail the run, and being slow must not."""

import os
import signal
import subprocess
import threading
import time

from guest import watchdog
from guest.kernels import kernel
from guest.qemu import boot, standard_files
from support import Cases

SHORT_SECONDS = 5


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

    def assert_hangs(self, script, printed=""):
        self.assertRegex(self.fault(f"echo begun; {script}", seconds=SHORT_SECONDS),
                         f"^the guest hung\n--- output ---\nbegun\n{printed}")

    def test_a_deadlock_fails(self):
        self.assert_hangs("insmod /kctf_faulty.ko fault=deadlock")

    def test_a_spinning_kernel_fails(self):
        self.assert_hangs("insmod /kctf_faulty.ko fault=spin")

    def test_a_loop_that_prints_and_logs_fails(self):
        self.assert_hangs("while :; do echo again; echo '<2>turn' $((++turn)) >/dev/kmsg; done",
                          "(?s:again\nagain\n.*turn 2\n)")

    def test_a_guest_that_makes_progress_may_take_any_time(self):
        """First by its output, and then as KUnit does."""
        steps = f"for step in $(seq {SHORT_SECONDS + 2}); do sleep 1; echo"
        self.assertRegex(
            self.fault(f"{steps} $step; done; {steps} '<2>ok' $step case >/dev/kmsg; done",
                       seconds=SHORT_SECONDS), "^None\n")

    def test_a_missing_verdict_fails(self):
        self.assertRegex(self.fault("reboot -f"), "^the guest gave no verd")

    def test_a_script_that_stops_early_fails(self):
        self.assertRegex(self.fault("exit 3"), "^the script exited with st")


class BusyHost(Cases):
    """Other programs stand in for QEMU."""

    def start(self, script):
        process = self.enterContext(subprocess.Popen(["sh", "-c", script]))
        self.addCleanup(process.kill)
        return process

    def test_a_stopped_guest_has_not_hung(self):
        stopped, silence = self.start("kill -STOP $$"), self.write("silence", "")
        os.waitid(os.P_PID, stopped.pid, os.WSTOPPED)
        threading.Timer(3, stopped.send_signal, [signal.SIGCONT]).start()
        self.assertFalse(watchdog.hangs(stopped, silence, silence, 1, 1))

    def test_waiting_for_a_cpu_is_not_counted(self):
        """Of four that share one CPU, none can have had even half of the time."""
        began = time.monotonic()
        spinners = [self.start("kill -STOP $$; while :; do :; done") for _ in range(4)]
        for spinner in spinners:
            os.waitid(os.P_PID, spinner.pid, os.WSTOPPED)
            os.sched_setaffinity(spinner.pid, [min(os.sched_getaffinity(0))])
        for spinner in spinners:
            spinner.send_signal(signal.SIGCONT)
        silence = self.write("silence", "")
        self.assertTrue(watchdog.hangs(spinners[0], silence, silence, 0.5, 0.5))
        self.assertGreater(time.monotonic() - began, 1)
