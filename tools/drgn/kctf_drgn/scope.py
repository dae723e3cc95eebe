# SPDX-License-Identifier: GPL-2.0-or-later
"""A scope is vmlinux or one module: its types, and its symbols. An archive has one for each."""

import errno
import functools
import logging
from typing import Callable, Optional, Sequence

import drgn

from .convert import Converter
from .errors import ArchiveError
from .library import Kind, Type, View

VMLINUX = "vmlinux"
logger = logging.getLogger("drgn.kctf")


class Scope:
    def __init__(self, archive: "Archive", name: str, open_view: Callable[[], View],
                 symbols: Callable[[str], Sequence[drgn.Symbol]]) -> None:
        self.archive, self.name, self.open_view, self.symbols = archive, name, open_view, symbols
        self.failure: Optional[ArchiveError] = None

    @functools.cached_property
    def view(self) -> Optional[View]:
        """None if the module has no usable types, and then failure says why."""
        try:
            return self.open_view()
        except ArchiveError as error:
            if error.errno == errno.ENOMEM:
                raise
            self.failure = error.copy()
            # drgn itself has said which modules have no types at all.
            if error.errno != errno.ENOENT:
                logger.warning("%s", error)
            return None

    @functools.cached_property
    def converter(self) -> Converter:
        assert self.view
        converter = Converter(self.archive.prog, self.view, self.archive.define)
        self.archive.converters.append(converter)
        return converter

    def types(self, name: str) -> list[Type]:
        """Definitions only: as with DWARF, a name that is merely declared is not found."""
        found = self.view.types(name) if self.view else []
        return [each for each in found if each.kind != Kind.FORWARD]


def distinct(found: Sequence[tuple[Scope, Type]]) -> list[tuple[Scope, Type]]:
    """Modules that include one header each have their own copy of its types."""
    kept: list[tuple[Scope, Type]] = []
    for scope, each in found:
        if not any(scope is not other_scope and each.is_same(other) for other_scope, other in kept):
            kept.append((scope, each))
    return kept


class Archive:
    """For a program that is not a kernel. Addresses come from the program's own symbols."""

    def __init__(self, prog: drgn.Program, view: View) -> None:
        if prog.platform:
            size = 8 if prog.platform.flags & drgn.PlatformFlags.IS_64_BIT else 4
            if size != view.pointer_size:
                raise ArchiveError(errno.ENOEXEC, f"{view.file}: its pointers have "
                                   f"{view.pointer_size} bytes, but the program's have {size}")
        self.prog, self.view = prog, view
        self.vmlinux = Scope(self, VMLINUX, lambda: view, self.main_symbols)
        self.by_name = {VMLINUX: self.vmlinux}
        # drgn keeps a module's types after the module has gone.
        self.converters: list[Converter] = []

    def main_symbols(self, name: str) -> Sequence[drgn.Symbol]:
        return self.prog.symbols(name)

    def module(self, name: str) -> Scope:
        """It need not be loaded, or have types."""
        if name not in self.by_name:
            self.by_name[name] = Scope(
                self, name, functools.partial(self.view.open_module, name, None), lambda _: ())
        return self.by_name[name]

    def modules(self) -> Sequence[Scope]:
        """Those that are searched for a name that vmlinux lacks."""
        return [self.module(name) for name in self.view.modules()]

    def before_lookup(self, name: str) -> None:
        """Is told of each variable, function or constant that drgn is about to be given."""

    def define(self, name: str) -> Optional[drgn.Type]:
        """Completes a forward that its own view cannot. Only a kernel knows where to look."""
        return None

    def unplaced(self, scope: Scope, name: str, made: drgn.Type) -> Optional[drgn.Object]:
        """For a function or variable that has a type, but no symbol."""
        return drgn.Object(self.prog, made)

    def untyped(self, scope: Scope, name: str,
                flags: drgn.FindObjectFlags) -> Optional[drgn.Object]:
        """For a name that has no type in any scope."""
        return None
