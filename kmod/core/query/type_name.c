// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses and looks up the name of a type as C writes it, such as "const struct page *[4]". */

#include "query.h"

/* Return: the class that "struct", "union" or "enum" asks for, as a mask; else 0. */
static unsigned int class_of_keyword(struct kctf_span word)
{
	switch (kctf_tag_keyword_of(word.text, word.len)) {
	case KCTF_KEYWORD_STRUCT:
		return BIT(KCTF_CLASS_STRUCT);
	case KCTF_KEYWORD_UNION:
		return BIT(KCTF_CLASS_UNION);
	case KCTF_KEYWORD_ENUM:
		return BIT(KCTF_CLASS_ENUM);
	default:
		return 0;
	}
}

/* Takes the next word that is not a qualifier, if there is one. */
static bool scan_unqualified(struct kctf_scan *scan, struct kctf_span *word)
{
	while (kctf_scan_word(scan, word)) {
		if (!kctf_word_is_qualifier(word->text, word->len))
			return true;
	}
	return false;
}

static int parse_keywords(struct kctf_scan *scan, struct kctf_specifier *specifier,
			  u32 keywords)
{
	struct kctf_span *name = &specifier->name, word;
	bool is_one_word = true;

	while (scan_unqualified(scan, &word)) {
		if (!kctf_keywords_add(&keywords, word.text, word.len))
			return kctf_scan_fail(scan, -EINVAL, word, "unexpected text");
		name->len = word.text + word.len - name->text;
		is_one_word = false;
	}
	specifier->spelling = kctf_spelling_of_keywords(keywords);
	/* By itself, "complex" is an ordinary name. */
	if (specifier->spelling < 0 && !is_one_word)
		return kctf_scan_fail(scan, -EINVAL, *name, "not a C type");
	return 0;
}

int kctf_parse_specifier(struct kctf_scan *scan, struct kctf_specifier *specifier)
{
	struct kctf_span *name = &specifier->name, extra;
	u32 keywords = 0;

	specifier->spelling = -1;
	if (!scan_unqualified(scan, name))
		return kctf_scan_malformed(scan, "expected a type's name");

	specifier->classes = class_of_keyword(*name);
	if (specifier->classes) {
		if (!kctf_scan_word(scan, name))
			return kctf_scan_malformed(scan, "expected a name after the tag");
	} else {
		specifier->classes = KCTF_ANY_TYPE;
		if (kctf_keywords_add(&keywords, name->text, name->len))
			return parse_keywords(scan, specifier, keywords);
	}
	if (scan_unqualified(scan, &extra))
		return kctf_scan_fail(scan, -EINVAL, extra, "unexpected text");
	return 0;
}

int kctf_look_up_specifier(const struct kctf_context *ctx,
			   const struct kctf_specifier *specifier,
			   struct kctf_match *match)
{
	struct kctf_key key;

	if (specifier->spelling >= 0)
		return kctf_look_up_spelling(ctx, specifier->spelling, match);
	key = kctf_key_of(specifier->name.text, specifier->name.len);
	return kctf_look_up(ctx, &key, specifier->classes, match);
}

/* Takes the stars and the [N] that follow a specifier. */
static int parse_derivations(struct kctf_scan *scan, struct kctf_type *type)
{
	const char *start = scan->next;
	struct kctf_span word;
	u64 length;
	int err;

	while (kctf_scan_char(scan, '*')) {
		if (!++type->pointers)
			goto too_many;
		if (scan_unqualified(scan, &word))
			return kctf_scan_fail(scan, -EINVAL, word, "unexpected text");
	}
	while (kctf_scan_char(scan, '[')) {
		err = kctf_scan_subscript(scan, &length);
		if (err)
			return err;
		if (kctf_type_add_dimension(type, length))
			goto too_many;
	}
	return 0;

too_many:
	return kctf_scan_fail(scan, -E2BIG, kctf_scan_since(scan, start),
			      "too many pointers or dimensions");
}

