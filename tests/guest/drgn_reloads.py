# SPDX-License-Identifier: GPL-2.0-or-later
"""drgn_reloads.py STEPS: for drgn on a live kernel, whose modules take each other's places."""

import pathlib
import random
import re
import sys

import drgn

from drgn_checks import SYSFS, check, parameter, run

prog = drgn.get_default_prog()
# Each file's module. The last two are different builds, whose frames differ in size.
MODULES = {"dummy": "dummy", "nlmon": "nlmon", "loop": "loop", "sleeper": "sleeper",
           "other-sleeper": "sleeper"}
A_FUNCTION = {"dummy": "dummy_xmit", "nlmon": "nlmon_xmit", "loop": "lo_ioctl", "sleeper": "doze"}


def loaded():
    return [name for name in A_FUNCTION if (SYSFS / name).exists()]


def section(module, name):
    return int((SYSFS / module / "sections" / name).read_text(), 16)


def toggle(file):
    run(f"rmmod {MODULES[file]}" if MODULES[file] in loaded() else f"insmod /{file}.ko")


def sleepers_frames():
    """As /proc has them, and then as drgn does, from the module's innermost."""
    pid = parameter("sleeper", "pid")
    names = [re.findall(r"(\S+)\+", pathlib.Path(f"/proc/{pid}/stack").read_text()),
             [prog.symbol(frame.pc - 1).name for frame in prog.stack_trace(pid) if frame.pc]]
    return [each[each.index("doze"):] for each in names]


def disagreements():
    """Yields what drgn says of the modules, wherever sysfs or /proc says otherwise."""
    for name, function in A_FUNCTION.items():
        if bool(prog.symbols(function)) != (name in loaded()):
            yield f"{function} is {prog.symbols(function)}"
    for record in prog.modules():
        ranges = getattr(record, "address_ranges", None)
        if record.name in A_FUNCTION and record.name not in loaded() and (
                ranges if ranges is not None else record.address_range != (0, 0)):
            yield f"{record.name} has left, but has addresses"
    for name in loaded():
        itself = section(name, ".gnu.linkonce.this_module")
        record = prog.module(prog.symbol(A_FUNCTION[name]).address)
        got = (record.name, record.object.value_(), record.section_addresses[".text"],
               record.section_addresses[".gnu.linkonce.this_module"], record.build_id,
               prog.symbol(itself).name)
        if got != (name, itself, section(name, ".text"), itself,
                   (SYSFS / name / "notes/.note.gnu.build-id").read_bytes()[16:], "__this_module"):
            yield f"{name} is {got}"
    if "sleeper" in loaded():
        expected, got = sleepers_frames()
        if got != expected:
            yield f"the stack is {got}, not {expected}"


def follow(steps, seen):
    """Each step toggles some modules unobserved. drgn or the plugin may be the first to look."""
    for number, files in enumerate(steps):
        for file in files:
            toggle(file)
            if MODULES[file] in loaded():
                seen.setdefault(section(MODULES[file], ".text"), set()).add(file)
        if number % 3 == 2:
            prog.create_loaded_modules()
        if wrong := list(disagreements()):
            return [f"step {number}, {files}", *wrong]
    return []


places, chance = {}, random.Random(0)
check("a module may take the place of another", [],
      lambda: follow([["dummy"], ["dummy", "nlmon"], ["nlmon", "dummy"], ["dummy"]], places))
check("or of itself, or of another build", [], lambda: follow(
    [["sleeper"], ["sleeper"] * 2, ["sleeper", "other-sleeper"], ["sleeper"] * 2], places))
check("modules may come and go in any order", [], lambda: follow(
    [chance.choices(list(MODULES), k=chance.randint(1, 3))
     for _ in range(int(sys.argv[1]))], places))
check("and they did take each other's addresses", [True, True], lambda: [
    any(pair <= files for files in places.values())
    for pair in ({"dummy", "nlmon"}, {"sleeper", "other-sleeper"})])
