# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool header --bpf and --macros on made-up kernels, judged by compilers."""

from host import btf_writer as btf
from host.bpf_objects import CLANG, GCC, LIBBPF_HEADERS, Types, compile_bpf, conditions, relocations
from host.ctf_writer import UNION, Dict, archive
from host.dwarf_cases import DwarfCases
from host.fake_headers import fake_headers
from host.random_types import Generator
from support import ctftool, run

TYPES = """
typedef __builtin_va_list va_list;
typedef enum { OFF, ON } switch_t;
struct only_declared;
struct task {
    char tag;
    int pid __attribute__((aligned(64)));
    unsigned low:3, :9, high:2;
    enum { IDLE, BUSY } state;
    switch_t lamp;
    va_list args;
    union { long MEMBER; struct { short x, y; }; };
    struct { int deep; } *inner;
    long double wide;
    int last;
} task;
enum { BOTH = 1, SAME = 5 } loose;
int wake(struct task *task, struct only_declared *why) { return 0; }
"""
CONSTANTS = {
    "PLAIN": "2", "MINUS": "(-22)", "LEAST": "(-0x7fffffff - 1)", "ALL_ONES": "0xffffffff",
    "ZERO": "0U", "TOP": "(1UL << 63)", "LONG": "5L", "LEAST_LONG": "(-0x7fffffffffffffffL - 1)",
    "LEAST_INT_AS_LONG": "(-0x80000000L)", "BYTE": "((unsigned char)-1)", "SHORT": "((short)-3)",
    "ETH_P_IP": "0x0800"}
AWKWARD = "".join(f"#define {name} {value}\n" for name, value in {
    "BOTH": 2, "SAME": 5, "MEMBER": 3, "CONFIG_HZ": 250, "ctx": 4}.items())


class WithoutLongDouble(Generator):
    """BPF has none."""

    def types(self):
        return super().types().replace("long double", "double")


