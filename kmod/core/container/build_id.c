// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a GNU build ID in ELF notes, where the linker puts it. */

#include "build_id.h"

#define NOTE_ALIGNMENT		4
#define NOTE_TYPE_BUILD_ID	3
#define NOTE_OWNER		"GNU"

struct note_header {
	u32 name_size;
	u32 data_size;
	u32 type;
};

static u64 padded(u64 size)
{
	return (size + NOTE_ALIGNMENT - 1) & ~(u64)(NOTE_ALIGNMENT - 1);
}

/* Leaves @id unknown if the run of ELF notes has none. */
void kctf_build_id_of_notes(struct kctf_bytes notes, bool big_endian,
			    struct kctf_build_id *id)
{
	struct kctf_bytes header, name, data;
	u64 at = 0;

	*id = (struct kctf_build_id) {};
	while (kctf_bytes_slice(notes, at, sizeof(struct note_header), &header)) {
		u64 name_size = kctf_read_uint(header.data, 4, big_endian);
		u64 data_size = kctf_read_uint(header.data + 4, 4, big_endian);

		at += header.size;
		if (!kctf_bytes_slice(notes, at, name_size, &name) ||
		    !kctf_bytes_slice(notes, at + padded(name_size), data_size, &data))
			return;
		if (kctf_read_uint(header.data + 8, 4, big_endian) == NOTE_TYPE_BUILD_ID &&
		    name.size == sizeof(NOTE_OWNER) && !memcmp(name.data, NOTE_OWNER, name.size) &&
		    data.size <= KCTF_BUILD_ID_MAX) {
			id->size = data.size;
			memcpy(id->bytes, data.data, data.size);
			return;
		}
		at += padded(name_size) + padded(data_size);
	}
}

/* Whether the note for @id is anywhere in @memory, which is aligned and in our byte order. */
bool kctf_build_id_is_noted_in(const struct kctf_build_id *id, struct kctf_bytes memory)
{
	const struct {
		struct note_header header;
		char name[sizeof(NOTE_OWNER)];
	} note = { { sizeof(NOTE_OWNER), id->size, NOTE_TYPE_BUILD_ID }, NOTE_OWNER };
	size_t at;

	for (at = 0; at + sizeof(note) + id->size <= memory.size; at += NOTE_ALIGNMENT) {
		if (*(const u32 *)(memory.data + at) == note.header.name_size &&
		    !memcmp(memory.data + at, &note, sizeof(note)) &&
		    !memcmp(memory.data + at + sizeof(note), id->bytes, id->size))
			return true;
	}
	return false;
}

const char *kctf_build_id_text(const struct kctf_build_id *id,
			       char text[KCTF_BUILD_ID_TEXT_SIZE])
{
	unsigned int i;

	for (i = 0; i < id->size; i++)
		snprintf(text + 2 * i, 3, "%02x", id->bytes[i]);
	return id->size ? text : "unknown";
}
