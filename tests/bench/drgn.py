# SPDX-License-Identifier: GPL-2.0-or-later
"""drgn's way to a first list of tasks in a dump, with the plugin and with DWARF."""

import os
import pathlib
import tempfile

from bench import answers
from guest.drgn_guest import do_jobs
from guest.kernels import best_archive, debug_root
from library.drgn_system import in_system
from support import run

ROUNDS = 11
TASKS = "print([(task.pid.value_(), task.comm.string_()) for task in for_each_task()])"
ATTACH = """
import sys, time, drgn
prog = drgn.Program()
prog.set_core_dump(sys.argv[1])
start = time.perf_counter_ns()
import kctf_drgn
kctf_drgn.attach(prog, sys.argv[2])
print(time.perf_counter_ns() - start)
"""
# Inside the sandbox, so that making it is not timed.
TIMER = """
import os, sys, time
start = time.perf_counter_ns()
_, status, usage = os.wait4(os.posix_spawn("/usr/bin/drgn", sys.argv, os.environ), 0)
print(time.perf_counter_ns() - start, usage.ru_maxrss * 1024)
sys.exit(status != 0)
"""


def evict(paths):
    for path in paths:
        with open(path, "rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure_drgn(stock):
    with tempfile.TemporaryDirectory(prefix="kctf-") as name:
        core, archive = do_jobs(stock, best_archive(), pathlib.Path(name)).core, best_archive()
        # As once it is installed, Python has compiled the plugin.
        compiled = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": name}
        without = {**compiled, "DRGN_DISABLE_PLUGINS": "*"}
        sides = {"kctf": ([], {**compiled, "KCTF_ARCHIVE": archive}),
                 "dwarf": (["--debug-directory", debug_root()], without)}
        files = [core, archive, debug_root() / f"boot/vmlinux-{stock.release}"]

        def measure(arguments, environment, script=TASKS):
            *tasks, figures = run(*in_system("python3", "-c", TIMER, "-c", core, *arguments, "-e",
                                             script, environment=environment)).splitlines()
            return tasks, *figures.split()

        lists = [measure(*side)[0] for side in sides.values()]
        answers.check(lists[0] == lists[1] and "kthreadd" in lists[0][0], "the tasks")
        samples = []
        for _ in range(ROUNDS):
            for who, side in sides.items():
                evict(files)
                cold, (_, warm, memory) = measure(*side)[1], measure(*side)
                samples += [f"drgn-cold {who} {cold}", f"drgn {who} {warm}",
                            f"drgn-memory {who} {memory}"]
            samples.append("drgn no-types " + measure(["--no-default-symbols"], without, "0")[1])
            samples.append("attach kctf " + run(*in_system("python3", "-c", ATTACH, core, archive,
                                                           environment=without)).strip())
        return "".join(f"sample {sample}\n" for sample in samples)
