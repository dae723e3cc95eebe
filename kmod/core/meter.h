/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A meter counts the work of one call, so that the call can stop at a limit.
 *
 * Each limit on a dict is modest, but a query multiplies them: it may resolve a forward
 * for every member, at every level, in every step of a path. So every loop whose length
 * a dict controls is charged to the meter of the call that it runs in.
 *
 * A unit of work is at most about 30 instructions: reading a record or a hash slot,
 * comparing a few bytes of a name, or writing a byte of text. Dearer steps charge more.
 */
#ifndef KCTF_METER_H
#define KCTF_METER_H

#include "limits.h"
#include "port.h"

struct kctf_meter {
	s64 work_left;		/* negative once the limit has been passed */
	bool may_sleep;		/* the call yields as it goes, and stops if it is killed */
};

/* The limit for a call that does not sleep, which is lower where it cannot be preempted. */
u32 kctf_work_limit(void);

/* The work of a binary search among the types of a dict. */
#define KCTF_SEARCH_WORK 8

/* The work of hashing or comparing a name. */
static inline u32 kctf_name_work(size_t len)
{
	return 1 + len / 2;
}

#endif /* KCTF_METER_H */
