// SPDX-License-Identifier: GPL-2.0-or-later
/* Looks up types, symbols and enumerators as users write them. */

#include "core/limits.h"
#include "query.h"
#include "core/types/type.h"

static bool is_qualifier(struct kctf_span word)
{
	return kctf_span_is(word, "const") || kctf_span_is(word, "volatile") ||
	       kctf_span_is(word, "restrict");
}

static unsigned int class_of_tag(struct kctf_span word)
{
	if (kctf_span_is(word, "struct"))
		return BIT(KCTF_CLASS_STRUCT);
	if (kctf_span_is(word, "union"))
		return BIT(KCTF_CLASS_UNION);
	return kctf_span_is(word, "enum") ? BIT(KCTF_CLASS_ENUM) : 0;
}

/* Whether the name is one word, and none that the grammar gives a meaning to. */
bool kctf_name_is_plain(const char *name)
{
	struct kctf_scan scan = { .next = name };
	struct kctf_span word;
	u32 keywords = 0;

	return kctf_scan_word(&scan, &word) && word.text == name && !*scan.next &&
	       !is_qualifier(word) && !class_of_tag(word) &&
	       !kctf_keywords_add(&keywords, word.text, word.len);
}

/* Takes the next word that is not a qualifier, if there is one. */
static bool scan_unqualified(struct kctf_scan *scan, struct kctf_span *word)
{
	while (kctf_scan_word(scan, word)) {
		if (!is_qualifier(*word))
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

	specifier->classes = class_of_tag(*name);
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

int kctf_match_specifier(const struct kctf_dict *dict,
			 const struct kctf_specifier *specifier,
			 struct kctf_match *match)
{
	struct kctf_key key;

	if (specifier->spelling >= 0)
		return kctf_names_match_spelling(dict, specifier->spelling, match);
	key = kctf_key_of(specifier->name.text, specifier->name.len);
	return kctf_names_match(dict, &key, specifier->classes, match);
}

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

int kctf_query_name_failed(struct kctf_scan *scan, int err, struct kctf_span name,
			   unsigned int classes)
{
	static const char *const missing[] = {
		[KCTF_CLASS_TYPEDEF] = "no such typedef",
		[KCTF_CLASS_STRUCT] = "no such struct",
		[KCTF_CLASS_UNION] = "no such union",
		[KCTF_CLASS_ENUM] = "no such enum",
		[KCTF_CLASS_FUNCTION] = "no such function",
		[KCTF_CLASS_VARIABLE] = "no such variable",
		[KCTF_CLASS_ENUMERATOR] = "no such enumerator",
	};
	const char *problem = classes & ~KCTF_ANY_TYPE ? "no such name" : "no such type";
	unsigned int class;

	for (class = 0; class < ARRAY_SIZE(missing); class++) {
		if (classes == BIT(class) && missing[class])
			problem = missing[class];
	}
	if (err == -E2BIG)
		problem = "the name is too costly to look up";
	kctf_scan_fail(scan, err, name, err == -ENOTUNIQ ? "ambiguous name" : problem);
	scan->classes = classes;
	return err;
}

int kctf_query_incomplete(struct kctf_scan *scan, struct kctf_span culprit)
{
	return kctf_scan_fail(scan, -ENODATA, culprit, "incomplete type");
}

/* Takes a TYPE. A bare name is sought only among @classes. */
int kctf_query_type(const struct kctf_dict *dict, struct kctf_scan *scan,
		    unsigned int classes, struct kctf_type *type)
{
	struct kctf_specifier specifier;
	struct kctf_match match;
	int err;

	*type = kctf_type_of(dict, 0);
	err = kctf_parse_specifier(scan, &specifier) ?: parse_derivations(scan, type);
	if (err)
		return err;
	if (specifier.classes == KCTF_ANY_TYPE)
		specifier.classes = classes;

	err = kctf_match_specifier(dict, &specifier, &match);
	if (!err && kctf_match_is_ambiguous(&match))
		err = -ENOTUNIQ;
	if (err)
		return kctf_query_name_failed(scan, err, specifier.name, specifier.classes);
	type->id = kctf_match_type(&match);
	return 0;
}

/* Takes a TYPE or, where no type has the name, a variable. Only a variable has a symbol. */
int kctf_query_root(const struct kctf_dict *dict, struct kctf_scan *scan, struct kctf_type *type)
{
	struct kctf_scan again = { .next = scan->next };
	int err = kctf_query_type(dict, scan, KCTF_ANY_TYPE, type);
	struct kctf_match match;
	struct kctf_span name;
	struct kctf_key key;

	/* A tag, a qualifier or a star shows that a type is meant. */
	if (err != -ENOENT || !kctf_scan_word(&again, &name) || name.text != scan->culprit.text ||
	    !strchr(".[+", kctf_scan_peek(&again)))
		return err;
	key = kctf_key_of(name.text, name.len);
	err = kctf_names_match(dict, &key, BIT(KCTF_CLASS_VARIABLE), &match);
	if (err == -ENOENT)
		return err;
	scan->next = again.next;
	if (err || kctf_match_is_ambiguous(&match))
		return kctf_query_name_failed(scan, err ?: -ENOTUNIQ, name, BIT(KCTF_CLASS_VARIABLE));
	*type = kctf_type_of_symbol(dict, match.place, match.slot->item);
	return 0;
}

/* Takes the whole rest of the query: a PATH or, if that is allowed, only its root. */
int kctf_query_place(const struct kctf_dict *dict, struct kctf_scan *scan, bool needs_member,
		     struct kctf_member *member)
{
	char next;
	int err;

	*member = (struct kctf_member) {};
	err = kctf_query_root(dict, scan, &member->type);
	next = kctf_scan_peek(scan);
	if (needs_member && (!err || err == -ENOENT || err == -ENOTUNIQ) && !next)
		return kctf_scan_malformed(scan, "expected .member after the type");
	if (err)
		return kctf_query_prefer_syntax_error(scan, err);
	if (next != '.' && next != '[')
		return kctf_scan_end(scan);
	return kctf_query_path(member->type, scan, member);
}

static noinline_for_stack int parse_and_find_type(const struct kctf_dict *dict, const char *name,
						  struct kctf_type *type)
{
	struct kctf_meter meter;
	struct kctf_type found;
	struct kctf_scan scan;
	int err;

	err = kctf_scan_start(&scan, name) ?:
	      kctf_query_type(kctf_meter_start(&meter, dict), &scan, KCTF_ANY_TYPE, &found);
	if (!err || err == -ENOENT || err == -ENOTUNIQ)
		err = kctf_scan_end(&scan) ?: err;
	if (err)
		return err;
	*type = found;
	type->dict = dict;
	return 0;
}

/* Nearly every query is "NAME" or "struct NAME", which needs no parsing. */
int kctf_find_type(const struct kctf_dict *dict, const char *name,
		   struct kctf_type *type)
{
	static const char tag[] = "struct ";
	size_t len = name ? strnlen(name, KCTF_MAX_QUERY) : 0, skipped = 0;
	unsigned int classes = KCTF_ANY_TYPE;
	const struct kctf_slot *slot;
	enum kctf_place place;
	struct kctf_key key;

	if (!len || len == KCTF_MAX_QUERY)
		return parse_and_find_type(dict, name, type);
	if (len > strlen(tag) && !memcmp(name, tag, strlen(tag))) {
		skipped = strlen(tag);
		classes = BIT(KCTF_CLASS_STRUCT);
	}
	key = kctf_key_of(name + skipped, len - skipped);
	slot = kctf_names_find_sole(dict, &key, classes, &place);
	/* A name that ends in a digit may be picking a definition by its number. */
	if (place == KCTF_NR_PLACES && !isdigit((u8)name[len - 1]) && kctf_name_is_plain(key.text))
		return -ENOENT;
	if (!slot || !slot->is_plain)
		return parse_and_find_type(dict, name, type);
	*type = kctf_type_of(dict, kctf_id_in(place, slot->item));
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_find_type);

static noinline_for_stack int match_symbol(const struct kctf_dict *dict, const struct kctf_key *key,
					   struct kctf_type *type)
{
	struct kctf_meter meter;
	struct kctf_match match;
	int err = kctf_names_match(kctf_meter_start(&meter, dict), key, KCTF_ANY_SYMBOL, &match);

	if (err)
		return err;
	if (kctf_match_is_ambiguous(&match))
		return -ENOTUNIQ;
	*type = kctf_type_of_symbol(dict, match.place, match.slot->item);
	return 0;
}

int kctf_find_symbol(const struct kctf_dict *dict, const char *name,
		     struct kctf_type *type)
{
	size_t len = name ? strnlen(name, KCTF_MAX_QUERY) : 0;
	const struct kctf_slot *slot;
	enum kctf_place place;
	struct kctf_key key;

	if (!len)
		return -EINVAL;
	if (len == KCTF_MAX_QUERY)
		return -E2BIG;
	key = kctf_key_of(name, len);
	slot = kctf_names_find_sole(dict, &key, KCTF_ANY_SYMBOL, &place);
	if (!slot || (slot->class == KCTF_CLASS_VARIABLE && dict->layers[place]->may_declare))
		return match_symbol(dict, &key, type);
	*type = kctf_type_of_symbol(dict, place, slot->item);
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_find_symbol);

void kctf_match_enumerator(const struct kctf_match *match, struct kctf_enumerator *found)
{
	u32 position;
	u32 id = kctf_enum_holding(match->dict, match->place, match->slot->item, &position);

	kctf_enum_describe(match->dict, id, position, found);
}

static int scan_enumerator(struct kctf_scan *scan, struct kctf_span *name)
{
	if (!kctf_scan_word(scan, name))
		return kctf_scan_malformed(scan, "expected an enumerator's name");
	return kctf_scan_end(scan);
}

static int query_in_enum(const struct kctf_dict *dict, struct kctf_scan *scan,
			 struct kctf_enumerator *found)
{
	const char *start = scan->next;
	struct kctf_span enum_name, name;
	struct kctf_type type;
	u32 id;
	int err;

	err = kctf_query_type(dict, scan, BIT(KCTF_CLASS_TYPEDEF) | BIT(KCTF_CLASS_ENUM), &type);
	if (err)
		return kctf_query_prefer_syntax_error(scan, err);
	enum_name = kctf_scan_since(scan, start);
	if (!kctf_scan_char(scan, '.'))
		return kctf_scan_malformed(scan, "expected .ENUMERATOR");
	err = scan_enumerator(scan, &name);
	if (err)
		return err;

	id = kctf_type_is_derived(&type) ? 0 : kctf_id_resolve(dict, type.id);
	if (kctf_id_kind(dict, id) == KCTF_K_FORWARD)
		return kctf_query_incomplete(scan, enum_name);
	if (kctf_id_kind(dict, id) != KCTF_K_ENUM)
		return kctf_scan_fail(scan, -EINVAL, enum_name, "not an enum");
	err = kctf_enum_find(dict, id, kctf_key_of(name.text, name.len), found);
	if (err)
		return kctf_scan_fail(scan, err, name, err == -ENOENT ?
				      "no such enumerator in that enum" : KCTF_TOO_COMPLEX);
	return 0;
}

/* Takes the whole rest of the query: ENUMERATOR or ENUM.ENUMERATOR. */
int kctf_query_enumerator(const struct kctf_dict *dict, struct kctf_scan *scan,
			  struct kctf_enumerator *found)
{
	struct kctf_match match;
	struct kctf_span name;
	struct kctf_key key;
	int err;

	if (strchr(scan->next, '.'))
		return query_in_enum(dict, scan, found);
	err = scan_enumerator(scan, &name);
	if (err)
		return err;

	key = kctf_key_of(name.text, name.len);
	err = kctf_names_match(dict, &key, BIT(KCTF_CLASS_ENUMERATOR), &match);
	if (!err && kctf_match_is_ambiguous(&match))
		err = -ENOTUNIQ;
	if (err)
		return kctf_query_name_failed(scan, err, name, BIT(KCTF_CLASS_ENUMERATOR));
	kctf_match_enumerator(&match, found);
	return 0;
}

int kctf_find_enumerator(const struct kctf_dict *dict, const char *name,
			 struct kctf_enumerator *found)
{
	struct kctf_enumerator enumerator;
	struct kctf_meter meter;
	const struct kctf_dict *metered = kctf_meter_start(&meter, dict);
	struct kctf_scan scan;
	int err = kctf_scan_start(&scan, name);

	if (!err)
		err = kctf_unless_spent(metered, kctf_query_enumerator(metered, &scan, &enumerator));
	if (err)
		return err;
	*found = enumerator;
	found->type.dict = dict;
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_find_enumerator);
