// SPDX-License-Identifier: GPL-2.0-or-later
/* "ctftool complete COMMAND WORD" gives the shell its candidates, a line each. */

#include "cmd.h"
#include "report/report.h"

/* A name that needs escaping is not offered, so that none reaches the shell. */
static void offer(const char *before, const char *name, const char *typed)
{
	g_autofree char *safe = escaped(name);

	if (*name && g_str_has_prefix(name, typed) && !strcmp(safe, name) && !strpbrk(name, "$ "))
		printf("%s%s\n", before, name);
}

static void offer_parts(const struct kctf_dict *view, const char *word, const char *dot)
{
	g_autofree char *before = g_strndup(word, dot + 1 - word);
	g_autoptr(GPtrArray) names = part_names(view, word, dot - word);
	unsigned int i;

	for (i = 0; i < names->len; i++)
		offer(before, names->pdata[i], dot + 1);
}

static void offer_names(const struct kctf_dict *view, const char *word, unsigned int classes)
{
	unsigned int class;
	const char *name;
	u32 at;

	for (class = 0; class < KCTF_NR_CLASSES; class++) {
		for (at = 0; classes & BIT(class) && (name = kctf_next_name(view, class, &at)); at++)
			offer("", name, word);
	}
}

enum exit_status command_complete(const struct invocation *invocation)
{
	const char *command = invocation->args[0], *word = invocation->args[1];
	const char *dot = strrchr(word, '.');
	struct selection selection;
	enum exit_status status = selection_open(&selection, &invocation->options);
	struct kctf_macro macro;
	u32 i;

	if (status)
		return status;
	if (!strcmp(command, "module")) {
		for (i = 0; i < selection.file->archive.nr_entries; i++)
			offer("", selection.file->archive.entries[i].name, word);
	} else if (dot) {
		offer_parts(&selection.view, word, dot);
	} else if (!strcmp(command, "value")) {
		offer_names(&selection.view, word,
			    BIT(KCTF_CLASS_ENUM) | BIT(KCTF_CLASS_ENUMERATOR));
		for_each_macro(i, &macro, &selection.view)
			offer("", macro.name, word);
	} else if (!strcmp(command, "flags")) {
		for (i = 0; i < nr_families; i++) {
			g_autofree char *holder = first_holder(&families[i]);

			offer("", holder, word);
		}
	} else if (!strcmp(command, "print")) {
		offer_names(&selection.view, word, BIT(KCTF_CLASS_VARIABLE));
	} else {
		offer_names(&selection.view, word, strstr("show find header list", command) ?
			    ANY_CLASS : KCTF_ANY_TYPE);
	}
	selection_close(&selection);
	return EXIT_ANSWERED;
}
