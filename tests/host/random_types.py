# SPDX-License-Identifier: GPL-2.0-or-later
"""Makes random C types, and a program in which the compiler measures them."""

import dataclasses
import itertools
import random

from support import run

INTEGERS = {"char": 8, "signed char": 8, "unsigned char": 8, "short": 16,
            "unsigned short": 16, "int": 32, "unsigned": 32, "long": 32,
            "unsigned long": 32, "long long": 64, "unsigned long long": 64,
            "_Bool": 1}
OTHERS = ["float", "double", "long double", "_Complex double", "void *"]
EXACT_ONLY = ["__int128", "_Complex float"]
WIDE_RANGES = [(-999, 999), (0, (1 << 32) - 1), (0, (1 << 64) - 1), (-1 << 62, 1 << 62)]
PATHS_PER_TYPE = 40

PROLOGUE = r"""
#include <stddef.h>
#include <stdio.h>
#include <string.h>

static void print_set_bits(const char *query, const void *value, size_t size)
{
    const unsigned char *bytes = value;
    size_t bit, first = 0, count = 0;

    for (bit = 0; bit < size * 8; bit++)
        if (bytes[bit / 8] >> bit % 8 & 1 && !count++)
            first = bit;
    printf("bits/%s=%zu %zu\n", query, first, count);
}

#define SIZE(T) printf("sizeof/" #T "=%zu\n", sizeof(T))
#define MEMBER(T, m) \
    printf("offsetof/" #T "." #m "=%zu\nsizeof/" #T "." #m "=%zu\n" \
           "bits/" #T "." #m "=%zu %zu\n", offsetof(T, m), \
           sizeof(((T *)0)->m), offsetof(T, m) * 8, sizeof(((T *)0)->m) * 8)
#define BITFIELD(T, m) do { \
    static T value; \
    value.m = -1; \
    print_set_bits(#T "." #m, &value, sizeof(value)); \
} while (0)
#define VALUE(E) printf(E < 0 ? "value/" #E "=%lld\n" : "value/" #E "=%llu\n", (long long)E)
#define ALIGN(T) printf("alignof/" #T "=%zu\n", __alignof__(T))
#define MEMBER_ALIGN(T, m) printf("alignof/" #T "." #m "=%zu\n", __alignof__(((T *)0)->m))
"""


@dataclasses.dataclass
class Type:
    before: str     # the text before a declared name
    after: str = ""
    # Each is (suffix, is a bit-field), such as ("[1].x", False).
    paths: list = dataclasses.field(default_factory=list)
    weight: int = 1     # a bound on size, in scalars


