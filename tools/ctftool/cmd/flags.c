// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool flags: names the bits of a number, by the family that a member or a typedef holds. */

#include "cmd.h"
#include "report/report.h"

/* The table has the holders of every kernel. Return: those of @family that this one has. */
static GPtrArray *holders_in(const struct kctf_dict *view, const struct family *family)
{
	g_auto(GStrv) all = g_strsplit(family->holders, " ", -1);
	GPtrArray *holders = g_ptr_array_new_with_free_func(g_free);
	struct kctf_member member;
	char **holder;

	for (holder = all; *holder; holder++) {
		bool is_word = **holder == *KCTF_WORD_SCOPE;

		if (is_word || !find_path(view, *holder, &member))
			g_ptr_array_add(holders, g_strdup(*holder + is_word));
	}
	return holders;
}

static enum exit_status explain_lack(const struct selection *selection, const char *what)
{
	complain("the archive has no names for %s", what);
	if (lacks_macros(selection))
		explain_lack_of_macro(selection, "they may be macros, and");
	else
		complain("if an older ctftool made it, make it again with ctftool build");
	return EXIT_NO_ANSWER;
}

static enum exit_status list_families(const struct selection *selection, bool as_json)
{
	json_object *array = json_new_array();
	const struct family *family;
	unsigned int i;

	for (family = families; family < families + nr_families; family++) {
		g_autoptr(GPtrArray) holders = holders_in(&selection->view, family);
		const struct kctf_family_details *stored =
			holders->len ? family_held_by(&selection->view, holders->pdata[0]) : NULL;
		g_autoptr(GPtrArray) names = stored ? flag_names(&selection->view, stored) : NULL;
		json_object *object, *list;

		if (!names || !names->len)
			continue;
		object = json_append_object(array);
		list = json_add_array(object, "holders");
		for (i = 0; i < holders->len; i++) {
			json_append_string(list, holders->pdata[i]);
			if (!as_json)
				printf("%s%c", (char *)holders->pdata[i], i + 1 < holders->len ? ' ' : '\t');
		}
		list = json_add_array(object, "names");
		for (i = 0; i < names->len; i++) {
			g_autofree char *name = escaped(names->pdata[i]);

			json_append_string(list, name);
			if (!as_json && i < 2)
				printf("%s, ", name);
		}
		if (!as_json)
			puts("...");
	}
	i = json_object_array_length(array);
	if (as_json && i)
		json_print(array);
	else
		json_object_put(array);
	return i ? EXIT_ANSWERED : explain_lack(selection, "any flags");
}

/* Return: the table's name for what @what is, or else NULL. */
static char *holder_in_table(const char *what)
{
	const struct family *family;
	char **holder;

	for (family = families; family < families + nr_families; family++) {
		g_auto(GStrv) holders = g_strsplit(family->holders, " ", -1);

		for (holder = holders; *holder; holder++) {
			if (!strcmp(*holder + (**holder == *KCTF_WORD_SCOPE), what))
				return g_strdup(what);
		}
	}
	return NULL;
}

/* A path may end in a holder, as sock.__sk_common.skc_state does, or have a holder's type. */
static char *holder_of_path(const struct kctf_dict *view, const char *path, struct kctf_type type)
{
	const char *dot = strrchr(path, '.');
	g_autofree char *before = dot ? g_strndup(path, dot - path) : NULL;
	struct kctf_member whole;
	char *holder = NULL;

	if (before && !find_path(view, before, &whole)) {
		g_autofree char *member = g_strconcat(kctf_type_name(kctf_type_resolve(whole.type)),
						      dot, NULL);

		holder = holder_in_table(member);
	}
	while (!holder && kctf_type_kind(type) != kctf_type_kind(kctf_type_resolve(type))) {
		holder = holder_in_table(kctf_type_name(type));
		if (kctf_type_target(type, &type))
			break;
	}
	return holder;
}

static void print_answer(const char *what, const char *text, bool as_json)
{
	g_auto(GStrv) names = g_strsplit(text, "|", -1);
	json_object *object, *array;
	char **name;

	if (!as_json) {
		puts(text);
		return;
	}
	object = json_new_object();
	json_set_string(object, "query", what);
	json_set_string(object, "text", text);
	array = json_add_array(object, "names");
	for (name = names; *name; name++) {
		if (!g_ascii_isdigit(**name) && !strchr(*name, '='))
			json_append_string(array, *name);
	}
	json_print(object);
}

static enum exit_status name_by_enum(const char *what, struct kctf_type type, u64 number, bool as_json)
{
	g_autofree char *text = NULL;

	if (kctf_type_kind(type) != KCTF_ENUM) {
		complain("%s: kctf knows no family of flags that it holds; ctftool flags lists those that it does",
			 what);
		return EXIT_NO_ANSWER;
	}
	if (kctf_enum_is_cut(KCTF_CONTEXT(type.dict), type.id))
		return explain_loss(what, type);
	text = enum_value_text(type, number);
	if (!text) {
		complain("no enumerator of %s has the value %lld", what, number);
		return EXIT_NO_ANSWER;
	}
	print_answer(what, text, as_json);
	return EXIT_ANSWERED;
}

static enum exit_status name_number(const struct selection *selection, const char *what, u64 number,
				    bool as_json)
{
	const struct kctf_dict *view = &selection->view;
	g_autofree char *holder = holder_in_table(what), *text = NULL;
	const struct kctf_family_details *family;
	struct kctf_member member = {};
	struct kctf_scan scan;
	bool is_whole;
	int err;

	if (!holder) {
		err = kctf_scan_start(&scan, what) ?:
		      kctf_query_path(KCTF_CONTEXT(view), &scan, false, &member);
		if (err)
			return explain_failure(selection, what, err, &scan);
		holder = holder_of_path(view, what, member.type);
	}
	if (!holder && !member.name && family_numbered_by(member.type))
		holder = first_holder(family_numbered_by(member.type));
	if (!holder)
		return name_by_enum(what, kctf_type_resolve(member.type), number, as_json);
	family = family_held_by(view, holder);
	if (!family)
		return explain_lack(selection, what);
	text = flags_text(view, family, number, &is_whole);
	if (!is_whole && family->kind != KCTF_FAMILY_SET) {
		complain("%s has no name for %lld", what, number);
		return EXIT_NO_ANSWER;
	}
	print_answer(what, text, as_json);
	return EXIT_ANSWERED;
}

enum exit_status command_flags(const struct invocation *invocation)
{
	struct selection selection;
	enum exit_status status;
	struct pasted pasted;
	u64 number = 0;

	paste_read(&pasted, invocation, invocation->args);
	if (*pasted.query && !pasted.number)
		die("usage: ctftool flags [OPTION...] [WHAT NUMBER]");
	if (pasted.number)
		number = number_of(pasted.number);
	status = selection_open(&selection, &pasted.options);
	if (!status) {
		status = pasted.number ? name_number(&selection, pasted.query, number, pasted.options.json) :
					 list_families(&selection, pasted.options.json);
		selection_close(&selection);
	}
	paste_free(&pasted);
	return status;
}
