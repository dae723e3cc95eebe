# SPDX-License-Identifier: GPL-2.0-or-later
"""Operators and ranges. The compiler gives the value and the type of each seeded expression."""

import random

from support import CHECKED, Cases, run

SOURCE = """
enum { SEVEN = 7, MINUS = -3, count = 1 };
struct root {
    signed char c; unsigned char uc; short s; unsigned short us; int i; unsigned u; long l;
    unsigned long ul; long least; unsigned narrow:5; int signed_bits:9; int list[5]; unsigned none;
    struct { int counter; } count; unsigned long half:32;
} root = { -100, 200, -30000, 60000, -2000000000, 4000000000, -77777777777, -5, -1UL << 63,
    31, -200,
           {10, 11, 12, 13, 14}, 0, {3} };
"""
MEMBERS = "c uc s us i u l ul narrow signed_bits half".split()
CONSTANTS = ("1 3 7 010 0x10 255 0x7fffffff 0x80000000 3000000000 0xffffffff 5u 9UL 11l 13LL "
             "0x8000000000000000 SEVEN MINUS").split()


class Arithmetic(Cases):
    def setUp(self):
        super().setUp()
        self.chance, self.types = random.Random(28), self.compile(SOURCE)
        run("objcopy", "-O", "binary", "-j", ".data", self.types, self.dir / "data")

    def calculate(self, expressions):
        return run(CHECKED / "calculate", self.types, self.dir / "data",
                   input="".join(f"{each}\n" for each in expressions)).splitlines()

    def constant(self, depth):
        if not depth or self.chance.random() < 0.6:
            return self.chance.choice(["", "", "~", "- "]) + self.chance.choice(CONSTANTS)
        return f"({self.with_operators(self.constant(depth - 1), depth - 1)})"

    def with_operators(self, text, depth):
        for _ in range(self.chance.randint(1, 3)):
            operator = self.chance.choice("* / % + - << >> & ^ |".split())
            if operator in "<< >>":
                text = f"({text} {operator} {self.chance.randrange(32)})"
            elif operator in "/%":
                text += f" {operator} {self.chance.choice(CONSTANTS)}"
            else:
                text += f" {operator} {self.constant(depth)}"
        return text

    def test_as_the_compiler_does(self):
        cast = ["", "", "", "(short)", "(unsigned long)"]
        expressions = [self.with_operators(
            f"{self.chance.choice(cast)}$.{self.chance.choice(MEMBERS)}", 2) for _ in range(2000)]
        run("gcc", "-w", "-fwrapv", "-o", self.dir / "oracle", self.write("oracle.c", f"""{SOURCE}
            #define $ root
            #define SHOW(x) \\
                printf("%llu %zu %d 0\\n", (long long)(x), sizeof(x), (typeof(x))-1 < 0);
            int main(void) {{ {"".join(f"SHOW({each})" for each in expressions)} }}"""))
        for expression, got, expected in zip(expressions, self.calculate(expressions),
                                             run(self.dir / "oracle").splitlines(), strict=True):
            self.assertEqual(got, expected, expression)

    def test_edges_and_ranges(self):
        cases = {
            "least / -1": f"{1 << 63} 8 1 0", "least % -1": "0 8 1 0", "(i) & 1": "0 4 1 0",
            "*(list + 2)": "12 4 1 0", "*(&list[4] - 1) * 2": "26 4 1 0", "count + 1": "4 4 1 0",
            "list[SEVEN - 5]": "12 4 1 0", "list[1..count]": "11 12 13 4 1 0",
            "list[count..]": "13 14 4 1 0", "list[0..none - 1]": "4 1 0", "list[4..count]": "4 1 0",
            "list[0..list[0] - 9] + 1": "11 12 4 1 0", "list[0..uc]": "4 1 -34",
            "list[0..c]": "4 1 -34", "list[c..1]": "4 1 -34", "i / 0": "division by zero",
            "i % (SEVEN - 7)": "division by zero", "i << 32": "as wide as", "i >> -1": "as wide as",
            "list[0..u]": "4 1 -34", "- 1": "or a member", "i + u": "must be constant",
            "i && 1": "unexpected text", "i + (1": "expected )",
            "&i & 1": "cast it", "i +": "expected a", "i + 0050": "octal or hex",
            "list[0..list[..]]": "in a range's bound", "list[0..list]": "must be an integer",
            "i + " + "(" * 40: "too many operators", "i" + " + 1" * 40: "too many"}
        for (expression, expected), got in zip(cases.items(), self.calculate(cases), strict=True):
            self.assertIn(expected, got if expected[-1].isalpha() or ")" in expected else [got],
                          expression)
