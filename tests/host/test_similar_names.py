# SPDX-License-Identifier: GPL-2.0-or-later
"""Names are compared a word at a time, so each byte of each length must be seen to count."""

from host.ctf_writer import Dict
from support import Cases

LENGTHS = range(1, 35)


def near_misses(length):
    """What differs from "aa...a" in one byte, or by one in length."""
    return ["a" * at + "b" + "a" * (length - at - 1) for at in range(length)] + [
        "a" * other for other in (length - 1, length + 1) if other]


class SimilarNames(Cases):
    def test_a_member_is_not_taken_for_one_that_is_nearly_the_same(self):
        types, expected = Dict(), {}
        number = types.integer()
        for length in LENGTHS:
            types.struct(f"s{length}", 8, ("a" * length, number, 32))
            expected[f"offsetof/s{length}.{'a' * length}"] = 4
            expected |= {f"offsetof/s{length}.{name}": "ENOENT" for name in near_misses(length)}
        self.assert_answers(self.write("types", types.pack()), expected)

    def test_a_long_query_is_not_compared_past_the_last_string(self):
        types = Dict()
        number = types.integer()
        types.string("s")
        types.struct("s", 4, ("z", number, 0))
        self.assertTrue(types.strings.endswith(b"\0z\0"))
        # Inflated, the strings end their allocation, so the sanitiser sees a read beyond them.
        self.assert_answers(self.write("types", types.pack(compress=True)), {
            "offsetof/s.z": 0, **{f"offsetof/s.z{'z' * more}": "ENOENT" for more in LENGTHS}})
