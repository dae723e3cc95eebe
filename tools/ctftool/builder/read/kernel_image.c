// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the release, machine, build ID and BTF of a bare kernel, which may be ELF or flat. */

#include <elf.h>

#include "binary.h"
#include "flat_build_id.h"
#include "kernel_image.h"
#include "raw_btf.h"

#define BANNER			"Linux version "

/* In the header of arm64's flat image. */
#define ARM64_MAGIC_OFFSET	0x38
#define ARM64_MAGIC		"ARM\x64"

/* Moves @rest to the next occurrence of @needle. */
static bool seek(struct kctf_bytes *rest, const void *needle, size_t size)
{
	const u8 *found = rest->size ? memmem(rest->data, rest->size, needle, size) : NULL;

	return found && kctf_bytes_from(*rest, found - rest->data, rest);
}

/* Return: what follows the next "Linux version " in @rest, which moves on; or NULL. */
const char *image_next_banner(struct kctf_bytes *rest)
{
	while (seek(rest, BANNER, strlen(BANNER))) {
		const char *banner;

		kctf_bytes_from(*rest, strlen(BANNER), rest);
		banner = kctf_bytes_string(*rest, 0);
		if (banner && isdigit((u8)*banner))
			return banner;
	}
	return NULL;
}

/*
 * Fills in the release and the version from "Linux version 6.12.1 (...) #1 SMP ...". An image may
 * also have a banner from before it was linked, which has no number after its "#".
 */
void image_banner(struct kctf_bytes image, struct origin *origin)
{
	const char *banner, *version;

	while (!*origin->version && (banner = image_next_banner(&image))) {
		if (!*origin->release)
			g_strlcpy(origin->release, banner,
				  min(strcspn(banner, " ") + 1, sizeof(origin->release)));
		version = strstr(banner, ") #");
		if (version && isdigit((u8)version[strlen(") #")]))
			g_strlcpy(origin->version, version + strlen(") "), sizeof(origin->version));
		g_strchomp(origin->version);
	}
}

/* Leaves @target alone unless the image says what it is for. */
void image_target(struct kctf_bytes image, struct target *target)
{
	struct kctf_bytes magic;

	if (kctf_elf_matches(image))
		binary_target(image, target);
	else if (kctf_bytes_slice(image, ARM64_MAGIC_OFFSET, strlen(ARM64_MAGIC), &magic) &&
		 !memcmp(magic.data, ARM64_MAGIC, magic.size))
		target->machine = EM_AARCH64;
}

void image_build_id(struct kctf_bytes image, bool big_endian, struct kctf_build_id *id)
{
	if (kctf_elf_matches(image))
		binary_build_id(image, id);
	else
		flat_build_id(image, big_endian, id);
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
