// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the strings, type records and symbols in a dict's bytes. Native GNU v3 is read in
 * place, unless it takes names from its ELF file. Everything else is translated.
 */

#include "core/yield.h"
#include "dialect.h"

static bool can_read_in_place(const struct kctf_archive *archive,
			      const struct kctf_raw_dict *raw, struct kctf_bytes rest)
{
	if (raw->dialect != &kctf_gnu_v3 || raw->big_endian != KCTF_BIG_ENDIAN ||
	    kctf_starts_gnu_dict(rest) || kctf_starts_archive(rest))
		return false;
#ifdef KCTF_NATIVE_ONLY
	return true;
#else
	return !archive->symtab.strings.size && !archive->dynsym.strings.size;
#endif
}

/* A .ctf section can start at any address. If the dict's body is misaligned, this copies it. */
static int align_body(struct kctf_raw_dict *raw)
{
	const struct kctf_bytes *last = &raw->sections[KCTF_SEC_STRINGS];
	const u8 *body = raw->sections[0].data;
	size_t size = last->data + last->size - body;
	unsigned int i;
	u8 *copy;

	if (!((uintptr_t)body % sizeof(u32)))
		return 0;
	copy = kctf_alloc(size + 1, 1);
	if (!copy)
		return -ENOMEM;
	raw->owned_body = memcpy(copy, body, size);
	for (i = 0; i < KCTF_NR_SECTIONS; i++)
		raw->sections[i].data = copy + (raw->sections[i].data - body);
	return 0;
}

static void append_symbols(struct kctf_records *records, struct kctf_bytes names,
			   struct kctf_bytes types)
{
	struct kctf_symbol *symbols = records->buffers[KCTF_BUF_SYMBOLS];
	size_t i;

	for (i = 0; i < names.size / sizeof(u32); i++) {
		symbols[records->nr_symbols++] = (struct kctf_symbol) {
			((const u32 *)names.data)[i], ((const u32 *)types.data)[i]
		};
	}
}

/* Makes one list of the variables, and of the objects and functions whose names are stored. */
static int gather_symbols(struct kctf_records *records, const struct kctf_bytes *sections)
{
	size_t indexed = (sections[KCTF_SEC_OBJECT_NAMES].size +
			  sections[KCTF_SEC_FUNCTION_NAMES].size) / sizeof(u32);
	struct kctf_symbol *symbols;

	records->symbols = (const void *)sections[KCTF_SEC_VARIABLES].data;
	records->nr_symbols = sections[KCTF_SEC_VARIABLES].size / sizeof(*symbols);
	if (!indexed)
		return 0;

	symbols = kctf_alloc(records->nr_symbols + indexed, sizeof(*symbols));
	if (!symbols)
		return -ENOMEM;
	records->symbols = memcpy(symbols, records->symbols,
				  records->nr_symbols * sizeof(*symbols));
	records->buffers[KCTF_BUF_SYMBOLS] = symbols;
	append_symbols(records, sections[KCTF_SEC_OBJECT_NAMES], sections[KCTF_SEC_OBJECTS]);
	append_symbols(records, sections[KCTF_SEC_FUNCTION_NAMES], sections[KCTF_SEC_FUNCTIONS]);
	return 0;
}

static int read_in_place(struct kctf_records *records, struct kctf_raw_dict *raw)
{
	const struct kctf_bytes *sections = raw->sections;

	if (align_body(raw))
		return -ENOMEM;
	records->buffers[KCTF_BUF_BODY] = raw->owned_body;
	raw->owned_body = NULL;
	records->types = (const void *)sections[KCTF_SEC_TYPES].data;
	records->nr_type_words = sections[KCTF_SEC_TYPES].size / sizeof(u32);
	records->strings = (const char *)sections[KCTF_SEC_STRINGS].data;
	records->strings_size = sections[KCTF_SEC_STRINGS].size;
	records->labels = (const void *)sections[KCTF_SEC_LABELS].data;
	records->nr_labels = sections[KCTF_SEC_LABELS].size / sizeof(*records->labels);
	return gather_symbols(records, sections);
}

