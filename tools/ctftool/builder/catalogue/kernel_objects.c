// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists vmlinux's variables from its symbols, with their initial bytes from its image. */

#include <gelf.h>

#include "objects.h"

#define MAX_IMAGE_SIZE		(1ULL << 30)
/* arm64's kernel is linked at a multiple of this. */
#define ARM64_IMAGE_ALIGNMENT	(128ULL << 20)
#define SMALLEST_PAGE		4096
#define BANNER			"Linux version "

static const struct linked_symbol *symbol_at(const struct linked_symbols *symbols, u32 index)
{
	return &g_array_index(symbols->all, struct linked_symbol, index);
}

/* Return: 0 if there is no such symbol. */
static u64 address_named(const struct linked_symbols *symbols, const char *name)
{
	u32 i;

	for (i = 0; i < symbols->all->len; i++) {
		if (!strcmp(symbol_at(symbols, i)->name, name))
			return symbol_at(symbols, i)->address;
	}
	return 0;
}

static struct address_range range_of(const struct linked_symbols *symbols, const char *start,
				     const char *end)
{
	u64 first = address_named(symbols, start);

	return (struct address_range) { first, first ? address_named(symbols, end) : 0 };
}

static void put_bytes(GByteArray *bytes, u64 offset, struct kctf_bytes part)
{
	guint end = bytes->len;

	if (offset > MAX_IMAGE_SIZE || part.size > MAX_IMAGE_SIZE - offset || !part.size)
		return;
	if (offset + part.size > end)
		memset(g_byte_array_set_size(bytes, offset + part.size)->data + end, 0,
		       offset + part.size - end);
	memcpy(bytes->data + offset, part.data, part.size);
}

static void load_elf(GByteArray *bytes, struct kctf_bytes image, u64 link_address)
{
	struct kctf_bytes part;
	GElf_Phdr header;
	Elf *elf;
	int i;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)image.data, image.size);
	for (i = 0; gelf_getphdr(elf, i, &header); i++) {
		if (header.p_type == PT_LOAD &&
		    kctf_bytes_slice(image, header.p_offset, header.p_filesz, &part))
			put_bytes(bytes, header.p_vaddr - link_address, part);
	}
	elf_end(elf);
}

/* The symbols may start some pages into the file. The banner shows how many. */
static void load_flat(GByteArray *bytes, struct kctf_bytes image, u64 banner_offset)
{
	struct kctf_bytes banner;

	while (kctf_bytes_slice(image, banner_offset, strlen(BANNER), &banner)) {
		if (!memcmp(banner.data, BANNER, banner.size)) {
			put_bytes(bytes, 0, image);
			return;
		}
		if (!kctf_bytes_from(image, SMALLEST_PAGE, &image))
			return;
	}
}

/*
 * arm64's image may hold zeros for its pointers, and a table of relocations that no symbol marks.
 * @skipped is how far into the kernel the bytes start. Return: where they are linked, or 0.
 */
static u64 relocate_arm64(GByteArray *bytes, u64 skipped)
{
	u64 start = 0, at;

	for (at = 0; at + 2 * sizeof(Elf64_Rela) <= bytes->len; at += sizeof(u64)) {
		const u8 *entry = bytes->data + at;
		u64 place = get_unaligned_le64(entry);

		if (get_unaligned_le64(entry + offsetof(Elf64_Rela, r_info)) != R_AARCH64_RELATIVE ||
		    place >> 56 != U8_MAX)
			continue;
		start = start ?: (place & -ARM64_IMAGE_ALIGNMENT) + skipped;
		if (place - start <= bytes->len - sizeof(u64))
			memmove(bytes->data + (place - start), entry + offsetof(Elf64_Rela, r_addend),
				sizeof(u64));
	}
	return start;
}

/* With packed relocations the pointers are in place, and init_task has some to its neighbours. */
static u64 guess_link_address(const GByteArray *bytes, u64 init_task, u64 skipped)
{
	u64 at;

	for (at = init_task; at < init_task + SMALLEST_PAGE && at + sizeof(u64) <= bytes->len;
	     at += sizeof(u64)) {
		u64 start = get_unaligned_le64(bytes->data + at) - at;

		if (start >> 56 == U8_MAX && start % ARM64_IMAGE_ALIGNMENT == skipped)
			return start;
	}
	return 0;
}

