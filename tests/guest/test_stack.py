# SPDX-License-Identifier: GPL-2.0-or-later
"""The stack that kctf.ko needs, from the compiler's call graph. No guest is booted."""

import collections
import graphlib
import os
import re

from guest.kernels import kernel, link_sources
from support import Cases, run

POINTER_CALL = "__indirect_call"


def read_graph(directory):
    """Returns each function's frame size, and what each calls."""
    frames, calls = {}, collections.defaultdict(set)
    for path in directory.glob("kmod/**/*.ci"):
        text = "" if "samples" in path.parts else path.read_text()
        for name, size, kind in re.findall(r'title: "([^"]*)".*\\n(\d+) bytes \(([^)]*)', text):
            assert kind != "dynamic", f"{name} has a frame of no fixed size"
            frames[name] = int(size)
        for caller, callee in re.findall(r'sourcename: "([^"]*)" targetname: "([^"]*)"', text):
            calls[caller].add(callee)
    # The only one of kctf's own functions that kctf calls through a pointer.
    compare, = (name for name in frames if name.endswith("open_dict.c:compare_definitions"))
    for name in frames:
        if "dict/name_index.c:" in name and POINTER_CALL in calls[name]:
            calls[name] = calls[name] - {POINTER_CALL} | {compare}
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
        source = self.dir / "kmod/core/yield.c"
        source.unlink()
        source.write_text("void fill(char *bytes), large(void);\n"
                          "void large(void) { char bytes[520]; fill(bytes); }\n")
        with self.assertRaisesRegex(AssertionError, "error: the frame size of .* than 512"):
            run("make", "-C", kernel("6.12").kdir, f"M={self.dir}",
                "kmod/core/yield.o", env={"PATH": os.environ["PATH"]})
