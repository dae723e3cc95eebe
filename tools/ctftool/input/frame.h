/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One line of a backtrace, from the kernel or from a tool. */
#ifndef CTFTOOL_FRAME_H
#define CTFTOOL_FRAME_H

#include "ctftool.h"

#define SYMBOL_PATTERN	"[A-Za-z_$\\x80-\\xff][\\w$.\\x80-\\xff]*"
/* "[xfs]", or with a build ID after the name; not a subscript. */
#define MODULE_PATTERN	"\\s+\\[(?!0x|\\d+\\]|inline\\])([\\w-]+)[^]]*\\]"

char **first_frame(const char *text);
char **find_frame(const char *text);

#endif /* CTFTOOL_FRAME_H */
