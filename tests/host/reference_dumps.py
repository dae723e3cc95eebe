# SPDX-License-Identifier: GPL-2.0-or-later
"""Compares ctftool dump with what other readers print, record by record.

Each parser gives {dict name or None: (types, symbols)}. A type holds only what
that reader shows. A symbol is (name, type ID or (return type, parameters)).
"""

import collections
import re

from support import ctftool

KINDS = ("unknown integer float pointer array function struct union enum "
         "forward typedef volatile const restrict slice").split()


def new_type(**facts):
    return {"members": [], "enumerators": [], **facts}


def parse_ours(text):
    dicts = {}
    for line in text.splitlines():
        name = re.search(r'"(.*)"', line)[1]
        facts = dict(re.findall(r"(\w+)=(\S*)", line.rpartition('"')[2]))
        parameters = facts.pop("parameters", None)
        facts = {key: int(value, 0) for key, value in facts.items()}
        word, kind = line.split()[:2]
        if word == "dict":
            types, symbols = dicts[name] = {}, []
        elif word.startswith("0x"):
            last = types[int(word, 0)] = new_type(kind=kind, name=name, **facts)
            if parameters is not None:
                last["parameters"] = [int(id_, 0) for id_ in
                                      parameters.split(",") if id_]
        elif word == "member":
            last["members"].append((name, facts["type"], facts["bit_offset"]))
        elif word == "enumerator":
            last["enumerators"].append((name, facts["value"]))
        elif word == "symbol":
            symbols.append((name, facts["type"]))
    return dicts


def parse_objdump(text):
    """A hidden type is in brackets, or in binutils 2.44 in braces."""
    dicts = {}
    parts = re.split(r"^CTF archive member: (.*):$", text, flags=re.M)
    for member, body in zip([None, *parts[1::2]], parts[::2]):
        head, _, rest = body.partition("\n  Types:\n")
        types = {}
        dicts[member] = types, [
            (name, int(id_, 0)) for name, id_ in
            re.findall(r"^    (\S+) -> [\[{]?(0x\w+)", head, re.M)]
        for line in rest.partition("\n  Strings:")[0].splitlines():
            own = line.partition(" -> ")[0]
            if found := re.match(r"    [\[{]?(0x\w+): \(kind (\d+)\)", own):
                last = types[int(found[1], 0)] = new_type(
                    kind="slice" if "[slice" in own else KINDS[int(found[2])])
                indent = None
                if size := re.search(r"\(size (0x\w+)\)", own):
                    last["size"] = int(size[1], 0)
            elif found := re.match(r"( +)\[(0x\w+)\] (\S*): [\[{]?ID (0x\w+)", own):
                # The members of members are indented further.
                indent = indent or found[1]
                if found[1] == indent:
                    last["members"].append((found[3], int(found[4], 0),
                                            int(found[2], 0)))
            elif found := re.match(r" +(\w+): (-?\d+)$", own):
                last["enumerators"].append((found[1], int(found[2])))
            elif own.strip() == "...":
                last["abridged"] = True
    return dicts


def parse_libctf(text):
    types = {}
    for line in text.splitlines():
        if found := re.match(r"(0x\w+) kind=(\d+) .* size=(-?\d+)", line):
            last = types[widen(found[1])] = new_type(
                kind=KINDS[int(found[2])], size=int(found[3]))
            for key, ours in {"ref": "type", "contents": "type"}.items():
                if value := re.search(rf" {key}=(\w+)", line):
                    last[ours] = widen(value[1])
        elif found := re.match(r"\tmember '(.*)' type=(\w+) off=(\d+)", line):
            last["members"].append((found[1], widen(found[2]), int(found[3])))
        elif found := re.match(r"\t(\w+) = (-?\d+)", line):
            last["enumerators"].append((found[1], int(found[2])))
    return {None: (types, [])}


def widen(text):
    """The ID that kctf gives a child's type of a 16-bit dialect."""
    id_ = 0 if text == "..." else int(text, 0)
    return id_ - 0x8000 + (1 << 31) if 0x8000 < id_ <= 0xffff else id_


def ids(text):
    return [widen(id_) for id_ in text.split(", ") if id_]