static bool has_label(const struct kctf_records *records, const char *label)
{
	u32 i;

	for (i = 0; i < records->nr_labels; i++) {
		if (!strcmp(records->strings + records->labels[i].name, label))
			return true;
		kctf_yield_periodically(i);
	}
	return false;
}

static int check_parent(const struct kctf_raw_dict *child, const struct kctf_records *parent,
			struct kctf_error *error)
{
	struct kctf_bytes strings = child->sections[KCTF_SEC_STRINGS];
	const char *name = kctf_bytes_string(strings, child->parent_name);
	const char *label = kctf_bytes_string(strings, child->parent_label);

	if (!name || !label)
		return kctf_corrupt(error, "the parent's name or label is outside the string table");
	if (!parent)
		return kctf_corrupt(error, "this dict is a child of \"%.64s\", and its parent is missing; ctftool takes one with --parent",
				    name);
	if (child->dialect->magic != parent->producer.magic)
		return kctf_corrupt(error, "wrong parent: it is %s, and this child of \"%.64s\" is %s",
				    parent->producer.dialect, name, child->dialect->name);
	if (parent->producer.overlaps_child_ids)
		return kctf_corrupt(error, "its parent has so many types that their IDs run into a child's");
	if (*label && !has_label(parent, label))
		return kctf_corrupt(error, "wrong parent: this child needs the \"%.64s\" that has label \"%.64s\"",
				    name, label);
	return 0;
}

static int decode(struct kctf_records *records, const struct kctf_archive *archive,
		  struct kctf_raw_dict *raw, struct kctf_bytes rest, struct kctf_error *error)
{
	bool may_be_reversed = raw->dialect == &kctf_gnu_v3 &&
			       !(raw->flags & KCTF_F_ARRAYS_IN_ORDER);

	records->producer.dialect = raw->dialect->name;
	records->producer.magic = raw->dialect->magic;
	records->producer.is_big_endian = raw->big_endian;
	records->producer.lacks_slices = raw->dialect != &kctf_gnu_v3;
	/* libctf sets one of these flags, and GCC neither. */
	records->producer.is_libctf = raw->dialect == &kctf_gnu_v3 &&
				      raw->flags & (KCTF_F_INDEX_SORTED | KCTF_F_DYNSTR);
	records->producer.is_from_btf = archive->flags & KCTF_DETAILS_FROM_BTF;
	records->producer.is_from_dwarf = archive->flags & KCTF_DETAILS_FROM_DWARF;
	/* Only GCC's own CTF can be backwards, though a converter keeps GCC's .comment. */
	records->producer.array_order = may_be_reversed ? archive->array_order :
							  KCTF_ARRAYS_IN_ORDER;
	if (!can_read_in_place(archive, raw, rest))
		return kctf_translate_dict(records, archive, raw, rest, error);
	return read_in_place(records, raw) ? kctf_no_memory(error) : 0;
}

/*
 * @records starts zeroed, and needs kctf_records_free() even after a failure. @parent is
 * used only if the dict turns out to be a child.
 */
int kctf_decode(struct kctf_records *records, const struct kctf_archive *archive,
		struct kctf_bytes dict, const struct kctf_records *parent,
		struct kctf_error *error)
{
	struct kctf_raw_dict raw;
	int err;

	err = kctf_raw_dict_read(&raw, &dict, error);
	if (err)
		goto out;
	if (raw.parent_name) {
		records->is_child = true;
		records->parent = parent;
		err = check_parent(&raw, parent, error);
		if (err)
			goto out;
	}
	err = decode(records, archive, &raw, dict, error);
out:
	kctf_free(raw.owned_body);
	return err;
}

void kctf_records_free(struct kctf_records *records)
{
	unsigned int i;

	for (i = 0; i < KCTF_NR_BUFFERS; i++)
		kctf_free(records->buffers[i]);
	kctf_free(records->offsets);
}
