// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Compiles an expression to hops. With no binary operators, an expression is some
 * prefixes, one operand, and then suffixes and closing parentheses. The prefixes
 * wait on a stack until the suffixes that bind more tightly have been applied.
 */

#include "value.h"

#define MAX_PREFIXES 32

struct prefix {
	enum { DEREFERENCE, ADDRESS, CAST, PARENTHESIS, CONTAINER_OF } kind;
	struct kctf_span text;
	struct kctf_type type;		/* of a cast */
};

struct compiler {
	struct kctf_accessor *accessor;
	struct kctf_operand *operand;	/* what the expression so far denotes */
	struct kctf_scan scan;
	unsigned int nr_prefixes;
	struct prefix prefixes[MAX_PREFIXES];
	char name[KCTF_MAX_QUERY];	/* part of the expression, terminated */
};

static int fail(struct compiler *c, int err, struct kctf_span culprit, const char *reason)
{
	return kctf_scan_fail(&c->scan, err, culprit, reason);
}

static char *copy_to_name(struct compiler *c, struct kctf_span span)
{
	memcpy(c->name, span.text, span.len);
	c->name[span.len] = '\0';
	return c->name;
}

static enum kctf_kind kind_of(struct kctf_type type)
{
	return kctf_type_kind(kctf_type_resolve(type));
}

static struct kctf_scalar scalar_of(struct kctf_type type)
{
	return kctf_scalar_of(KCTF_CONTEXT(type.dict), type);
}

/* Changes what the operand is. Its offset from the value of the last hop stays. */
static void set_operand(struct compiler *c, struct kctf_type type, bool is_place)
{
	c->operand->type = type;
	c->operand->scalar = scalar_of(type);
	c->operand->is_place = is_place;
	c->operand->is_bitfield = false;
}

/* Has the accessor work out the operand, which is a value from then on. */
static int add_hop(struct compiler *c, struct kctf_span text)
{
	struct kctf_accessor *accessor = c->accessor;

	if (accessor->nr_hops == KCTF_MAX_HOPS)
		return fail(c, -E2BIG, text, "too many pointers and casts");
	accessor->hops[accessor->nr_hops++] = (struct kctf_hop) {
		c->operand->offset, c->operand->scalar, c->operand->is_place
	};
	c->operand->offset = 0;
	set_operand(c, c->operand->type, false);
	return 0;
}

static int take_address(struct compiler *c, struct kctf_span text)
{
	struct kctf_type pointer = c->operand->type;

	if (!c->operand->is_place || c->operand->is_bitfield)
		return fail(c, c->operand->is_place ? -EDOM : -EINVAL, text,
			    "its operand has no address");
	if (pointer.rank || !++pointer.pointers)
		return fail(c, -E2BIG, text, "the pointer's type cannot be expressed");
	pointer.symbol = 0;
	set_operand(c, pointer, false);
	return 0;
}

/* Makes the operand a value, as C does: an array becomes a pointer to its start. */
static int evaluate(struct compiler *c, struct kctf_span text)
{
	if (kind_of(c->operand->type) == KCTF_ARRAY) {
		kctf_type_target(kctf_type_resolve(c->operand->type), &c->operand->type);
		return take_address(c, text);
	}
	if (!c->operand->scalar.bits)
		return fail(c, -EINVAL, text, "its operand is not an integer or a pointer");
	return c->operand->is_place ? add_hop(c, text) : 0;
}

static int dereference(struct compiler *c, struct kctf_span text)
{
	enum kctf_kind kind = kind_of(c->operand->type);
	struct kctf_type target;

	if (kind != KCTF_POINTER && kind != KCTF_ARRAY)
		return fail(c, -EINVAL, text, "its operand is not a pointer or an array");
	kctf_type_target(kctf_type_resolve(c->operand->type), &target);
	if (kind == KCTF_POINTER && evaluate(c, text))
		return -E2BIG;
	set_operand(c, target, true);
	return 0;
}

