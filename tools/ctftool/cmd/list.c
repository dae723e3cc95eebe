// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool list: the kinds, names and sizes of the definitions that pass a filter. */

#include <fnmatch.h>

#include "cmd.h"
#include "report/report.h"

#define DEFAULT_CLASSES (ANY_CLASS & ~BIT(KCTF_CLASS_ENUMERATOR))
/* Macros are in no class, but --kind takes them with the classes. */
#define MACROS BIT(KCTF_NR_CLASSES)
#define MAX_MEMBERS_SEARCHED (1U << 18)

struct filter {
	const char *glob;
	unsigned int classes;
	bool by_size;
	u64 smallest;
	u64 largest;
	struct kctf_type embedded;	/* zeroed if not wanted */
	struct kctf_type pointee;
};

static unsigned int parse_kinds(const char *list)
{
	g_auto(GStrv) kinds = g_strsplit(list, ",", -1);
	unsigned int classes = 0, class;
	char **kind;

	for (kind = kinds; *kind; kind++) {
		for (class = 0; class < KCTF_NR_CLASSES; class++) {
			if (!strcmp(*kind, class_names[class]) ||
			    (class == KCTF_CLASS_FUNCTION && !strcmp(*kind, "function")) ||
			    (class == KCTF_CLASS_VARIABLE && !strcmp(*kind, "variable")))
				break;
		}
		if (class == KCTF_NR_CLASSES && strcmp(*kind, "macro"))
			die("--kind takes struct, union, enum, typedef, base, func, var, enumerator or macro, not %s",
			    *kind);
		classes |= BIT(class);
	}
	return classes;
}

static void parse_sizes(const char *range, struct filter *filter)
{
	struct kctf_scan scan;
	int err;

	err = kctf_scan_start(&scan, range);
	if (!err)
		err = kctf_scan_number(&scan, &filter->smallest);
	filter->largest = filter->smallest;
	if (!err && kctf_scan_char(&scan, '-'))
		err = kctf_scan_number(&scan, &filter->largest);
	if (err || kctf_scan_end(&scan) || filter->largest < filter->smallest)
		die("--size takes N or MIN-MAX, not %s", range);
	filter->by_size = true;
}

/* Whether @type is @wanted or, with @by_pointer, points to it. Arrays are looked through. */
static bool leads_to(struct kctf_type type, struct kctf_type wanted, bool by_pointer)
{
	bool has_passed = !by_pointer;

	for (;;) {
		enum kctf_kind kind = kctf_type_kind(type);

		/* A typedef matches only itself: a pid_t is an int, but not every int a pid_t. */
		if (has_passed && (kctf_type_kind(wanted) == KCTF_TYPEDEF ?
				   kind == KCTF_TYPEDEF &&
				   !strcmp(kctf_type_name(type), kctf_type_name(wanted)) :
				   kctf_types_same(type, wanted)))
			return true;
		if (kind == KCTF_FUNCTION || (kind == KCTF_POINTER && !by_pointer) ||
		    kctf_type_target(type, &type))
			return false;
		has_passed |= kind == KCTF_POINTER;
	}
}

/* Looks into members whose types have no name, since those are not listed themselves. */
static bool has_member(struct kctf_type type, struct kctf_type wanted, bool by_pointer, u32 *steps)
{
	struct kctf_member member;
	struct kctf_iter iter = {};

	while (++*steps < MAX_MEMBERS_SEARCHED && kctf_next_member(type, &iter, &member) > 0) {
		struct kctf_type element = member.type;

		while (kctf_type_kind(element) == KCTF_ARRAY)
			kctf_type_target(element, &element);
		if (leads_to(member.type, wanted, by_pointer) ||
		    (!*kctf_type_name(element) && kctf_type_kind(element) < KCTF_FORWARD &&
		     has_member(element, wanted, by_pointer, steps)))
			return true;
	}
	return false;
}

static bool refers_to(const struct kctf_match *match, struct kctf_type wanted, bool by_pointer)
{
	struct kctf_type type = definition_type(match), parameter;
	u32 i, steps = 0;

	if (!wanted.dict)
		return true;
	if (kctf_match_class(match) == KCTF_CLASS_VARIABLE)
		return leads_to(type, wanted, by_pointer);
	for (i = 0; !kctf_function_param(type, i, &parameter, NULL); i++) {
		if (leads_to(parameter, wanted, by_pointer))
			return true;
	}
	return has_member(type, wanted, by_pointer, &steps);
}

