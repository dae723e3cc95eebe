# SPDX-License-Identifier: GPL-2.0-or-later
"""The query grammar and its errors, on types whose layout the ABI fixes."""

from support import Cases, ask, run

SOURCE = """
typedef unsigned char u8;
struct node { struct node *next, *prev; };
struct opaque;
enum colour { RED, GREEN = 5, BLACK = -2 };
typedef enum { OFF, ON } switch_t;
struct item {
    char tag;
    int count;
    struct node links[3];
    union { long whole; struct { short low, high; }; };
    unsigned ready:1, level:11;
    int marker[0];
    struct opaque *handle;
    short grid[2][3];
    u8 tail[];
};
typedef struct item item_t;
typedef long both;
struct both { char c; };
struct complex { int re, im; };
typedef int vector __attribute__((vector_size(16)));
struct simd { char c; vector v; int after; };
struct größe { char maß; };
void *nothing;
unsigned long a; long long b; unsigned short c; signed char d; long double e;
unsigned __int128 f; _Complex float g;
"""


class Queries(Cases):
    def check(self, expected):
        self.assert_answers(self.compile(SOURCE), expected)

    def test_types_take_tags_qualifiers_stars_arrays_and_any_spacing(self):
        self.check({
            "sizeof/node": 16, "sizeof/struct node": 16,
            "sizeof/  const \tvolatile struct  node  ": 16,
            "sizeof/node const": 16, "sizeof/struct node*": 8,
            "sizeof/node * const * *": 8, "sizeof/struct opaque *": 8,
            "sizeof/void *": 8, "sizeof/u8[16]": 16, "sizeof/u8[0]": 0,
            "sizeof/u8 [ 0x10 ] [010]": 128, "sizeof/node*[2][3]": 48,
            "sizeof/u8[2][2][2][2][2][2][2][2]": 256,
            "sizeof/u8[0x100000000]": 1 << 32, "sizeof/enum colour": 4,
            "sizeof/complex": 8, "offsetof/größe.maß": 0})

    def test_base_types_answer_to_every_spelling(self):
        self.check({
            "sizeof/unsigned long": 8, "sizeof/long unsigned int": 8,
            "sizeof/int long unsigned": 8, "sizeof/signed long long int": 8,
            "sizeof/unsigned": 4, "sizeof/signed": 4, "sizeof/short": 2,
            "sizeof/unsigned const short": 2, "sizeof/char signed": 1,
            "sizeof/double long": 16, "sizeof/unsigned __int128": 16,
            "sizeof/_Complex float": 8, "sizeof/long long long": "EINVAL",
            "sizeof/unsigned float": "EINVAL", "sizeof/unsigned u8": "EINVAL"})

    def test_a_bare_name_prefers_the_typedef(self):
        self.check({"sizeof/both": 8, "sizeof/struct both": 1,
                    "sizeof/union both": "ENOENT",
                    "sizeof/struct item_t": "ENOENT"})

    def test_an_empty_array_takes_any_index_wherever_it_lies(self):
        source = SOURCE + """
            #define OFFSET(member) __builtin_offsetof(struct item, member)
            int main(void) {
                return !__builtin_printf("%zu %zu", OFFSET(marker[0]), OFFSET(marker[9]));
            }"""
        run("gcc", "-w", self.write("offsets.c", source), "-o", self.dir / "offsets")
        self.check(dict(zip(["offsetof/item.marker[0]", "offsetof/item.marker[9]"],
                            run(self.dir / "offsets").split())))

    def test_paths_pass_through_arrays_and_anonymous_members(self):
        self.check({
            "offsetof/item.links[2].prev": 48, "offsetof/item_t.high": 58,
            "offsetof/struct item . links [ 0x1 ] . next": 24,
            "offsetof/item.grid[1][2]": 90, "sizeof/item.grid[1]": 6,
            "bits/item.level": "513 11", "bits/item.links[1]": "192 128",
            "offsetof/item.tail[1000]": 1092, "sizeof/item.tail": 0,
            "offsetof/simd.v": 16})

    def test_each_failure_has_its_errno(self):
        failures = {
            "ENOENT": ["sizeof/nosuch", "sizeof/nosuch *", "bits/item.nosuch",
                       "value/NOSUCH", "value/colour.ON", "at/nosuch+0",
                       "struct/item_t", "func/nothing", "sizeof/node___1"],
            "EINVAL": ["sizeof/", "sizeof/struct", "sizeof/const",
                       "sizeof/node node", "sizeof/(node)", "sizeof/u8[",
                       "sizeof/u8[]", "sizeof/u8[-1]", "sizeof/u8[1x]",
                       "sizeof/u8[0x]", "sizeof/u8[2]*", "sizeof/9lives",
                       "offsetof/item", "offsetof/item.", "offsetof/item..tag",
                       "offsetof/node.next.prev", "offsetof/node.next->prev",
                       "offsetof/node.next[0]", "offsetof/item.count[0]",
                       "offsetof/item.count.x", "offsetof/node *.next",
                       "offsetof/item.links.next", "offsetof/nosuch..x",
                       "offsetof/item.nosuch[", "bits/item.tag tag",
                       "value/", "value/RED GREEN", "value/item_t.RED",
                       "at/item", "at/item+", "at/item+-1", "at/item+1+1"],
            "ERANGE": ["offsetof/item.links[3]", "offsetof/item.grid[2][0]",
                       "offsetof/item.grid[0][3]",
                       "offsetof/item.tail[0x7fffffffffffffff]",
                       "offsetof/item.tail[18446744073709551616]",
                       "sizeof/node[0x4000000000000000]", "at/node+16",
                       "at/u8[4]+4", "at/int+4"],
            "ENODATA": ["sizeof/struct opaque", "sizeof/opaque[2]",
                        "sizeof/void", "offsetof/opaque.x", "at/opaque+0",
                        "struct/opaque", "sizeof/simd.v", "bits/simd.v",
                        "at/simd+20"],
            "EDOM": ["sizeof/item.ready", "offsetof/item.level"],
            "E2BIG": ["sizeof/" + "x" * 5000, "sizeof/u8" + "[1]" * 15,
                      "sizeof/u8" + "*" * 256]}
        self.check({query: errno for errno, queries in failures.items()
                    for query in queries})

    def test_enumerators(self):
        self.check({"value/GREEN": 5, "value/BLACK": -2, "value/colour.RED": 0,
                    "value/enum colour . GREEN": 5, "value/switch_t.ON": 1})

    def test_at_lists_the_innermost_members(self):
        self.check({
            "at/item+0": "tag", "at/item+1": "", "at/item+7": "count",
            "at/item + 0x30": "links[2].prev", "at/item+58": "whole\nhigh",
            "at/item+60": "whole", "at/item+64": "ready\nlevel",
            "at/item+65": "level", "at/item+66": "", "at/item+68": "",
            "at/item+87": "grid[1][0]", "at/item+93": "tail[1]",
            "at/item+200": "tail[108]", "at/node[4]+24": "[1].prev",
            "at/int+1": "", "at/simd+16": "v", "at/simd+32": "after"})

    def test_listings_hold_definitions_and_no_forwards(self):
        listed = ask(self.compile(SOURCE), ["/struct", "/enum"])
        self.assertCountEqual(listed["/struct"].split(), [
            "node", "item", "both", "complex", "simd", "größe"])
        self.assertEqual(listed["/enum"], "colour")