static int fail_member(struct compiler *c, int err, struct kctf_span text)
{
	if (err == -E2BIG)
		return fail(c, err, text, KCTF_TOO_COMPLEX);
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
	if (kind_of(c->operand->type) == KCTF_POINTER)
		return fail(c, -EINVAL, name, "what comes before it is a pointer; use ->");
	err = kctf_find_member(c->operand->type, copy_to_name(c, name), &member);
	if (err)
		return fail_member(c, err, name);

	set_operand(c, member.type, true);
	c->operand->offset += member.bit_offset / 8;
	c->operand->is_bitfield = member.is_bitfield;
	if (!member.is_bitfield)
		return member.bit_offset % 8 ? fail(c, -EDOM, name, "its width is not known") : 0;
	if (!member.bit_size || member.bit_size > 64)
		return fail(c, -EOPNOTSUPP, name, "the bit-field is wider than 64 bits");
	c->operand->scalar.bit_offset = member.bit_offset % 8;
	c->operand->scalar.bits = member.bit_size;
	c->operand->scalar.is_signed = kctf_type_encoding(member.type) & KCTF_SIGNED;
	return 0;
}

static int enter_element(struct compiler *c)
{
	s64 length = kctf_array_length(c->operand->type), size;
	const char *start = c->scan.next - 1;
	struct kctf_span text;
	u64 index, offset;
	int err;

	err = kctf_scan_subscript(&c->scan, &index);
	if (err)
		return err;
	text = kctf_scan_since(&c->scan, start);
	err = dereference(c, text);
	if (err)
		return err;
	size = kctf_type_size(c->operand->type);
	if (size < 0)
		return fail(c, size, text, "the elements have an incomplete type");
	if ((length >= 0 && !kctf_array_takes_index(length, index)) ||
	    check_mul_overflow(index, (u64)size, &offset))
		return fail(c, -ERANGE, text, "index outside the array");
	c->operand->offset += offset;
	return 0;
}

static int apply_suffixes(struct compiler *c)
{
	int err = 0;

	while (!err) {
		if (kctf_yield()) {
			err = fail(c, -EINTR, kctf_scan_since(&c->scan, c->scan.next), KCTF_KILLED);
		} else if (kctf_scan_char(&c->scan, '.')) {
			err = enter_member(c);
		} else if (kctf_scan_char(&c->scan, '[')) {
			err = enter_element(c);
		} else if (!strncmp(c->scan.next, "->", 2)) {
			c->scan.next += 2;
			err = dereference(c, kctf_scan_since(&c->scan, c->scan.next - 2));
			if (!err)
				err = enter_member(c);
		} else {
			break;
		}
	}
	return err;
}

/* Takes any "MODULE:" out of c->name. Gives that module's view, or else the root's. */
static int take_module(struct compiler *c, struct kctf_span text, const struct kctf_dict **view)
{
	struct kctf_accessor *accessor = c->accessor;
	char *colon = strchr(c->name, ':'), *module = colon;
	struct kctf_dict *held;
	int err;

	*view = accessor->views[0];
	if (!colon)
		return 0;
	while (module > c->name && !isspace(module[-1]))
		module--;
	if (accessor->nr_views == ARRAY_SIZE(accessor->views))
		return fail(c, -E2BIG, text, "too many casts to other modules");
	*colon = '\0';
	err = kctf_hook_get_view(module, &held);
	if (err)
		return fail(c, err, text, err == -ENOENT ? "no such module" :
			    "the module's types cannot be used");
	accessor->views[accessor->nr_views++] = held;
	*view = held;
	memset(module, ' ', colon + 1 - module);
	return 0;
}

/* Takes everything up to and including @end, and copies what came before it to c->name. */
static int scan_until(struct compiler *c, char end, struct kctf_span *text)
{
	const char *found;

	kctf_scan_peek(&c->scan);
	found = strchr(c->scan.next, end);
	if (!found)
		return kctf_scan_malformed(&c->scan, end == ',' ? "expected ," : "expected )");
	*text = (struct kctf_span) { c->scan.next, found - c->scan.next };
	c->scan.next = found + 1;
	copy_to_name(c, *text);
	return 0;
}

