# SPDX-License-Identifier: GPL-2.0-or-later
"""C text. The compiler judges whether it declares the type that went in."""

import re

from host.ctf_writer import Dict
from host.random_types import Generator
from support import Cases, ask, run

PRELUDE = "struct s { int x; }; enum e { E }; typedef struct s s_t;\n"
VARIABLES = [
    "int v0;", "const char *v1;", "char *const v2;", "int *v3[4];",
    "int (*v4)[4];", "int v5[2][3][5];", "const int v6[2][3];",
    "const volatile int *volatile *const restrict v7;",
    "void (*v8)(void);", "int (*v9[3])(const char *, ...);",
    "void (*(*v10)(int, void (*)(int)))(int);", "char (*(*v11[3])())[5];",
    "struct s *(*const v12)(s_t, enum e, struct s (*)[2]);",
    "int (**v13)(int (*)(int (*)(char)), long int);",
    "char *const v14[2];", "int (*(*v15)[2])[3];",
]
FUNCTIONS = [
    "void f0(void);", "int f1(const char *, ...);",
    "void (*f2(int, void (*)(int)))(int);", "int (*f3(s_t *))[7];",
]


def name_in(declaration):
    return re.search(r"\b[vf]\d+", declaration)[0]


class Printer(Cases):
    def test_declarations_come_back_as_they_were_written(self):
        uses = "".join(f"void *use_{name} = {name};"
                       for name in map(name_in, FUNCTIONS))
        path = self.compile(PRELUDE + "\n".join(VARIABLES + FUNCTIONS) + uses)
        self.assert_answers(path, {
            **{f"var/{name_in(text)}": text for text in VARIABLES},
            **{f"func/{name_in(text)}": text for text in FUNCTIONS}})

    def test_the_compiler_accepts_random_typedefs_as_redefinitions(self):
        checked = 0
        for seed in range(4):
            types = Generator(seed).types()
            path = self.compile(types)
            names = ask(path, ["/typedef"])["/typedef"].split()
            texts = ask(path, (f"/typedef/{name}" for name in names)).values()
            # An anonymous struct is a new type each time that it is written.
            again = [text.replace("complex ", "_Complex ")
                     for text in texts if "{" not in text]
            checked += len(again)
            run("gcc", "-w", "-fsyntax-only", "-xc", "-",
                input="\n".join([types, *again]))
        self.assertGreater(checked, 20)

    def test_a_struct_shows_offsets_sizes_and_gaps(self):
        path = self.compile("""struct s {
            char c; union { long l; struct { int a:3, b:1; } in[2]; };
            enum { X, Y = -1 } e; void (*f)(int); short end; };""")
        text = ask(path, ["/struct/s"])["/struct/s"]
        self.assertEqual([" ".join(line.split()) for line in text.split("\n")], [
            "struct s { /* offset size */",
            "char c; /* 0 1 */",
            "/* 7-byte hole */",
            "union {",
            "long int l; /* 8 8 */",
            "struct {",
            "int a:3; /* 8:0 3 bits */",
            "int b:1; /* 8:3 1 bit */",
            "/* 28-bit padding */",
            "} in[2]; /* 8 8 */",
            "}; /* 8 8 */",
            "enum {", "X = 0,", "Y = -1,", "} e; /* 16 4 */",
            "/* 4-byte hole */",
            "void (*f)(int); /* 24 8 */",
            "short int end; /* 32 2 */",
            "/* 6-byte padding */",
            "}; /* size: 40 */"])

    def test_a_name_cannot_carry_escapes_or_code(self):
        types = Dict()
        types.struct("s", 4, ("a\x1b[2J;\udc9b\u202e", types.integer(), 0))
        escaped = r"a\x1b\x5b2J\x3b\x9b\xe2\x80\xae"
        self.assert_answers(self.write("dict", types.pack()), {
            "struct/s": f"struct s {{ int {escaped}; }};", "at/s+0": escaped})
