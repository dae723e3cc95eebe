// SPDX-License-Identifier: GPL-2.0-or-later
/* The one place where the core reschedules. Tests replace it to kill a task at each call. */

#include "yield.h"

bool kctf_yield(void)
{
	cond_resched();
	return fatal_signal_pending(current);
}
