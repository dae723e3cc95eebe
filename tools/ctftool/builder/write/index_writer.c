// SPDX-License-Identifier: GPL-2.0-or-later
/* Stores where the core has put each name of a dict. core/format/kctf_section.h has the layout. */

#include "append.h"
#include "index_writer.h"

static void append_list(GByteArray *details, const struct kctf_ctf_dict *dict,
			enum kctf_namespace namespace)
{
	g_autofree u32 *scratch = g_new0(u32, kctf_max_index_words(dict));
	g_autofree u32 *list = g_new(u32, kctf_max_index_words(dict));
	u32 i, count = kctf_list_index_words(dict, namespace, scratch, list);

	append_le32(details, dict->names[namespace].nr_slots);
	append_le32(details, count);
	for (i = 0; i < count; i++)
		append_le32(details, list[i]);
}

/* Appends nothing for a dict with millions of names, or with hundreds of namesakes. */
void append_index(GByteArray *details, const struct kctf_ctf_dict *dict)
{
	unsigned int namespace;

	for (namespace = 0; namespace < KCTF_NR_NAMESPACES; namespace++) {
		if (!kctf_index_is_storable(&dict->names[namespace]))
			return;
	}
	g_byte_array_append(details, (const u8 *)KCTF_INDEX_TAG, strlen(KCTF_INDEX_TAG));
	for (namespace = 0; namespace < KCTF_NR_NAMESPACES; namespace++)
		append_list(details, dict, namespace);
}
