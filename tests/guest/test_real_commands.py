# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool on Debian's 6.12 types, judged by compilers and pahole."""

import collections
import json
import re

from guest.kernels import kernel
from host.header_checks import check_header, enum_facts, layout_facts
from support import BUILD, Cases, ask, run


def layout_in(text):
    """The numbers beside each top-level member, and the bits in each hole."""
    rows = []
    for line in text.splitlines():
        if found := re.match(r"\t\S.*;\s*/\* +(\d+)(?:: *(\d+))? +(\d+)", line):
            # pahole counts a bit-field from its word, and gives the word's size.
            width = re.search(r":(\d+)(?: __attribute__\S*)?;", line)
            rows.append((int(found[1]) * 8 + int(found[2] or 0),
                         int(width[1]) if width else int(found[3]) * 8))
        elif found := re.match(r"\t/\* (?:XXX )?(\d+)[ -](bit|byte)s? hole", line):
            bits = int(found[1]) * (8 if found[2] == "byte" else 1)
            rows.append(bits + (rows.pop() if rows and isinstance(rows[-1], int)
                                else 0))
    return rows


class RealCommands(Cases):
    @property
    def stock(self):
        return kernel("6.12")

    def ctftool(self, *arguments):
        return run(BUILD / "ctftool", "-f", self.stock.archive, *arguments)

    def records(self, member):
        return json.loads(self.ctftool("dump", "--json", "-m", member)
                          )["dicts"][0]["types"]

    def test_headers_have_the_archives_layouts(self):
        parent, self.figures = self.records("shared_ctf"), ""
        for module, own in ("vmlinux", []), ("xfs", self.records("xfs")):
            types = {record["id"]: record for record in parent + own}
            named = collections.defaultdict(list)
            for records in own, parent:
                shadowed = set(named)
                for record in records:
                    key = record["kind"], record["name"]
                    if "members" in record and key[1] and key not in shadowed:
                        named[key].append(record)
            # The compiler has its own __va_list_tag.
            del named["struct", "__va_list_tag"]
            records = [{**record, "name": name} for (_, plain), namesakes
                       in named.items() for record in namesakes for name in
                       [plain] + [f"{plain}___{i + 1}" for i in
                                  range(len(namesakes) * (len(namesakes) > 1))]]
            assertions, bitfields = layout_facts(self.stock.archive, module,
                                                 types, records)
            check_header(self, self.ctftool("header", "-m", module),
                         assertions + enum_facts(parent + own), bitfields)
            self.assertGreater(len(assertions), 50000)
            self.figures += (f"{module}: {len(assertions)} assertions and "
                             f"{len(bitfields)} bit-fields\n")

    def test_show_agrees_with_pahole(self):
        theirs = collections.defaultdict(set)
        for text, name in re.findall(
                r"(?ms)^(struct (\w+) \{.*?^\}[^\n]*;)$",
                run("pahole", "-F", "btf", self.stock.kdir / "vmlinux")):
            size = re.search(r"\n\t/\* size: (\d+)", text)[1]
            theirs[name].add((size, *layout_in(text)))
        wrong = []
        for name, reply in zip(theirs, ask(self.stock.archive, (
                f"/struct/{name}" for name in theirs)).values()):
            ours = {(re.search(r"size: (\d+) \*/$", text)[1], *layout_in(text))
                    for text in reply.split("\n\n")}
            if not theirs[name] <= ours:
                wrong.append((name, ours, theirs[name]))
        self.assertFalse(wrong[:3], f"{len(wrong)} differ")
        self.assertGreater(len(theirs), 8000)
        self.figures = f"{len(theirs)} struct names"
