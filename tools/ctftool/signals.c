// SPDX-License-Identifier: GPL-2.0-or-later
/* Holds signals off while there is something to clean up, and explains the one that files cause. */

#include "ctftool.h"

/* Any other cause takes its course, since the handler has been reset. */
static void on_bus_error(int number, siginfo_t *details, void *context)
{
	if (details->si_code == BUS_ADRERR)
		die_at_once("ctftool: an input file was cut short while it was in use, or its disk failed\n");
	raise(number);
}

/* libdw maps its files, and so does ctftool if one is too large to be an archive. */
void catch_truncated_files(void)
{
	sigaction(SIGBUS, &(struct sigaction) {
		.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_RESETHAND
	}, NULL);
}

/* Keeps signals from ending the program while it has a temporary file. */
void hold_signals(sigset_t *before)
{
	sigset_t all;

	sigfillset(&all);
	sigdelset(&all, SIGBUS);
	sigprocmask(SIG_BLOCK, &all, before);
}

void release_signals(const sigset_t *before)
{
	sigprocmask(SIG_SETMASK, before, NULL);
}
