// SPDX-License-Identifier: GPL-2.0-or-later
/* Holds signals off while there is something to clean up. */

#include "ctftool.h"

/* Keeps signals from ending the program while it has a temporary file. */
void hold_signals(sigset_t *before)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, before);
}

void release_signals(const sigset_t *before)
{
	sigprocmask(SIG_SETMASK, before, NULL);
}
