# SPDX-License-Identifier: GPL-2.0-or-later
"""A drgn plugin that takes a kernel's types from a kctf archive, in place of DWARF."""

import os
from typing import Union

import drgn

from .errors import AmbiguousNameError, ArchiveError, MissingTypeError
from .finders import Finders
from .kernel import Kernel, offer_archive
from .library import View
from .scope import Archive
from .search import open_archive

__all__ = ["AmbiguousNameError", "ArchiveError", "MissingTypeError", "attach"]


def attach(prog: drgn.Program, file: Union[str, "os.PathLike[str]", None] = None) -> None:
    """Serves the types, constants, variables and functions of a CTF file to a program.

    For a kernel, the file must describe that build, and None finds its archive. For any other
    program, None is the running kernel's archive. DWARF that the program has is asked first.
    Raises ArchiveError if the file cannot be used, and ValueError if one is already attached.
    """
    if Finders.is_registered(prog):
        raise ValueError("a kctf archive is already attached to this program")
    path = None if file is None else os.fspath(file)
    if prog.flags & drgn.ProgramFlags.IS_LINUX_KERNEL:
        Kernel(prog, open_archive(prog, path)).attach()
    else:
        Finders(Archive(prog, View.open(path))).register()


def drgn_prog_set(prog: drgn.Program) -> None:
    """drgn's hook. The archive is not opened unless drgn then fails to find DWARF."""
    if prog.flags & drgn.ProgramFlags.IS_LINUX_KERNEL:
        prog.register_debug_info_finder("kctf", offer_archive, enable_index=-1)
