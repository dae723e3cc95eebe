/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Long work lets other tasks run, and gives up if its own has been killed. */
#ifndef KCTF_PAUSE_H
#define KCTF_PAUSE_H

#include "error.h"

bool kctf_pause(void);

/*
 * Call in every loop over a whole file, with the loop's counter. A loop that
 * does little in each turn may run on to its end after a kill.
 */
static inline bool kctf_pace(size_t counter)
{
	return !(counter % 1024) && kctf_pause();
}

#define KCTF_KILLED "interrupted"
#define kctf_killed(error) kctf_fail(error, -EINTR, KCTF_KILLED)

/* Whether a failure came from the circumstances, and says nothing about the file. */
static inline bool kctf_is_transient(int err)
{
	return err == -ENOMEM || err == -EINTR;
}

#endif /* KCTF_PAUSE_H */
