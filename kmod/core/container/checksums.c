// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The checksums of a file that ctftool wrote. Each dict has one, so that damage to a dict fails
 * that dict alone. One more covers the "frame": every byte that is in no dict.
 */

#include "checksums.h"
#include "core/yield.h"

#define CHUNK_SIZE (256U << 10)

static u32 add_bytes(u32 sum, const u8 *start, const u8 *end)
{
	while (start < end) {
		size_t size = min_t(size_t, end - start, CHUNK_SIZE);

		sum = kctf_crc32(sum, start, size);
		start += size;
		kctf_yield();
	}
	return sum;
}

/* Return: the part of an archive that holds its entries' bytes; nothing if that is unsound. */
struct kctf_bytes kctf_entries_of(struct kctf_bytes archive)
{
	const struct kctf_archive_header *header = (const void *)archive.data;
	struct kctf_bytes entries = {};
	u64 start;

	if (archive.size < sizeof(*header))
		return entries;
	start = get_unaligned_le64(archive.data + offsetof(struct kctf_archive_header, dicts));
	kctf_bytes_slice(archive, start,
			 get_unaligned_le64(archive.data +
					    offsetof(struct kctf_archive_header, names)) - start,
			 &entries);
	return entries;
}

/*
 * @ctf and @details are the two sections of @file.
 *
 * Return: false if they are not laid out rightly.
 */
bool kctf_sum_frame(struct kctf_bytes file, struct kctf_bytes ctf, struct kctf_bytes details,
		    u32 *sum)
{
	const struct kctf_details_section_header *header = (const void *)details.data;
	struct kctf_bytes gaps[3], archive;
	const u8 *at = file.data;
	unsigned int i;

	if (!kctf_bytes_from(details, sizeof(*header), &archive))
		return false;
	gaps[0] = kctf_entries_of(ctf);
	gaps[1] = (struct kctf_bytes) { header->checksum, sizeof(header->checksum) };
	gaps[2] = kctf_entries_of(archive);
	*sum = 0;
	for (i = 0; i < ARRAY_SIZE(gaps); i++) {
		if (!gaps[i].size || gaps[i].data < at)
			return false;
		*sum = add_bytes(*sum, at, gaps[i].data);
		at = gaps[i].data + gaps[i].size;
	}
	*sum = add_bytes(*sum, at, file.data + file.size);
	return true;
}

/* @stored is as in an entry. @details leaves out the checksum that ends it. */
u32 kctf_sum_dict(struct kctf_bytes stored, struct kctf_bytes details)
{
	return add_bytes(add_bytes(0, stored.data, stored.data + stored.size), details.data,
			 details.data + details.size);
}

u32 kctf_sum_symbol_table(struct kctf_bytes table)
{
	return add_bytes(0, table.data, kctf_trailer_of(table)->checksum);
}

int kctf_check_frame(struct kctf_bytes file, struct kctf_bytes ctf, struct kctf_bytes details,
		     struct kctf_error *error)
{
	const struct kctf_details_section_header *header = (const void *)details.data;
	u32 sum;

	if (kctf_sum_frame(file, ctf, details, &sum) && sum == get_unaligned_le32(header->checksum))
		return 0;
	return kctf_corrupt(error, "corrupt, or changed since ctftool wrote it: the checksum of its headers and tables is wrong");
}

int kctf_check_entry(const struct kctf_entry *entry, struct kctf_error *error)
{
	struct kctf_bytes details;

	if (entry->stored.size &&
	    kctf_bytes_slice(entry->details, 0, entry->details.size - sizeof(u32), &details) &&
	    kctf_sum_dict(entry->stored, details) ==
	    get_unaligned_le32(details.data + details.size))
		return 0;
	return kctf_corrupt(error, "corrupt: its checksum is wrong");
}
