// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Names a number by the constants that match a glob. One prefix often covers several families, so
 * each makes its own reading: the archive's families of flags, each other enum, and the macros that
 * are left. There is an answer only if one reading is better than all the rest.
 */

#include <fnmatch.h>

#include "value_glob.h"

#define MAX_LISTED 10

/* These are about a family, and not of it. */
#define NO_FLAG "_(SHIFT|BITS?|MASK|MAX|MIN|SIZE|LEN|WIDTH|COUNT|NR|LAST|ORDER|OFFSET)(_\\d+)?$"

struct reading {
	char *family;
	char *text;	/* may have a line for each of several names */
	bool is_whole;
};

struct request {
	const struct kctf_dict *view;
	const char *glob;
	u64 number;
	bool is_decimal;
	bool takes_any_name;
	GArray *constants;
	GHashTable *claimed;	/* the names that a family has read */
	GPtrArray *readings;
};

static void reading_free(void *data)
{
	struct reading *reading = data;

	g_free(reading->family);
	g_free(reading->text);
	g_free(reading);
}

/* Takes over the strings. @text may be NULL. */
static void add_reading(struct request *request, char *family, char *text, bool is_whole)
{
	struct reading *reading = g_new(struct reading, 1);
	unsigned int i;

	*reading = (struct reading) { family, text, is_whole };
	for (i = 0; text && i < request->readings->len; i++) {
		if (!strcmp(((struct reading *)request->readings->pdata[i])->text, text))
			text = NULL;
	}
	if (text)
		g_ptr_array_add(request->readings, reading);
	else
		reading_free(reading);
}

static bool has_matching_name(const struct request *request, const char *text)
{
	g_auto(GStrv) names = g_strsplit(text + (*text == '-'), "|", -1);
	char **name;

	for (name = names; *name; name++) {
		if (!g_ascii_isdigit(**name) && !fnmatch(request->glob, *name, 0))
			return true;
	}
	return false;
}

/* Where the constants are the numbers of bits, one of those in decimal stands for itself. */
static void read_by_family(struct request *request, const struct family *family)
{
	enum flag_form form = family->groups[0].form;
	bool numbers_bits = form == FLAG_BIT || form == FLAG_BIT_FROM_1, is_whole;
	g_autofree char *holder = first_holder(family), *text = NULL;
	const struct kctf_family_details *stored = family_held_by(request->view, holder);
	g_autoptr(GPtrArray) names = stored ? flag_names(request->view, stored) : g_ptr_array_new();
	struct kctf_constant constant;
	unsigned int i;

	for (i = 0; i < names->len; i++) {
		bool is_known = !kctf_find_constant(request->view, names->pdata[i], &constant);

		if (!numbers_bits || family->groups[0].shown)
			g_hash_table_add(request->claimed, names->pdata[i]);
		else if (request->is_decimal && is_known && constant.value == request->number)
			return;
	}
	text = stored ? flags_text(request->view, stored, request->number, &is_whole) : NULL;
	if (text && has_matching_name(request, text))
		add_reading(request, g_strconcat("ctftool flags ", holder, NULL), g_steal_pointer(&text),
			    is_whole);
}

static bool is_in_group(const struct request *request, const struct constant *constant, u32 enum_id)
{
	return constant->in_enum.id == enum_id &&
	       !g_hash_table_contains(request->claimed, constant->macro.name);
}

/* Return: a line for each constant of the group that has the number; or NULL if they do not count. */
static char *exact_names(const struct request *request, u32 enum_id)
{
	GString *text = g_string_new(NULL);
	bool counts = false;
	unsigned int i;

	for (i = 0; i < request->constants->len; i++) {
		const struct constant *constant = &g_array_index(request->constants, struct constant, i);
		g_autofree char *name = NULL;

		if (constant->macro.value != request->number || !is_in_group(request, constant, enum_id))
			continue;
		name = escaped(constant->macro.name);
		counts |= request->takes_any_name ||
			  (!constant->macro.is_alias && !g_regex_match_simple(NO_FLAG, name, 0, 0));
		g_string_append_printf(text, "%s%s", text->len ? "\n" : "", name);
	}
	return g_string_free(text, !counts);
}

static void read_by_enum(struct request *request, struct kctf_type type)
{
	g_autofree char *name = escaped(kctf_type_name(type));
	char *text = exact_names(request, type.id);

	if (!text) {
		text = enum_value_text(type, request->number);
		if (text && (!strchr(text, '|') || !has_matching_name(request, text)))
			g_clear_pointer(&text, g_free);
	}
	add_reading(request, *name ? g_strconcat("enum ", name, NULL) : g_strdup("an enum with no name"),
		    text, text && !strstr(text, "|0x"));
}

