// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Compiles this folder as one unit, as kernel/sched/ does. Most of the time to compile any of
 * its files goes on the kernel's headers, and DKMS compiles them for every kernel.
 */

#include "backing.c"
#include "check_build.c"
#include "errand.c"
#include "imports.c"
#include "kernel_archive.c"
#include "loaded_file.c"
#include "loaded_modules.c"
#include "module_types.c"
#include "registry.c"
#include "reread.c"
#include "rescan.c"
#include "symbol_at.c"
#include "symbols.c"
#include "views.c"
