# SPDX-License-Identifier: GPL-2.0-or-later
"""A script for drgn: the end of a dump's log, and the stack of the task that crashed."""

import drgn
from drgn.helpers.linux import get_dmesg

prog = drgn.get_default_prog()
lines = get_dmesg().decode().splitlines()
panic = max(number for number, line in enumerate(lines) if "Kernel panic" in line)
print(*lines[panic - 3:panic + 2], sep="\n")
print(prog.crashed_thread().stack_trace())
