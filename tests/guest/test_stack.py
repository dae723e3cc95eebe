# SPDX-License-Identifier: GPL-2.0-or-later
"""The stack that kctf.ko needs, from the compiler's call graph. No guest is booted."""

import collections
import graphlib
import os
import re

from guest.kernels import kernel, link_sources
from support import ROOT, Cases, run

POINTER_CALL = "__indirect_call"


def target_calls(graph, frames):
    """The functions of the kernel's target that a file of the value stage may call."""
    source = "".join((ROOT / "kmod/core/value" / name).read_text() for name in
                     (os.path.basename(graph).replace(".ci", ".c"), "value.h", "read.h"))
    wanted = {function for field, function in re.findall(
        r"(?m)^\t\.(\w+) = (\w+),$", (ROOT / "kmod/trace/target.c").read_text())
        if f"->{field}(" in source}
    found = {name for name in frames if name.rpartition("trace/target.c:")[2] in wanted}
    assert wanted and len(found) == len(wanted), (wanted, found)
    return found


def read_graph(directory):
    """Returns each function's frame size, and what each calls."""
    frames, files, calls = {}, {}, collections.defaultdict(set)
    for path in directory.glob("kmod/**/*.ci"):
        text = "" if "samples" in path.parts else path.read_text()
        for name, size, kind in re.findall(r'title: "([^"]*)".*\\n(\d+) bytes \(([^)]*)', text):
            assert kind != "dynamic", f"{name} has a frame of no fixed size"
            frames[name], files[name] = int(size), str(path)
        for caller, callee in re.findall(r'sourcename: "([^"]*)" targetname: "([^"]*)"', text):
            calls[caller].add(callee)
    # All that the core calls through a pointer: one comparison, and the target's functions.
    compare, = (name for name in frames if name.endswith("open_dict.c:compare_definitions"))
    for name in frames:
        if "dict/name_index.c:" in name and POINTER_CALL in calls[name]:
            calls[name] = calls[name] - {POINTER_CALL} | {compare}
        elif "/core/value/" in files[name] and POINTER_CALL in calls[name]:
            calls[name] = calls[name] - {POINTER_CALL} | target_calls(files[name], frames)
    return frames, calls


def deepest_stacks(frames, calls):
    """Raises graphlib.CycleError for recursion."""
    depth = {}
    for name in graphlib.TopologicalSorter(calls).static_order():
        depth[name] = frames.get(name, 0) + max(
            (depth[callee] for callee in calls.get(name, ())), default=0)
    return depth


class Stack(Cases):
    def test_nothing_recurses(self):
        stock = kernel("6.12")
        stock.own_modules(True)
        frames, calls = read_graph(stock.work)
        self.assertGreater(len(frames), 150)
        self.assertTrue(any("compare_definitions" in callee
                            for callees in calls.values() for callee in callees))
        self.assertEqual([name for name in frames if "/core/" in name and
                          POINTER_CALL in calls[name]], [])
        # The build's own check leaves out saved registers and the return address.
        self.assertLessEqual(max(frames.values()), 512)
        depth = deepest_stacks(frames, calls)
        self.figures = "; ".join(
            f"{what}: {max(sizes.values())} bytes, in {max(sizes, key=sizes.get).split(':')[-1]}"
            for what, sizes in [("largest frame", frames), ("deepest chain", depth)])

        calls["kctf_id_size"].add("kctf_answer")
        self.assertRaises(graphlib.CycleError, deepest_stacks, frames, calls)

    def test_the_build_refuses_a_large_frame(self):
        link_sources(self.dir)
        source = self.dir / "kmod/core/error.c"
        source.unlink()
        source.write_text("void fill(char *bytes), large(void);\n"
                          "void large(void) { char bytes[520]; fill(bytes); }\n")
        with self.assertRaisesRegex(AssertionError, "error: the frame size of .* than 512"):
            run("make", "-C", kernel("6.12").kdir, f"M={self.dir}",
                "kmod/core/error.o", env={"PATH": os.environ["PATH"]})
