/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the value stage needs to know about the system whose memory it reads. Whatever links
 * the stage defines these; kctf.ko does so in trace/.
 */
#ifndef KCTF_HOOKS_H
#define KCTF_HOOKS_H

#include "core/print/print.h"

/* Holds a module's view, for the accessor's owner to release. May sleep. Return: 0 or an errno. */
int kctf_hook_get_view(const char *module, struct kctf_dict **view);

/* Whether reading @address could touch a device's registers. */
bool kctf_hook_may_be_device(u64 address);

/* These print a pointer that is not NULL. Unless @is_raw, they must not give its value away. */
void kctf_hook_print_address(struct kctf_text *text, u64 address, bool is_raw);
void kctf_hook_print_function(struct kctf_meter *meter, struct kctf_text *text, u64 address,
			      bool is_raw);

#endif /* KCTF_HOOKS_H */