static int scan_type(struct compiler *c, char end, struct kctf_type *type)
{
	const struct kctf_dict *view;
	struct kctf_span text;
	int err;

	err = scan_until(c, end, &text);
	if (err)
		return err;
	err = take_module(c, text, &view);
	if (err)
		return err;
	err = kctf_find_type(view, c->name, type);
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
	if (kctf_type_encoding(cast->type) == KCTF_BOOL || !scalar_of(cast->type).bits)
		return fail(c, -EINVAL, cast->text, "a cast must be to a number or a pointer");
	set_operand(c, cast->type, false);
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
	if (kind_of(c->operand->type) != KCTF_POINTER)
		return fail(c, -EINVAL, text, "its first argument is not a pointer");
	kctf_type_target(kctf_type_resolve(c->operand->type), &pointee);
	if (!kctf_scan_char(&c->scan, ','))
		return kctf_scan_malformed(&c->scan, "expected ,");
	err = scan_type(c, ',', &container);
	if (err)
		return err;
	err = scan_until(c, ')', &path);
	if (err)
		return err;
	err = kctf_find_member(container, c->name, &member);
	if (err)
		return fail_member(c, err, path);
	if (member.is_bitfield ||
	    (kind_of(pointee) != KCTF_VOID && !kctf_types_same(pointee, member.type)))
		return fail(c, -EINVAL, path, "the pointer is not to this member's type");

	c->operand->offset -= member.bit_offset / 8;
	set_operand(c, container, true);
	return take_address(c, text);
}

static int apply_prefix(struct compiler *c, const struct prefix *prefix)
{
	int err;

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
		err = apply_container_of(c, prefix->text);
		if (err)
			return err;
		return apply_suffixes(c);
	}
}

/* Whether the '(' that was just taken starts a cast: only then can an operand follow the ')'. */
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

/* Takes "$" or a member of the root. If no prefix came before, the root may also be left out. */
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
	if (kind_of(c->operand->type) == KCTF_POINTER)
		dereference(c, word);
	return enter_member(c);
}

static void check_for_string(struct kctf_accessor *accessor)
{
	struct kctf_type type = kctf_type_resolve(accessor->result.type), element;
	s64 length = kctf_array_length(type);

	accessor->is_string = (length >= 0 || kctf_type_kind(type) == KCTF_POINTER) &&
			      !kctf_type_target(type, &element) &&
			      scalar_of(element).bits == 8;
	accessor->string_limit = max(length, 0LL);
}

static int compile(struct compiler *c, struct kctf_type root, const char *expression)
{
	int err = kctf_scan_start(&c->scan, expression);

	if (err)
		return err;
	set_operand(c, root, !scalar_of(root).bits);
	/* The upper bits of a register that holds a narrow argument are undefined. */
	if (!c->operand->is_place && kind_of(root) != KCTF_POINTER)
		add_hop(c, kctf_scan_since(&c->scan, c->scan.next));

	err = scan_prefixes(c);
	if (err)
		return err;
	err = scan_operand(c);
	if (err)
		return err;
	err = apply_suffixes(c);
	while (!err && c->nr_prefixes)
		err = apply_prefix(c, &c->prefixes[--c->nr_prefixes]);
	if (err)
		return err;
	check_for_string(c->accessor);
	c->accessor->size = kctf_type_size(c->operand->type);
	return kctf_scan_end(&c->scan);
}

/*
 * @accessor starts zeroed, but for its first view, which is the root's. Even after a failure,
 * the caller must release every view that it then has. May sleep.
 *
 * Return: 0, or an error that @blame explains.
 */
int kctf_compile_expression(struct kctf_accessor *accessor, struct kctf_type root,
			    const char *expression, struct kctf_blame *blame)
{
	struct compiler *c = kctf_zalloc(1, sizeof(*c));
	int err;

	if (!c) {
		*blame = (struct kctf_blame) { .reason = "out of memory" };
		return -ENOMEM;
	}
	c->accessor = accessor;
	c->operand = &accessor->result;
	err = compile(c, root, expression);
	if (err)
		*blame = (struct kctf_blame) {
			c->scan.culprit.text - expression, c->scan.culprit.len, c->scan.reason
		};
	kctf_free(c);
	return err;
}