/* Macros pass for one family of flags if most are single bits, and no two have the same bit. */
static char *macros_as_flags(const struct request *request, bool *is_whole)
{
	g_autoptr(GString) text = g_string_new(NULL);
	u64 bits = 0, rest = request->number;
	int majority = 0;
	unsigned int i;

	for (i = 0; i < request->constants->len; i++) {
		const struct constant *constant = &g_array_index(request->constants, struct constant, i);
		g_autofree char *name = escaped(constant->macro.name);
		u64 value = constant->macro.size > sizeof(u32) ? constant->macro.value :
								 (u32)constant->macro.value;

		if (!is_in_group(request, constant, 0) || constant->macro.is_alias || !value ||
		    g_regex_match_simple(NO_FLAG, name, 0, 0))
			continue;
		majority += value & (value - 1) ? -2 : 1;
		if (value & (value - 1))
			continue;
		if (bits & value)
			return NULL;
		bits |= value;
		if (rest & value)
			g_string_append_printf(text, "%s%s", text->len ? "|" : "", name);
		rest &= ~value;
	}
	/* As for an enum, 1 and 2 alone may be a count. */
	if (majority <= 1 || bits <= 3 || !text->len)
		return NULL;
	*is_whole = !rest;
	return rest ? g_strdup_printf("%s|%#llx", text->str, rest) : g_strdup(text->str);
}

static void make_readings(struct request *request)
{
	g_autoptr(GHashTable) enums = g_hash_table_new(NULL, NULL);
	bool is_whole = true;
	unsigned int i;
	char *text;

	for (i = 0; i < nr_families; i++)
		read_by_family(request, &families[i]);
	for (i = 0; i < request->constants->len; i++) {
		const struct constant *constant = &g_array_index(request->constants, struct constant, i);

		if (constant->in_enum.id && is_in_group(request, constant, constant->in_enum.id) &&
		    g_hash_table_add(enums, GUINT_TO_POINTER(constant->in_enum.id)))
			read_by_enum(request, constant->in_enum);
	}
	text = exact_names(request, 0);
	if (!text && !request->readings->len)
		text = macros_as_flags(request, &is_whole);
	add_reading(request, g_strdup("macros"), text, is_whole);
}

static enum exit_status refuse(const struct request *request, const char *written, bool only_whole)
{
	unsigned int i, nr_listed = 0;

	if (!request->readings->len)
		complain("no constant that matches %s has the value %lld, and they are not one family of flags",
			 request->glob, request->number);
	else
		complain("%s matches several families, which read %s differently:", request->glob, written);
	for (i = 0; i < request->readings->len; i++) {
		struct reading *reading = request->readings->pdata[i];

		if ((reading->is_whole || !only_whole) && nr_listed++ < MAX_LISTED)
			fprintf(stderr, "  %-40s %s\n", reading->family,
				g_strdelimit(reading->text, "\n", ' '));
	}
	if (nr_listed > MAX_LISTED)
		fprintf(stderr, "  and %u more\n", nr_listed - MAX_LISTED);
	return EXIT_NO_ANSWER;
}

/* Adds to @names each constant that has the value, or else the flags that make it up. */
enum exit_status name_by_glob(const struct selection *selection, const char *glob,
			      const char *written, GPtrArray *names)
{
	g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func(reading_free);
	g_autoptr(GHashTable) claimed = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GArray) constants = matching_constants(selection, glob);
	struct request request = {
		&selection->view, glob, number_of(written), is_decimal(written),
		.constants = constants, .claimed = claimed, .readings = readings,
	};
	struct reading *best = NULL;
	unsigned int i, nr_whole = 0;
	char *line;

	if (!constants)
		return EXIT_NO_ANSWER;
	make_readings(&request);
	request.takes_any_name = !readings->len;
	if (request.takes_any_name)
		make_readings(&request);
	for (i = 0; i < readings->len; i++) {
		struct reading *reading = readings->pdata[i];

		nr_whole += reading->is_whole;
		best = reading->is_whole || !best ? reading : best;
	}
	if (nr_whole != 1 && readings->len != 1)
		return refuse(&request, written, nr_whole);
	for (line = strtok(best->text, "\n"); line; line = strtok(NULL, "\n"))
		g_ptr_array_add(names, g_strdup(line));
	return EXIT_ANSWERED;
}
