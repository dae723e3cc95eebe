// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the limit on a call's work. Tests replace this to make calls run out early. */

#include "meter.h"

u32 kctf_work_limit(void)
{
	return preemptible() ? KCTF_MAX_WORK : KCTF_MAX_ATOMIC_WORK;
}
