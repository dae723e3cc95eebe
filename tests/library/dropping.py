# SPDX-License-Identifier: GPL-2.0-or-later
"""For drgn's Python: measures what Programs leave behind. Run it with PYTHONMALLOC=malloc."""

import ctypes
import gc
import statistics

import drgn


class Mallinfo2(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in
                "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keep".split()]


mallinfo2 = ctypes.CDLL(None).mallinfo2
mallinfo2.restype = Mallinfo2


def census():
    """Counts the bytes that malloc() has given out, and the Programs and the plugin's views."""
    gc.collect()
    heap = mallinfo2()
    return heap.uordblks + heap.hblkhd, sum(
        isinstance(each, drgn.Program) or type(each).__name__ == "View"
        for each in gc.get_objects())


def left_by(use, rounds):
    """Takes a function that makes a Program, uses it and returns it."""
    counts = []
    for _ in range(rounds + 1):
        use()
        counts.append(census())
    prog = use()
    held = census()
    del prog
    # Python's own caches grow now and then, but a leak is in every round.
    growth = [after[0] - before[0] for before, after in zip(counts, counts[1:])]
    return {"objects": counts[-1][1] - counts[0][1], "bytes": statistics.median(growth),
            "bytes while held": held[0] - counts[-1][0]}
