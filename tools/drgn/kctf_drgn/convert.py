# SPDX-License-Identifier: GPL-2.0-or-later
"""Makes drgn's types from libkctf's. A member's type is not made until drgn asks for it."""

import functools
import re
import sys
import weakref
from typing import Callable, Optional

import drgn

from .collectable import owned_by_program
from .library import BOOL, SIGNED, Kind, Member, Type, View, extended, text_of

KEYWORDS = {Kind.STRUCT: "struct", Kind.UNION: "union", Kind.ENUM: "enum"}
QUALIFIERS = {Kind.CONST: drgn.Qualifiers.CONST, Kind.VOLATILE: drgn.Qualifiers.VOLATILE,
              Kind.RESTRICT: drgn.Qualifiers.RESTRICT, Kind.ATOMIC: drgn.Qualifiers.ATOMIC}
INTEGER_NAMES = {1: "char", 2: "short", 4: "int", 8: "long long", 16: "__int128"}


class Converter:
    """For the types of one view, since a forward can mean another definition in each.

    Its maker must keep it for as long as drgn may ask for a member of a type that it made.
    """

    def __init__(self, prog: drgn.Program, view: View,
                 define_elsewhere: Callable[[str], Optional[drgn.Type]]) -> None:
        self.prog, self.view, self.define_elsewhere = prog, view, define_elsewhere
        self.made: dict[int, drgn.Type] = {}
        # None is the platform's order, but a blank program has no platform.
        self.order = None if prog.platform else sys.byteorder
        # For what drgn calls later. In drgn 0.0.31, the garbage collector cannot see into that.
        self.weakly = weakref.proxy(self)

    def convert(self, source: Type) -> drgn.Type:
        identity = source.identity
        made = self.made.get(identity)
        if made is None:
            made = self.make(source)
            # The names of a function's parameters are its symbol's, not its record's.
            if identity and made.kind != drgn.TypeKind.FUNCTION:
                self.made[identity] = made
        return made

    def integer(self, size: int, is_signed: bool) -> drgn.Type:
        """For an enum or a macro, of which only the size and the sign are recorded."""
        name = "long" if size == self.view.pointer_size == 8 else INTEGER_NAMES.get(size, "int")
        sign = "unsigned " if not is_signed else "signed " if size == 1 else ""
        return self.prog.int_type(sign + name, size, is_signed, self.order)

    def make(self, source: Type) -> drgn.Type:
        prog, kind = self.prog, source.kind
        if kind in QUALIFIERS:
            target = self.convert(source.target)
            return target.qualified(target.qualifiers | QUALIFIERS[kind])
        if kind == Kind.TYPEDEF:
            return prog.typedef_type(source.name, self.convert(source.target))
        if kind == Kind.POINTER:
            return prog.pointer_type(self.convert(source.target), source.size, self.order)
        if kind == Kind.ARRAY:
            # CTF does not tell a[] from a[0]. drgn would read no string from the second.
            return prog.array_type(self.convert_sized(source.target), source.length or None)
        if kind in (Kind.STRUCT, Kind.UNION):
            return self.make_compound(source)
        if kind == Kind.ENUM:
            return self.make_enum(source)
        if kind == Kind.FUNCTION:
            return self.make_function(source)
        if kind == Kind.FORWARD:
            return self.make_forward(source)
        return self.make_base(source)

    def make_base(self, source: Type) -> drgn.Type:
        """drgn has no complex numbers, which C lays out as pairs, and no unknown types."""
        if source.kind == Kind.FLOAT and "complex" in source.name.lower():
            part = re.sub(r"(?i)_?complex", "", source.name).strip()
            return self.prog.array_type(self.prog.float_type(part, source.size // 2, self.order), 2)
        if source.kind == Kind.FLOAT:
            return self.prog.float_type(source.name, source.size, self.order)
        if source.kind != Kind.INTEGER:
            return self.prog.void_type()
        if source.encoding & BOOL:
            return self.prog.bool_type(source.name, source.size, self.order)
        return self.prog.int_type(source.name, source.size, bool(source.encoding & SIGNED),
                                  self.order)

    def convert_sized(self, source: Type) -> drgn.Type:
        """For a place where C has no flexible array."""
        made = self.convert(source)
        if made.kind == drgn.TypeKind.ARRAY and made.length is None:
            return self.prog.array_type(made.type, 0, qualifiers=made.qualifiers)
        return made

    def make_member(self, member: Member, may_be_flexible: bool) -> drgn.Object:
        made = self.convert(member.type) if may_be_flexible else self.convert_sized(member.type)
        return owned_by_program(drgn.Object(
            self.prog, made, bit_field_size=member.bit_size if member.is_bitfield else None))

    def make_parameter(self, source: Type) -> drgn.Object:
        return owned_by_program(drgn.Object(self.prog, self.convert(source)))

    def make_compound(self, source: Type) -> drgn.Type:
        is_struct = source.kind == Kind.STRUCT
        # A bit-field without a name is only padding.
        stored = [member for member in source.members() if member.name or not member.is_bitfield]
        members = [
            drgn.TypeMember(
                functools.partial(Converter.make_member, self.weakly, member,
                                  is_struct and member is stored[-1]),
                text_of(member.name) or None, member.bit_offset)
            for member in stored]
        if is_struct:
            return self.prog.struct_type(source.name or None, source.size, members)
        return self.prog.union_type(source.name or None, source.size, members)

    def make_enum(self, source: Type) -> drgn.Type:
        return self.prog.enum_type(
            source.name or None, self.integer(source.size, bool(source.encoding & SIGNED)),
            [drgn.TypeEnumerator(text_of(each.name), extended(each.value, each.is_signed))
             for each in source.enumerators()])

    def make_function(self, source: Type) -> drgn.Type:
        parameters, is_variadic = source.parameters()
        return self.prog.function_type(
            self.convert(source.target),
            [drgn.TypeParameter(functools.partial(Converter.make_parameter, self.weakly, parameter),
                                name or None)
             for parameter, name in parameters], is_variadic)

    def make_forward(self, source: Type) -> drgn.Type:
        definition, tag = source.resolved, source.forward_tag
        if definition.kind != Kind.FORWARD:
            return self.convert(definition)
        name = f"{KEYWORDS[tag]} {source.name}"
        # If this view has several definitions, no other view knows better.
        if len(self.view.types(name)) <= 1 and (found := self.define_elsewhere(name)):
            return found
        if tag == Kind.ENUM:
            return self.prog.enum_type(source.name)
        if tag == Kind.UNION:
            return self.prog.union_type(source.name)
        return self.prog.struct_type(source.name)
