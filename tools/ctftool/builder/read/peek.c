// SPDX-License-Identifier: GPL-2.0-or-later
/* A member is named by its struct's tag and a path, such as "core_kallsyms.symtab". */

#include "peek.h"

/* Crafted BTF can have endlessly many members within members that have no name. */
#define MAX_STEPS	4096
/* No string is read across a boundary of this size, since the next page may be missing. */
#define STRING_CHUNK	64

struct peek peek_new(struct dump *dump, const struct btf *btf)
{
	return (struct peek) { dump, btf, g_hash_table_new(g_str_hash, g_str_equal) };
}

void peek_destroy(struct peek *peek)
{
	g_hash_table_unref(peek->structs);
}

/* Return: 0 if there is no such struct. @tag must outlive @peek. */
static u32 find_struct(struct peek *peek, const char *tag)
{
	void *id;

	if (!g_hash_table_lookup_extended(peek->structs, tag, NULL, &id)) {
		id = GUINT_TO_POINTER(max(btf__find_by_name_kind(peek->btf, tag, BTF_KIND_STRUCT), 0));
		g_hash_table_insert(peek->structs, (void *)tag, id);
	}
	return GPOINTER_TO_UINT(id);
}

/* Moves @id to the member. Return: its offset, or -1. */
static s64 find_member(const struct btf *btf, u32 *id, const char *path, int *steps_left)
{
	const struct btf_type *type = btf__type_by_id(btf, max(btf__resolve_type(btf, *id), 0));
	size_t len = strcspn(path, ".");
	u32 i;

	for (i = 0; btf_is_composite(type) && i < btf_vlen(type) && (*steps_left)-- > 0; i++) {
		const char *name = btf__name_by_offset(btf, btf_members(type)[i].name_off);
		s64 inner = 0;

		*id = btf_members(type)[i].type;
		if (*name && (strncmp(name, path, len) || name[len]))
			continue;
		if (!*name || path[len])
			inner = find_member(btf, id, *name ? path + len + 1 : path, steps_left);
		if (inner >= 0)
			return btf_member_bit_offset(type, i) / 8 + inner;
	}
	return -1;
}

/* Return: -1 if this kernel has no such member. */
s64 peek_offset(struct peek *peek, const char *tag, const char *path)
{
	u32 id = find_struct(peek, tag);

	return find_member(peek->btf, &id, path, &(int) { MAX_STEPS });
}

u64 peek_size(struct peek *peek, const char *tag)
{
	return btf__type_by_id(peek->btf, find_struct(peek, tag))->size;
}

void peek_bytes(struct peek *peek, void *buffer, u64 address, size_t size)
{
	peek->err = peek->err ?: dump_read(peek->dump, buffer, address, size);
	if (peek->err)
		memset(buffer, 0, size);
}

/* A string that does not fit comes back empty. */
void peek_string(struct peek *peek, char *buffer, u64 address, size_t size)
{
	size_t at, part;

	for (at = 0; at < size; at += part) {
		part = min(size - at, (size_t)(STRING_CHUNK - (address + at) % STRING_CHUNK));
		peek_bytes(peek, buffer + at, address + at, part);
		if (memchr(buffer + at, '\0', part))
			return;
	}
	*buffer = '\0';
}

u64 peek_word(struct peek *peek, u64 address)
{
	u64 word;

	peek_bytes(peek, &word, address, sizeof(word));
	return le64toh(word);
}

/* Return: a number or a pointer; 0 if this kernel has no such member. */
u64 peek_member(struct peek *peek, u64 address, const char *tag, const char *path)
{
	u32 id = find_struct(peek, tag);
	s64 offset = find_member(peek->btf, &id, path, &(int) { MAX_STEPS });
	s64 size = offset < 0 ? 0 : btf__resolve_size(peek->btf, id);
	u64 word = 0;

	if (size > 0 && size <= sizeof(word))
		peek_bytes(peek, &word, address + offset, size);
	return le64toh(word);
}
