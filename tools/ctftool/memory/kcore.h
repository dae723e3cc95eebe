/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running kernel's memory, from /proc/kcore. */
#ifndef CTFTOOL_KCORE_H
#define CTFTOOL_KCORE_H

#include "ctftool.h"

void kcore_open(void);
int kcore_read(void *buffer, u64 address, size_t size);
void kcore_trust(u64 address);

#endif /* CTFTOOL_KCORE_H */
