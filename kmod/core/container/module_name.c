// SPDX-License-Identifier: GPL-2.0-or-later
/* The names of modules, in which '-' and '_' are the same. */

#include "module_name.h"

/* The kernel's MODULE_NAME_LEN on a 32-bit machine, where it is largest. */
#define MAX_MODULE_NAME 60

/* False for the names that ld gives to children, which are paths, and for control characters. */
bool kctf_can_name_module(const char *name)
{
	const u8 *c;

	for (c = (const u8 *)name; *c; c++) {
		if (*c < ' ' || *c == 0x7f || *c == '/' || *c == '.' || *c == '#')
			return false;
	}
	return *name && c - (const u8 *)name < MAX_MODULE_NAME;
}

/* As strcmp(), but with '-' and '_' equal. */
int kctf_module_name_cmp(const char *a, const char *b)
{
	for (;; a++, b++) {
		u8 left = *a == '-' ? '_' : *a;
		u8 right = *b == '-' ? '_' : *b;

		if (left != right || !left)
			return left - right;
	}
}

/* Cuts "kernel/fs/nls/nls_iso8859-1.ko.xz" down to "nls_iso8859_1", in place. */
char *kctf_module_of_path(char *path)
{
	char *name = strrchr(path, '/');

	name = name ? name + 1 : path;
	name[strcspn(name, ".")] = '\0';
	return kctf_normalise_module_name(name);
}

/* Writes each '-' as '_', in place, as the kernel does. Return: @name. */
char *kctf_normalise_module_name(char *name)
{
	char *c;

	for (c = name; *c; c++) {
		if (*c == '-')
			*c = '_';
	}
	return name;
}
