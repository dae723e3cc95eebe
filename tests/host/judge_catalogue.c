// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * judge-catalogue ARCHIVE TRUTH: compares what the catalogue added to an archive with an archive
 * that has the same from the compiler. Prints "VERDICT OWNER NAME" for each variable, and for each
 * member that is an array of arrays.
 */

#include "core/types/types.h"
#include "libkctf/kctf.h"

static bool is_tagged(enum kctf_kind kind)
{
	return kind == KCTF_STRUCT || kind == KCTF_UNION || kind == KCTF_ENUM || kind == KCTF_FORWARD;
}

static struct kctf_type target_of(struct kctf_type type)
{
	kctf_type_target(type, &type);
	return type;
}

static bool have_same_parts(struct kctf_type ours, struct kctf_type truth)
{
	struct kctf_iter own = { .flatten = true }, other = { .flatten = true };
	struct kctf_enumerator one, another;
	struct kctf_member a, b;

	while (kctf_next_member(truth, &other, &b) > 0) {
		if (kctf_next_member(ours, &own, &a) <= 0 || strcmp(a.name, b.name) ||
		    a.bit_offset != b.bit_offset || a.bit_size != b.bit_size)
			return false;
	}
	if (kctf_next_enumerator(truth, &other, &another) > 0)
		return kctf_next_enumerator(ours, &own, &one) > 0 && !strcmp(one.name, another.name);
	return true;
}

/* Typedefs and qualifiers do not count, nor does long against long long. All else does. */
static bool is_right(struct kctf_type ours, struct kctf_type truth, bool may_lack_length)
{
	enum kctf_kind kind, true_kind;
	struct kctf_type a, b;
	unsigned int i;

	ours = kctf_type_resolve(ours);
	truth = kctf_type_resolve(truth);
	kind = kctf_type_kind(ours);
	true_kind = kctf_type_kind(truth);
	if (is_tagged(kind) && is_tagged(true_kind) && (kind == KCTF_FORWARD || true_kind == KCTF_FORWARD))
		return !strcmp(kctf_type_name(ours), kctf_type_name(truth));
	if (kind != true_kind)
		return false;
	if (is_tagged(kind))
		return !strcmp(kctf_type_name(ours), kctf_type_name(truth)) &&
		       kctf_type_size(ours) == kctf_type_size(truth) && have_same_parts(ours, truth);
	if (kind == KCTF_INTEGER || kind == KCTF_FLOAT || kind == KCTF_VOID)
		return kctf_type_size(ours) == kctf_type_size(truth) &&
		       kctf_type_encoding(ours) == kctf_type_encoding(truth);
	if (kind == KCTF_ARRAY && kctf_array_length(ours) != kctf_array_length(truth) &&
	    !(may_lack_length && (!kctf_array_length(ours) || !kctf_array_length(truth))))
		return false;
	if (kctf_function_arity(ours, NULL) != kctf_function_arity(truth, NULL))
		return false;
	for (i = 0; !kctf_function_param(ours, i, &a, NULL); i++) {
		if (kctf_function_param(truth, i, &b, NULL) || !is_right(a, b, false))
			return false;
	}
	return is_right(target_of(ours), target_of(truth), false);
}

static void report(const char *verdict, const char *owner, const char *name, struct kctf_type ours,
		   struct kctf_type truth)
{
	char own[200], other[200];

	kctf_type_declare(ours, NULL, own, sizeof(own));
	kctf_type_declare(truth, NULL, other, sizeof(other));
	if (!strcmp(verdict, "right") && strcmp(own, other))
		verdict = kctf_array_length(ours) ? "respelled" : "lengthless";
	printf("%s %s %s\t%s\t%s\n", verdict, owner, name, own, other);
}

