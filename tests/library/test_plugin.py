# SPDX-License-Identifier: GPL-2.0-or-later
"""The drgn plugin, on programs that are not kernels. The oracle is drgn's reader of DWARF."""

import re
import subprocess
import textwrap

from host.dwarf_cases import DwarfCases
from host.fake_headers import fake_headers
from host.random_types import Generator
from library.drgn_system import PLAIN_HEAP, json_from, run_in_system
from library.fixture import CORE, KernelCases
from support import ROOT, run

PROLOGUE = f"""
import json, sys
sys.path.append("{ROOT}/tests/library")
import drgn, kctf_drgn
from drgn import sizeof
from dropping import left_by
from versus_dwarf import *

def attached(path, platform=drgn.host_platform):
    prog = drgn.Program(platform)
    kctf_drgn.attach(prog, path)
    return prog

def attempt(expression):
    try:
        return str(eval(expression))
    except Exception as error:
        return f"{{type(error).__name__}}: {{error}}"
"""
# Later drgns have a KeyError of their own for it.
NO_OBJECT = "(KeyError|LookupError|ObjectNotFoundError).*"
ODD_TYPES = """
    typedef const volatile int cvi; typedef int (*call)(const char *restrict, ...);
    struct list { struct list *next; struct unknown *u; union veiled *v; _Atomic long a; };
    enum __attribute__((packed)) small { LOW, HIGH = 200 }; enum wide { WIDE = -1LL << 40 };
    struct flexible { char none[0]; int : 3; enum small e : 8; _Bool b : 1; call f[2][3];
                      union { cvi c; struct { void *p; }; }; char rest[]; };
    struct list list; struct flexible *flexible; enum wide wide; __int128 huge; float real;
    long function(int first, struct list *second, ...) { return first; }"""


class PluginCases:
    drgn = "stable"

    def in_drgn(self, setup, result, **options):
        script = PROLOGUE + textwrap.dedent(setup) + f"\nprint(json.dumps({result}))"
        return json_from("python3", self.write("script.py", script), drgn=self.drgn, **options)

    def assert_gives(self, setup, expected):
        """Takes {expression: a pattern for its text, or for its exception's}."""
        results = self.in_drgn(setup, f"list(map(attempt, {list(expected)}))")
        for (expression, pattern), result in zip(expected.items(), results, strict=True):
            self.assertRegex(result, rf"(?s)\A{pattern}\Z", expression)


