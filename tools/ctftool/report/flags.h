/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The families of flags that an archive has. Every string that is returned is for g_free(). */
#ifndef CTFTOOL_FLAGS_H
#define CTFTOOL_FLAGS_H

#include "families.h"

const struct kctf_family_details *family_held_by(const struct kctf_dict *view, const char *holder);
char *first_holder(const struct family *family);
GPtrArray *flag_names(const struct kctf_dict *view, const struct kctf_family_details *family);
char *flags_text(const struct kctf_dict *view, const struct kctf_family_details *family, u64 number,
		 bool *is_whole);
const struct family *family_numbered_by(struct kctf_type type);
char *enum_value_text(struct kctf_type type, u64 number);

#endif /* CTFTOOL_FLAGS_H */
