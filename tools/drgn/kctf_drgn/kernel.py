# SPDX-License-Identifier: GPL-2.0-or-later
"""A kernel, live or dumped: its modules and symbols, and how drgn comes to use its archive."""

import contextlib
import errno
import functools
from typing import Iterator, NamedTuple, Optional, Sequence

import drgn

from .errors import ArchiveError, MissingTypeError
from .finders import NAME, Finders, is_global
from .kallsyms import Kallsyms
from .library import Build, Sources, View
from .module_symbols import ModuleSymbols
from .scope import Archive, Scope, distinct, logger
from .search import is_running, open_archive

TAINT_OOT_MODULE = 1 << 12
MODULE_STATE_UNFORMED = 3
# More than any kernel loads, and an end to a list that is corrupt.
MAX_MODULES = 10000
# These have no types, but a warning of that at every start would only look like a fault.
OWN_MODULES = {"kctf", "kctf_values"}


class Loaded(NamedTuple):
    scope: Scope
    symbols: ModuleSymbols
    module: drgn.Module


def has_dwarf(module: drgn.Module) -> bool:
    return module.debug_file_status == drgn.ModuleFileStatus.HAVE


class Kernel(Archive):
    def __init__(self, prog: drgn.Program, view: View) -> None:
        super().__init__(prog, view)
        self.kallsyms = Kallsyms(prog)
        self.known: dict[tuple[int, int, int], Loaded] = {}
        self.has_walked = False

    def attach(self) -> None:
        Finders(self).register()
        self.prog.register_symbol_finder(NAME, self.find_symbols, enable_index=-1)
        self.prog.cache[Kernel] = self
        # drgn unwinds a stack by the tables of whichever module has the address.
        main, _ = next(self.prog.loaded_modules())
        if main.address_range is None:
            main.address_range = self.address_of("_stext"), self.address_of("_end", "_etext")
        self.prog.create_loaded_modules()
        logger.info("using %s", self.view.file)

    def address_of(self, *names: str) -> int:
        return next(symbol.address for name in names for symbol in self.main_symbols(name))

    def main_symbols(self, name: str) -> Sequence[drgn.Symbol]:
        return self.kallsyms.find(name)

    def walk_modules(self) -> Iterator[drgn.Object]:
        heads = self.main_symbols("modules")
        if len(heads) != 1 or not self.vmlinux.types("struct module"):
            return
        node = drgn.Object(self.prog, "struct list_head *", heads[0].address)
        for _ in range(MAX_MODULES):
            node = node.next.read_()
            if node.value_() == heads[0].address:
                return
            module = drgn.container_of(node, "struct module", "list")
            if module.state.value_() != MODULE_STATE_UNFORMED:
                yield module

    def describe(self, pointer: drgn.Object) -> Loaded:
        module = self.prog.linux_kernel_loadable_module(pointer, create=True)
        build = None if is_running(self.prog) else Build(
            module.build_id or b"", is_out_of_tree=bool(pointer.taints & TAINT_OOT_MODULE))
        symbols = ModuleSymbols(pointer, module.name)
        return Loaded(Scope(self, module.name,
                            functools.partial(self.view.open_module, module.name, build),
                            symbols.find), symbols, module)

    def loaded(self) -> list[Loaded]:
        """A live kernel's list is read each time, since a module's memory goes with it."""
        is_live = self.prog.flags & drgn.ProgramFlags.IS_LIVE
        if self.has_walked and not is_live:
            return list(self.known.values())
        current = {}
        try:
            for pointer in self.walk_modules():
                # Another build can be loaded at the same address, but sysfs numbers it anew.
                node = pointer.mkobj.kobj.sd
                key = (pointer.value_(), pointer.kallsyms.value_(),
                       node.id.value_() if is_live and node else 0)
                # sysfs lacks a module that is just coming or going.
                with contextlib.suppress(OSError):
                    current[key] = self.known.get(key) or self.describe(pointer)
        except drgn.FaultError as error:
            logger.warning("cannot read the whole list of modules: %s", error)
        self.known, self.has_walked = current, True
        return list(current.values())

    def modules(self) -> Sequence[Scope]:
        return [each.scope for each in self.loaded()]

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
        found = [] if has_dwarf(prog.main_module()) else self.kallsyms.find(name, address)
        if found and one:
            # As with ELF, a name means the global before any static.
            return [max(found, key=lambda each: bool(name) and is_global(each))]
        if found and address is not None:
            return found
        for each in self.loaded():
            if not has_dwarf(each.module):
                found += each.symbols.find(name, address, one)
            if found and one:
                break
        return found

    def unplaced(self, scope: Scope, name: str, made: drgn.Type) -> Optional[drgn.Object]:
        """Headers declare variables that a configuration may not have."""
        if made.kind == drgn.TypeKind.FUNCTION:
            return super().unplaced(scope, name, made)
        if not self.main_symbols("init_task"):
            raise MissingTypeError(f"the address of '{name}' is not known, because this kernel "
                                   "was built without CONFIG_KALLSYMS_ALL")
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
        # No header declares it, and without it drgn would unwind no module's frames.
        if scope is self.vmlinux and name == "modules" and len(symbols) == 1:
            return drgn.Object(self.prog, "struct list_head", address=symbols[0].address)
        raise MissingTypeError(f"{scope.name} has a symbol '{name}', but no type for it: "
                               f"{self.advise(scope)}")

    def advise(self, scope: Scope) -> str:
        if scope.failure and scope.failure.errno == errno.ENOENT:
            return f"run ctftool install {scope.name}.ko"
        if scope.failure:
            return str(scope.failure)
        if scope is not self.vmlinux and self.view.sources & Sources.DWARF:
            return f"run ctftool install --best {scope.name}.ko"
        release = self.kallsyms.vmcoreinfo["OSRELEASE"]
        advice = (f"to add every variable and function, install linux-image-{release}-dbg and run "
                  "ctftool build")
        if not is_running(self.prog):
            advice += " --dwarf VMLINUX --modules DIR"
        if scope is self.vmlinux and not self.view.sources & Sources.HEADERS:
            advice += f"; linux-headers-{release} is enough for the common globals"
        if scope is not self.vmlinux:
            advice += "; for an out-of-tree module, ctftool install --best"
        return advice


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
        covered = {name.replace("-", "_") for name in kernel.view.modules()} | OWN_MODULES
        for module in modules:
            if isinstance(module, drgn.MainModule) or module.name in covered:
                # Unlike DONT_NEED, this lets a later load_debug_info() add DWARF.
                if module.wants_debug_file():
                    module.debug_file_status = drgn.ModuleFileStatus.DONT_WANT
                if module.wants_loaded_file():
                    module.loaded_file_status = drgn.ModuleFileStatus.DONT_WANT
