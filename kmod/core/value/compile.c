// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Compiles an expression to hops. With no binary operators, an expression is some
 * prefixes, one operand, and then suffixes and closing parentheses. The prefixes
 * wait on a stack until the suffixes that bind more tightly have been applied.
 */

#include "value.h"
#include "core/query/scan.h"

#define MAX_PREFIXES 32

struct prefix {
	enum { DEREFERENCE, ADDRESS, CAST, PARENTHESIS, CONTAINER_OF } kind;
	struct kctf_span text;
	struct kctf_type type;		/* of a cast */
};

struct compiler {
	struct kctf_accessor *accessor;
	struct kctf_operand *now;
	struct kctf_scan scan;
	unsigned int nr_prefixes;
	struct prefix prefixes[MAX_PREFIXES];
	char name[KCTF_MAX_QUERY];	/* part of the expression, terminated */
};

static int fail(struct compiler *c, int err, struct kctf_span culprit, const char *reason)
{
	return kctf_scan_fail(&c->scan, err, culprit, reason);
}

static char *terminated(struct compiler *c, struct kctf_span span)
{
	memcpy(c->name, span.text, span.len);
	c->name[span.len] = '\0';
	return c->name;
}

static enum kctf_kind kind_of(struct kctf_type type)
{
	return kctf_type_kind(kctf_type_resolve(type));
}

static void become(struct compiler *c, struct kctf_type type, bool is_place)
{
	c->now->type = type;
	c->now->scalar = kctf_scalar_of(type);
	c->now->is_place = is_place;
	c->now->is_bitfield = false;
}

static int add_hop(struct compiler *c, struct kctf_span text)
{
	struct kctf_accessor *accessor = c->accessor;

	if (accessor->nr_hops == KCTF_MAX_HOPS)
		return fail(c, -E2BIG, text, "too many pointers and casts");
	accessor->hops[accessor->nr_hops++] = (struct kctf_hop) {
		c->now->offset, c->now->scalar, c->now->is_place
	};
	c->now->offset = 0;
	become(c, c->now->type, false);
	return 0;
}

static int take_address(struct compiler *c, struct kctf_span text)
{
	struct kctf_type pointer = c->now->type;

	if (!c->now->is_place || c->now->is_bitfield)
		return fail(c, c->now->is_place ? -EDOM : -EINVAL, text, "its operand has no address");
	if (pointer.rank || !++pointer.pointers)
		return fail(c, -E2BIG, text, "the pointer's type cannot be expressed");
	pointer.symbol = 0;
	become(c, pointer, false);
	return 0;
}

/* Makes the operand a value, as C does: an array becomes a pointer to its start. */
static int evaluate(struct compiler *c, struct kctf_span text)
{
	if (kind_of(c->now->type) == KCTF_ARRAY) {
		kctf_type_target(kctf_type_resolve(c->now->type), &c->now->type);
		return take_address(c, text);
	}
	if (!c->now->scalar.bits)
		return fail(c, -EINVAL, text, "its operand is not an integer or a pointer");
	return c->now->is_place ? add_hop(c, text) : 0;
}

static int dereference(struct compiler *c, struct kctf_span text)
{
	enum kctf_kind kind = kind_of(c->now->type);
	struct kctf_type target;

	if (kind != KCTF_POINTER && kind != KCTF_ARRAY)
		return fail(c, -EINVAL, text, "its operand is not a pointer or an array");
	kctf_type_target(kctf_type_resolve(c->now->type), &target);
	if (kind == KCTF_POINTER && evaluate(c, text))
		return -E2BIG;
	become(c, target, true);
	return 0;
}

static int fail_member(struct compiler *c, int err, struct kctf_span text)
{
	if (err == -E2BIG)
		return fail(c, err, text, "the type is too complex to search");
	if (err == -ENODATA)
		return fail(c, err, text, "its struct is incomplete here; cast to MODULE:NAME");
	return fail(c, err, text, err == -ENOENT ? "no such member" :
		    err == -ERANGE ? "index outside the array" : "not a member of a struct or union");
}

