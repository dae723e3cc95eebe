# SPDX-License-Identifier: GPL-2.0-or-later
"""Seeded random functions that compilers clone or change, for modules/kctf_cloned.c."""

import random

TYPES = {"signed char": 8, "unsigned char": 8, "short": 16, "int": 32, "unsigned": 32,
         "long": 64, "unsigned long": 64}
# What a function does with a parameter. Some of these assign to it before any code runs.
USES = ["used", "used", "used", "constant", "constant", "unused", "loaded", "overwritten",
        "copied", "moved", "swapped", "advanced"]
MAX_PARAMETERS = 11


def random_value(generator, name):
    bits = TYPES[name]
    value = generator.getrandbits(bits) if generator.random() < 0.8 else generator.randrange(30)
    return value - (value >> bits - 1 << bits) * ("unsigned" not in name)


def statement(use, at, other):
    return {"unused": "", "loaded": f"sink += *p{at};", "overwritten": f"p{at} = 77;",
            "copied": f"p{at} = {other};", "advanced": f"p{at} += 3;",
            "moved": f"p{at} = {other}; {other} = 9;",
            "swapped": f"{{ long old = p{at}; p{at} = {other}; {other} = old; }}"}.get(use, "")


def function(generator, file, number):
    """Returns its C text, and the value that it is called with for each parameter."""
    uses, most = generator.choice([(USES, MAX_PARAMETERS), (USES, 4), (["used", "swapped"], 6)])
    parameters = [(generator.choice(list(TYPES)), generator.choice(uses))
                  for _ in range(generator.randint(1, most))]
    values = [random_value(generator, name) for name, _ in parameters]
    plain = [f"p{at}" for at, (_, use) in enumerate(parameters) if use == "used"] or ["spare"]
    declared, passed, body, rest, expected = [], [], [], [], []
    for at, ((name, use), value) in enumerate(zip(parameters, values)):
        literal, cell = f"({name}){value % (1 << 64)}ULL", f"cell_{file}_{number}_{at}"
        declared.append(f"{name} {'*' * (use == 'loaded')}p{at}")
        passed.append({"constant": literal, "loaded": f"&{cell}"}.get(use, f"HIDDEN({literal})"))
        expected.append(f"(unsigned long)&{cell}" if use == "loaded" else literal)
        body.append(statement(use, at, generator.choice(plain)))
        if use == "loaded":
            rest.append(f"{name} {cell} = {literal};")
            passed[-1] = f"HIDDEN(&{cell})"
        elif use != "unused":
            body.append(f"sink = sink * 31 + p{at};")
    if generator.random() < 0.5:
        body.sort(key=lambda text: text.startswith("sink"))
    body.insert(0, "long spare = 5;")
    call = f"callee_{number}({', '.join(passed)})"
    return "\n".join([
        *rest, f"static __attribute__((__noinline__)) long callee_{number}({', '.join(declared)})",
        f"{{ {' '.join(body)} sink += {number}; return sink; }}",
        f"static void call_{number}(void) {{ {call}; {call}; sink++; }}"]), expected


def source(file, count):
    """Every file has functions of the same names, so that only an address tells them apart."""
    generator = random.Random(file)
    texts, rows = [], []
    for number in range(count):
        text, expected = function(generator, file, number)
        texts.append(text)
        values = ", ".join(expected)
        rows.append(f'{{ call_{number}, "{file}.c", {len(expected)}, {{ {values} }} }},')
    return "\n".join([
        '#include "kctf_cloned.h"', "static volatile long sink;",
        '#define HIDDEN(x) ({ __auto_type v = x; __asm__ volatile("" : "+r"(v)); v; })',
        *texts, f"const struct known_call calls_of_{file}[] = {{", *rows, "};\n"])
