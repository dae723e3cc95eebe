// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses and looks up ENUMERATOR, ENUM.ENUMERATOR and MACRO. */

#include "query.h"

static int scan_enumerator(struct kctf_scan *scan, struct kctf_span *name)
{
	if (!kctf_scan_word(scan, name))
		return kctf_scan_malformed(scan, "expected an enumerator's name");
	return kctf_scan_end(scan);
}

static int refuse_if_cut(const struct kctf_context *ctx, struct kctf_scan *scan,
			 struct kctf_span name, const struct kctf_enumerator *found)
{
	if (!kctf_enum_is_cut(ctx, found->type.id))
		return 0;
	return kctf_scan_fail(scan, -EOVERFLOW, name, KCTF_LOST_VALUES);
}

static int query_in_enum(const struct kctf_context *ctx, struct kctf_scan *scan,
			 struct kctf_enumerator *found)
{
	const char *start = scan->next;
	struct kctf_span enum_name, name;
	struct kctf_type type;
	u32 id;
	int err;

	err = kctf_query_type(ctx, scan, BIT(KCTF_CLASS_TYPEDEF) | BIT(KCTF_CLASS_ENUM), &type);
	if (err)
		return kctf_query_prefer_syntax_error(scan, err);
	enum_name = kctf_scan_since(scan, start);
	if (!kctf_scan_char(scan, '.'))
		return kctf_scan_malformed(scan, "expected .ENUMERATOR");
	err = scan_enumerator(scan, &name);
	if (err)
		return err;

	id = kctf_type_is_synthetic(&type) ? 0 : kctf_id_resolve(ctx, type.id);
	if (kctf_id_kind(ctx, id) == KCTF_K_FORWARD)
		return kctf_blame_incomplete(scan, enum_name);
	if (kctf_id_kind(ctx, id) != KCTF_K_ENUM)
		return kctf_scan_fail(scan, -EINVAL, enum_name, "not an enum");
	err = kctf_search_enumerators(ctx, id, kctf_key_of(name.text, name.len), found);
	if (err)
		return kctf_scan_fail(scan, err, name, err == -ENOENT ?
				      "no such enumerator in that enum" : KCTF_TOO_COMPLEX);
	return refuse_if_cut(ctx, scan, name, found);
}

/* Takes the whole rest of the query: ENUMERATOR or ENUM.ENUMERATOR. */
int kctf_query_enumerator(const struct kctf_context *ctx, struct kctf_scan *scan,
			  struct kctf_enumerator *found)
{
	struct kctf_match match;
	struct kctf_span name;
	struct kctf_key key;
	int err;

	if (strchr(scan->next, '.'))
		return query_in_enum(ctx, scan, found);
	err = scan_enumerator(scan, &name);
	if (err)
		return err;

	key = kctf_key_of(name.text, name.len);
	err = kctf_look_up(ctx, &key, BIT(KCTF_CLASS_ENUMERATOR), &match);
	if (!err && kctf_match_is_ambiguous(&match))
		err = -ENOTUNIQ;
	if (err)
		return kctf_blame_name(scan, err, name, BIT(KCTF_CLASS_ENUMERATOR));
	kctf_match_enumerator(ctx, &match, found);
	return refuse_if_cut(ctx, scan, name, found);
}

int kctf_find_enumerator(const struct kctf_dict *view, const char *name,
			 struct kctf_enumerator *found)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(view);
	struct kctf_enumerator enumerator;
	struct kctf_scan scan;
	int err;

	err = kctf_scan_start(&scan, name);
	if (err)
		return err;
	err = kctf_result_or_e2big(ctx, kctf_query_enumerator(ctx, &scan, &enumerator));
	if (!err)
		*found = enumerator;
	return err;
}
EXPORT_SYMBOL_GPL(kctf_find_enumerator);

/* As kctf_query_enumerator(), but where no enumerator has a plain name, a macro may. */
int kctf_query_constant(const struct kctf_context *ctx, struct kctf_scan *scan,
			struct kctf_constant *found)
{
	struct kctf_enumerator enumerator;
	struct kctf_macro macro;
	int err = kctf_query_enumerator(ctx, scan, &enumerator);

	if (!err) {
		*found = (struct kctf_constant) { enumerator.value, enumerator.is_signed };
		return 0;
	}
	if (err != -ENOENT || scan->classes != BIT(KCTF_CLASS_ENUMERATOR) ||
	    !kctf_find_macro(ctx, scan->culprit.text, scan->culprit.len, &macro))
		return err;
	*found = (struct kctf_constant) { macro.value, macro.is_signed, .is_macro = true };
	return 0;
}

int kctf_find_constant(const struct kctf_dict *view, const char *name, struct kctf_constant *found)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(view);
	struct kctf_constant constant;
	struct kctf_scan scan;
	int err;

	err = kctf_scan_start(&scan, name);
	if (err)
		return err;
	err = kctf_result_or_e2big(ctx, kctf_query_constant(ctx, &scan, &constant));
	if (!err)
		*found = constant;
	return err;
}
EXPORT_SYMBOL_GPL(kctf_find_constant);
