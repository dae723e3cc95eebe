// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * read-values EXPRESSION COMMAND: through libkctf's public API, reads an expression in the running
 * kernel, runs a shell command, and then reads it with the same accessor and with a new one.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libkctf/kctf.h"

static void show(const struct kctf_accessor *accessor)
{
	char text[200];
	int len = accessor ? kctf_read_text(accessor, 0, NULL, text, sizeof(text)) : -errno;

	puts(len < 0 ? strerrorname_np(-len) : text);
}

int main(int argc, char **argv)
{
	struct kctf_dict *view = kctf_dict_open(NULL, NULL);
	struct kctf_target *target = view ? kctf_target_open(view) : NULL;
	struct kctf_accessor *before, *after;

	if (!target) {
		puts(kctf_open_error());
		kctf_dict_put(view);
		return 1;
	}
	before = kctf_target_compile(target, NULL, argv[1], NULL);
	show(before);
	if (system(argv[2]))
		puts("the command failed");
	show(before);
	after = kctf_target_compile(target, NULL, argv[1], NULL);
	show(after);
	kctf_accessor_free(before);
	kctf_accessor_free(after);
	kctf_target_close(target);
	kctf_dict_put(view);
	return 0;
}
