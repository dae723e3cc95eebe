// SPDX-License-Identifier: GPL-2.0-or-later
/* The questions about a view or a type that libkctf has, and the kernel's API has not. */

#include "core/query/query.h"
#include "source.h"

const char *kctf_dict_file(const struct kctf_dict *view)
{
	return open_view_of(view)->source->file->path;
}

unsigned int kctf_dict_sources(const struct kctf_dict *view)
{
	const struct open_view *open = open_view_of(view);
	u32 flags = (open->installed ?: open->source->file)->archive.flags;

	return (flags & KCTF_DETAILS_FROM_BTF ? KCTF_FROM_BTF : 0) |
	       (flags & KCTF_DETAILS_FROM_DWARF ? KCTF_FROM_DWARF : 0) |
	       (flags & KCTF_DETAILS_FROM_HEADERS ? KCTF_FROM_HEADERS : 0);
}

unsigned int kctf_dict_pointer_size(const struct kctf_dict *view)
{
	return view->pointer_size;
}

u64 kctf_type_identity(struct kctf_type type)
{
	u32 id = kctf_type_record_id(type);

	return id ? (uintptr_t)kctf_id_record(KCTF_CONTEXT(type.dict), id) : 0;
}

enum kctf_kind kctf_forward_tag(struct kctf_type type)
{
	const struct kctf_record *record = kctf_id_record(KCTF_CONTEXT(type.dict),
							  kctf_type_record_id(type));

	if (kctf_record_kind(record) != KCTF_K_FORWARD)
		return KCTF_UNKNOWN;
	if (kctf_forward_kind(record) == KCTF_K_ENUM)
		return KCTF_ENUM;
	return kctf_forward_kind(record) == KCTF_K_UNION ? KCTF_UNION : KCTF_STRUCT;
}

int kctf_constant_size(const struct kctf_dict *view, const char *name)
{
	struct kctf_enumerator enumerator;
	struct kctf_macro macro;
	struct kctf_scan scan;
	struct kctf_span word;
	int err = kctf_find_enumerator(view, name, &enumerator);

	if (!err)
		return kctf_type_size(enumerator.type);
	if (err == -ENOENT && !kctf_scan_start(&scan, name) && kctf_scan_word(&scan, &word) &&
	    !kctf_scan_end(&scan) &&
	    kctf_find_macro(KCTF_CONTEXT(view), word.text, word.len, &macro))
		return macro.size;
	return err;
}
