/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running kernel, as a target for the value stage. */
#ifndef KCTF_TRACE_TARGET_H
#define KCTF_TRACE_TARGET_H

#include <linux/kctf.h>

#include "core/value/value.h"

extern const struct kctf_target kctf_running_kernel;

/* memory.c */
int kctf_read_ram(const struct kctf_target *target, struct kctf_meter *meter, void *buffer,
		  u64 address, size_t size);
int kctf_read_user(const struct kctf_target *target, u8 *byte, u64 address);

#endif /* KCTF_TRACE_TARGET_H */
