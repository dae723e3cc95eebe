// SPDX-License-Identifier: GPL-2.0-or-later

#include "yield.h"

/* May sleep. Return: whether the task has been killed, which then stays so. */
bool kctf_pause(void)
{
	cond_resched();
	return fatal_signal_pending(current);
}
