/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The addresses of vmlinux's variables. */
#ifndef KCTF_VARIABLES_H
#define KCTF_VARIABLES_H

#include "core/value/value.h"

int kctf_find_in_vmlinux(const char *name, struct kctf_variable *found);

unsigned long kctf_variables_pages(void);
unsigned long kctf_variables_try_reclaim(void);

#endif /* KCTF_VARIABLES_H */
