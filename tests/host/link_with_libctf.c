// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Links objects with libctf into an archive laid out as Oracle's kernels have it:
 * what modules share is in the parent, and vmlinux is a child like the rest.
 * Reads "MODULE OBJECT" lines, and writes the archive to standard output.
 * With an argument, modules that have no types of their own get a member too.
 */

#include <ctf-api.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMPRESSION_THRESHOLD 4096

static char *name_member(ctf_dict_t *dict, const char *name, void *unused)
{
	if (!strcmp(name, ".ctf"))
		return strdup("shared_ctf");
	ctf_parent_name_set(dict, "shared_ctf");
	return NULL;
}

int main(int argc, char **argv)
{
	int flags = CTF_LINK_SHARE_DUPLICATED, err;
	ctf_dict_t *linked = ctf_create(&err);
	char module[256], object[4096];
	unsigned char *archive;
	size_t size;

	if (argc > 1)
		flags |= CTF_LINK_EMPTY_CU_MAPPINGS;
	while (scanf("%255s %4095[^\n]", module, object) == 2) {
		if (ctf_link_add_ctf(linked, NULL, object) ||
		    ctf_link_add_cu_mapping(linked, object, module))
			goto failed;
	}
	ctf_link_set_memb_name_changer(linked, name_member, NULL);
	if (ctf_link(linked, flags))
		goto failed;
	archive = ctf_link_write(linked, &size, COMPRESSION_THRESHOLD);
	if (!archive)
		goto failed;
	return fwrite(archive, 1, size, stdout) != size;

failed:
	fprintf(stderr, "libctf: %s\n", ctf_errmsg(ctf_errno(linked)));
	return 1;
}