class Types(PluginCases, DwarfCases):
    def assert_as_dwarf(self, archive, binary):
        listed = [(each["kind"], each["name"]) for each in self.json(
            "list", "--kind", "struct,union,enum,typedef,func,var,enumerator")]
        types = [name if kind == "typedef" else f"{kind} {name}" for kind, name in listed
                 if kind in ("struct", "union", "enum", "typedef")]
        objects = [name for kind, name in listed if kind in ("func", "var", "enumerator")]
        setup = f"""
            ours, theirs = attached("{archive}"), with_dwarf("{binary}")
            ours.register_symbol_finder("copy", drgn.SymbolIndex(theirs.symbols()), enable_index=0)
            """
        results = self.in_drgn(setup, f"[compare(ours, theirs, type_facts, {types}),"
                                      f" compare(ours, theirs, object_facts, {objects})]")
        agreed = [result.pop("same") for result in results]
        self.assertEqual([each for result in results for each in result.items() if each[1]], [])
        self.assertTrue(all(agreed))
        return sum(agreed)

    def test_types_and_objects_are_as_from_dwarf(self):
        count = 0
        for source in ODD_TYPES, *(Generator(seed, exact=True).types() for seed in range(4)):
            # drgn cannot read a complex number's DWARF.
            binary = self.linked("x.so", {"x": source.replace("_Complex", "")},
                                 "-fno-eliminate-unused-debug-types")
            self.build(binary)
            count += self.assert_as_dwarf(self.output, binary)
        self.figures = f"{count} types and objects"

    def test_values_are_read_from_a_process(self):
        """Which has the compiler's CTF, and no DWARF."""
        run("gcc", "-gctf", "-rdynamic", "-o", self.dir / "sleeper", self.write("sleeper.c", r"""
            #include <unistd.h>
            struct state { signed low : 5, high : 9; enum { OFF, ON } mode; short grid[2][3];
                           struct state *self; _Complex float z; char text[]; };
            struct state state = { -3, 200, ON, { [1][2] = 7 }, &state, 1 + 2i, "hello" };
            int main(void) { write(1, "\n", 1); return read(0, &state, 1); }"""))
        self.assert_gives(f"""
            import subprocess
            child = subprocess.Popen("{self.dir}/sleeper", stdin=-1, stdout=-1)
            child.stdout.readline()
            prog = drgn.Program()
            prog.set_pid(child.pid)
            next(prog.loaded_modules())[0].try_file("{self.dir}/sleeper")
            kctf_drgn.attach(prog, "{self.dir}/sleeper")
            state = prog["state"].self
            """, {"state.low.value_(), state.high.value_()": r"\(-3, 200\)",
                  "state.mode": r"\(enum <anonymous>\)ON", "state.grid[1][2]": r"\(short\)7",
                  "state.text.string_()": "b'hello'", "state.z.value_()": r"\[1.0, 2.0\]"})

    def test_macros_have_the_compilers_types(self):
        macros = {"SMALL": "(-22)", "ONES": "(~0U)", "TOP": "(1UL << 63)", "LOW": "(-1L << 40)",
                  "BYTE": "((unsigned char)200)"}
        text = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        self.build(self.kernel({}), "--headers", fake_headers(self, {"kernel.h": text}))
        binary = self.linked("oracle.so", {"oracle": text + "".join(
            f"__typeof__({name}) is_{name} = {name};" for name in macros)})
        ours, types = self.in_drgn(
            f'ours, theirs = attached("{self.output}"), with_dwarf("{binary}")',
            f"[[str(ours.constant(name)) for name in {list(macros)}],"
            f" [str(theirs['is_' + name].type_) for name in {list(macros)}]]")
        self.assertEqual(ours, [f"({name}){value}" for name, value in
                                zip(types, [-22, 2**32 - 1, 2**63, -2**40, 200])])

    def test_a_wrong_use_names_its_cause(self):
        self.build(self.linked("x.so", {"x": "struct s { long l : 3; void *p; } s;"}))
        self.assert_gives(f'path = "{self.output}"; prog = attached(path)', {
            "attached(path, None).type('struct s')": r"struct s {\s+long l : 3;\s+void \*p;\s+}",
            "attached(path + 'x')": "ArchiveError: .*out.ctfax: No such file or directory",
            "attached(None)": "ArchiveError: kctf is not loaded .*ctftool build",
            "attached(path, drgn.Platform(drgn.Architecture.I386))":
                "ArchiveError: .*pointers have 8 bytes, but the program's have 4",
            "kctf_drgn.attach(prog, path)": "ValueError: .*already attached.*",
            "prog['s.l']": NO_OBJECT, "prog['']": NO_OBJECT, "'s' in prog": "True",
            "prog.type('s')": "LookupError.*", "prog.type('union s')": "LookupError.*",
            "prog.function('s')": NO_OBJECT, "prog.constant('s')": NO_OBJECT})

    def test_what_the_compiler_lost_is_refused(self):
        lost = r"ArchiveError: the types do not record '{}' truly: .*overflowed.*from DWARF"
        path = self.compile("""
            struct big { char a[1 << 29]; int z; } *big; struct sound { int i; } sound;
            enum wide { LOW = 1, TOP = 0xffffffffffffff80UL } wide;
            struct outer { long first; enum wide e; } outer;""")
        self.assert_gives(f'prog = attached("{path}")', {
            "prog.type('struct big')": lost.format("big"), "prog['big']": lost.format("big"),
            "prog.type('enum wide')": lost.format("wide"), "prog['TOP']": lost.format("(TOP|wide)"),
            "prog.type('struct outer').member('e').type": f".*{lost.format('wide')}",
            "sizeof(prog.type('struct sound'))": "4"})

    def test_drgn_loads_it_and_it_leaves_other_programs_alone(self):
        with subprocess.Popen("cat", stdin=subprocess.PIPE) as process:
            done = run_in_system("drgn", "--log-level", "debug", "--no-default-symbols",
                                 "-p", process.pid, "-e",
                                 "print(prog.registered_debug_info_finders())", drgn=self.drgn)
        self.assertIn("loaded entry point 'kctf = kctf_drgn'", done.stderr)
        self.assertIn("standard", done.stdout)
        self.assertNotIn("kctf", done.stdout)


