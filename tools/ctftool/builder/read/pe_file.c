// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the section table of a PE file, the form of every program that EFI firmware boots. */

#include "pe_file.h"

/* In the file, which starts with "MZ". */
#define HEADER_OFFSET		0x3c

/* In the header. The section table follows it and the optional header. */
#define HEADER_MAGIC		"PE\0"
#define HEADER_NR_SECTIONS	6
#define HEADER_OPTIONAL_SIZE	20
#define HEADER_SIZE		24

/* In an entry of the table, which starts with the name. */
#define ENTRY_NAME_SIZE		8
#define ENTRY_SIZE_IN_MEMORY	8
#define ENTRY_SIZE_IN_FILE	16
#define ENTRY_FILE_OFFSET	20
#define ENTRY_SIZE		40

/* Return: 0, -ENOENT if the file is not PE, or -EBADMSG if the table is cut short. */
static int find_table(struct kctf_bytes file, struct kctf_bytes *table)
{
	struct kctf_bytes header;
	u64 at;

	if (file.size < HEADER_OFFSET + sizeof(u32) || memcmp(file.data, "MZ", 2))
		return -ENOENT;
	at = get_unaligned_le32(file.data + HEADER_OFFSET);
	if (!kctf_bytes_slice(file, at, HEADER_SIZE, &header) ||
	    memcmp(header.data, HEADER_MAGIC, sizeof(HEADER_MAGIC)))
		return -ENOENT;
	at += HEADER_SIZE + get_unaligned_le16(header.data + HEADER_OPTIONAL_SIZE);
	return kctf_bytes_slice(file, at,
				get_unaligned_le16(header.data + HEADER_NR_SECTIONS) * ENTRY_SIZE,
				table) ? 0 : -EBADMSG;
}

/* In the file a section is padded, and in memory it may be followed by zeros. */
static bool contents_of(struct kctf_bytes file, const u8 *entry, struct kctf_bytes *contents)
{
	u32 size = min(get_unaligned_le32(entry + ENTRY_SIZE_IN_MEMORY),
		       get_unaligned_le32(entry + ENTRY_SIZE_IN_FILE));

	return kctf_bytes_slice(file, size ? get_unaligned_le32(entry + ENTRY_FILE_OFFSET) : 0, size,
				contents);
}

/* Finds the first section of a name. Return: false if there is none, or it is cut short. */
bool pe_section(struct kctf_bytes file, const char *name, struct kctf_bytes *contents)
{
	struct kctf_bytes table;
	size_t at;

	if (find_table(file, &table))
		return false;
	for (at = 0; at < table.size; at += ENTRY_SIZE) {
		if (!strncmp((const char *)table.data + at, name, ENTRY_NAME_SIZE))
			return contents_of(file, table.data + at, contents);
	}
	return false;
}

/* Return: false also if the file is not PE. */
bool pe_is_truncated(struct kctf_bytes file)
{
	struct kctf_bytes table, contents;
	int err = find_table(file, &table);
	size_t at;

	if (err)
		return err == -EBADMSG;
	for (at = 0; at < table.size; at += ENTRY_SIZE) {
		if (!contents_of(file, table.data + at, &contents))
			return true;
	}
	return false;
}
