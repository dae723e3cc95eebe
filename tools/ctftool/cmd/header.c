// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool header: a C header for some names, or for every type of a view. */

#include "cmd.h"
#include "header/header.h"

static enum exit_status open_and_write(const struct options *options, char **names)
{
	struct selection selection;
	enum exit_status status = selection_open(&selection, options);

	if (status)
		return status;
	if (*names && !names[1])
		selection_follow_declaration(&selection, *names);
	status = write_header(&selection, names, options);
	selection_close(&selection);
	return status;
}

/* Each operand is a name of its own, which may have been pasted. */
enum exit_status command_header(const struct invocation *invocation)
{
	g_auto(GStrv) names = g_strdupv(invocation->args);
	struct invocation so_far = *invocation;
	g_autofree char *module = NULL;
	char **name;

	for (name = names; *name; name++) {
		struct pasted pasted;

		paste_read(&pasted, &so_far, (char *[]) { *name, NULL });
		g_free(*name);
		*name = g_steal_pointer(&pasted.query);
		if (pasted.module && !module) {
			module = g_steal_pointer(&pasted.module);
			so_far.options.module = module;
		}
		paste_free(&pasted);
	}
	return open_and_write(&so_far.options, names);
}
