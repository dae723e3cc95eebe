// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The types do not show that the plugin ran, so this looks for its other traces: the compiler's
 * options, the kernel's configuration, and the hash of the seed in the kernel's "vermagic".
 */

#include "binary.h"
#include "kernel_image.h"
#include "randstruct.h"

#define SEED_MARK	"RANDSTRUCT_"
#define SEED_PATTERN	"^" SEED_MARK "(PLUGIN_)?[0-9a-f]{32}"

/* @producer is DWARF's, which has GCC's options unless it was told not to record them. */
bool producer_shuffles(const char *producer)
{
	return strstr(producer, "randomize_layout_plugin");
}

static bool has_seed(struct kctf_bytes rest)
{
	const u8 *found;

	while (rest.size && (found = memmem(rest.data, rest.size, SEED_MARK, strlen(SEED_MARK)))) {
		if (g_regex_match_simple(SEED_PATTERN,
					 kctf_bytes_string(rest, found - rest.data) ?: "",
					 G_REGEX_RAW, 0))
			return true;
		kctf_bytes_from(rest, found + 1 - rest.data, &rest);
	}
	return false;
}

/* @rodata may be the whole image. */
bool kernel_is_shuffled(struct kctf_bytes rodata)
{
	struct kctf_bytes rest = rodata;
	const char *banner = image_next_banner(&rest);

	return banner && !strstr(banner, "clang") && has_seed(rodata);
}

bool module_is_shuffled(struct kctf_bytes module)
{
	struct kctf_bytes compilers = binary_section(module, ".comment");

	return has_seed(binary_section(module, ".modinfo")) && compilers.size &&
	       memmem(compilers.data, compilers.size, "GCC: ", strlen("GCC: "));
}

bool tree_is_shuffled(const char *directory)
{
	g_autofree char *path = g_build_filename(directory, "include/config/auto.conf", NULL);
	g_autofree char *options = NULL;

	return g_file_get_contents(path, &options, NULL, NULL) &&
	       strstr(options, "CONFIG_GCC_PLUGIN_RANDSTRUCT=y");
}
