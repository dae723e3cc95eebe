/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Types and functions that the tests make values of. The harness installs their
 * CTF as the types of kctf_test.
 */
#ifndef KCTF_TEST_FIXTURES_H
#define KCTF_TEST_FIXTURES_H

#include <linux/sockptr.h>

#include "with_dict.h"

enum fixture_colour { FIXTURE_RED, FIXTURE_GREEN, FIXTURE_BLUE, FIXTURE_GREY, FIXTURE_BLACK };
enum fixture_flags { FIXTURE_READ = 1, FIXTURE_WRITE = 2, FIXTURE_SYNC = 4 };

struct fixture_bits {
	u8 lead:3;
	s64 wide:63;
	int negative:5;
} __packed;

struct fixture_leaf {
	short grid[2][2];
	char label[4];
	unsigned char key[3];
	bool is_set;
};

struct fixture {
	s8 small;
	enum fixture_colour colour;
	enum fixture_flags flags;
	union {
		u32 whole;
		struct {
			u16 low, high;
		};
	};
	struct fixture_leaf leaf;
	struct fixture_bits bits;
	const char *text;
	struct fixture *next;
	void *opaque;
	void (*release)(const void *memory);
	struct list_head link;
};

struct fixture_big {
	long words[3];
};

struct fixture_packed_arg {
	char lead;
	int value;
} __packed;

/* Only a bit-field that crosses a word shows that it is packed. */
struct fixture_crossing {
	u32 first:20, second:20, third:24;
} __packed;

struct fixture_marked {
	int before;
	short marker[0];
	long after[2];
};

struct fixture_node {
	atomic_t number;
	struct list_head link;
	struct hlist_node hashed;
};

struct fixture_lists {
	struct list_head all;
	struct hlist_head buckets[200];
	struct fixture_node *nodes;
	long __percpu *counts;
};

extern struct fixture fixture_first, fixture_second;
extern struct fixture_lists *fixture_any_lists;

long fixture_many(s8 first, long second, long third, long fourth, long fifth, sockptr_t pair,
		  int late, struct fixture_big big, short last);
struct fixture_big fixture_returns_big(int first);
sockptr_t fixture_returns_pair(struct fixture *fixture);
void fixture_takes_packed(int before, struct fixture_packed_arg packed, int after);
long fixture_takes_crossing(struct fixture_crossing crossing, struct fixture_marked *marked);

static inline int get_fixtures(struct kunit *test)
{
	return get_dict(test, KBUILD_MODNAME);
}

struct kctf_accessor *compiled(struct kunit *test, const char *root, const char *expression);
struct kctf_accessor *compiled_in(struct kunit *test, const char *root, const char *expression);

#endif /* KCTF_TEST_FIXTURES_H */