class Names(PluginCases, KernelCases):
    def test_a_name_is_sought_in_vmlinux_and_then_in_the_modules(self):
        self.assert_gives(f'prog = attached("{self.output}")', {
            "sizeof(prog.type('struct hidden'))": "12", "sizeof(prog.type('struct common'))": "2",
            "prog['EVERYWHERE'].value_()": "5", "prog['own'].absent_": "True",
            "prog.type('struct rival')": "AmbiguousNameError: .*'first_one.ko', 'second.ko'",
            "sizeof(prog.type('struct rival', 'first-one.ko'))": "1",
            "sizeof(prog.type('struct rival', '/lib/second.ko.xz'))": "8",
            "prog.type('struct rival', 'vmlinux')": "LookupError.*",
            "prog.type('struct rival', 'third.ko')": "ArchiveError: third: no such module.*",
            "prog['ODD']": "AmbiguousNameError.*", "prog['r']": "AmbiguousNameError.*",
            "prog.constant('ODD', 'second.ko').value_()": "0",
            "prog.type('struct twin')": "AmbiguousNameError: .*'struct twin___2'.*",
            "sorted(sizeof(prog.type(f'struct twin___{n}')) for n in (1, 2))": r"\[1, 8\]",
            "prog.type('twin')": "LookupError.*", "prog.type('union veiled')": "LookupError.*",
            "prog['init_task'].type_.member('e').type": r"enum masked \*",
            "sizeof(prog.variable('task', 'first_one.ko').type_.type.member('s').type.type)": "12"})

    def test_statics_are_told_apart_by_file(self):
        places = re.findall(r"(?m)^0*(\w+) . count$", run("nm", "-n", self.vmlinux))
        self.assert_gives(f"""
            prog = attached("{self.output}")
            prog.register_symbol_finder(
                "copy", drgn.SymbolIndex(with_dwarf("{self.vmlinux}").symbols()), enable_index=0)
            """, {"prog['count']": "AmbiguousNameError: .*'core.c', 'fs.c'",
                  "repr(prog.variable('count', 'core.c'))": rf".*'int', address=0x{places[0]}\)",
                  "repr(prog.variable('count', 'linux/fs.c'))":
                      rf".*'char \[3\]', address=0x{places[1]}\)",
                  "prog.variable('count', 's.c')": NO_OBJECT})

    def test_dwarf_answers_first(self):
        other = self.linked("other.so", {"other": "struct task_struct { char c; } t;"})
        self.assert_gives(f'prog = with_dwarf("{other}"); kctf_drgn.attach(prog, "{self.output}")',
                          {"sizeof(prog.type('struct task_struct'))": "1",
                           "sizeof(prog.type('struct hidden'))": "12"})


class Dropping(PluginCases, KernelCases):
    def test_a_dropped_program_leaves_nothing(self):
        # So that the archive dwarfs what malloc() and Python keep at hand.
        ballast = "".join(f"struct s{n} {{ char c[{n}]; }} v{n};" for n in range(5000))
        self.build(self.kernel({"core": CORE + ballast}), "--modules", self.dir / "modules")
        left = self.in_drgn(f"""
            def use():
                global prog
                prog = attached("{self.output}")
                task = drgn.Object(prog, "struct task_struct", {{"flag": 5}})
                assert "flag = (unsigned int)5" in str(task) and sizeof(prog["own"]) == 12
                assert "ArchiveError" in attempt("prog.type('struct rival', 'third.ko')")
                return globals().pop("prog")
            """, "left_by(use, 21)", environment=PLAIN_HEAP)
        self.assertEqual(left["objects"], 0)
        self.assertLess(left["bytes"], left["bytes while held"] / 100)
        self.figures = str(left)

    def test_what_is_still_held_keeps_its_program(self):
        setup = f"""
            import gc
            def used(name):
                prog = attached("{self.output}")
                str(prog.type("struct task_struct"))
                return prog.type(name)
            held = [used("struct hidden"), drgn.Object((own := used("struct hidden")).prog, own)]
            del own
            gc.collect()
            """
        self.assertEqual(self.in_drgn(
            setup, "[sizeof(held[0].member('x').type), sizeof(held[1].type_.member('x').type)]",
            environment=PLAIN_HEAP), [12, 12])


class TypesInTheNewestDrgn(Types):
    drgn = "newest"


class NamesInTheNewestDrgn(Names):
    drgn = "newest"


class DroppingInTheNewestDrgn(Dropping):
    drgn = "newest"