static bool passes(const struct filter *filter, const struct kctf_match *match)
{
	s64 size = kctf_type_size(definition_type(match));

	return (!filter->glob || !fnmatch(filter->glob, kctf_match_name(match), 0)) &&
	       (!filter->by_size ||
		(size >= 0 && (u64)size >= filter->smallest && (u64)size <= filter->largest)) &&
	       refers_to(match, filter->embedded, false) && refers_to(match, filter->pointee, true);
}

static void print_line(const struct kctf_match *match)
{
	g_autofree char *label = definition_label(match);
	s64 size = kctf_type_size(definition_type(match));

	printf("%s\t%s", class_names[kctf_match_class(match)], label);
	if (size >= 0 && kctf_match_class(match) != KCTF_CLASS_ENUMERATOR)
		printf("\t%lld", size);
	putchar('\n');
}

/* One at a time, since a kernel's whole list would take ten times the memory of its types. */
static void print_element(const struct kctf_match *match, const struct kctf_macro *macro,
			  bool is_first)
{
	json_object *element = json_new_object();

	if (match)
		definition_to_json(element, match, false);
	else
		macro_to_json(element, macro);
	putchar(is_first ? '[' : ',');
	json_print_inline(element);
}

/* Return: whether anything has been listed, here or before. */
static bool list_macros(const struct kctf_dict *view, const struct filter *filter, bool as_json,
			bool found)
{
	struct kctf_macro macro;
	u32 i;

	if (filter->by_size || filter->embedded.dict || filter->pointee.dict)
		return found;
	for_each_macro(i, &macro, view) {
		g_autofree char *name = escaped(macro.name);

		if (filter->glob && fnmatch(filter->glob, macro.name, 0))
			continue;
		if (as_json)
			print_element(NULL, &macro, !found);
		else
			printf("macro\t%s\n", name);
		found = true;
	}
	return found;
}

static enum exit_status list(const struct selection *selection, const struct filter *filter,
			     bool as_json)
{
	g_autoptr(GArray) all = definitions_in(&selection->view, filter->classes);
	struct kctf_match *match;
	bool found = false;

	for_each_definition(match, all) {
		if (!passes(filter, match))
			continue;
		if (as_json)
			print_element(match, NULL, !found);
		else
			print_line(match);
		if (kctf_type_size(definition_type(match)) == -EOVERFLOW)
			explain_loss(kctf_match_name(match), definition_type(match));
		found = true;
	}
	if (filter->classes & MACROS)
		found = list_macros(&selection->view, filter, as_json, found);
	if (as_json)
		puts(found ? "]" : "[]");

	if (found)
		return EXIT_ANSWERED;
	if (filter->classes == MACROS) {
		explain_lack_of_macro(selection, "nothing matches, and");
		return EXIT_NO_ANSWER;
	}
	if (filter->glob && !strpbrk(filter->glob, "*?[") && !filter->by_size &&
	    !filter->embedded.dict && !filter->pointee.dict)
		return explain_missing(selection, filter->glob, filter->classes & ANY_CLASS);
	complain("nothing matches");
	return EXIT_NO_ANSWER;
}

enum exit_status command_list(const struct invocation *invocation)
{
	const struct options *options = &invocation->options;
	struct filter filter = { .glob = invocation->args[0], .classes = DEFAULT_CLASSES };
	enum exit_status status;
	struct selection selection;

	/* Questions about layout are about types, unless the user says otherwise. */
	if (options->size || options->embeds || options->points_to)
		filter.classes = KCTF_ANY_TYPE;
	if (options->kind)
		filter.classes = parse_kinds(options->kind);
	if (options->size)
		parse_sizes(options->size, &filter);

	status = selection_open(&selection, options);
	if (status)
		return status;
	if (options->embeds)
		status = find_whole_type(&selection, options->embeds, KCTF_ANY_TYPE,
					 &filter.embedded);
	if (!status && options->points_to)
		status = find_whole_type(&selection, options->points_to, KCTF_ANY_TYPE,
					 &filter.pointee);
	if (!status)
		status = list(&selection, &filter, options->json);
	selection_close(&selection);
	return status;
}
