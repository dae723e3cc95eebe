// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Takes a kernel out of the wrappers that it boots in, one layer at a time:
 *
 *	UKI		a unified kernel image: an EFI program with the kernel as a section
 *	zboot		an EFI program that decompresses the kernel
 *	bzImage		x86's program that does the same
 *	compression	with no program around it, as in Image.gz
 */

#include "boot_image.h"
#include "pe_file.h"

/* Real images have at most three. A compressed file can be made to contain itself. */
#define MAX_LAYERS		8

#define UKI_KERNEL_SECTION	".linux"

/* Fields of the header in Linux's drivers/firmware/efi/libstub/zboot-header.S. */
#define ZBOOT_MAGIC		4
#define ZBOOT_PAYLOAD_OFFSET	8
#define ZBOOT_PAYLOAD_SIZE	12
#define ZBOOT_COMPRESSION	24
#define ZBOOT_HEADER_END	56

/* Fields of the x86 boot protocol. */
#define BZIMAGE_SETUP_SECTORS	0x1f1
#define BZIMAGE_MAGIC		0x202
#define BZIMAGE_PAYLOAD_OFFSET	0x248
#define BZIMAGE_PAYLOAD_SIZE	0x24c
#define BZIMAGE_HEADER_END	0x250
#define SECTOR_SIZE		512

#define GZIP_MAGIC		"\x1f\x8b"
#define LZO_MAGIC		"\x89LZO"

static bool has_magic(struct kctf_bytes bytes, size_t offset, const char *magic)
{
	return kctf_bytes_slice(bytes, offset, strlen(magic), &bytes) &&
	       !memcmp(bytes.data, magic, bytes.size);
}

/* In what follows, a NULL result is a failure if the error has been given a text. */
#define refuse(error, ...) kctf_fail(error, NULL, __VA_ARGS__)
#define TRUNCATED "the kernel image is truncated"

static GBytes *part_of(GBytes *whole, struct kctf_bytes part)
{
	return g_bytes_new_from_bytes(whole, part.data - bytes_of(whole).data, part.size);
}

/* Return: NULL if @packed is in no compressed format that is known. */
static GBytes *decompress(GBytes *packed, struct kctf_error *error)
{
	GBytes *unpacked;

	/* Of the formats that Kbuild offers, unpack() lacks only this one. */
	if (has_magic(bytes_of(packed), 0, LZO_MAGIC))
		return refuse(error, "the kernel is compressed with LZO, which ctftool cannot read");
	unpacked = unpack(packed, error);
	if (unpacked != packed)
		return unpacked;
	g_bytes_unref(unpacked);
	return NULL;
}

static GBytes *unwrap_zboot(GBytes *contents, struct kctf_error *error)
{
	struct kctf_bytes file = bytes_of(contents), payload;
	g_autoptr(GBytes) packed = NULL;
	GBytes *kernel;

	if (file.size < ZBOOT_HEADER_END ||
	    !kctf_bytes_slice(file, get_unaligned_le32(file.data + ZBOOT_PAYLOAD_OFFSET),
			      get_unaligned_le32(file.data + ZBOOT_PAYLOAD_SIZE), &payload))
		return refuse(error, TRUNCATED);
	packed = part_of(contents, payload);
	kernel = decompress(packed, error);
	if (!kernel && !*error->text)
		return refuse(error, "the kernel is corrupt, or ctftool cannot read its compression, \"%.*s\"",
			      ZBOOT_HEADER_END - ZBOOT_COMPRESSION, file.data + ZBOOT_COMPRESSION);
	return kernel;
}

static GBytes *unwrap_bzimage(GBytes *contents, struct kctf_error *error)
{
	struct kctf_bytes file = bytes_of(contents), payload;
	g_autoptr(GBytes) packed = NULL;
	GBytes *kernel;
	u64 start;

	if (file.size < BZIMAGE_HEADER_END)
		return refuse(error, TRUNCATED);
	start = (1 + file.data[BZIMAGE_SETUP_SECTORS]) * SECTOR_SIZE;
	start += get_unaligned_le32(file.data + BZIMAGE_PAYLOAD_OFFSET);
	if (!kctf_bytes_slice(file, start, get_unaligned_le32(file.data + BZIMAGE_PAYLOAD_SIZE),
			      &payload) || payload.size < sizeof(u32))
		return refuse(error, TRUNCATED);
	/* Kbuild appends the size to every format but gzip, which ends with it anyway. */
	if (!has_magic(payload, 0, GZIP_MAGIC))
		payload.size -= sizeof(u32);
	packed = part_of(contents, payload);
	kernel = kctf_elf_matches(payload) ? g_bytes_ref(packed) : decompress(packed, error);
	if (!kernel && !*error->text)
		return refuse(error, "the kernel is corrupt, or ctftool cannot read its compression");
	return kernel;
}

/* Return: what the outermost wrapper holds, or NULL if there is none. */
static GBytes *unwrap(GBytes *contents, struct kctf_error *error)
{
	struct kctf_bytes file = bytes_of(contents), section;

	if (pe_section(file, UKI_KERNEL_SECTION, &section))
		return part_of(contents, section);
	if (has_magic(file, 0, "MZ") && has_magic(file, ZBOOT_MAGIC, "zimg"))
		return unwrap_zboot(contents, error);
	if (has_magic(file, BZIMAGE_MAGIC, "HdrS"))
		return unwrap_bzimage(contents, error);
	/* A UKI that has lost its kernel, or a flat image, which is often an EFI program itself. */
	if (pe_is_truncated(file))
		return refuse(error, TRUNCATED);
	return decompress(contents, error);
}

/* Takes over @contents. Return: the bare kernel, which may be ELF, flat or only BTF; or NULL. */
GBytes *boot_image_unwrap(GBytes *contents, struct kctf_error *error)
{
	unsigned int layers = 0;
	GBytes *inner;

	*error->text = '\0';
	while (!*error->text && (inner = unwrap(contents, error))) {
		g_bytes_unref(contents);
		contents = inner;
		if (++layers > MAX_LAYERS)
			kctf_error_set(error, "the kernel image is wrapped more than %d times",
				       MAX_LAYERS);
	}
	if (*error->text)
		g_clear_pointer(&contents, g_bytes_unref);
	return contents;
}
