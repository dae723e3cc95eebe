// SPDX-License-Identifier: GPL-2.0-or-later
/* Places a kernel by its release and its machine. */

#include <elf.h>

#include "standing.h"

/* Return: a number that orders series; 0 if the release does not start as Linux's do. */
static u64 series_of(const char *release)
{
	char *rest;
	u64 major = strtoul(release, &rest, 10);

	if (rest == release || *rest != '.' || !kctf_is_digit(rest[1]))
		return 0;
	return major << 32 | (u32)strtoul(rest + 1, NULL, 10);
}

static bool is_flavour_of(const char *release, const char *stem)
{
	return g_str_has_prefix(release, stem) && release[strlen(stem)] == '-';
}

/* Return: false if the catalogue is of no use to it. A 32-bit kernel declares too much otherwise. */
bool find_standing(const struct entries *entries, const struct origin *origin,
		   struct standing *standing)
{
	u64 own = series_of(origin->release);
	u32 older = 0, newer = 0, i;
	bool is_same_source = false;

	*standing = (struct standing) {
		.machine = origin->target.machine == EM_X86_64 ? ON_X86_64 :
			   origin->target.machine == EM_AARCH64 ? ON_ARM64 : NR_MACHINES,
	};
	for (i = 0; i < entries->nr_series; i++) {
		u64 series = series_of(entries->releases[i]);

		if (series < own)
			older = BIT(i);
		else if (series > own)
			newer |= BIT(i);
		else
			standing->own = BIT(i);
		is_same_source |= is_flavour_of(origin->release, entries->releases[i]);
	}
	standing->is_beyond = !standing->own && !(older && newer);
	standing->nearest = standing->own ?: older | (newer & -newer);
	standing->rivals = is_same_source ? 0 : (older | newer) & ~standing->nearest;
	return own && origin->target.elf_class == ELFCLASS64;
}

/* Return: the series that have the entry on this kernel's machine. */
u32 seen_here(const struct standing *standing, const struct entry *entry)
{
	return standing->machine < NR_MACHINES ? entry->seen[standing->machine] : 0;
}

/* The same, with those of other machines if its file is common to all. */
u32 seen_anywhere(const struct standing *standing, const struct entry *entry)
{
	if (g_str_has_prefix(entry->file->path, "arch/"))
		return seen_here(standing, entry);
	return entry->seen[ON_X86_64] | entry->seen[ON_ARM64];
}