static void judge_variables(const char *owner, const struct kctf_dict *view,
			    const struct kctf_dict *true_view)
{
	const struct kctf_dict own = kctf_view_of_own_names(view);
	const struct kctf_dict true_own = kctf_view_of_own_names(true_view);
	bool is_module = strcmp(owner, "vmlinux");
	struct kctf_type ours, truth, sole;
	struct kctf_iter iter = {};
	const char *name;

	while (kctf_next_symbol(is_module ? &true_own : true_view, &iter, &name, &truth)) {
		if (kctf_function_arity(truth, NULL) >= 0 || *kctf_variable_source(truth) ||
		    !strncmp(name, "__UNIQUE_ID_", 12))
			continue;
		if (kctf_find_symbol(is_module ? &own : view, name, &ours))
			report(kctf_symbol_is_shared(true_view, name) > 0 ? "shared" : "missing", owner,
			       name, (struct kctf_type) {}, truth);
		else if (!*kctf_variable_source(ours))
			report("own", owner, name, ours, truth);
		else if (kctf_find_symbol(true_view, name, &sole))
			report("unjudged", owner, name, ours, truth);
		else
			report(is_right(ours, truth, true) &&
			       kctf_type_is_percpu(ours) == kctf_type_is_percpu(truth) ? "right" : "wrong",
			       owner, name, ours, truth);
	}
}

static bool has_rows(struct kctf_type type)
{
	return kctf_type_kind(type) == KCTF_ARRAY && kctf_type_kind(target_of(type)) == KCTF_ARRAY;
}

static void judge_rows(const char *owner, const char *holder, struct kctf_type ours,
		       struct kctf_type truth)
{
	struct kctf_iter iter = { .flatten = true };
	struct kctf_member member, true_member;
	char name[256];

	while (kctf_next_member(truth, &iter, &true_member) > 0) {
		const char *verdict = "rows-flat";

		if (kctf_find_member(ours, true_member.name, &member) ||
		    (!has_rows(member.type) && !has_rows(true_member.type)))
			continue;
		if (has_rows(member.type))
			verdict = is_right(member.type, true_member.type, false) ? "rows-right" : "wrong";
		else if (kctf_type_has_mark(KCTF_CONTEXT(ours.dict), member.type, KCTF_MARK_ROWS_LOST))
			verdict = "rows-refused";
		snprintf(name, sizeof(name), "%s.%s", holder, true_member.name);
		report(verdict, owner, name, member.type, true_member.type);
	}
}

static void judge(const char *owner, const struct kctf_dict *view, const struct kctf_dict *true_view)
{
	const struct kctf_dict own = kctf_view_of_own_names(view);
	struct kctf_type ours, truth, sole;
	struct kctf_iter iter = {};
	char name[256];

	judge_variables(owner, view, true_view);
	while (kctf_next_type(strcmp(owner, "vmlinux") ? &own : view, &iter, &ours)) {
		snprintf(name, sizeof(name), "struct %s", kctf_type_name(ours));
		if (kctf_type_kind(ours) == KCTF_STRUCT && !kctf_find_type(view, name, &sole) &&
		    !kctf_find_type(true_view, name, &truth) &&
		    kctf_type_size(ours) == kctf_type_size(truth))
			judge_rows(owner, kctf_type_name(ours), ours, truth);
	}
}

int main(int argc, char **argv)
{
	struct kctf_dict *ours = argc == 3 ? kctf_dict_open(argv[1], NULL) : NULL;
	struct kctf_dict *truth = ours ? kctf_dict_open(argv[2], NULL) : NULL;
	struct kctf_iter iter = {};
	const char *module;

	if (!truth) {
		fprintf(stderr, "usage: judge-catalogue ARCHIVE TRUTH: %s\n", kctf_open_error());
		return 2;
	}
	judge("vmlinux", ours, truth);
	while (kctf_next_module(ours, &iter, &module)) {
		struct kctf_dict *view = kctf_dict_open_module(ours, module, NULL);
		struct kctf_dict *true_view = kctf_dict_open_module(truth, module, NULL);

		if (view && true_view)
			judge(module, view, true_view);
		kctf_dict_put(view);
		kctf_dict_put(true_view);
	}
	return 0;
}
