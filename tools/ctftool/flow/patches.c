// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the kernel's tables of the places that it rewrites or jumps from. The types give their layouts. */

#include "flow.h"

#define BUGFLAG_WARNING	0x1
/* No alternative is longer. */
#define LONGEST_PATCH	255

/* The members that hold each part, under their names on either machine. */
static const struct {
	const char *type;
	const char *address[2];
	const char *target[2];
	const char *size[2];
} entries[NR_PATCH_TABLES] = {
	[JUMP_LABELS] = { "struct jump_entry", { "code" }, { "target" } },
	[ALTERNATIVES] = { "struct alt_instr", { "instr_offset", "orig_offset" },
			   { "repl_offset", "alt_offset" }, { "instrlen", "orig_len" } },
	[BUGS] = { "struct bug_entry", { "bug_addr_disp" }, .size = { "flags" } },
	[FIXUPS] = { "struct exception_table_entry", { "insn" }, { "fixup" } },
};

/* Return: a negative number if the entry has neither, with at least @size bytes. */
static s64 offset_of(struct kctf_type entry, const char *const names[2], size_t size)
{
	struct kctf_member member;
	unsigned int i;

	for (i = 0; i < 2 && names[i]; i++) {
		if (!kctf_find_member(entry, names[i], &member) &&
		    member.bit_offset / 8 + size <= kctf_type_size(entry))
			return member.bit_offset / 8;
	}
	return -1;
}

static u64 follow(const struct code *code, u64 entry, s64 offset)
{
	return offset < 0 ? 0 : entry + offset + (s32)get_unaligned_le32(code_at(code, entry + offset, 4));
}

static void read_table(struct code *code, enum patch_table table, struct address_range range)
{
	s64 size, address, target, length;
	struct kctf_type type;
	u64 at;

	if (kctf_find_type(code->view, entries[table].type, &type))
		return;
	size = kctf_type_size(type);
	address = offset_of(type, entries[table].address, sizeof(u32));
	target = offset_of(type, entries[table].target, sizeof(u32));
	length = offset_of(type, entries[table].size, 1);
	for (at = range.start; address >= 0 && at < range.end && code_at(code, at, size); at += size) {
		struct patch patch = { follow(code, at, address), follow(code, at, target), .may_go_on = true };
		u8 byte = length < 0 ? 0 : *code_at(code, at + length, 1);

		if (table == ALTERNATIVES)
			patch = (struct patch) { patch.address, 0, patch.target, byte, true };
		else if (table == BUGS)
			patch.may_go_on = byte & BUGFLAG_WARNING;
		g_array_append_val(code->patches, patch);
	}
}

static int compare_patches(const void *a, const void *b)
{
	const struct patch *one = a, *other = b;

	return (one->address > other->address) - (one->address < other->address);
}

void code_read_patches(struct code *code, const struct address_range tables[NR_PATCH_TABLES])
{
	enum patch_table table;

	for (table = 0; table < NR_PATCH_TABLES; table++)
		read_table(code, table, tables[table]);
	g_array_sort(code->patches, compare_patches);
}

/* Return: the first that is not before @address, or code_patches_end(). */
const struct patch *code_first_patch(const struct code *code, u64 address)
{
	const struct patch *all = (const void *)code->patches->data;

	return all + kctf_count_before(at, code->patches->len, all[at].address < address);
}

/* Whether an alternative or a relocation may change any of those bytes. */
bool code_is_patched(const struct code *code, u64 address, size_t size)
{
	const struct patch *patch;

	for (patch = code_first_patch(code, address - LONGEST_PATCH);
	     patch < code_patches_end(code) && patch->address < address + size; patch++) {
		if (patch->size && patch->address + patch->size > address)
			return true;
	}
	return false;
}
