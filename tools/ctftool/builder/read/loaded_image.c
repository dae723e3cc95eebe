// SPDX-License-Identifier: GPL-2.0-or-later
/* Lays a kernel's image out as a boot loader would, with its pointers as they were linked. */

#include <gelf.h>

#include "loaded_image.h"

/* arm64's kernel is linked at a multiple of this. */
#define ARM64_IMAGE_ALIGNMENT	(128ULL << 20)
#define BANNER			"Linux version "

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
	u64 distance = 0;
	Elf *elf;
	int i;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)image.data, image.size);
	for (i = 0; gelf_getphdr(elf, i, &header); i++) {
		if (header.p_type != PT_LOAD ||
		    !kctf_bytes_slice(image, header.p_offset, header.p_filesz, &part))
			continue;
		/* x86-64's per-CPU data is linked at 0, and loaded after what comes before it. */
		distance = header.p_vaddr ? header.p_vaddr - header.p_paddr : distance;
		put_bytes(bytes, header.p_paddr + distance - link_address, part);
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
		load_flat(bytes, image, linked_address(symbols, "linux_banner") - symbols->start);
		skipped = image.size - bytes->len;
	}
	if (!bytes->len)
		return 0;
	if (!is_arm64)
		return link_address;
	return relocate_arm64(bytes, skipped) ?: link_address ?:
	       guess_link_address(bytes, linked_address(symbols, "init_task") - symbols->start, skipped);
}

/* @file has been unwrapped. @symbols may be NULL. */
struct loaded_image loaded_image_of_file(const struct linked_symbols *symbols, struct kctf_bytes file,
					 const struct target *target)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	u64 address = symbols ? load_image(bytes, symbols, file, target) : 0;

	return (struct loaded_image) { address ? g_steal_pointer(&bytes) : NULL, address, address };
}

void loaded_image_free(struct loaded_image *image)
{
	g_clear_pointer(&image->bytes, g_byte_array_unref);
}
