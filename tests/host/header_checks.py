# SPDX-License-Identifier: GPL-2.0-or-later
"""Has compilers judge a header from ctftool against the file that it came from."""

import collections

from support import ask, run

PROGRAM = r"""
#include "types.h"
int printf(const char *, ...);
static void report(const char *query, const unsigned char *bytes, unsigned long size)
{
    unsigned long bit, first = 0, count = 0;

    for (bit = 0; bit < size * 8; bit++)
        if (bytes[bit / 8] >> bit % 8 & 1 && !count++)
            first = bit;
    printf("%s=%lu %lu\n", query, first, count);
}
#define BITS(T, m) { static union { T v; unsigned char b[sizeof(T)]; } u; \
    ((__typeof__(&u.v))u.b)->m = -1; report(#T "." #m, u.b, sizeof(T)); }
"""


def check_header(test, header, assertions, bitfields):
    """Takes C conditions, and {"TYPE.PATH": "OFFSET WIDTH"}."""
    test.write("types.h", header)
    lines = [f'_Static_assert({text}, "");' for text in assertions]
    lines += ["int main(void) {", *("BITS({}, {})".format(*query.split(".", 1))
                                    for query in bitfields), "}"]
    source = test.write("judge.c", PROGRAM + "\n".join(lines))
    for compiler in "gcc", "clang":
        run(compiler, "-w", source, "-o", test.dir / "judge")
        found = dict(line.split("=")
                     for line in run(test.dir / "judge").splitlines())
        test.assertEqual({query: bits for query, bits in bitfields.items()
                          if found[query] != bits}, {}, compiler)


def member_paths(types, record, prefix=""):
    """Yields (path, is const) for members, also within types without a name."""
    for member in record.get("members", []):
        inner, is_const = types.get(member["type"], {}), False
        while inner.get("kind") in ("const", "volatile", "slice"):
            is_const |= inner["kind"] == "const"
            inner = types[inner["type"]]
        path = prefix + member["name"]
        if member["name"]:
            yield path, is_const
        if not inner.get("name"):
            yield from member_paths(types, inner,
                                    f"{path}." if member["name"] else prefix)


def layout_facts(archive, module, types, records):
    """What the archive says of each struct and union, for check_header()."""
    sizes, paths = set(), {}
    for record in records:
        name = f"{record['kind']} {record['name']}"
        sizes.add(name)
        paths.update((f"{name}.{path}", is_const)
                     for path, is_const in member_paths(types, record))

    def answers(question, queries):
        return dict(zip(queries, ask(archive, (
            f"{module}/{question}/{query}" for query in queries)).values()))

    assertions = [f"sizeof({name}) == {size}"
                  for name, size in answers("sizeof", sorted(sizes)).items()
                  if size.isdigit()]
    offsets = answers("offsetof", list(paths))
    assertions += ["__builtin_offsetof({}, {}) == {}".format(
        *path.split(".", 1), offset)
        for path, offset in offsets.items() if offset.isdigit()]
    return assertions, answers("bits", [
        path for path, offset in offsets.items()
        if offset == "EDOM" and not paths[path]])


def enum_facts(records):
    """The value of each enumerator whose name no other has."""
    constants = [constant for record in records
                 for constant in record.get("enumerators", [])]
    uses = collections.Counter(constant["name"] for constant in constants)
    return [f"(__int128){each['name']} == {'-' * (each['value'] < 0)}"
            f"(__int128){abs(each['value'])}ULL"
            for each in constants if uses[each["name"]] == 1]
