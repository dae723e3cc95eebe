# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool header on types whose names are keywords in C23, judged by compilers old and new."""

import itertools

from host.bpf_objects import CLANG, CLANG_19, GCC, STRICT, compile_bpf, conditions, relocations
from host.ctf_writer import Dict
from host.dwarf_cases import DwarfCases
from support import run

KEYWORDS = """alignas alignof bool constexpr false nullptr static_assert thread_local true
    typeof_unqual""".split()
AS_IN_THE_KERNEL = """
enum { false, true };
typedef _Bool bool;
struct lamp { bool is_on; } lamp = { true };
bool toggle(bool constexpr) { return !constexpr; }
"""
OURS = '#include "vmlinux.h"\n'
STANDARD = "#include <stdbool.h>\n#include <stdalign.h>\n"
NATIVE = [[name, *STRICT] for name in ("gcc", "clang", "clang-19")]


class HeaderKeywords(DwarfCases):
    def use(self, source):
        self.build(self.object("types", source, "-std=gnu17", "-fno-eliminate-unused-debug-types"))

    def compile_everywhere(self, source, *names, orders=(OURS, OURS + STANDARD, STANDARD + OURS)):
        for flags, compilers in ([], NATIVE), (["--bpf"], [CLANG, CLANG_19, GCC]):
            header = self.answer("header", *flags, *names)
            for compiler, standard, order in itertools.product(compilers, ["17", "2x"], orders):
                with self.subTest(flags=flags, compiler=compiler[0], std=standard, order=order):
                    compile_bpf(self, header, order + source, f"-std=gnu{standard}",
                                compiler=compiler)

    def test_the_kernels_bool_is_cs_own(self):
        self.use(AS_IN_THE_KERNEL)
        source = "bool *is_on(struct lamp *lamp) { return &lamp->is_on; }\n" + conditions(
            "true == 1", "false == 0", "(bool)2 == 1", "sizeof(struct lamp) == 1")
        self.compile_everywhere(source)
        self.compile_everywhere(source, "lamp", "toggle", "true", orders=[STANDARD + OURS])

    def test_a_bool_of_another_size_keeps_it(self):
        self.use("typedef int bool; struct lamp { bool is_on; } lamp;")
        self.compile_everywhere(conditions("sizeof(struct lamp) == 4"), orders=[STANDARD + OURS])

    def test_a_programs_own_bool_cannot_change_a_layout(self):
        self.use(AS_IN_THE_KERNEL)
        with self.assertRaisesRegex(AssertionError, "these types need bool to be _Bool"):
            compile_bpf(self, self.answer("header", "--bpf"), "#define bool int\n" + OURS)

    def test_keywords_can_be_members_tags_and_enumerators(self):
        members = "".join(f"int {name};" for name in KEYWORDS)
        self.use(f"struct all {{ {members} }}; enum {{ {', '.join(KEYWORDS)} }};" +
                 "".join(f"struct {name} {{ char bytes[{size}]; }};"
                         for size, name in enumerate(KEYWORDS, 1)))

        def facts(suffix):
            return "".join(conditions(f"__builtin_offsetof(struct all, {name}{suffix}) == {4 * at}",
                                      f"sizeof(struct {name}{suffix}) == {at + 1}",
                                      f"{name}{suffix} == {at}")
                           for at, name in enumerate(KEYWORDS))

        self.compile_everywhere(facts("___c23"), orders=[OURS, STANDARD + OURS])
        # Where they are free, the names are the kernel's own, as libbpf needs those of members.
        source = OURS + facts("") + "int f(struct all *all) { return all->constexpr; }"
        compile_bpf(self, self.answer("header"), source, "-std=gnu17", compiler=NATIVE[0])
        found = relocations(compile_bpf(self, self.answer("header", "--bpf"), source, "-std=gnu17"))
        self.assertEqual([each[1:3] for each in found], [("all", "constexpr")])

    def test_keywords_can_be_typedefs_symbols_and_forwards(self):
        self.use("""typedef short nullptr; nullptr thread_local; struct alignas;
            nullptr static_assert(struct alignas *true) { return 0; }""")
        self.compile_everywhere(conditions("sizeof thread_local___c23 == 2",
                                           "sizeof static_assert___c23(0) == 2"),
                                "thread_local", "static_assert", orders=[OURS])

    def test_names_that_no_program_may_have_get_an_underscore(self):
        names = "_BitInt _Decimal64 _Float32 _Float128 __weak __ksym __ctftool_relocated".split()
        types = Dict()
        number = types.integer()
        types.struct("odd", 4 * len(names), *((name, number, 32 * at)
                                              for at, name in enumerate(names)))
        self.output = self.write("dict", types.pack())
        self.compile_everywhere(conditions(*(f"__builtin_offsetof(struct odd, {name}_) == {4 * at}"
                                             for at, name in enumerate(names))), orders=[OURS])

    def test_a_keyword_and_its_flavour_stay_apart(self):
        self.use("struct pair { char true___c23, true; } pair;")
        source = OURS + conditions("sizeof(struct pair) == 2")
        self.write("vmlinux.h", self.answer("header"))
        run("gcc", "-fsyntax-only", self.write("pair.c", source))
