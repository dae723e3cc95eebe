// SPDX-License-Identifier: GPL-2.0-or-later
/* Lays the dicts, their details and the symbol table out as the two sections of an archive. */

#include <elf.h>

#include "append.h"
#include "elf_writer.h"
#include "layout.h"

void layout_init(struct layout *layout)
{
	layout->dicts = g_tree_new_full(compare_keys, NULL, g_free, (GDestroyNotify)g_bytes_unref);
	layout->details = g_tree_new_full(compare_keys, NULL, g_free,
					  (GDestroyNotify)g_bytes_unref);
	layout->symbol_table = g_byte_array_new();
}

/* Takes over @dict and @details. */
void layout_add(struct layout *layout, const char *name, GBytes *dict, GBytes *details)
{
	g_tree_insert(layout->dicts, g_strdup(name), dict);
	g_tree_insert(layout->details, g_strdup(name), details);
}

/* Pads @dict's details, and ends them with the checksum of both. */
GBytes *seal_details(GByteArray *details, GBytes *dict)
{
	g_autoptr(GByteArray) stored = g_byte_array_new();

	append_stored(stored, dict);
	while ((details->len + sizeof(u32)) % ARCHIVE_ALIGNMENT)
		append_byte(details, 0);
	append_le32(details, kctf_sum_dict((struct kctf_bytes) { stored->data, stored->len },
					   (struct kctf_bytes) { details->data, details->len }));
	return g_byte_array_free_to_bytes(details);
}

/* @last, unless it is NULL, follows the entries, and is none of them. */
static void append_archive(GByteArray *archive, GTree *contents, const GByteArray *last,
			   const struct target *target)
{
	g_autoptr(GByteArray) entries = g_byte_array_new();
	g_autoptr(GByteArray) bodies = g_byte_array_new();
	g_autoptr(GByteArray) names = g_byte_array_new();
	GTreeNode *node;
	u64 bodies_at;

	for (node = g_tree_node_first(contents); node; node = g_tree_node_next(node)) {
		append_le64(entries, names->len);
		append_le64(entries, bodies->len);
		append_string(names, g_tree_node_key(node));
		append_stored(bodies, g_tree_node_value(node));
	}
	if (last)
		append_array(bodies, last);

	bodies_at = sizeof(struct kctf_archive_header) + entries->len;
	append_le64(archive, KCTF_ARCHIVE_MAGIC);
	append_le64(archive, target->elf_class == ELFCLASS64 ? KCTF_MODEL_LP64 : KCTF_MODEL_ILP32);
	append_le64(archive, g_tree_nnodes(contents));
	append_le64(archive, bodies_at + bodies->len);
	append_le64(archive, bodies_at);
	append_array(archive, entries);
	append_array(archive, bodies);
	append_array(archive, names);
}

/* Adds the mark and the checksum, which cover the ELF file's own bytes too. */
static void seal(GByteArray *file)
{
	struct kctf_bytes whole = { file->data, file->len }, ctf, details;
	struct kctf_error error;
	struct kctf_elf elf;
	u32 sum;

	memcpy(file->data + KCTF_ELF_MARK_OFFSET, KCTF_DETAILS_MAGIC, strlen(KCTF_DETAILS_MAGIC));
	if (kctf_elf_open(&elf, whole, &error) || kctf_elf_section(&elf, ".ctf", &ctf, &error) ||
	    kctf_elf_section(&elf, KCTF_DETAILS_SECTION, &details, &error) ||
	    !kctf_sum_frame(whole, ctf, details, &sum))
		die("libelf has laid the sections out in a way that kctf cannot read");
	sum = htole32(sum);
	memcpy((u8 *)details.data + offsetof(struct kctf_details_section_header, checksum), &sum,
	       sizeof(sum));
}

/* Frees the parts. Return: the file. */
GByteArray *layout_finish(struct layout *layout, const struct target *target, const char *release,
			  u32 flags)
{
	g_autoptr(GByteArray) dicts = g_byte_array_new();
	g_autoptr(GByteArray) details = g_byte_array_new();
	const struct section sections[] = {
		{ ".ctf", dicts },
		{ KCTF_DETAILS_SECTION, details },
	};
	char padded[KCTF_RELEASE_SIZE] = "";
	GByteArray *file;

	append_archive(dicts, layout->dicts, NULL, target);
	g_byte_array_append(details, (const u8 *)KCTF_DETAILS_MAGIC, strlen(KCTF_DETAILS_MAGIC));
	append_le32(details, KCTF_DETAILS_VERSION);
	flags &= ~KCTF_DETAILS_SYMBOL_TABLE;
	append_le32(details, flags | (layout->symbol_table->len ? KCTF_DETAILS_SYMBOL_TABLE : 0));
	g_strlcpy(padded, release, sizeof(padded));
	g_byte_array_append(details, (const u8 *)padded, sizeof(padded));
	append_le32(details, 0);
	append_archive(details, layout->details, layout->symbol_table, target);
	file = make_elf(target, sections, ARRAY_SIZE(sections));
	seal(file);

	g_tree_unref(layout->dicts);
	g_tree_unref(layout->details);
	g_byte_array_unref(layout->symbol_table);
	return file;
}
