/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one binary search. Unlike bsearch(), it finds the first of equals, and calls no pointer. */
#ifndef KCTF_SEARCH_H
#define KCTF_SEARCH_H

#include "port.h"

/* Return: how many of @count entries, from the first, @is_before is true of. It tests entry @at. */
#define kctf_count_before(at, count, is_before) ({	\
	u32 low = 0, high = (count);			\
							\
	while (low < high) {				\
		u32 at = low + (high - low) / 2;	\
							\
		if (is_before)				\
			low = at + 1;			\
		else					\
			high = at;			\
	}						\
	low;						\
})

#endif /* KCTF_SEARCH_H */
