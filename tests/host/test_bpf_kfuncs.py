# SPDX-License-Identifier: GPL-2.0-or-later
"""The kfuncs that ctftool header --bpf declares for made-up kernels, judged by Clang and GCC."""

import re

from host import btf_writer as btf
from host.bpf_objects import CLANG, CLANG_19, GCC, LIBBPF_HEADERS, Types, compile_bpf, conditions
from host.dwarf_cases import RELEASE, DwarfCases
from support import ctftool, run

KFUNC, FASTCALL = "bpf_kfunc", "bpf_fastcall"


def add_function(types, name, result, *parameters, tags=(KFUNC,)):
    """Each parameter is its name and its type."""
    function = types.add(btf.FUNC, name, types.add(btf.FUNC_PROTO, "", result, *parameters))
    for tag in tags:
        types.add(btf.DECL_TAG, tag, function, fixed=[-1])
    return function


def has_type(name, text):
    return f"__builtin_types_compatible_p(typeof({name}), {text})"


def declared(header):
    return re.findall(r"(?m)^extern [^(]*?(?:\(\*)?(\w+)\((?!\*).* __weak __ksym;$", header)


class BpfKfuncs(DwarfCases):
    def setUp(self):
        super().setUp()
        self.types = btf.Btf()
        self.number = self.types.integer("int", 4)
        self.job = self.types.add(btf.PTR, "", self.types.add(
            btf.STRUCT, "job", 4, ("id", self.number, 0)))

    def header(self, *arguments):
        return self.answer("header", "--bpf", *arguments)

    def build_from_btf(self, *arguments):
        done = ctftool("build", "--btf", self.write("btf", self.types.pack()), *arguments,
                       "-o", self.output)
        self.assertEqual(done.returncode, 0, done.stderr)

    def build_from_dwarf(self, sources):
        image = self.kernel(sources)
        run("objcopy", "--add-section", f".BTF={self.write('btf', self.types.pack())}", image)
        self.build(image)

    def bpf(self, header, source, *flags, **options):
        return compile_bpf(self, header, f'#include "vmlinux.h"\n{source}', *flags, **options)

    def test_only_tagged_functions_are_declared_and_as_weak_ksyms(self):
        add_function(self.types, "job_get", self.job, ("id__k", self.number))
        add_function(self.types, "idle", 0, tags=[KFUNC, KFUNC])
        add_function(self.types, "ordinary", 0, tags=["other"])
        self.types.add(btf.DECL_TAG, KFUNC, add_function(
            self.types, "on_a_parameter", 0, ("job", self.job), tags=[]), fixed=[0])
        self.build_from_btf()
        header = self.header()
        self.assertEqual(declared(header), ["idle", "job_get"])
        self.assertIn("job_get(int id__k)", header)
        source = "int f(void) { idle(); return job_get(1)->id; }"
        for compiler in CLANG, GCC:
            symbols = run("nm", self.bpf(header, source, compiler=compiler))
            self.assertEqual(re.findall(r" w (\w+)", symbols), ["idle", "job_get"])
        ksyms, = (each for each in Types(self.bpf(header, LIBBPF_HEADERS + source))
                  if each.name == ".ksyms")
        self.assertEqual(len(ksyms.parts), 2)
        compile_bpf(self, header, '#include <linux/bpf.h>\n' + LIBBPF_HEADERS +
                    '#include "vmlinux.h"\n' + source, "-idirafter",
                    f"/usr/include/{run('gcc', '-print-multiarch').strip()}")

    def test_declarators_of_every_form(self):
        callback = self.types.add(btf.PTR, "", self.types.add(
            btf.FUNC_PROTO, "", self.number, ("", self.job)))
        add_function(self.types, "swap", callback, ("new", callback), ("true", self.number))
        add_function(self.types, "say", 0, ("a", self.job), ("a", self.job), ("", 0))
        add_function(self.types, "odd", 0, ("x);\n#error", self.number), ("int", self.number))
        add_function(self.types, "odd();\n#error", 0)
        self.build_from_btf()
        self.bpf(self.header(), "typedef int (*callback)(struct job *);" + conditions(
            has_type("swap", "callback (callback, int)"), has_type("odd", "void (int, int)"),
            has_type("say", "void (struct job *, struct job *, ...)")),
            "-std=gnu23", compiler=CLANG_19)

    def test_a_program_can_decline_the_prototypes_and_keep_the_types(self):
        add_function(self.types, "job_get", self.job, ("id", self.number))
        self.build_from_btf()
        own = "extern long job_get(void) __ksym;" + conditions("sizeof(struct job) == 4")
        for header in self.header(), self.header("job_get", "job"):
            self.bpf(header, own, "-DBPF_NO_KFUNC_PROTOTYPES")
            with self.assertRaisesRegex(AssertionError, "conflicting types"):
                self.bpf(header, own)

    def test_only_fastcall_kfuncs_have_that_attribute(self):
        add_function(self.types, "quick", 0, tags=[FASTCALL, KFUNC])
        add_function(self.types, "slow", 0)
        self.build_from_btf()
        # No compiler of Debian 12's has the attribute, so one that shows stands in for it.
        marked = "-D__bpf_fastcall=__attribute__((deprecated))"
        for header in self.header(), self.header("quick", "slow"):
            self.bpf(header, "void f(void) { quick(); }")
            self.bpf(header, "void f(void) { slow(); }", marked)
            with self.assertRaisesRegex(AssertionError, "'quick' is deprecated"):
                self.bpf(header, "void f(void) { quick(); }", marked)

    def test_arena_pointers_keep_their_address_space(self):
        arena, plain = (self.types.add(btf.PTR, "", self.types.add(
            btf.TYPE_TAG, "address_space(1)", self.number, flag=flag)) for flag in (True, False))
        add_function(self.types, "grow", arena, ("a", plain), ("b", arena))
        self.build_from_btf()
        self.bpf(self.header(), "typedef int __attribute__((address_space(1))) *arena;" +
                 conditions(has_type("grow", "arena (int *, arena)")), compiler=CLANG_19)
        self.bpf(self.header(), conditions(has_type("grow", "int *(int *, int *)")), compiler=GCC)

    def test_a_subset_has_only_what_is_named(self):
        for name in "one", "other":
            add_function(self.types, name, 0)
        add_function(self.types, "unmarked", 0, tags=[])
        self.build_from_btf()
        self.assertEqual(declared(self.header("job")), [])
        self.assertEqual(declared(self.header("one", "unmarked")), ["one", "unmarked"])
        self.assertNotIn("__ksym", self.answer("header", "one"))

    def test_a_modules_kfuncs_join_the_kernels(self):
        add_function(self.types, "of_kernel", self.number)
        own = btf.Btf(self.types)
        add_function(own, "ordinary", self.job, tags=[])
        add_function(own, "of_module", own.add(btf.PTR, "", own.add(btf.STRUCT, "own", 0)))
        btf.elf_with(self, "modules/mod.ko", {".BTF": own.pack(),
                                              ".modinfo": btf.modinfo("mod", RELEASE)})
        self.build_from_btf("--modules", self.dir / "modules")
        self.assertEqual(declared(self.header()), ["of_kernel"])
        header = self.header("-m", "mod")
        self.assertEqual(declared(header), ["of_kernel", "of_module"])
        self.bpf(header, conditions(has_type("of_kernel", "int (void)"),
                                    has_type("of_module", "struct own *(void)")))

    def test_implicit_parameters_in_dwarf_are_left_out(self):
        for name in "now", "push":
            add_function(self.types, name, self.number, *[("n", self.number)] * (name == "push"))
        self.build_from_dwarf({"kfuncs": """struct bpf_prog_aux; struct btf_struct_meta { int n; };
            int now(const struct bpf_prog_aux *aux) { return 0; }
            int push(int n, struct btf_struct_meta *meta, long offset) { return 1; }
            int ordinary(struct bpf_prog_aux *aux) { return 2; }"""})
        facts = conditions(has_type("now", "int (void)"), has_type("push", "int (int)"))
        self.bpf(self.header(), facts)
        self.bpf(self.header("now", "push", "ordinary"),
                 facts + conditions(has_type("ordinary", "int (struct bpf_prog_aux *)")))

    def test_a_kfunc_never_gets_a_namesakes_prototype(self):
        for name in "twin", "single":
            add_function(self.types, name, self.number)
        self.build_from_dwarf({
            "a": "static __attribute__((used)) long twin(char *text) { return *text; }",
            "b": "int twin(void) { return 1; } int single(void) { return 2; }"})
        done = ctftool("-f", self.output, "header", "--bpf")
        self.assertEqual(declared(done.stdout), ["single"])
        self.assertIn("kfunc twin is left out", done.stderr)
