# SPDX-License-Identifier: GPL-2.0-or-later
"""For drgn's Python: compares what the plugin gives a program with what DWARF gives another.

versus_dwarf.py DUMP ARCHIVE DEBUG-DIRECTORY types|objects|sizes NAMES does so for a kernel.
"""

import json
import sys

import drgn
from drgn import TypeKind
from kctf_drgn import AmbiguousNameError, attach


def shape(of, is_near=True):
    """All that drgn knows of a type; but behind a pointer, only the name of a tagged one."""
    kind = of.kind
    facts = [kind.name, of.qualifiers.value]
    if kind in (TypeKind.INT, TypeKind.BOOL, TypeKind.FLOAT):
        return facts + [of.size, kind == TypeKind.INT and of.is_signed, of.primitive]
    if kind == TypeKind.TYPEDEF:
        return facts + [of.name, shape(of.type, is_near)]
    if kind == TypeKind.POINTER:
        return facts + [of.size, shape(of.type, False)]
    if kind == TypeKind.ARRAY:
        # CTF does not tell a[] from a[0]. Qualifiers may be on the array or on its elements.
        element = of.type.qualified(of.type.qualifiers | of.qualifiers)
        return [kind.name, of.length or 0, shape(element, is_near)]
    if kind == TypeKind.FUNCTION:
        return facts + [shape(of.type, False), of.is_variadic and bool(of.parameters),
                        [shape(each.type, False) for each in of.parameters]]
    if kind == TypeKind.VOID:
        return facts
    if not is_near or not of.is_complete():
        return facts + [of.tag]
    if kind == TypeKind.ENUM:
        return facts + [of.tag, of.type.size, [tuple(each) for each in of.enumerators]]
    return facts + [of.tag, of.size, [
        (each.name, each.bit_offset, each.bit_field_size, shape(each.type))
        for each in of.members]]


def type_facts(prog, name):
    return shape(prog.type(name))


def object_facts(prog, name):
    found = prog[name]
    is_value = found.address_ is None and not found.absent_
    facts = shape(found.type_)
    # drgn reads an array's type from its declaration, which may have no length. The symbol has.
    if facts[:2] == ["ARRAY", 0] and "kctf" not in prog.enabled_type_finders():
        sizes = [each.size for each in prog.symbols(name) if each.address == found.address_]
        facts[1] = sum(sizes) // (drgn.sizeof(found.type_.type) or 1)
    return [found.value_() if is_value else found.address_, facts]


def size_facts(prog, name):
    """BTF flattens arrays, and a header need not give an array's length."""
    found = prog.variable(name)
    element = found.type_
    while element.kind == TypeKind.ARRAY:
        element = element.type
    return [found.address_, drgn.sizeof(element) if element.is_complete() else None]


def is_another_instance(theirs, name, answers):
    """DWARF may give a namesake, a clone or an inlined copy, where the plugin gives a symbol."""
    addresses, given = [symbol.address for symbol in theirs.symbols(name)], answers[0][0]
    return given != answers[1][0] and given in addresses if addresses else given is None


def compare(ours, theirs, facts_of, names):
    """Returns how many agree, and the names that are ambiguous, one's alone, or different."""
    result = {"same": 0, "ambiguous": [], "only ours": [], "only theirs": [], "different": [],
              "another instance": []}
    for name in names:
        answers = []
        for prog in ours, theirs:
            try:
                answers.append(facts_of(prog, name))
            except AmbiguousNameError:
                answers.append("ambiguous")
            except LookupError:
                answers.append(None)
            except Exception as error:
                # drgn cannot read some DWARF, such as the type of a symbol in assembly.
                if prog is ours or type(error) is not Exception:
                    raise
                answers.append(None)
        if answers[0] == "ambiguous":
            result["ambiguous"].append(name)
        elif answers[0] is None or answers[1] is None:
            result["only theirs" if answers[0] is None else "only ours"].append(name)
        elif answers[0] == answers[1]:
            result["same"] += 1
        elif facts_of is not type_facts and is_another_instance(theirs, name, answers):
            result["another instance"].append(name)
        else:
            result["different"].append([name, *map(str, answers)])
    return result


def with_dwarf(path):
    """A blank program, which has an ELF file at the addresses that it was linked for."""
    prog = drgn.Program(drgn.host_platform)
    module = prog.extra_module(path, create=True)
    module.address_range = 0, 1 << 40
    module.try_file(path, force=True)
    return prog


def compare_on_dump(dump, archive, debug_directory, what, names):
    ours, theirs = drgn.Program(), drgn.Program()
    ours.set_core_dump(dump)
    attach(ours, archive)
    theirs.set_core_dump(dump)
    theirs.debug_info_options.directories = [debug_directory]
    theirs.load_default_debug_info()
    facts_of = {"types": type_facts, "objects": object_facts, "sizes": size_facts}[what]
    return compare(ours, theirs, facts_of, json.load(open(names)))


if __name__ == "__main__":
    print(json.dumps(compare_on_dump(*sys.argv[1:])))