/* Return: the address that the symbols' start was linked at; 0 if the bytes are not known. */
static u64 load_image(GByteArray *bytes, const struct linked_symbols *symbols,
		      struct kctf_bytes image, const struct target *target)
{
	bool is_arm64 = target->machine == EM_AARCH64 && target->byte_order == ELFDATA2LSB;
	u64 link_address = symbols->link_address, skipped = link_address % ARM64_IMAGE_ALIGNMENT;

	if (kctf_elf_matches(image)) {
		load_elf(bytes, image, link_address);
	} else if (is_arm64) {
		load_flat(bytes, image, address_named(symbols, "linux_banner") - symbols->start);
		skipped = image.size - bytes->len;
	}
	if (!bytes->len)
		return 0;
	if (!is_arm64)
		return link_address;
	return relocate_arm64(bytes, skipped) ?: link_address ?:
	       guess_link_address(bytes, address_named(symbols, "init_task") - symbols->start, skipped);
}

static struct address_range moved(struct address_range range, u64 distance)
{
	return (struct address_range) { range.start + distance, range.end + distance };
}

/* @image may be empty. */
void objects_of_kernel(struct objects *objects, const struct linked_symbols *symbols,
		       struct kctf_bytes image, const struct target *target)
{
	struct address_range constant = range_of(symbols, "__start_rodata", "__end_rodata");
	struct address_range sealed = range_of(symbols, "__start_ro_after_init", "__end_ro_after_init");
	struct address_range zeroed = range_of(symbols, "__bss_start", "__bss_stop");
	u32 i, next = 0, count = symbols->all->len;
	u64 start;

	*objects = (struct objects) {
		g_array_new(FALSE, FALSE, sizeof(struct object)), .bytes = g_byte_array_new(),
		.is_big_endian = target->byte_order == ELFDATA2MSB,
	};
	start = load_image(objects->bytes, symbols, image, target);
	if (!start)
		g_byte_array_set_size(objects->bytes, 0);
	objects->whole = (struct address_range) {
		start, start + symbol_at(symbols, count - 1)->address - symbols->start
	};
	objects->code = moved(range_of(symbols, "_stext", "_etext"), start - symbols->start);
	objects->mixed = moved(range_of(symbols, "__init_begin", "__init_end"), start - symbols->start);

	for (i = 0; i < count; i++) {
		const struct linked_symbol *symbol = symbol_at(symbols, i);
		u64 offset = symbol->address - symbols->start;
		struct object object = {
			symbol->name, start + offset, symbol->size, .storage = STORED_WRITABLE,
			.is_sized = symbol->size, .is_global = symbol->flags & KCTF_KSYM_GLOBAL,
		};

		while (next < count && symbol_at(symbols, next)->address == symbol->address)
			next++;
		if (!object.is_sized && next < count)
			object.room = symbol_at(symbols, next)->address - symbol->address;
		if (symbol->flags & KCTF_KSYM_CODE)
			object.storage = STORED_IN_CODE;
		else if (symbol->flags & KCTF_KSYM_PERCPU)
			object.storage = STORED_PERCPU;
		else if (symbol->flags & KCTF_KSYM_FREED)
			object.storage = STORED_FOR_INIT;
		else if (is_within(zeroed, symbol->address))
			object.storage = STORED_ZEROED;
		else if (is_within(constant, symbol->address) && !is_within(sealed, symbol->address))
			object.storage = STORED_CONSTANT;
		if (object.storage != STORED_ZEROED && offset < objects->bytes->len &&
		    object.room <= objects->bytes->len - offset)
			object.initial = objects->bytes->data + offset;
		g_array_append_val(objects->all, object);
	}
}

void objects_free(struct objects *objects)
{
	g_array_unref(objects->all);
	g_byte_array_unref(objects->bytes);
	g_clear_pointer(&objects->names, g_string_chunk_free);
}

/* Return: how many of an array's elements there are, up to the last one that is not zero. */
u32 count_filled(const struct object *object, u64 element_size, u32 length)
{
	if (!object->initial || (element_size && length > object->room / element_size))
		return 0;
	while (length && !memchr_inv(object->initial + (length - 1) * element_size, 0, element_size))
		length--;
	return length;
}
