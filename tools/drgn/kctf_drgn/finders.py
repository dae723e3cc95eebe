# SPDX-License-Identifier: GPL-2.0-or-later
"""Answers drgn's questions about a name: from vmlinux if it has the name, else from the modules."""

import posixpath
import re
from typing import Callable, NamedTuple, Optional, Sequence, TypeVar

import drgn

from .errors import AmbiguousNameError
from .library import Definition, Kind, Type, extended, text_of
from .scope import VMLINUX, Archive, Scope, distinct

NAME = "kctf"
PREFIXES = {drgn.TypeKind.STRUCT: "struct ", drgn.TypeKind.UNION: "union ",
            drgn.TypeKind.ENUM: "enum "}
KINDS = {drgn.TypeKind.STRUCT: Kind.STRUCT, drgn.TypeKind.UNION: Kind.UNION,
         drgn.TypeKind.ENUM: Kind.ENUM, drgn.TypeKind.TYPEDEF: Kind.TYPEDEF,
         drgn.TypeKind.INT: Kind.INTEGER, drgn.TypeKind.BOOL: Kind.INTEGER,
         drgn.TypeKind.FLOAT: Kind.FLOAT}
Found = TypeVar("Found")


class Candidate(NamedTuple):
    """A function or variable, and the symbols that it may be."""

    type: Type
    symbols: Sequence[drgn.Symbol]


def module_named_by(filename: Optional[str]) -> Optional[str]:
    """In place of a source file, a caller can give "vmlinux" or "MODULE.ko"."""
    name = posixpath.basename(filename or "")
    match = re.fullmatch(r"([\w-]+)\.ko(\.\w+)?", name)
    return match[1].replace("-", "_") if match else name if name == VMLINUX else None


def may_be_in(source: str, filename: Optional[str]) -> bool:
    """Only symbols that share a name have a source. Of two paths, one may be the other's end."""
    if not source or not filename or module_named_by(filename):
        return True
    ours, theirs = (posixpath.normpath(f"/{path}") for path in (source, filename))
    return ours.endswith(theirs) or theirs.endswith(ours)


def ambiguous(name: str, scopes: Sequence[Scope], advice: str) -> AmbiguousNameError:
    modules = sorted({f"'{scope.name}.ko'" for scope in scopes})
    if len(modules) > 1:
        advice = f"choose a module by giving one of these as the filename: {', '.join(modules)}"
    return AmbiguousNameError(f"'{name}' is ambiguous; {advice}")


def by_number(name: str, count: int) -> str:
    return f"ask for one of '{name}___1' to '{name}___{count}', which ctftool show prints"


def by_source(candidates: Sequence[Candidate]) -> str:
    sources = sorted({f"'{each.type.source}'" for each in candidates if each.type.source})
    if len(sources) > 1:
        return f"choose by giving one of these as the filename: {', '.join(sources)}"
    return "the archive cannot tell its symbols apart, but prog.symbols() gives their addresses"


def place(scope: Scope, name: str, definition: Definition) -> Candidate:
    symbols, anchor = scope.symbols(name), text_of(definition.anchor)
    if anchor and len(anchors := scope.symbols(anchor)) == 1:
        address = anchors[0].address + definition.distance
        symbols = [symbol for symbol in symbols if symbol.address == address]
    return Candidate(definition.type, symbols)


def is_global(symbol: drgn.Symbol) -> bool:
    return symbol.binding in (drgn.SymbolBinding.GLOBAL, drgn.SymbolBinding.WEAK)


