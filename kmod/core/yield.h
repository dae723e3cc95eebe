/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Long work lets other tasks run, and gives up if its own has been killed. */
#ifndef KCTF_YIELD_H
#define KCTF_YIELD_H

#include "error.h"

/* Reschedules if need be. Return: whether the task has been killed, which then stays so. */
bool kctf_yield(void);

/*
 * The same, on every 1024th turn of a loop. Call it in every loop over a whole file, with
 * the loop's counter. A loop that does little in each turn may ignore the result, and run
 * on to its end after a kill.
 */
static inline bool kctf_yield_periodically(size_t counter)
{
	return !(counter % 1024) && kctf_yield();
}

#define KCTF_KILLED "interrupted"
#define kctf_killed(error) kctf_fail(error, -EINTR, KCTF_KILLED)

/* Whether a failure came from the circumstances, and says nothing about the file. */
static inline bool kctf_is_transient(int err)
{
	return err == -ENOMEM || err == -EINTR;
}

#endif /* KCTF_YIELD_H */