class Generator:
    """With exact, the types also have what only DWARF records, and alignments are measured."""

    def __init__(self, seed, exact=False, may_pack=True, full_widths=True, atomics=False):
        self.exact, self.may_pack = exact, may_pack
        self.full_widths, self.atomics = full_widths, atomics
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.definitions = []
        self.named = []
        self.checks = []
        self.enums = []
        for _ in range(40):
            self.random.choices([self.add_aggregate, self.add_typedef,
                                 self.add_enum], [6, 3, 1])[0]()

    def fresh(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def some(self, paths):
        return self.random.sample(paths, min(len(paths), PATHS_PER_TYPE))

    def array_of(self, element):
        length = self.random.randint(1, 5)
        paths = [(f"[{self.random.randrange(length)}]{suffix}", is_bitfield)
                 for suffix, is_bitfield in [("", False)] + element.paths]
        return Type(element.before, f"[{length}]{element.after}", paths,
                    element.weight * length)

    def any_type(self, depth):
        roll = self.random.random()
        small = [named for named in self.named if named.weight < 300]
        if roll < 0.25 and small:
            chosen = self.random.choice(small)
        elif roll < 0.35 and depth < 3:
            chosen = self.aggregate("", depth + 1)
        elif roll < 0.45:
            target = self.any_type(3)
            chosen = Type(f"{target.before} (*", f"){target.after}")
        elif roll < 0.5:
            chosen = Type("int (*", ")(const char *, ...)")
        else:
            qualifier = self.random.choice(["", "", "volatile ", *["_Atomic "] * self.atomics])
            base = self.random.choice([*INTEGERS, *OTHERS, *EXACT_ONLY * self.exact])
            chosen = Type(base if (qualifier, base) == ("_Atomic ", "void *") else qualifier + base)
        while self.random.random() < 0.3 and chosen.weight < 300:
            chosen = self.array_of(chosen)
        return chosen

    def bitfield(self, name):
        if self.enums and self.random.random() < 0.1:
            return f"{self.random.choice(self.enums)} {name}:12;"
        base, bits = self.random.choice(list(INTEGERS.items()))
        width = self.random.randint(1, bits)
        return f"{base} {name}:{width - (not self.full_widths and width % 8 == 0)};"

    def aggregate(self, tag, depth):
        lines, paths, weight = [], [], 0
        count = self.random.choice([1, 2, 3, 5, 8, 2 if depth else 40])
        for _ in range(count):
            name, roll = self.fresh("m"), self.random.random()
            if roll < 0.25:
                lines.append(self.bitfield(name))
                paths.append((f".{name}", True))
            # If it is first, GCC's CTF misplaces the first named member.
            elif roll < 0.3 and (lines or self.exact):
                lines.append(f"int :{self.random.randint(0, 9)};")
            elif roll < 0.4 and depth < 3:
                inner = self.aggregate("", depth + 1)
                lines.append(f"{inner.before};")
                paths += inner.paths
                weight += inner.weight
            else:
                member = self.any_type(depth)
                aligned = (" __attribute__((aligned(32)))"
                           if roll > 0.96 else "")
                lines.append(f"{member.before} {name}{member.after}{aligned};")
                paths += [(f".{name}{suffix}", is_bitfield) for suffix,
                          is_bitfield in [("", False)] + member.paths]
                weight += member.weight
        keyword = self.random.choice(["struct", "struct", "union"])
        packed = self.random.choice(["", "", "", "__attribute__((packed))" * self.may_pack])
        # The hole that this leaves would pass for proof that the struct is not packed.
        if self.exact and packed:
            lines = [line for line in lines if line != "int :0;"]
        if self.exact and self.random.random() < 0.15:
            packed += f" __attribute__((aligned({self.random.choice([2, 16, 64, 4096])})))"
        return Type(f"{keyword} {packed} {tag} {{ {' '.join(lines)} }}", "",
                    self.some(paths), weight + count)

    def add_named(self, name, defined):
        self.named.append(Type(name, "", defined.paths, defined.weight))
        self.definitions.append(f"{name} {self.fresh('variable')};")
        self.checks.append(f"SIZE({name});")
        self.checks += [
            f"{'BITFIELD' if is_bitfield else 'MEMBER'}({name}, {suffix[1:]});"
            for suffix, is_bitfield in defined.paths if suffix[0] == "."]
        if self.exact:
            self.checks.append(f"ALIGN({name});")
            self.checks += [f"MEMBER_ALIGN({name}, {suffix[1:]});"
                            for suffix, is_bitfield in defined.paths
                            if suffix[0] == "." and not is_bitfield]

    def add_aggregate(self):
        tag = self.fresh("tag")
        defined = self.aggregate(tag, 0)
        self.definitions.append(f"{defined.before};")
        self.add_named(f"{defined.before.split()[0]} {tag}", defined)

    def add_typedef(self):
        name, defined = self.fresh("type"), self.any_type(0)
        self.definitions.append(
            f"typedef {defined.before} {name}{defined.after};")
        self.add_named(name, defined)

    def add_enum(self):
        name = f"enum {self.fresh('tag')}"
        constants = [self.fresh("CONSTANT") for _ in range(3)]
        least, most = self.random.choice(WIDE_RANGES) if self.exact else (-999, 999)
        body = ", ".join(f"{constant} = {self.random.randint(least, most)}{'ULL' * (not least)}"
                         for constant in constants)
        self.definitions.append(f"{name} {{ {body} }};")
        self.checks += [f"VALUE({constant});" for constant in constants]
        self.enums.append(name)
        self.add_named(name, Type(name))

    def types(self):
        return "\n".join(self.definitions)

    def measure(self, test, compiler="gcc"):
        """Maps each "QUESTION/QUERY" to the compiler's answer."""
        run(compiler, "-w", test.write("measure.c", self.program()), "-o", test.dir / "measure")
        return dict(line.split("=") for line in run(test.dir / "measure").splitlines())

    def program(self):
        """Prints a "QUESTION/QUERY=ANSWER" line for each check."""
        return "\n".join([PROLOGUE, self.types(), "int main(void) {",
                          *self.checks, "}"])
