# SPDX-License-Identifier: GPL-2.0-or-later
"""Seeded random functions for modules/kctf_caller.c, which calls them with known values."""

import dataclasses
import random


@dataclasses.dataclass(frozen=True)
class Type:
    name: str
    definition: str = ""
    # How many bytes a copy must keep, if not all.
    kept: int = 0
    # Whether a convention may need to know more of it than CTF says.
    is_doubtful: bool = False


def struct(tag, body, attribute="", **options):
    return Type(f"struct {tag}", f"struct {tag} {{ {body} }} {attribute};", **options)


SCALARS = [Type(name) for name in ("u8", "s8", "s16", "int", "u32", "long", "void *")]
OTHERS = [
    struct("three", "char c[3];"),
    struct("one_word", "int a; short b, c;"),
    struct("twelve", "int a, b, c;"),
    struct("large", "long a[3];"),
    struct("larger", "char c[41];"),
    Type("union either", "union either { long a; char c[8]; };"),
    Type("sockptr_t", kept=8, is_doubtful=True),
    Type("struct timespec64", is_doubtful=True),
    Type("__int128", is_doubtful=True),
    struct("pair", "long a, b;", is_doubtful=True),
    struct("aligned_member", "long a __aligned(16); long b;", is_doubtful=True),
    struct("aligned_pair", "long a, b;", "__aligned(16)", is_doubtful=True),
    struct("aligned_large", "long a[4];", "__aligned(32)", is_doubtful=True),
    struct("wide", "__int128 a;", is_doubtful=True),
    struct("packed", "char a; int b;", "__packed", is_doubtful=True),
    struct("padded", "long a;", "__aligned(16)", kept=8, is_doubtful=True),
]
MAX_PARAMETERS = 12


def random_signatures(count, seed=1):
    """Each is a list of types: the result's, and then the parameters'."""
    rng = random.Random(seed)
    plain = [each for each in OTHERS if not each.is_doubtful]
    return [[rng.choice(rng.choice([SCALARS, SCALARS, OTHERS if number % 2 else plain]))
             for _ in range(1 + rng.randint(1, MAX_PARAMETERS))]
            for number in range(count)]


def as_c(signatures):
    lines, rows = [each.definition for each in OTHERS], []
    for number, (result, *parameters) in enumerate(signatures):
        declared = ", ".join(f"{each.name} p{at}" for at, each in enumerate(parameters, 1))
        passed = ", ".join(f"VALUE({each.name}, {at})" for at, each in enumerate(parameters, 1))
        sizes = ", ".join(str(each.kept or f"sizeof({each.name})")
                          for each in (result, *parameters))
        lines += [f"static __attribute__((noipa)) {result.name} callee_{number}({declared})",
                  f"{{ return VALUE({result.name}, 0); }}",
                  f"static void call_{number}(void) {{ callee_{number}({passed}); }}"]
        rows.append(f'{{ "callee_{number}", callee_{number}, call_{number}, {{ {sizes} }} }},')
    return "\n".join([*lines, "static const struct signature signatures[] = {", *rows, "};\n"])
