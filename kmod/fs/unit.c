// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Compiles this folder as one unit, as kernel/sched/ does. Most of the time to compile any of
 * its files goes on the kernel's headers, and DKMS compiles them for every kernel.
 */

#include "ctffs.c"
#include "ctffs_answer.c"
#include "ctffs_installed.c"
#include "sysfs.c"