static int enter_member(struct compiler *c)
{
	struct kctf_member member;
	struct kctf_span name;
	int err;

	if (!kctf_scan_word(&c->scan, &name))
		return kctf_scan_malformed(&c->scan, "expected a member's name");
	if (kind_of(c->now->type) == KCTF_POINTER)
		return fail(c, -EINVAL, name, "what comes before it is a pointer; use ->");
	err = kctf_find_member(c->now->type, terminated(c, name), &member);
	if (err)
		return fail_member(c, err, name);

	become(c, member.type, true);
	c->now->offset += member.bit_offset / 8;
	c->now->is_bitfield = member.is_bitfield;
	if (!member.is_bitfield)
		return member.bit_offset % 8 ? fail(c, -EDOM, name, "its width is not known") : 0;
	if (!member.bit_size || member.bit_size > 64)
		return fail(c, -EOPNOTSUPP, name, "the bit-field is wider than 64 bits");
	c->now->scalar.bit_offset = member.bit_offset % 8;
	c->now->scalar.bits = member.bit_size;
	c->now->scalar.is_signed = kctf_type_encoding(member.type) & KCTF_SIGNED;
	return 0;
}

static int enter_element(struct compiler *c)
{
	s64 length = kctf_array_length(c->now->type), size;
	const char *start = c->scan.next - 1;
	struct kctf_span text;
	u64 index, offset;
	int err;

	err = kctf_scan_subscript(&c->scan, &index);
	text = kctf_scan_since(&c->scan, start);
	err = err ?: dereference(c, text);
	if (err)
		return err;
	size = kctf_type_size(c->now->type);
	if (size < 0)
		return fail(c, size, text, "the elements have an incomplete type");
	if ((length > 0 && index >= length) || check_mul_overflow(index, (u64)size, &offset))
		return fail(c, -ERANGE, text, "index outside the array");
	c->now->offset += offset;
	return 0;
}

static int apply_suffixes(struct compiler *c)
{
	int err = 0;

	while (!err) {
		if (kctf_pause()) {
			err = fail(c, -EINTR, kctf_scan_since(&c->scan, c->scan.next), KCTF_KILLED);
		} else if (kctf_scan_char(&c->scan, '.')) {
			err = enter_member(c);
		} else if (kctf_scan_char(&c->scan, '[')) {
			err = enter_element(c);
		} else if (!strncmp(c->scan.next, "->", 2)) {
			c->scan.next += 2;
			err = dereference(c, kctf_scan_since(&c->scan, c->scan.next - 2)) ?:
			      enter_member(c);
		} else {
			break;
		}
	}
	return err;
}

/* Takes "MODULE:" out of the name in hand, and gives that module's dict. */
static int take_module(struct compiler *c, struct kctf_span text, const struct kctf_dict **dict)
{
	struct kctf_accessor *accessor = c->accessor;
	char *colon = strchr(c->name, ':'), *module = colon;
	struct kctf_dict *held;

	*dict = accessor->dicts[0];
	if (!colon)
		return 0;
	while (module > c->name && !isspace(module[-1]))
		module--;
	if (accessor->nr_dicts == ARRAY_SIZE(accessor->dicts))
		return fail(c, -E2BIG, text, "too many casts to other modules");
	*colon = '\0';
	held = kctf_dict_get(module);
	if (IS_ERR(held))
		return fail(c, PTR_ERR(held), text, PTR_ERR(held) == -ENOENT ? "no such module" :
			    "the module's types cannot be used");
	accessor->dicts[accessor->nr_dicts++] = held;
	*dict = held;
	memset(module, ' ', colon + 1 - module);
	return 0;
}

/* Takes everything up to, and including, @end. */
static int scan_until(struct compiler *c, char end, struct kctf_span *text)
{
	const char *found;

	kctf_scan_peek(&c->scan);
	found = strchr(c->scan.next, end);
	if (!found)
		return kctf_scan_malformed(&c->scan, end == ',' ? "expected ," : "expected )");
	*text = (struct kctf_span) { c->scan.next, found - c->scan.next };
	c->scan.next = found + 1;
	terminated(c, *text);
	return 0;
}

