# SPDX-License-Identifier: GPL-2.0-or-later
"""ctftool build --declare. The same text, given to the compiler, is the oracle."""

import random

from host.linked_kernel import PRELUDE, LinkedKernel

PASTED = """
/* From the source, as it is. */
#include <linux/list.h>
static struct list_head first __read_mostly = { &first, &first }, *second;
extern const char *const names[COUNT] __attribute__((aligned(8))); // two; or three
static u32 (*hook)(struct base *base, void (*done)(void), ...);
static LIST_HEAD(third);
static DEFINE_PER_CPU(struct base *, each) = 0;
static struct {
\tint seq;\t/* a comment; with } */
\tstruct list_head link, *other[2];
} core ____cacheline_aligned;
unsigned long volatile grid[2][0x3];
"""
MACROS = """
#define __read_mostly
#define ____cacheline_aligned
#define LIST_HEAD(name) struct list_head name = { &name, &name }
#define DEFINE_PER_CPU(type, name) PER_CPU __typeof__(type) name
enum { COUNT = 2 };
const char *const names[COUNT] = { "a" };
"""
NAMES = "first second names hook third each core grid".split()


def random_declarator(chance, name):
    """No function returns an array or a function, and no array holds functions."""
    text, last = name, "start"
    for _ in range(chance.randrange(5)):
        last = chance.choice({"start": "*[", "*": "*[(", "[": "*[", "(": "*"}[last])
        if last == "*":
            text = f"*{chance.choice(['', 'const '])}{text}"
        else:
            text = f"({text})" if text.startswith("*") else text
            text += f"[{chance.randrange(1, 4)}]" if last == "[" else chance.choice(
                ["(void)", "(u32, struct base *)", "(const char *, ...)"])
    return text


class Declare(LinkedKernel):
    def declare(self, text, *more):
        return self.try_build("--declare", self.write("local.h", text), *more)

    def assert_as_compiled(self, texts, names):
        self.build(self.image, "--no-catalogue")
        truth = [{**self.json("show", name)[0], "source": "declared"} for name in names]
        for text in texts:
            done = self.declare(text)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            for name, expected in zip(names, truth):
                self.assertEqual(self.json("show", name), [expected])
        self.assertEqual(self.json("info")["sources"], ["btf", "catalogue", "declared"])

    def test_declarations_as_they_are_pasted_and_saved(self):
        self.link(MACROS + PASTED.replace("#include", "//"))
        self.assert_as_compiled([PASTED, "\ufeff" + PASTED.replace("\n", "\r\n").strip(),
                                 PASTED.replace("static ", "static\u00a0").replace("\n", "\r")],
                                NAMES)

    def test_random_declarators(self):
        chance, names = random.Random(26), [f"v{number}" for number in range(40)]
        text = "".join(f"{chance.choice(['int', 'unsigned long', 'u32', 'struct base'])} "
                       f"{random_declarator(chance, name)};\n" for name in names)
        self.link(text)
        self.assert_as_compiled([text], names)

    def test_what_does_not_suit_this_kernel_is_left_out_with_a_reason(self):
        self.link("long small = 1, good = 1, other = 1, sized[2] = { 1 }; void *code = start;")
        done = self.declare("struct base small;\nlong good, absent;\nstruct nowhere other;\n"
                            "long sized[UNKNOWN];\nstruct base *code;\nint start;",
                            "--no-catalogue")
        self.assertEqual(done.returncode, 0)
        self.assertEqual(self.variables(), {"good": "long int"})
        for warning in [":1: left out small: a type of 48 bytes does not fit its room of 8",
                        ":2: left out absent: found no variable", ":3: .* has no struct nowhere",
                        ":4: .* has no UNKNOWN", ":5: left out code: .* or its initial value",
                        ":6: left out start"]:
            self.assertRegex(done.stderr, f"warning: .*local.h{warning}")

    def test_bad_syntax_is_an_error_that_names_the_line(self):
        self.link("long a = 1;")
        for text, message in [
                ("\nlong a", ":2: at the end of the file: expected ;"),
                ("long a\nlong b;", ':2: at "long b;": expected ;'),
                ("#ifdef X\nlong a;\n#endif", ":1: .*not preprocessed"),
                ("static DEFINE_UNHEARD_OF(a);", "no macro is expanded"),
                ("long a[1 + 1];", "a length must be a number"),
                ("long a;\nlong a;", "declared again"),
                ("long " + "(*" * 100 + "a" + ")" * 100 + ";", "nested too deeply"),
                ("long " + "*" * 3000 + "a;", "nested too deeply"),
                ("int (*a)(..., int);", r"expected \)"),
                ("long a;".encode("utf-16"), "UTF-16")]:
            done = self.declare(text)
            self.assertEqual(done.returncode, 2, text)
            self.assertRegex(done.stderr, rf"\Actftool: .*local.h.*{message}.*\n\Z")
            self.assertFalse(self.output.exists())

    def test_damage_to_the_text_or_the_image_causes_no_memory_error(self):
        self.link(MACROS + PASTED.replace("#include", "//"))
        chance, image = random.Random(26), self.image.read_bytes()
        catalogue = self.write("own", "series 6.99.0\nfile a vmlinux\nfirst\t+\td\tlong\t[2]")
        for _ in range(60):
            text, data = list(PASTED), bytearray(image)
            for _ in range(2):
                text[chance.randrange(len(text))] = chance.choice("([{}])*;,\"'#\\ a1")
                headers = chance.choice([(16, 400), (-3000, 0)])
                data[chance.randrange(*headers)] = chance.randrange(256)
            damaged = chance.choice([("".join(text), image), (PASTED, data)])
            self.image.write_bytes(damaged[1])
            done = self.declare(damaged[0], "--catalogue", catalogue)
            self.assertIn(done.returncode, (0, 2), done.stderr)
            self.assertNotRegex(done.stderr, "Sanitizer|runtime error")

    def test_a_declaration_wins_over_the_catalogue(self):
        self.link("long a = 1;")
        catalogue = self.write("catalogue", "series 6.99.0\nfile a.c vmlinux\na\t+\tD\tchar *")
        self.assertEqual(self.declare("long a;", "--catalogue", catalogue).stderr, "")
        self.assertEqual(self.variables(), {"a": "long int"})

    def test_modules(self):
        self.link("")
        for name, own in ("one", "static long only = 1;"), ("two-b", ""):
            self.link_module(name, f"{PRELUDE} struct own {{ long a; }}; struct own both; {own}")
        self.assertRegex(self.declare("struct own both;").stderr,
                         'both one and two_b have a variable both; put "#pragma kctf module NAME"')
        self.assertEqual(self.declare("long only;\n#pragma kctf module two-b\nstruct own both;",
                                      "--no-catalogue").stderr, "")
        self.assertEqual([self.variables("-m", name) for name in ("one", "two_b")],
                         [{"only": "long int"}, {"both": "struct own"}])
