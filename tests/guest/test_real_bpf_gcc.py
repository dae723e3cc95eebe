# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool header --bpf on Debian's kernels with GCC's BPF target, and as C23, judged by BTF."""

import collections

from guest.bpf_programs import ours, tools
from guest.kernels import kernel
from guest.relay import GuestCases, only_if_thorough
from guest.test_real_bpf import KINDS, batches
from host import btf_writer as btf
from host.bpf_objects import CLANG_19, LIBBPF_HEADERS, Types, compile_bpf, conditions, relocations

OURS = '#include "vmlinux.h"\n'


@only_if_thorough("the_newest_gcc_relocates_too")
class RealBpfGcc(GuestCases):
    def check_gcc(self, gcc, step):
        """Every layout is checked, but relocations are slow: only each step'th struct's are."""
        stock = kernel("6.12")
        header, truth = ours(stock.archive), Types(stock.kdir / "vmlinux")
        uses = collections.Counter(each.name for each in truth
                                   if each.kind in (*KINDS, btf.ENUM, btf.ENUM64))
        structs = [(f"{KINDS[each.kind]} {each.name}", each,
                    [member for member in truth.members(each) if not member.bits])
                   for each in truth if each.kind in KINDS and each.name and uses[each.name] == 1]
        facts = [f"sizeof({name}) == {record.size}" for name, record, _ in structs]
        facts += [f"__builtin_offsetof({name}, {each.name}) == {each.offset // 8}"
                  for name, _, members in structs for each in members]
        compile_bpf(self, header, OURS + conditions(*facts), compiler=gcc)

        count = 0
        for some in batches(structs[::step], 400):
            source = "".join(
                f"void f_{record.name}({name} *p, const volatile void *volatile *out) {{\n" +
                "".join(f"*out = &p->{each.name};\n" for each in members) + "}\n"
                for name, record, members in some)
            found = relocations(compile_bpf(self, header, OURS + source, compiler=gcc))
            self.assertEqual({each[:3] for each in found},
                             {("offset", record.name, each.name)
                              for _, record, members in some for each in members})
            count += len(found)
        self.assertGreater(count, 1000)
        self.figures = f"{len(facts)} sizes and offsets, {count} relocations"

    def test_gcc_keeps_the_layouts_and_relocates_each_member(self):
        self.check_gcc(tools("trixie-backports").gcc, 25)

    def test_the_newest_gcc_relocates_too(self):
        self.check_gcc(tools("sid").gcc, 3)

    def test_whole_headers_compile_as_c23_and_after_stdbool(self):
        newer = tools("trixie-backports")
        source = OURS + LIBBPF_HEADERS + conditions("true", "!false", "sizeof(bool) == 1")
        for stock in map(kernel, ("6.12", "newest")):
            header = ours(stock.archive)
            for compiler in [*CLANG_19, *newer.with_libbpf], newer.gcc:
                for flags in ["-std=gnu23"], ["-std=gnu17", "-include", "stdbool.h"]:
                    compile_bpf(self, header, source, *flags, compiler=compiler)