/* Takes a TYPE. A bare name is sought only among @classes. */
int kctf_query_type(const struct kctf_context *ctx, struct kctf_scan *scan,
		    unsigned int classes, struct kctf_type *type)
{
	struct kctf_specifier specifier;
	struct kctf_match match;
	int err;

	*type = kctf_type_of(ctx, 0);
	err = kctf_parse_specifier(scan, &specifier);
	if (err)
		return err;
	err = parse_derivations(scan, type);
	if (err)
		return err;
	if (specifier.classes == KCTF_ANY_TYPE)
		specifier.classes = classes;

	err = kctf_look_up_specifier(ctx, &specifier, &match);
	if (!err && kctf_match_is_ambiguous(&match))
		err = -ENOTUNIQ;
	if (err)
		return kctf_blame_name(scan, err, specifier.name, specifier.classes);
	type->id = kctf_match_id(&match);
	return 0;
}

/*
 * Takes what a PATH starts with: a TYPE or, where no type has the name, a variable. The
 * caller can tell which, since only a variable's type has a symbol.
 */
int kctf_query_root(const struct kctf_context *ctx, struct kctf_scan *scan, struct kctf_type *type)
{
	struct kctf_scan again = { .next = scan->next };
	int err = kctf_query_type(ctx, scan, KCTF_ANY_TYPE, type);
	struct kctf_match match;
	struct kctf_span name;
	struct kctf_key key;

	/* A tag, a qualifier or a star shows that a type is meant. */
	if (err != -ENOENT || !kctf_scan_word(&again, &name) || name.text != scan->culprit.text ||
	    !strchr(".[+", kctf_scan_peek(&again)))
		return err;
	key = kctf_key_of(name.text, name.len);
	err = kctf_look_up(ctx, &key, BIT(KCTF_CLASS_VARIABLE), &match);
	if (err == -ENOENT)
		return err;
	scan->next = again.next;
	if (err || kctf_match_is_ambiguous(&match))
		return kctf_blame_name(scan, err ?: -ENOTUNIQ, name, BIT(KCTF_CLASS_VARIABLE));
	*type = kctf_match_symbol_type(&match);
	return 0;
}

static noinline_for_stack int parse_and_find_type(const struct kctf_dict *view, const char *name,
						  struct kctf_type *type)
{
	struct kctf_type found;
	struct kctf_scan scan;
	int err;

	err = kctf_scan_start(&scan, name);
	if (err)
		return err;
	err = kctf_query_type(KCTF_CONTEXT(view), &scan, KCTF_ANY_TYPE, &found);
	/* Text that follows makes the query malformed, whether or not the name was found. */
	if ((!err || err == -ENOENT || err == -ENOTUNIQ) && kctf_scan_end(&scan))
		return -EINVAL;
	if (!err)
		*type = found;
	return err;
}

/*
 * Nearly every query is "NAME" or "struct NAME", which one probe can answer without any
 * parsing. The queries fuzzer checks that this short cut and the parser agree.
 */
int kctf_find_type(const struct kctf_dict *view, const char *name, struct kctf_type *type)
{
	static const char tag[] = "struct ";
	size_t len = name ? strnlen(name, KCTF_MAX_QUERY) : 0, skipped = 0;
	unsigned int classes = KCTF_ANY_TYPE;
	const struct kctf_slot *slot;
	enum kctf_role role;
	struct kctf_key key;

	if (!len || len == KCTF_MAX_QUERY)
		return parse_and_find_type(view, name, type);
	if (len > strlen(tag) &&
	    kctf_short_word(name, strlen(tag)) == kctf_short_word(tag, strlen(tag))) {
		skipped = strlen(tag);
		classes = BIT(KCTF_CLASS_STRUCT);
	}
	key = kctf_key_of(name + skipped, len - skipped);
	slot = kctf_find_sole_slot(view, &key, classes, &role);
	/* A name that ends in a digit may be picking a definition by its number. */
	if (role == KCTF_NR_ROLES && !kctf_is_digit(name[len - 1]) && kctf_name_is_plain(key.text))
		return -ENOENT;
	if (!slot || !slot->is_plain)
		return parse_and_find_type(view, name, type);
	*type = (struct kctf_type) { view, kctf_make_id(role, slot->item) };
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_find_type);
