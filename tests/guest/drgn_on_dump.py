# SPDX-License-Identifier: GPL-2.0-or-later
"""drgn_on_dump.py QUESTION DUMP DIRECTORY: for drgn's Python; prints an answer as JSON.

The directory has the kernel's archive, or else its DWARF.
"""

import contextlib
import io
import json
import os
import sys

import drgn
from drgn.helpers import linux
from drgn.helpers.common import identify_address, print_annotated_stack

from library.dropping import left_by

question, dump, directory = sys.argv[1:]


def open_dump():
    prog = drgn.Program()
    prog.set_core_dump(dump)
    prog.debug_info_options.kernel_directories = [directory]
    prog.debug_info_options.directories = [directory]
    with contextlib.suppress(drgn.MissingDebugInfoError):
        prog.load_default_debug_info()
    return prog


def labels():
    """What numbers that are no addresses are taken for. They include every per-CPU offset."""
    prog = open_dump()
    start, size = linux.module_percpu_region(linux.find_module(prog, "sleeper"))
    assert size and start < 1 << 20
    numbers = [*range(0, 1 << 20, 509), *range(start, start + size), 1 << 31, 1 << 63, 2**64 - 1,
               *(each.address for each in prog.symbols() if each.address < 1 << 20)]
    with contextlib.redirect_stdout(io.StringIO()) as stacks:
        for pid in 1, 2:
            print_annotated_stack(prog.stack_trace(pid))
    words = [line.split(maxsplit=2)[1:] for line in stacks.getvalue().splitlines()
             if line.startswith("ffff")]
    assert sum(not int(word, 16) for word, *_ in words) > 10
    return {"symbols": sorted({each.name for number in numbers for each in prog.symbols(number)}),
            "identified": [identify_address(prog, number) for number in (0, 0x1234, start)],
            "pointer": str(drgn.NULL(prog, "void *")),
            "on stacks": [" ".join(each) for each in words
                          if len(each) > 1 and int(each[0], 16) < 1 << 32]}


def dropped():
    def use():
        prog = open_dump()
        assert [task.comm.string_() for task in linux.for_each_task(prog)]
        assert str(prog.stack_trace(prog.variable("pid", "sleeper.ko").value_()))
        assert prog["lo_ioctl"].type_.type_name() and str(prog["init_task"].se)
        for name, module in ("__bpf_trace_tp_map_sched_switch", None), ("nap", "missing.ko"):
            with contextlib.suppress(LookupError, OSError):
                prog.variable(name, module)
        return prog
    return left_by(use, 3)


def crash():
    """What each of $COMMANDS prints in crash mode, which the stable drgn lacks."""
    from drgn.commands._crash.common import CRASH_COMMAND_NAMESPACE

    prog, said = open_dump(), {}
    for command in os.environ["COMMANDS"].splitlines():
        with contextlib.redirect_stdout(io.StringIO()) as output:
            try:
                CRASH_COMMAND_NAMESPACE.run(prog, command)
                said[command] = output.getvalue()
            except Exception as error:
                said[command] = {"error": repr(error)}
    return said


print(json.dumps({"crash": crash, "labels": labels, "dropped": dropped}[question]()))
