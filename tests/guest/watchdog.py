# SPDX-License-Identifier: GPL-2.0-or-later
"""Tells a guest that has hung from one that is slow, or that a busy host keeps waiting."""

import os
import pathlib
import re
import subprocess

POLL_SECONDS = 0.25
# KUnit reports only to the log. The rest of the log is no progress: a stuck kernel talks too.
KUNIT_RESULT = re.compile(rb"\bok \d+ ")


class OwnClock:
    """Runs while a process computes or sleeps, and not while it is stopped or waits for a CPU."""

    def __init__(self, pid):
        self.directory = pathlib.Path(f"/proc/{pid}")
        self.asleep = 0

    @staticmethod
    def status_of(directory):
        """The fields of proc_pid_stat(5), from the third on."""
        return (directory / "stat").read_text().rpartition(")")[2].split()

    def is_asleep(self):
        try:
            return not any(self.status_of(thread)[0] in "RTt"
                           for thread in self.directory.glob("task/*"))
        except (FileNotFoundError, ProcessLookupError):
            return False  # A thread has just ended.

    def poll(self):
        """Call it once in POLL_SECONDS. Returns the seconds so far."""
        self.asleep += POLL_SECONDS * self.is_asleep()
        user, system = self.status_of(self.directory)[11:13]
        return self.asleep + (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


class NewLines:
    """Follows a file. A line that it has had before is not new: a loop can print for ever."""

    def __init__(self, path):
        self.path, self.position, self.seen = path, 0, set()

    def poll(self):
        with self.path.open("rb") as file:
            file.seek(self.position)
            whole, newline, _ = file.read().rpartition(b"\n")
        self.position += len(whole + newline)
        new = set(whole.splitlines()) - self.seen
        self.seen |= new
        return new


def hangs(qemu, output, log, seconds, first_seconds):
    """Waits until QEMU ends, or has had that many seconds of its own without any progress.

    The first line of output comes after a whole boot, so it has a limit of its own.
    """
    clock, printed, logged = OwnClock(qemu.pid), NewLines(output), NewLines(log)
    deadline = first_seconds
    while True:
        try:
            qemu.wait(POLL_SECONDS)
            return False
        except subprocess.TimeoutExpired:
            now = clock.poll()
        if printed.poll() or any(map(KUNIT_RESULT.search, logged.poll())):
            deadline = now + seconds
        elif now > deadline:
            return True
