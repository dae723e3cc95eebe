// SPDX-License-Identifier: GPL-2.0-or-later
/* Unpacks a bzImage or a compressed image, and finds the release and the BTF in it. */

#include "binary.h"
#include "kernel_image.h"
#include "raw_btf.h"

/* Fields of the x86 boot protocol. */
#define BZIMAGE_SETUP_SECTORS	0x1f1
#define BZIMAGE_MAGIC		0x202
#define BZIMAGE_PAYLOAD_OFFSET	0x248
#define BZIMAGE_PAYLOAD_SIZE	0x24c
#define BZIMAGE_HEADER_END	0x250
#define SECTOR_SIZE		512

#define BANNER			"Linux version "

/* Return: the compressed kernel within a bzImage, or else the whole file. */
static GBytes *bzimage_payload(const char *path, GBytes *contents)
{
	struct kctf_bytes file = bytes_of(contents), payload;
	u64 start;

	if (file.size < BZIMAGE_HEADER_END || memcmp(file.data + BZIMAGE_MAGIC, "HdrS", 4))
		return g_bytes_ref(contents);
	start = (1 + file.data[BZIMAGE_SETUP_SECTORS]) * SECTOR_SIZE;
	start += get_unaligned_le32(file.data + BZIMAGE_PAYLOAD_OFFSET);
	if (!kctf_bytes_slice(file, start, get_unaligned_le32(file.data + BZIMAGE_PAYLOAD_SIZE),
			      &payload) || payload.size < sizeof(u32))
		die("%s: the kernel image is truncated", path);
	/* Kbuild appends the size to every format but gzip, which ends with it anyway. */
	if (memcmp(payload.data, "\x1f\x8b", 2))
		payload.size -= sizeof(u32);
	return g_bytes_new_from_bytes(contents, start, payload.size);
}

/* Return: the kernel, decompressed. It may be ELF, a flat image, or only BTF. */
GBytes *image_read(const char *path)
{
	g_autoptr(GBytes) contents = file_read(path);
	g_autoptr(GBytes) payload = bzimage_payload(path, contents);
	struct kctf_error error;
	GBytes *image = unpack(payload, &error);

	if (!image)
		die("%s: %s", path, error.text);
	return image;
}

/* Moves @rest to the next occurrence of @needle. */
static bool seek(struct kctf_bytes *rest, const void *needle, size_t size)
{
	const u8 *found = rest->size ? memmem(rest->data, rest->size, needle, size) : NULL;

	return found && kctf_bytes_from(*rest, found - rest->data, rest);
}

/* Return: the release in the kernel's banner, or NULL. */
char *image_release(struct kctf_bytes image)
{
	while (seek(&image, BANNER, strlen(BANNER))) {
		const char *release;

		kctf_bytes_from(image, strlen(BANNER), &image);
		release = kctf_bytes_string(image, 0);
		if (release && isdigit((u8)*release))
			return g_strndup(release, strcspn(release, " "));
	}
	return NULL;
}

/* A flat image has no sections. It may embed BPF programs; its own BTF is larger. */
struct kctf_bytes image_btf(struct kctf_bytes image)
{
	static const u8 magics[][4] = { { 0x9f, 0xeb, 1, 0 }, { 0xeb, 0x9f, 1, 0 } };
	struct kctf_bytes largest = {}, rest;
	unsigned int big_endian;

	if (kctf_elf_matches(image))
		return binary_section(image, ".BTF");
	for (big_endian = 0; big_endian < ARRAY_SIZE(magics); big_endian++) {
		for (rest = image; seek(&rest, magics[big_endian], sizeof(*magics));
		     kctf_bytes_from(rest, 1, &rest)) {
			/* Raw BTF, perhaps damaged: what is inside it does not count. */
			if (rest.data == image.data)
				return image;
			if (raw_btf_at(rest).size > largest.size)
				largest = raw_btf_at(rest);
		}
	}
	return largest;
}
