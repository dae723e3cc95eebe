# SPDX-License-Identifier: GPL-2.0-or-later
"""Checks that whole programs give the same answers, before they are timed."""

import re

from support import run


def check(holds, complaint):
    if not holds:
        raise SystemExit(f"the answers differ: {complaint}")


def check_layouts(ours, pahole):
    """Every member that is no bit-field, and the whole, must have the same place and size."""
    def layout(text):
        return (re.findall(r"(\w+)(?:\)\(.*\)|\[\d*\])*(?: __attribute__\S*)?;"
                           r" */\* +(\d+) +(\d+) \*/", text),
                re.findall(r"size: (\d+)", text))
    members, size = layout(ours)
    check(len(members) > 200 and size and (members, size) == layout(pahole), "task_struct")


def check_headers(directory, ours, bpftool, btf):
    """Compiles both, and has pahole judge the sizes. Returns the number of structs."""
    def tags(header):
        found = set(re.findall(r"^struct (\w+) \{", header, re.M))
        return {tag for tag in found if "___" not in tag and f"{tag}___2" not in found}

    def sizes(header):
        source = directory / "sizes.c"
        source.write_text(header + "int sizes[] = {%s};" % ",".join(
            f"sizeof(struct {tag})" for tag in shared))
        return re.findall(r"\.long\s+(\d+)", run(
            "gcc", "-w", "-DBPF_NO_PRESERVE_ACCESS_INDEX", "-S", source, "-o", "-"))

    shared = sorted(tags(ours) & tags(bpftool))
    check(len(shared) > 0.99 * len(tags(bpftool)), "the headers have different structs")
    recorded = dict(line.split("\t")[:2]
                    for line in run("pahole", "-F", "btf", "--sizes", btf).splitlines())
    wrong_ours, wrong_theirs = (
        [tag for tag, size in zip(shared, sizes(header), strict=True) if size != recorded[tag]]
        for header in (ours, bpftool))
    check(not wrong_ours, f"the sizes of {wrong_ours}")
    if wrong_theirs:
        print(f"bpftool's header has the wrong size for {len(wrong_theirs)} structs, "
              f"such as {wrong_theirs[0]}; ctftool's for none.")
    return len(shared)
