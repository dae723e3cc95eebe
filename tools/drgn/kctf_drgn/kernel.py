# SPDX-License-Identifier: GPL-2.0-or-later
"""A kernel, live or dumped: its modules and symbols, and how drgn comes to use its archive."""

import functools
from typing import Optional, Sequence

import drgn

from .advice import advise
from .errors import ArchiveError, MissingTypeError
from .finders import NAME, Finders, is_global
from .library import Build, Sources, View
from .module_list import ModuleList
from .module_records import has_dwarf
from .module_symbols import ModuleSymbols
from .panic_frame import mend_panic_frame
from .scope import Archive, Scope, distinct, logger
from .search import ModuleFiles, open_archive
from .symbols import MainSymbols
from .undeclared import LIST_OF_MODULES, find_undeclared

# These have no types, but a warning of that at every start would only look like a fault.
OWN_MODULES = {"kctf", "kctf_values"}


class Kernel(Archive):
    def __init__(self, prog: drgn.Program, view: View) -> None:
        super().__init__(prog, view)
        self.table = MainSymbols(prog, view)
        self.module_files = ModuleFiles(prog, view)
        heads = self.main_symbols(LIST_OF_MODULES)
        has_modules = len(heads) == 1 and self.vmlinux.types("struct module")
        self.loaded = ModuleList(prog, heads[0].address if has_modules else None, self.make_scope)

    def attach(self) -> None:
        Finders(self).register()
        self.prog.register_symbol_finder(NAME, self.find_symbols, enable_index=-1)
        self.prog.cache[Kernel] = self
        # drgn unwinds a stack by the tables of whichever module has the address.
        main, _ = next(self.prog.loaded_modules())
        if main.address_range is None:
            main.address_range = self.table.image()
        if self.table.absence:
            logger.warning("only types and constants are known: %s", self.table.absence)
        mend_panic_frame(self.table)
        self.prog.create_loaded_modules()
        logger.info("using %s", self.view.file)

    def main_symbols(self, name: str) -> Sequence[drgn.Symbol]:
        return self.table.find(name)

    def make_scope(self, name: str, build: Build, symbols: ModuleSymbols) -> Scope:
        return Scope(self, name, functools.partial(self.module_files.open, name, build),
                     symbols.find)

    def before_lookup(self, name: str) -> None:
        """drgn starts from this to record new modules, which may lie where others were."""
        if name == LIST_OF_MODULES and self.loaded.is_live:
            self.loaded.current()

    def modules(self) -> Sequence[Scope]:
        return [each.scope for each in self.loaded.current()]

    def module(self, name: str) -> Scope:
        if name == self.vmlinux.name:
            return self.vmlinux
        loaded = [scope for scope in self.modules() if scope.name == name]
        return loaded[0] if loaded else super().module(name)

    def define(self, name: str) -> Optional[drgn.Type]:
        """drgn keeps the answer for good, and a live kernel's module may yet be replaced."""
        if self.prog.flags & drgn.ProgramFlags.IS_LIVE:
            return None
        found = distinct([(scope, each) for scope in self.modules() for each in scope.types(name)])
        return found[0][0].converter.convert(found[0][1]) if len(found) == 1 else None

    def find_symbols(self, prog: drgn.Program, name: Optional[str], address: Optional[int],
                     one: bool) -> Sequence[drgn.Symbol]:
        """drgn has the symbols of whatever it has DWARF for."""
        found = [] if has_dwarf(prog.main_module()) else self.table.find(name, address)
        if found and one:
            # As with ELF, a name means the global before any static.
            return [max(found, key=lambda each: bool(name) and is_global(each))]
        if found and address is not None:
            return found
        for each in self.loaded.current():
            if not (each.record and has_dwarf(prog.relocatable_module(*each.record))):
                found += each.symbols.find(name, address, one)
            if found and one:
                break
        return found

    def unplaced(self, scope: Scope, name: str, made: drgn.Type) -> Optional[drgn.Object]:
        """Headers declare variables that a configuration may not have."""
        if made.kind == drgn.TypeKind.FUNCTION:
            return super().unplaced(scope, name, made)
        if not self.main_symbols("init_task"):
            cause = self.table.absence or ("this kernel was built without CONFIG_KALLSYMS_ALL; "
                                           "make the archive from DWARF")
            raise MissingTypeError(f"the address of '{name}' is not known: {cause}")
        return None

    def untyped(self, scope: Scope, name: str,
                flags: drgn.FindObjectFlags) -> Optional[drgn.Object]:
        if scope.view and not scope.view.sources & Sources.BTF:
            return None
        symbols = [symbol for symbol in scope.symbols(name) if flags & (
            drgn.FindObjectFlags.FUNCTION if symbol.kind == drgn.SymbolKind.FUNC
            else drgn.FindObjectFlags.VARIABLE)]
        if not symbols or (scope.view and scope.view.definitions(name)):
            return None
        if scope is self.vmlinux and (found := find_undeclared(self.table, name)) is not None:
            return found
        is_out_of_tree = any(each.scope is scope and each.build.is_out_of_tree
                             for each in self.loaded.current())
        raise MissingTypeError(f"{scope.name} has a symbol '{name}', but no type for it: "
                               f"{advise(scope, is_out_of_tree)}")


def offer_archive(modules: Sequence[drgn.Module]) -> None:
    """drgn calls this for the modules, vmlinux among them, that it has found no DWARF for."""
    prog = modules[0].prog
    if Kernel not in prog.cache and any(isinstance(each, drgn.MainModule) for each in modules):
        try:
            Kernel(prog, open_archive(prog, None)).attach()
        except ArchiveError as error:
            # drgn may ask twice in one search.
            if prog.cache.get(ArchiveError) != str(error):
                logger.warning("%s", error)
            prog.cache[ArchiveError] = str(error)
    if kernel := prog.cache.get(Kernel):
        covered = {*(name.replace("-", "_") for name in kernel.view.modules()),
                   *kernel.module_files.by_module(), *OWN_MODULES}
        for module in modules:
            if isinstance(module, drgn.MainModule) or module.name in covered:
                # Unlike DONT_NEED, this lets a later load_debug_info() add DWARF.
                if module.wants_debug_file():
                    module.debug_file_status = drgn.ModuleFileStatus.DONT_WANT
                if module.wants_loaded_file():
                    module.loaded_file_status = drgn.ModuleFileStatus.DONT_WANT