class Finders:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.prog = archive, archive.prog

    @staticmethod
    def is_registered(prog: drgn.Program) -> bool:
        return NAME in prog.registered_type_finders()

    def register(self) -> None:
        """They go last, so that DWARF answers first."""
        self.prog.register_type_finder(NAME, self.find_type, enable_index=-1)
        self.prog.register_object_finder(NAME, self.find_object, enable_index=-1)

    def search(self, filename: Optional[str],
               look: Callable[[Scope], Sequence[Found]]) -> list[tuple[Scope, Found]]:
        def within(scopes: Sequence[Scope]) -> list[tuple[Scope, Found]]:
            return [(scope, found) for scope in scopes for found in look(scope)]

        if module := module_named_by(filename):
            scope = self.archive.module(module)
            if not scope.view and scope.failure:
                raise scope.failure.copy()
            return within([scope])
        return within([self.archive.vmlinux]) or within(self.archive.modules())

    def find_type(self, prog: drgn.Program, kinds: drgn.TypeKindSet, name: str,
                  filename: Optional[str]) -> Optional[drgn.Type]:
        for kind in filter(KINDS.__contains__, kinds):
            query = PREFIXES.get(kind, "") + name
            # drgn tries each spelling of "unsigned long", and can make up what is missing.
            is_base = KINDS[kind] in (Kind.INTEGER, Kind.FLOAT)
            found = distinct(self.search(VMLINUX if is_base else filename, lambda scope: [
                each for each in scope.types(query) if each.kind == KINDS[kind]]))
            if len(found) > 1 and not is_base:
                raise ambiguous(query, [scope for scope, _ in found], by_number(query, len(found)))
            made = [scope.converter.convert(each) for scope, each in found]
            if len(made) == 1 and made[0].kind == kind:
                return made[0]
        return None

    def find_object(self, prog: drgn.Program, name: str, flags: drgn.FindObjectFlags,
                    filename: Optional[str]) -> Optional[drgn.Object]:
        def look(scope: Scope) -> list[drgn.Object]:
            found = self.find_symbol(scope, name, flags, filename)
            if found is None:
                found = self.archive.untyped(scope, name, flags)
            if found is None and flags & drgn.FindObjectFlags.CONSTANT:
                found = self.find_enumerator(scope, name)
            return [] if found is None else [found]

        if not re.fullmatch(r"[A-Za-z_$][\w$]*", name):
            return None
        self.archive.before_lookup(name)
        found = self.search(filename, look)
        # A function that exists only as a clone must not hide a module's that has an address.
        if found and all(each.absent_ for _, each in found) and not module_named_by(filename):
            found = [(scope, each) for scope in self.archive.modules() for each in look(scope)
                     if each.address_ is not None] or found
        # Modules that include one header each have its enumerators.
        meanings = {each.address_ if each.address_ is not None or each.absent_ else
                    ("value", each.value_()) for _, each in found}
        if len(meanings) > 1 or (None in meanings and len(found) > 1):
            raise ambiguous(name, [scope for scope, _ in found], "")
        if found:
            return found[0][1]
        return self.find_macro(name) if flags & drgn.FindObjectFlags.CONSTANT else None

    def find_symbol(self, scope: Scope, name: str, flags: drgn.FindObjectFlags,
                    filename: Optional[str]) -> Optional[drgn.Object]:
        definitions = scope.view.definitions(name) if scope.view else []
        named = [
            place(scope, name, each) for each in definitions
            if may_be_in(each.type.source, filename) and flags & (
                drgn.FindObjectFlags.FUNCTION if each.type.resolved.kind == Kind.FUNCTION
                else drgn.FindObjectFlags.VARIABLE)]
        # As in C, a name means the global unless a file says otherwise.
        chosen = [each for each in named if list(map(is_global, each.symbols)) == [True]] or named
        if not chosen:
            return None
        if len(chosen) > 1 or len(chosen[0].symbols) > 1:
            raise ambiguous(name, [scope], by_source(chosen))
        made = scope.converter.convert(chosen[0].type)
        if not chosen[0].symbols:
            return self.archive.unplaced(scope, name, made)
        return drgn.Object(self.prog, made, address=chosen[0].symbols[0].address)

    def find_enumerator(self, scope: Scope, name: str) -> Optional[drgn.Object]:
        found = scope.view.enumerators(name) if scope.view else []
        if len(found) > 1:
            raise ambiguous(name, [scope], by_number(name, len(found)))
        if not found:
            return None
        return drgn.Object(self.prog, scope.converter.convert(found[0].type),
                           extended(found[0].value, found[0].is_signed))

    def find_macro(self, name: str) -> Optional[drgn.Object]:
        if not (macro := self.archive.view.macro(name)):
            return None
        value, size, is_signed = macro
        made = self.archive.vmlinux.converter.integer(size, is_signed)
        return drgn.Object(self.prog, made, value)