static int scan_type(struct compiler *c, char end, struct kctf_type *type)
{
	const struct kctf_dict *dict;
	struct kctf_span text;
	int err = scan_until(c, end, &text) ?: take_module(c, text, &dict);

	if (err)
		return err;
	err = kctf_find_type(dict, c->name, type);
	if (err)
		return fail(c, err, text, err == -ENOENT ? "no such type" :
			    err == -ENOTUNIQ ? "ambiguous type" : "not a type's name");
	return 0;
}

static int apply_cast(struct compiler *c, const struct prefix *cast)
{
	int err = evaluate(c, cast->text);

	if (err)
		return err;
	if (kctf_type_encoding(cast->type) == KCTF_BOOL || !kctf_scalar_of(cast->type).bits)
		return fail(c, -EINVAL, cast->text, "a cast must be to a number or a pointer");
	become(c, cast->type, false);
	return kind_of(cast->type) == KCTF_POINTER ? 0 : add_hop(c, cast->text);
}

static noinline_for_stack int apply_container_of(struct compiler *c, struct kctf_span text)
{
	struct kctf_type pointee, container;
	struct kctf_member member;
	struct kctf_span path;
	int err = evaluate(c, text);

	if (err)
		return err;
	if (kind_of(c->now->type) != KCTF_POINTER)
		return fail(c, -EINVAL, text, "its first argument is not a pointer");
	kctf_type_target(kctf_type_resolve(c->now->type), &pointee);
	if (!kctf_scan_char(&c->scan, ','))
		return kctf_scan_malformed(&c->scan, "expected ,");
	err = scan_type(c, ',', &container) ?: scan_until(c, ')', &path);
	if (err)
		return err;
	err = kctf_find_member(container, c->name, &member);
	if (err)
		return fail_member(c, err, path);
	if (member.is_bitfield ||
	    (kind_of(pointee) != KCTF_VOID && !kctf_types_same(pointee, member.type)))
		return fail(c, -EINVAL, path, "the pointer is not to this member's type");

	c->now->offset -= member.bit_offset / 8;
	become(c, container, true);
	return take_address(c, text);
}

static int apply_prefix(struct compiler *c, const struct prefix *prefix)
{
	switch (prefix->kind) {
	case DEREFERENCE:
		return dereference(c, prefix->text);
	case ADDRESS:
		return take_address(c, prefix->text);
	case CAST:
		return apply_cast(c, prefix);
	case PARENTHESIS:
		if (!kctf_scan_char(&c->scan, ')'))
			return kctf_scan_malformed(&c->scan, "expected )");
		return apply_suffixes(c);
	default:
		return apply_container_of(c, prefix->text) ?: apply_suffixes(c);
	}
}

/* Just after a '('. Only a cast can be followed by the start of an operand. */
static bool is_cast(const struct compiler *c)
{
	struct kctf_scan after = { c->scan.next + strcspn(c->scan.next, "()") };
	struct kctf_span word;

	return kctf_scan_char(&after, ')') &&
	       (kctf_scan_word(&after, &word) || (*after.next && strchr("(*&", *after.next)));
}

static bool scan_container_of(struct compiler *c)
{
	struct kctf_scan after = c->scan;
	struct kctf_span word;

	if (!kctf_scan_word(&after, &word) || !kctf_span_is(word, "container_of") ||
	    !kctf_scan_char(&after, '('))
		return false;
	c->scan = after;
	return true;
}