class BpfHeader(DwarfCases):
    def setUp(self):
        super().setUp()
        self.image = self.kernel({"types": TYPES})
        self.build(self.image)

    def header(self, *arguments):
        """Warnings are allowed."""
        done = ctftool("-f", self.output, "header", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def add_macros(self):
        text = "".join(f"#define {name} {value}\n" for name, value in CONSTANTS.items())
        self.build(self.image, "--headers", fake_headers(self, {"kernel.h": text + AWKWARD}))

    def bpf(self, header, source, *flags, **options):
        return compile_bpf(self, header, f'#include "vmlinux.h"\n{source}', *flags, **options)

    def test_accesses_are_relocated_unless_the_program_declines(self):
        header = self.header("--bpf")
        # GCC 12 crashes at a member of an anonymous struct, whoever wrote the header.
        for compiler, member in (CLANG, "y"), (GCC, "last"):
            source = f"""#include "vmlinux.h"
                int f(struct task *t) {{ return t->pid + t->inner->deep + t->{member}; }}"""
            found = relocations(self.bpf(header, source, compiler=compiler))
            self.assertEqual({each[:3] for each in found},
                             {("offset", "task", "pid"), ("offset", "task", "inner"),
                              ("offset", "", "deep"), ("offset", "task", member)})
            self.assertEqual(relocations(self.bpf(
                header, source, "-DBPF_NO_PRESERVE_ACCESS_INDEX", compiler=compiler)), [])
        self.assertEqual(self.json("header", "--bpf"), {"header": header + "\n"})

    def test_the_programs_own_structs_are_not_relocated(self):
        source = "struct own { int a, b; }; int f(struct own *o) { return o->b; }"
        for compiler in CLANG, GCC:
            self.assertEqual(
                relocations(self.bpf(self.header("--bpf"), source, compiler=compiler)), [])

    def test_members_are_the_kernels_and_in_their_places(self):
        names = "tag pid state lamp args MEMBER x y inner last".split()
        self.write("measure.c", TYPES + "int printf(const char *, ...); int main(void) {" + "".join(
            f'printf("%zu ", __builtin_offsetof(struct task, {name}) * 8);' for name in names
        ) + 'printf("%zu", sizeof(task)); }')
        run("gcc", "-w", "measure.c", "-o", "measure", cwd=self.dir)
        *offsets, size = map(int, run(self.dir / "measure").split())

        types = Types(self.bpf(self.header("--bpf"), "struct task one;"))
        task, = (each for each in types if each.name == "task")
        members = {member.name: member for member in types.members(task)}
        self.assertEqual(set(members), {*names, "low", "high"})
        self.assertEqual(([members[name].offset for name in names], task.size), (offsets, size))
        self.assertEqual(members["high"].offset - members["low"].offset, 12)
        self.assertEqual([each.name for each in types if each.kind in (btf.STRUCT, btf.ENUM)
                          and each.name], ["task", "__va_list_tag"])

    def test_padding_does_not_keep_clang_from_reading_bit_fields(self):
        self.build(self.object("padded", """struct inner { long a __attribute__((aligned(64))); };
            struct padded { long a[4]; int flag:1; struct inner inner; } padded;"""))
        found = relocations(self.bpf(self.header("--bpf"), """
            int f(struct padded *p) { return __builtin_preserve_field_info(p->flag, 4); }"""))
        self.assertEqual([each[:3] for each in found], [("left_shift", "padded", "flag")])

    def test_random_types_keep_their_layouts(self):
        count = 0
        for seed in range(3):
            generator = WithoutLongDouble(seed)
            facts = [(*query.split("/"), answer)
                     for query, answer in generator.measure(self).items()]
            self.build(self.object("random", generator.types(),
                                   "-fno-eliminate-unused-debug-types"))
            header = self.header("--bpf")
            wanted = [f"sizeof({query}) == {answer}" if question == "sizeof" else
                      "__builtin_offsetof({}, {}) == {}".format(*query.split(".", 1), answer)
                      for question, query, answer in facts
                      if question == ("offsetof" if "." in query else "sizeof")]
            for compiler in CLANG, GCC:
                self.bpf(header, conditions(*wanted), compiler=compiler)
            count += len(wanted)
        self.assertGreater(count, 300)
        self.figures = f"{count} sizes and offsets"

    def test_packing_reaches_no_other_struct(self):
        self.build(self.object("mixed", """#define PACKED __attribute__((packed))
            struct outer { char a; struct { char b; int c; } loose; } PACKED outer;
            struct inner { struct { char a; int b; } PACKED tight; int c; } inner;
            struct { char a; int b; } PACKED variable;"""))
        facts = conditions("sizeof(struct outer) == 9", "sizeof(struct inner) == 12",
                           "sizeof variable == 5", "sizeof(struct { char a; int b; }) == 8")
        for compiler in CLANG, GCC:
            self.bpf(self.header("--bpf", "outer", "inner", "variable"), facts, compiler=compiler)

    def test_gaps_that_bit_fields_alone_cannot_fill(self):
        types = Dict()
        number = types.integer()
        types.struct("roomy", 40, ("m", number, 0), kind=UNION)
        types.struct("vast", 1 << 30, ("m", number, 0))
        self.output = self.write("dict", types.pack())
        header = self.header("--bpf")
        self.bpf(header, conditions("sizeof(union roomy) == 40", "sizeof(struct vast) == 1 << 30"))
        self.assertLess(len(header), 4000)

    def test_stdarg_and_every_tag_and_enumerator_can_be_used(self):
        self.bpf(self.header("--bpf"), "#include <stdarg.h>\nint f(struct only_declared *p);\n" +
                 conditions("BUSY == 1", "ON == 1", "SAME == 5"))

    def test_namesakes_are_flavours_and_the_kernels_comes_first(self):
        parent, child = Dict(), Dict("shared_ctf")
        number = parent.integer()
        for types, size in (parent, 4), (parent, 8), (child, 12):
            types.struct("twin", size, (f"m{size}", number, 0))
            types.enum("", CLASH=size)
        self.output = self.write("archive", archive({"shared_ctf": parent, "mod": child}))
        self.bpf(self.header("--bpf", "-m", "mod"), conditions(
            "sizeof(struct twin) == 4", "sizeof(struct twin___2) == 8",
            "sizeof(struct twin___3) == 12", "CLASH == 4", "CLASH___3 == 12"))
        self.bpf(self.header("--bpf", "-m", "mod", "twin", "CLASH"),
                 conditions("sizeof(struct twin) == 12", "CLASH == 12"))

    def test_named_subsets(self):
        self.bpf(self.header("--bpf", "switch_t"), "struct task { switch_t own; };")
        types = Types(self.bpf(self.header("--bpf", "wake", "loose"),
                               "int f(void) { return wake(0, 0) + loose; }"))
        ksyms, = (each for each in types if each.name == ".ksyms")
        self.assertEqual(len(ksyms.parts), 2)

    def test_a_subset_has_what_libbpfs_headers_need(self):
        self.build(self.kernel({"types": """
            typedef unsigned long long __u64;
            struct pt_regs { unsigned long di, si, dx, cx, r8, r9, r10, sp, bp, ax, ip; } registers;
            struct job { __u64 id; } job;"""}))
        program = LIBBPF_HEADERS + """
            SEC("kprobe/run") int BPF_KPROBE(on_run, struct job *job, __be32 address) {
                return BPF_CORE_READ(job, id) + bpf_ntohl(address);
            }"""
        header = self.header("--bpf", "job")
        found = relocations(self.bpf(header, program, "-D__TARGET_ARCH_x86"))
        self.assertEqual({each[1:3] for each in found},
                         {("pt_regs", "di"), ("pt_regs", "si"), ("job", "id")})

        # A typedef may be repeated only with the same type, so the system's headers judge them.
        system = "-idirafter", f"/usr/include/{run('gcc', '-print-multiarch').strip()}"
        ours, theirs = '#include "vmlinux.h"\n', "#include <linux/bpf.h>\n"
        for includes in ours + theirs, theirs + ours:
            compile_bpf(self, header, includes + program, "-D__TARGET_ARCH_x86", *system)

    def test_a_32_bit_kernel_gets_a_warning(self):
        self.build(self.object("small", "struct s { void *p; } s;", "-m32"))
        done = ctftool("-f", self.output, "header", "--bpf")
        self.assertRegex(f"{done.returncode} {done.stderr}", "^0 .*only once they are relocated")

    def test_macros_have_the_types_and_values_of_their_definitions(self):
        self.add_macros()
        source = "".join(
            conditions(f"{name} == {text}", f"sizeof {name} == sizeof({text})",
                       f"__builtin_types_compatible_p(typeof({name}), typeof({text}))") +
            f"#if {name} != {text}\n#error\n#endif\n" * (name not in ("BYTE", "SHORT"))
            for name, text in CONSTANTS.items())
        self.bpf(self.header("--bpf", "--macros"), source)
        run("gcc", "-Wall", "-Werror", "-fsyntax-only",
            self.write("plain.c", self.header("--macros").replace("#pragma once", "") + source))

    def test_macros_leave_other_names_alone(self):
        self.add_macros()
        compile_bpf(self, self.header("--bpf", "--macros"), f"""
            #define PLAIN 7
            #include "vmlinux.h"
            {LIBBPF_HEADERS}
            #define ETH_P_IP 0x0800
            extern int CONFIG_HZ __kconfig;
            int f(struct task *ctx) {{ return ctx->MEMBER + CONFIG_HZ; }}
            """ + conditions("PLAIN == 7", "BOTH == 1", "SAME == 5", "MINUS == -22"))

    def test_a_macro_can_be_named(self):
        self.add_macros()
        self.bpf(self.header("--bpf", "CONFIG_HZ", "task", "MINUS"),
                 "#ifdef PLAIN\n#error\n#endif\n" + conditions("CONFIG_HZ + MINUS == 228"))
        done = ctftool("-f", self.output, "header", "MEMBER", "task")
        self.assertIn("macro MEMBER is left out", done.stderr)
        self.assertNotIn("#define", done.stdout)

    def test_an_archive_without_macros_says_how_to_add_them(self):
        done = ctftool("-f", self.output, "header", "--bpf", "--macros")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, r"has no macros\n.*ctftool build \.\.\. --headers")
