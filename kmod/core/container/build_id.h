/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The GNU build ID, which tells one build of a kernel or module from another. */
#ifndef KCTF_BUILD_ID_H
#define KCTF_BUILD_ID_H

#include "core/bytes.h"
#include "core/format/format.h"

#define KCTF_BUILD_ID_TEXT_SIZE	(2 * KCTF_BUILD_ID_MAX + 1)

void kctf_build_id_of_notes(struct kctf_bytes notes, bool big_endian,
			    struct kctf_build_id *id);
bool kctf_build_id_is_noted_in(const struct kctf_build_id *id, struct kctf_bytes memory);
const char *kctf_build_id_text(const struct kctf_build_id *id,
			       char text[KCTF_BUILD_ID_TEXT_SIZE]);

static inline bool kctf_build_ids_equal(const struct kctf_build_id *a,
					const struct kctf_build_id *b)
{
	return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

#endif /* KCTF_BUILD_ID_H */