def parse_ctfdump(text):
    head, _, rest = text.partition("- Types -")
    # OpenBSD's has no headings.
    rest = rest or text
    symbols = [(name, widen(id_)) for id_, name in
               re.findall(r"^  \[\d+\] ([1-9]\d*) +(\S+) \(", head, re.M)]
    symbols += [(name, (widen(returned), ids(parameters)))
                for name, returned, parameters in re.findall(
                    r"FUNC \((\S+)\) returns: (\d+) args: \((.*)\)", head)]
    types = {}
    for line in rest.partition("- String Table")[0].splitlines():
        if found := re.match(rf"  [<[](\d+)[]>] ({'|'.join(KINDS).upper()})\b",
                             line):
            last = types[widen(found[1])] = new_type(kind=found[2].lower())
            for key, pattern, convert in [
                    ("size", r"\((\d+) bytes", int), ("bits", r"bits=(\d+)", int),
                    ("type", r"(?:refers to|content:|returns:) (\d+)", widen),
                    ("length", r"nelems: (\d+)", int),
                    ("parameters", r"args: \((.*)\)", ids)]:
                if value := re.search(pattern, line):
                    last[key] = convert(value[1])
        elif found := re.match(r"\t(.*) type=(\d+) off=(\d+)", line):
            last["members"].append((found[1].replace("(anon)", ""),
                                    widen(found[2]), int(found[3])))
        elif found := re.match(r"\t(\w+) = (-?\d+)", line):
            last["enumerators"].append((found[1], int(found[2])))
    return {None: (types, symbols)}


def base_of(ours, types):
    while ours["kind"] in ("array", "typedef", "const", "volatile", "restrict"):
        ours = types.get(ours["type"], {"kind": "unknown"})
    return ours


def intended(key, theirs, ours, types):
    """Why kctf differs from the reference on this fact, if it means to."""
    base = base_of(ours, types)
    if key == "kind" and (theirs[key], ours[key]) == ("enum", "forward"):
        return not theirs["enumerators"] and "an empty enum is a forward"
    if key == "kind" and ours[key] == "slice":
        return (ours["bits"] in (8, 16, 32, 64) and
                "objdump does not mark a slice of whole bytes")
    if key == "enumerators" and ours["kind"] == "slice":
        return "libctf repeats an enum's constants in a slice of it"
    if key == "enumerators" and theirs.get("abridged"):
        return (set(theirs[key]) < set(ours[key]) and
                "objdump abridges long enums")
    if key == "members" and ours.get("size") == 1 << 29:
        return (theirs[key] == ours[key][:1] and
                "libctf misreads all but one member of a struct of 2^29 bytes")
    if key == "parameters":
        return ((theirs[key], ours[key]) == ([0], []) and
                "OpenBSD's ctfdump prints a first parameter where there is none")
    if key != "size":
        return None
    if key not in ours:
        return (base["kind"] in ("function", "forward", "unknown") or
                base["name"] == "void") and "an incomplete type has no size"
    if base["kind"] == "slice" or (base["kind"] == "integer" and
                                   base["bits"] < base["size"] * 8):
        return "a bit-field's type has its declared size"
    if base["kind"] == "enum" and base["size"] != 4:
        return "libctf gives every enum the size of an int"
    if base["kind"] == "pointer" and theirs[key] == 2 * ours[key]:
        return "libctf believes an archive that wrongly says LP64"
    if base["kind"] == "float" and base["bits"] == 96:
        return "a long double of 12 bytes is stored as 16"
    return None


def compare_with_dump(path, reference, *options):
    """Returns the differences, and a line on what was compared."""
    done = ctftool("-f", path, *options, "dump")
    assert done.returncode == 0, done.stderr
    dicts = parse_ours(done.stdout)
    default = next(name for name in (".ctf", "shared_ctf") if name in dicts)
    differences, counts = [], collections.Counter()

    for member, (their_types, their_symbols) in reference.items():
        own, symbols = dicts[member or default]
        if own and not any(types for types, _ in reference.values()):
            differences.append(f"{member}: the reference has no types")
        types, known = {**dicts[default][0], **own}, set(symbols)
        for id_, theirs in their_types.items():
            ours = own.get(id_, new_type(kind="missing"))
            counts.update(types=1, members=len(theirs["members"]),
                          enumerators=len(theirs["enumerators"]))
            for key in theirs.keys() - {"abridged"}:
                if theirs[key] == ours.get(key):
                    continue
                if reason := intended(key, theirs, ours, types):
                    counts[f"times: {reason}"] += 1
                else:
                    differences.append(f"{member}: {id_:#x}: {key} is "
                                       f"{ours.get(key)}, not {theirs[key]}")
        # A bare dict has no symbol table to give its symbols their names.
        for name, type_id in their_symbols if symbols else []:
            counts.update(symbols=1)
            if ((name, type_id) not in known if isinstance(type_id, int) else
                    type_id not in [(types[id_]["type"], types[id_]["parameters"])
                                    for ours, id_ in symbols if ours == name]):
                differences.append(f"{member}: symbol {name} is not {type_id}")
    return differences, ", ".join(f"{count} {what}"
                                  for what, count in counts.items())
