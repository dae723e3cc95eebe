# SPDX-License-Identifier: GPL-2.0-or-later
"""Lets Python free a Program that has been given the members of a struct.

A Program owns an Object for each member or parameter that a plugin has described, and each
Object refers to its Program. drgn 0.0.31 hides that cycle from the garbage collector, so the
Program would stay for good, and with it the archive.
"""

import ctypes
import gc

import drgn


def owned_by_program(member: drgn.Object) -> drgn.Object:
    """For a new Object that only its Program will hold, and which so need not keep that alive."""
    if not gc.is_tracked(member):
        # Its few bytes are never freed, so that it cannot give up its reference a second time.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(member))
        ctypes.pythonapi.Py_DecRef(ctypes.py_object(member.prog_))
    return member
