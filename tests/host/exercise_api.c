// SPDX-License-Identifier: GPL-2.0-or-later
/* Calls the core's part of the public API on every type and symbol of a view. */

#include <assert.h>

#include "exercise.h"

static bool is_identifier(const char *name)
{
	struct kctf_span word;
	struct kctf_scan scan;

	return !kctf_scan_start(&scan, name) && kctf_scan_word(&scan, &word) &&
	       word.len == strlen(name);
}

static unsigned int count_namesakes(struct kctf_type type, const char *name)
{
	struct kctf_iter iter = { .flatten = true };
	struct kctf_member member;
	unsigned int count = 0, seen = 0;
	int status;

	while ((status = kctf_next_member(type, &iter, &member)) > 0 && ++seen < 10 * PARTS_ASKED) {
		/* A lookup goes through an unnamed forward, and iteration does not. */
		count += !strcmp(member.name, name) || !*member.name;
	}
	return status ? UINT_MAX : count;
}

/* A member that iteration gives is found there by name, and by its offset. */
static void check_member(struct kctf_type type, const struct kctf_member *listed)
{
	u64 offset = listed->bit_offset / 8;
	struct kctf_member found;
	int err;

	allow_work(USUAL_WORK);
	if (!kctf_member_at(type, offset, &found))
		assert(found.bit_offset / 8 <= offset && found.type.dict == type.dict);
	if (!is_identifier(listed->name))
		return;
	allow_work(USUAL_WORK);
	err = kctf_find_member(type, listed->name, &found);
	assert(!err || err == -E2BIG || err == -ERANGE ||
	       (err == -EOVERFLOW && count_namesakes(type, listed->name) > 1));
	if (err || (found.bit_offset == listed->bit_offset && found.bit_size == listed->bit_size &&
		    found.type.id == listed->type.id && found.is_bitfield == listed->is_bitfield))
		return;
	assert(count_namesakes(type, listed->name) > 1);
}

static void check_members(struct kctf_type type)
{
	struct kctf_iter iter = { .flatten = true };
	struct kctf_member member;
	unsigned int i;

	for (i = 0; i < PARTS_ASKED && kctf_next_member(type, &iter, &member) > 0; i++)
		check_member(type, &member);
}

static void check_enumerators(struct kctf_type type)
{
	struct kctf_enumerator listed, found;
	struct kctf_iter iter = {};
	char query[512];
	unsigned int i;

	for (i = 0; i < PARTS_ASKED && kctf_next_enumerator(type, &iter, &listed) > 0; i++) {
		struct kctf_text text = {};

		assert(!kctf_enumerator_of(type, listed.value, &found));
		assert(found.value == listed.value);
		assert(kctf_print_enum_value(KCTF_CONTEXT(type.dict), &text, listed.type,
					     listed.value));
		kctf_print_enum_value(KCTF_CONTEXT(type.dict), &text, listed.type,
				      listed.value | 0x41);
		assert(listed.is_signed == (kctf_type_encoding(type) == KCTF_SIGNED));

		allow_work(USUAL_WORK);
		if (is_identifier(listed.name))
			assert(kctf_find_enumerator(type.dict, listed.name, &found) != -ENOENT);
		snprintf(query, sizeof(query), "%s.%s", kctf_type_name(type), listed.name);
		kctf_find_enumerator(type.dict, query, &found);
	}
}

static void check_parameters(struct kctf_type function)
{
	int i, arity = kctf_function_arity(function, NULL);
	struct kctf_type parameter;
	const char *name;

	for (i = 0; i < min(arity, PARTS_ASKED); i++) {
		assert(!kctf_function_param(function, i, &parameter, &name));
		assert(strlen(name) < KCTF_MAX_NAME);
	}
	assert(kctf_function_param(function, arity, &parameter, NULL) ==
	       (arity < 0 ? arity : -ERANGE));
}

/* As with snprintf(), the length does not depend on the buffer. */
static void check_declaration(struct kctf_type type)
{
	char whole[256], start[8];
	int len;

	allow_work(USUAL_WORK);
	len = kctf_type_declare(type, "x", whole, sizeof(whole));
	allow_work(USUAL_WORK);
	assert(kctf_type_declare(type, "x", start, sizeof(start)) == len);
	assert(!strncmp(whole, start, sizeof(start) - 1));
}

static void check_type(struct kctf_type type, struct kctf_type other)
{
	struct kctf_type resolved, target;
	s64 size, length;
	int align;

	allow_work(KCTF_MAX_WORK);
	resolved = kctf_type_resolve(type);
	size = kctf_type_size(type);
	length = kctf_array_length(type);
	assert(kctf_type_kind(resolved) < KCTF_TYPEDEF && kctf_type_size(resolved) == size);
	if (size > 0 && length >= 0 && !kctf_type_target(resolved, &target))
		assert(size == length * kctf_type_size(target));
	if (kctf_types_same(type, other) && size >= 0 && kctf_type_size(other) >= 0)
		assert(kctf_type_kind(resolved) == kctf_type_kind(kctf_type_resolve(other)));
	allow_work(USUAL_WORK);
	align = kctf_type_align(type);
	assert(align < 0 || (align && !(align & (align - 1))));

	check_declaration(type);
	check_members(type);
	check_enumerators(type);
	check_parameters(type);
}

/* Prints it as ctftool show -Ex does. */
static void check_expanded(const struct kctf_dict *view, const char *name)
{
	struct kctf_key key = kctf_key_of_string(name);
	struct kctf_text text = {};
	struct kctf_match match;
	int err;

	allow_work(KCTF_MAX_WORK);
	err = kctf_look_up(KCTF_CONTEXT(view), &key, KCTF_ANY_TYPE, &match);
	allow_work(USUAL_WORK);
	assert(!err);
	kctf_print_definitions(KCTF_CONTEXT(view), &text, &match, KCTF_ANY_TYPE,
			       KCTF_STYLE_EXPAND | KCTF_STYLE_HEX);
}

void exercise_api(const struct kctf_dict *view)
{
	struct kctf_type type, derived, previous = {};
	struct kctf_iter types = {}, symbols = {};
	const char *name;
	char query[256];

	while (kctf_next_type(view, &types, &type)) {
		check_type(type, previous);
		check_expanded(view, kctf_type_name(type));
		snprintf(query, sizeof(query), "%s *[2][300]", kctf_type_name(type));
		if (!kctf_find_type(view, query, &derived))
			check_type(derived, type);
		if (!kctf_type_target(kctf_type_resolve(type), &derived))
			check_type(derived, derived);
		previous = type;
	}
	while (kctf_next_symbol(view, &symbols, &name, &type)) {
		int err;

		allow_work(KCTF_MAX_WORK);
		err = kctf_find_symbol(view, name, &derived);
		assert(!err || err == -ENOTUNIQ);
		kctf_type_is_percpu(type);
		check_type(type, previous);
		previous = type;
	}
}
