# SPDX-License-Identifier: GPL-2.0-or-later
"""Follows the modules that a kernel has loaded, as they come and go."""

from typing import Callable, Iterator, NamedTuple, Optional

import drgn

from .library import Build
from .module_records import RecordKey, claim_record, vacate_records
from .module_symbols import ModuleSymbols
from .scope import Scope, logger
from .struct_module import build_id_of, is_out_of_tree, regions_of

MODULE_STATE_UNFORMED = 3
# More than any kernel loads, and an end to a list that is corrupt.
MAX_MODULES = 10000
# A module can be freed under a walk, since nothing is locked.
WALKS_WHILE_LIVE = 5
# Tells one loading of a module from another.
Loading = tuple[int, int, int]


class Loaded(NamedTuple):
    scope: Scope
    build: Build
    symbols: ModuleSymbols
    record: Optional[RecordKey]


class ModuleList:
    """Takes the address of the list's head, or None if the kernel has no modules."""

    def __init__(self, prog: drgn.Program, head: Optional[int],
                 make_scope: Callable[[str, Build, ModuleSymbols], Scope]) -> None:
        self.prog, self.head, self.make_scope = prog, head, make_scope
        self.is_live = bool(prog.flags & drgn.ProgramFlags.IS_LIVE)
        self.known: dict[Loading, Loaded] = {}
        self.has_walked = False

    def current(self) -> list[Loaded]:
        """A live kernel's list is read each time, since a module's memory goes with it."""
        if self.is_live or not self.has_walked:
            for walks_left in reversed(range(WALKS_WHILE_LIVE if self.is_live else 1)):
                try:
                    self.update()
                    break
                except drgn.FaultError as error:
                    if not walks_left:
                        logger.warning("cannot read the whole list of modules: %s", error)
            self.has_walked = True
        return list(self.known.values())

    def walk(self) -> Iterator[tuple[Loading, drgn.Object]]:
        if self.head is None:
            return
        node = drgn.Object(self.prog, "struct list_head *", self.head)
        for _ in range(MAX_MODULES):
            node = node.next.read_()
            if node.value_() == self.head:
                return
            module = drgn.container_of(node, "struct module", "list")
            if module.state.value_() != MODULE_STATE_UNFORMED:
                # Another build can be loaded at the same address, but sysfs numbers it anew.
                folder = module.mkobj.kobj.sd.read_()
                yield (module.value_(), module.kallsyms.value_(),
                       folder.id.value_() if self.is_live and folder else 0), module

    def update(self) -> None:
        """If the list is damaged, this raises FaultError, but keeps the modules before that."""
        found: dict[Loading, drgn.Object] = {}
        try:
            found.update(self.walk())
        finally:
            if list(found) != list(self.known) or not self.has_walked:
                self.replace(found)

    def replace(self, found: dict[Loading, drgn.Object]) -> None:
        before, self.known = self.known, {}
        # A module gives up some memory once it has started.
        kept = {key: before[key] for key, module in found.items()
                if key in before and before[key].record and
                before[key].symbols.regions == regions_of(module)}
        if self.is_live:
            vacate_records(self.prog, {each.record for each in kept.values()})
        for key, module in found.items():
            self.known[key] = kept.get(key) or self.describe(module)

    def describe(self, module: drgn.Object) -> Loaded:
        name = module.name.string_().decode(errors="replace")
        build_id, record = b"", None
        try:
            build_id = build_id_of(module)
            record = claim_record(module, build_id)
        except (OSError, ValueError, drgn.FaultError) as error:
            # sysfs lacks a module that is just coming or going.
            if not isinstance(error, FileNotFoundError):
                logger.warning("cannot unwind stacks through %s: %s", name, error)
        build = Build(build_id, is_out_of_tree=is_out_of_tree(module))
        symbols = ModuleSymbols(module, name)
        return Loaded(self.make_scope(name, build, symbols), build, symbols, record)
