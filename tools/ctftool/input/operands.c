// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes a command's operands apart, and looks up what they start with. */

#include "operands.h"

const char *const class_names[] = {
	"typedef", "base", "struct", "union", "enum", "func", "var", "enumerator",
};

/* Looks up the type or variable that @query starts with. */
int find_root(const struct kctf_dict *view, const char *query, struct kctf_type *root)
{
	struct kctf_scan scan;
	int err = kctf_scan_start(&scan, query);

	if (err)
		return err;
	return kctf_query_root(KCTF_CONTEXT(view), &scan, root);
}

/* Looks up all of @query, which is a TYPE, a variable or a PATH. */
int find_path(const struct kctf_dict *view, const char *query, struct kctf_member *member)
{
	struct kctf_scan scan;
	int err = kctf_scan_start(&scan, query);

	if (err)
		return err;
	return kctf_query_path(KCTF_CONTEXT(view), &scan, false, member);
}

char *first_word(const char *query)
{
	return g_strndup(query, strcspn(query, ".[+ "));
}

/* If @query starts with a variable that is only declared here, moves to its definition. */
void selection_follow_root(struct selection *selection, const char *query)
{
	g_autofree char *name = first_word(query);
	struct kctf_type root;

	if (!find_root(&selection->view, query, &root) && root.symbol)
		selection_follow_declaration(selection, name);
}

/* Takes "name", "struct name", or "struct" and then "name", from a list of operands. */
char *take_tagged_name(char ***args, unsigned int untagged, unsigned int *classes)
{
	const char *word = *(*args)++;
	unsigned int class;

	for (class = KCTF_CLASS_STRUCT; class <= KCTF_CLASS_ENUM; class++) {
		const char *rest = word + strlen(class_names[class]);

		*classes = BIT(class);
		if (!strcmp(word, class_names[class]) && **args)
			return g_strdup(*(*args)++);
		if (g_str_has_prefix(word, class_names[class]) && *rest == ' ')
			return g_strstrip(g_strdup(rest));
	}
	*classes = untagged;
	return g_strdup(word);
}
