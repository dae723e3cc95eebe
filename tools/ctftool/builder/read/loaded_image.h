/* SPDX-License-Identifier: GPL-2.0-or-later */
/* vmlinux's code and data as they lie in memory, from the start of its symbols. */
#ifndef CTFTOOL_LOADED_IMAGE_H
#define CTFTOOL_LOADED_IMAGE_H

#include "builder/model.h"

#define MAX_IMAGE_SIZE (1ULL << 30)

struct loaded_image {
	GByteArray *bytes;	/* NULL if they are not known */
	u64 link_address;
	u64 address;		/* that the pointers in it count from, which KASLR may have moved */
	bool has_run;		/* so its variables are not as they began */
};

struct loaded_image loaded_image_of_file(const struct linked_symbols *symbols, struct kctf_bytes file,
					 const struct target *target);
void loaded_image_free(struct loaded_image *image);

#endif /* CTFTOOL_LOADED_IMAGE_H */
