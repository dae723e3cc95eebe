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

static G_GNUC_NORETURN void die_truncated(const char *path)
{
	die("%s: the kernel image is truncated", path);
}

static GBytes *part_of(GBytes *whole, struct kctf_bytes part)
{
	return g_bytes_new_from_bytes(whole, part.data - bytes_of(whole).data, part.size);
}

/* Return: NULL if @packed is in no compressed format that is known. */
static GBytes *decompress(const char *path, GBytes *packed)
{
	struct kctf_error error;
	GBytes *unpacked;

	/* Of the formats that Kbuild offers, unpack() lacks only this one. */
	if (has_magic(bytes_of(packed), 0, LZO_MAGIC))
		die("%s: the kernel is compressed with LZO, which ctftool cannot read", path);
	unpacked = unpack(packed, &error);
	if (!unpacked)
		die("%s: %s", path, error.text);
	if (unpacked != packed)
		return unpacked;
	g_bytes_unref(unpacked);
	return NULL;
}

static GBytes *unwrap_zboot(const char *path, GBytes *contents)
{
	struct kctf_bytes file = bytes_of(contents), payload;
	g_autoptr(GBytes) packed = NULL;
	GBytes *kernel;

	if (file.size < ZBOOT_HEADER_END ||
	    !kctf_bytes_slice(file, get_unaligned_le32(file.data + ZBOOT_PAYLOAD_OFFSET),
			      get_unaligned_le32(file.data + ZBOOT_PAYLOAD_SIZE), &payload))
		die_truncated(path);
	packed = part_of(contents, payload);
	kernel = decompress(path, packed);
	if (!kernel)
		die("%s: the kernel is corrupt, or ctftool cannot read its compression, \"%.*s\"", path,
		    ZBOOT_HEADER_END - ZBOOT_COMPRESSION, file.data + ZBOOT_COMPRESSION);
	return kernel;
}

static GBytes *unwrap_bzimage(const char *path, GBytes *contents)
{
	struct kctf_bytes file = bytes_of(contents), payload;
	g_autoptr(GBytes) packed = NULL;
	GBytes *kernel;
	u64 start;

	if (file.size < BZIMAGE_HEADER_END)
		die_truncated(path);
	start = (1 + file.data[BZIMAGE_SETUP_SECTORS]) * SECTOR_SIZE;
	start += get_unaligned_le32(file.data + BZIMAGE_PAYLOAD_OFFSET);
	if (!kctf_bytes_slice(file, start, get_unaligned_le32(file.data + BZIMAGE_PAYLOAD_SIZE),
			      &payload) || payload.size < sizeof(u32))
		die_truncated(path);
	/* Kbuild appends the size to every format but gzip, which ends with it anyway. */
	if (!has_magic(payload, 0, GZIP_MAGIC))
		payload.size -= sizeof(u32);
	packed = part_of(contents, payload);
	kernel = kctf_elf_matches(payload) ? g_bytes_ref(packed) : decompress(path, packed);
	if (!kernel)
		die("%s: the kernel is corrupt, or ctftool cannot read its compression", path);
	return kernel;
}

/* Return: what the outermost wrapper holds, or NULL if there is none. */
static GBytes *unwrap(const char *path, GBytes *contents)
{
	struct kctf_bytes file = bytes_of(contents), section;

	if (pe_section(file, UKI_KERNEL_SECTION, &section))
		return part_of(contents, section);
	if (has_magic(file, 0, "MZ") && has_magic(file, ZBOOT_MAGIC, "zimg"))
		return unwrap_zboot(path, contents);
	if (has_magic(file, BZIMAGE_MAGIC, "HdrS"))
		return unwrap_bzimage(path, contents);
	/* A UKI that has lost its kernel, or a flat image, which is often an EFI program itself. */
	if (pe_is_truncated(file))
		die_truncated(path);
	return decompress(path, contents);
}

/* Return: the bare kernel. It may be ELF, a flat image, or only BTF. */
GBytes *boot_image_read(const char *path)
{
	GBytes *contents = file_read(path), *inner;
	unsigned int layers = 0;

	while ((inner = unwrap(path, contents))) {
		g_bytes_unref(contents);
		contents = inner;
		if (++layers > MAX_LAYERS)
			die("%s: the kernel image is wrapped more than %d times", path, MAX_LAYERS);
	}
	return contents;
}