static int scan_prefixes(struct compiler *c)
{
	for (;;) {
		struct prefix prefix = {};
		const char *start;
		int err = 0;

		kctf_scan_peek(&c->scan);
		start = c->scan.next;
		if (kctf_scan_char(&c->scan, '*'))
			prefix.kind = DEREFERENCE;
		else if (kctf_scan_char(&c->scan, '&'))
			prefix.kind = ADDRESS;
		else if (kctf_scan_char(&c->scan, '('))
			prefix.kind = is_cast(c) ? CAST : PARENTHESIS;
		else if (scan_container_of(c))
			prefix.kind = CONTAINER_OF;
		else
			return 0;
		if (prefix.kind == CAST)
			err = scan_type(c, ')', &prefix.type);
		if (err)
			return err;
		prefix.text = kctf_scan_since(&c->scan, start);
		if (c->nr_prefixes == MAX_PREFIXES)
			return fail(c, -E2BIG, prefix.text, "too many operators");
		c->prefixes[c->nr_prefixes++] = prefix;
	}
}

/* "$", a member of the root, or at the very start only a suffix or nothing. */
static int scan_operand(struct compiler *c)
{
	struct kctf_scan after = c->scan;
	struct kctf_span word;

	if (!kctf_scan_word(&after, &word))
		return c->nr_prefixes ? kctf_scan_malformed(&c->scan, "expected $ or a member") : 0;
	if (kctf_span_is(word, "$")) {
		c->scan = after;
		return 0;
	}
	if (kind_of(c->now->type) == KCTF_POINTER)
		dereference(c, word);
	return enter_member(c);
}

static void note_string(struct kctf_accessor *accessor)
{
	struct kctf_type type = kctf_type_resolve(accessor->result.type), element;
	s64 length = kctf_array_length(type);

	accessor->is_string = (length >= 0 || kctf_type_kind(type) == KCTF_POINTER) &&
			      !kctf_type_target(type, &element) &&
			      kctf_scalar_of(element).bits == 8;
	accessor->string_limit = max(length, 0LL);
}

static int compile(struct compiler *c, struct kctf_type root, const char *expression)
{
	int err = kctf_scan_start(&c->scan, expression);

	if (err)
		return err;
	become(c, root, !kctf_scalar_of(root).bits);
	/* The upper bits of a register that holds a narrow argument are undefined. */
	if (!c->now->is_place && kind_of(root) != KCTF_POINTER)
		add_hop(c, kctf_scan_since(&c->scan, c->scan.next));

	err = scan_prefixes(c) ?: scan_operand(c) ?: apply_suffixes(c);
	while (!err && c->nr_prefixes)
		err = apply_prefix(c, &c->prefixes[--c->nr_prefixes]);
	if (err)
		return err;
	note_string(c->accessor);
	c->accessor->size = kctf_type_size(c->now->type);
	return kctf_scan_end(&c->scan);
}

struct kctf_accessor *kctf_accessor_compile(struct kctf_type root, const char *expression,
					    struct kctf_blame *blame)
{
	struct kctf_accessor *accessor = kzalloc(sizeof(*accessor), GFP_KERNEL);
	struct compiler *c = kvzalloc(sizeof(*c), GFP_KERNEL);
	struct kctf_blame cause = { .reason = "out of memory" };
	int err = -ENOMEM;

	if (!root.dict || !expression) {
		cause.reason = "no root type, or no expression";
		err = -EINVAL;
	} else if (accessor && c) {
		accessor->dicts[accessor->nr_dicts++] = kctf_dict_get_again(root.dict);
		c->accessor = accessor;
		c->now = &accessor->result;
		err = compile(c, root, expression);
		if (err)
			cause = (struct kctf_blame) {
				c->scan.culprit.text - expression, c->scan.culprit.len, c->scan.problem
			};
	}
	kvfree(c);
	if (!err)
		return accessor;
	kctf_accessor_free(accessor);
	if (blame)
		*blame = cause;
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(kctf_accessor_compile);

void kctf_accessor_free(struct kctf_accessor *accessor)
{
	if (IS_ERR_OR_NULL(accessor))
		return;
	while (accessor->nr_dicts)
		kctf_dict_put(accessor->dicts[--accessor->nr_dicts]);
	kfree(accessor);
}
EXPORT_SYMBOL_GPL(kctf_accessor_free);
