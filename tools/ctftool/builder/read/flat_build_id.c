// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the kernel's own build ID in a flat image, which has no table to say where its notes are.
 *
 * The image has other build IDs too: those of the vDSOs, and perhaps of firmware or of programs
 * in an initramfs. But the kernel's notes lie in one run, and since Linux 5.12 one of them says
 * whether LTO was used. Only kernels and modules have that note. If an image has several, it
 * gets no ID: with a wrong one, kctf.ko would refuse a good archive.
 */

#include <elf.h>

#include "flat_build_id.h"

#define NOTE_ALIGNMENT		4
/* LINUX_ELFNOTE_LTO_INFO, in the kernel's private headers. */
#define NOTE_TYPE_LTO		0x101
#define MAX_OWNER_SIZE		32
/* Far more than a kernel has, and few enough that the search stays linear. */
#define MAX_NOTES		64

struct note {
	const char *owner;
	u32 type;
	u64 end;
};

struct flat_image {
	struct kctf_bytes bytes;
	bool big_endian;
};

static u64 padded(u64 size)
{
	return (size + NOTE_ALIGNMENT - 1) / NOTE_ALIGNMENT * NOTE_ALIGNMENT;
}

/* Return: false unless the bytes at @at look like a note. */
static bool read_note(const struct flat_image *image, u64 at, struct note *note)
{
	struct kctf_bytes header, owner;
	u32 owner_size, data_size;

	if (!kctf_bytes_slice(image->bytes, at, sizeof(Elf32_Nhdr), &header))
		return false;
	owner_size = kctf_read_uint(header.data + offsetof(Elf32_Nhdr, n_namesz), 4, image->big_endian);
	if (!owner_size || owner_size > MAX_OWNER_SIZE ||
	    !kctf_bytes_slice(image->bytes, at + header.size, owner_size, &owner))
		return false;
	data_size = kctf_read_uint(header.data + offsetof(Elf32_Nhdr, n_descsz), 4, image->big_endian);
	note->type = kctf_read_uint(header.data + offsetof(Elf32_Nhdr, n_type), 4, image->big_endian);
	note->owner = kctf_bytes_string(owner, 0);
	note->end = at + header.size + padded(owner_size) + padded(data_size);
	return note->owner && strlen(note->owner) + 1 == owner_size;
}

/* Moves @at forward to a note of this sort. Return: false if there is none. */
static bool find_note(const struct flat_image *image, const char *owner, u32 type, u64 *at)
{
	struct note note;

	for (; *at < image->bytes.size; *at += NOTE_ALIGNMENT) {
		if (read_note(image, *at, &note) && note.type == type && !strcmp(note.owner, owner))
			return true;
	}
	return false;
}

/* The order of the notes depends on the linker. */
static bool are_in_one_run(const struct flat_image *image, u64 a, u64 b)
{
	u64 at = min(a, b), last = max(a, b);
	struct note note;
	unsigned int i;

	for (i = 0; i < MAX_NOTES && at < last && read_note(image, at, &note); i++)
		at = note.end;
	return at == last;
}

/* Leaves @id unknown unless it is certain. */
void flat_build_id(struct kctf_bytes bytes, bool big_endian, struct kctf_build_id *id)
{
	const struct flat_image image = { bytes, big_endian };
	struct kctf_bytes own = {};
	u64 lto = 0, at;

	*id = (struct kctf_build_id) {};
	if (!find_note(&image, "Linux", NOTE_TYPE_LTO, &lto))
		return;
	at = lto + NOTE_ALIGNMENT;
	if (find_note(&image, "Linux", NOTE_TYPE_LTO, &at))
		return;
	for (at = 0; find_note(&image, "GNU", NT_GNU_BUILD_ID, &at); at += NOTE_ALIGNMENT) {
		struct note note;

		if (!are_in_one_run(&image, at, lto) || !read_note(&image, at, &note))
			continue;
		if (own.size || !kctf_bytes_slice(bytes, at, note.end - at, &own))
			return;
	}
	kctf_build_id_of_notes(own, big_endian, id);
}
