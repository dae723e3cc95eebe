# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds the archive that describes a kernel, live or dumped."""

import glob
import os
import re
from typing import Optional

import drgn

from .convert import Converter
from .errors import ArchiveError
from .kallsyms import vmcoreinfo
from .library import Build, View


def is_running(prog: drgn.Program) -> bool:
    return bool(prog.flags & drgn.ProgramFlags.IS_LOCAL)


def archives_to_try(prog: drgn.Program) -> list[Optional[str]]:
    """None is the one that is installed for the kernel."""
    if named := os.environ.get("KCTF_ARCHIVE"):
        return [named]
    return [None, *(path for directory in prog.debug_info_options.kernel_directories if directory
                    for path in sorted(glob.glob(f"{glob.escape(directory)}/*.ctfa")))]


def open_first_match(prog: drgn.Program, path: Optional[str]) -> View:
    build = None
    if not is_running(prog):
        facts = vmcoreinfo(prog)
        build = Build(bytes.fromhex(facts.get("BUILD-ID", "")), facts["OSRELEASE"])
    failures = []
    for candidate in archives_to_try(prog) if path is None else [path]:
        try:
            return View.open_kernel(candidate, build)
        except ArchiveError as error:
            failures.append(error)
    raise ArchiveError(failures[-1].errno, "\n".join(map(str, failures)))


def has_signed_char(prog: drgn.Program) -> bool:
    """Linux 6.2 made it unsigned everywhere. Until then, it was as each machine's ABI has it."""
    assert prog.platform
    version = [int(each) for each in re.findall(r"\d+", vmcoreinfo(prog)["OSRELEASE"])[:2]]
    return version < [6, 2] and prog.platform.arch in (drgn.Architecture.X86_64,
                                                       drgn.Architecture.I386)


def open_archive(prog: drgn.Program, path: Optional[str]) -> View:
    """drgn decides for good whether char is signed when it first looks char up.

    Reading VMCOREINFO looks it up, and with no archive yet would get a signed one, which kernels
    since 6.2 do not have. So the search runs inside an outer lookup, whose answer drgn keeps.
    """
    view: Optional[View] = None
    failure: Optional[ArchiveError] = None
    enabled = prog.enabled_type_finders()
    is_searching = False

    def find_char(*_: object) -> Optional[drgn.Type]:
        nonlocal view, failure, is_searching
        if is_searching:
            return None
        is_searching = True
        try:
            view = open_first_match(prog, path)
        except ArchiveError as error:
            failure = error
            # DWARF may yet be loaded, and must not find the wrong char in its place.
            return prog.int_type("char", 1, has_signed_char(prog))
        chars = view.types("char")
        return Converter(prog, view, lambda _: None).convert(chars[0]) if chars else None

    prog.register_type_finder(f"kctf-char-{len(prog.registered_type_finders())}", find_char,
                              enable_index=-1)
    try:
        prog.type("char")
    finally:
        prog.set_enabled_type_finders(enabled)
    if failure:
        raise failure
    return view or open_first_match(prog, path)
