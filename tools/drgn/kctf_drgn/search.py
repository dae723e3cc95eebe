# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds the files that describe a kernel, live or dumped, and its modules."""

import errno
import logging
import os
import re
from typing import Iterable, Iterator, Optional

import drgn

from .convert import Converter
from .errors import ArchiveError
from .library import Build, View
from .making import logger, make_archive, open_dumps


def vmcoreinfo_text(prog: drgn.Program) -> bytes:
    return prog["VMCOREINFO"].string_()


def vmcoreinfo(prog: drgn.Program) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(.*?)=(.*)$", vmcoreinfo_text(prog).decode(errors="replace")))


def is_running(prog: drgn.Program) -> bool:
    return bool(prog.flags & drgn.ProgramFlags.IS_LOCAL)


def release_of(prog: drgn.Program) -> str:
    return vmcoreinfo(prog)["OSRELEASE"]


def kernel_directories(prog: drgn.Program) -> tuple[str, ...]:
    """An empty name stands for drgn's usual places."""
    return tuple(filter(None, prog.debug_info_options.kernel_directories))


def files_under(directories: tuple[str, ...], suffix: str) -> Iterator[str]:
    """At any depth, as drgn seeks a .ko: a directory may be a copy of /lib/modules/RELEASE."""
    for directory in directories:
        for parent, folders, names in os.walk(directory):
            folders.sort()
            yield from (os.path.join(parent, name) for name in sorted(names)
                        if name.endswith(suffix))


def archives_to_try(prog: drgn.Program) -> Iterator[Optional[str]]:
    """None is the one that is installed for the kernel."""
    if named := os.environ.get("KCTF_ARCHIVE"):
        yield named
    else:
        yield None
        yield from files_under(kernel_directories(prog), ".ctfa")


class ModuleFiles:
    """What "ctftool install -o NAME.ctf" wrote under the kernel's directories."""

    def __init__(self, prog: drgn.Program, vmlinux: View) -> None:
        self.prog, self.vmlinux = prog, vmlinux
        self.searched: tuple[str, ...] = ()
        self.found: dict[str, list[str]] = {}

    def by_module(self) -> dict[str, list[str]]:
        if (directories := kernel_directories(self.prog)) != self.searched:
            self.searched, self.found = directories, {}
            for path in files_under(directories, ".ctf"):
                name = os.path.basename(path).removesuffix(".ctf").replace("-", "_")
                self.found.setdefault(name, []).append(path)
        return self.found

    def open(self, name: str, build: Build) -> View:
        """Takes a file that describes the loaded build, or else what libkctf would."""
        failures = []
        for path in self.by_module().get(name, []):
            try:
                return self.vmlinux.open_module_file(path, build)
            except ArchiveError as error:
                if error.errno == errno.ENOMEM:
                    raise
                failures.append(error.copy())
        try:
            return self.vmlinux.open_module(name, None if is_running(self.prog) else build)
        except ArchiveError as error:
            if error.errno != errno.ENOENT or not failures:
                failures.append(error.copy())
        raise all_of(failures)


def all_of(failures: list[ArchiveError]) -> ArchiveError:
    return ArchiveError(failures[-1].errno, "\n".join(map(str, failures)))


def sources_to_try(prog: drgn.Program) -> Iterable[Optional[str]]:
    """Dumps; or None for the running kernel."""
    if is_running(prog):
        return [None]
    known = getattr(prog, "core_dump_path", None)
    return [os.path.abspath(known)] if known and os.path.isfile(known) else open_dumps()


def open_first_match(prog: drgn.Program, path: Optional[str]) -> View:
    facts = vmcoreinfo(prog)
    build_id = re.match(r"(?:[0-9a-f]{2})*", facts.get("BUILD-ID", ""))
    build = Build(bytes.fromhex(build_id[0] if build_id else ""), facts["OSRELEASE"])
    failures = []

    def open_file(file: Optional[str]) -> View:
        return View.open_kernel(file, None if is_running(prog) else build)

    for candidate in archives_to_try(prog) if path is None else [path]:
        try:
            return open_file(candidate)
        except ArchiveError as error:
            failures.append(error.copy())
    # A file that the user named is the only one that will do.
    for dump in [] if path is not None or os.environ.get("KCTF_ARCHIVE") else sources_to_try(prog):
        try:
            view = make_archive(dump, build.id, facts["OSRELEASE"].encode(), open_file)
        except ArchiveError as error:
            failures.append(error.copy())
            continue
        for failure in failures:
            logger.log(logging.INFO if failure.errno == errno.ENOENT else logging.WARNING,
                       "%s", failure)
        return view
    raise all_of(failures)


def has_signed_char(prog: drgn.Program) -> bool:
    """Linux 6.2 made it unsigned everywhere. Until then, it was as each machine's ABI has it."""
    assert prog.platform
    version = [int(each) for each in re.findall(r"\d+", release_of(prog))[:2]]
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
            failure = error.copy()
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
        raise failure.copy()
    # The program keeps find_char(), which must not keep an archive that is then refused.
    opened, view = view, None
    return opened or open_first_match(prog, path)
