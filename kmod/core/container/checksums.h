/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The checksums that between them cover every byte of a file of format 2. All of this may sleep. */
#ifndef KCTF_CHECKSUMS_H
#define KCTF_CHECKSUMS_H

#include "archive.h"

struct kctf_bytes kctf_entries_of(struct kctf_bytes archive);
u32 kctf_sum_symbol_table(struct kctf_bytes table);
bool kctf_sum_frame(struct kctf_bytes file, struct kctf_bytes ctf, struct kctf_bytes details,
		    u32 *sum);
u32 kctf_sum_dict(struct kctf_bytes stored, struct kctf_bytes details);
int kctf_check_frame(struct kctf_bytes file, struct kctf_bytes ctf, struct kctf_bytes details,
		     struct kctf_error *error);
int kctf_check_entry(const struct kctf_entry *entry, struct kctf_error *error);

#endif /* KCTF_CHECKSUMS_H */
