// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Parses an expression. A binary operator has only a constant on its right, so an expression is some
 * prefixes, one operand, and then suffixes, such operators and closing parentheses. The prefixes wait
 * on a stack until what binds more tightly has been applied. Fields in braces may end it.
 */

#include "compiler.h"

#define MAX_FIELDS 32

const char *const kctf_untyped_variable =
	"the archive has no type for it; cast it, as in *(long *)&NAME, or declare it with ctftool build --declare";

static struct kctf_span here(const struct kctf_compiler *c)
{
	return kctf_scan_since(&c->scan, c->scan.next);
}

/* Takes what follows "." or "->", unless that is the '{' of some fields. */
static int enter_member_or_stop(struct kctf_compiler *c)
{
	if (kctf_scan_peek(&c->scan) != '{')
		return kctf_enter_member(c);
	if (c->nr_prefixes || c->is_field || c->is_bound)
		return kctf_scan_malformed(&c->scan, "{ } can only end the whole expression");
	c->has_fields = true;
	return 0;
}

static int apply_suffixes(struct kctf_compiler *c)
{
	int err = 0;

	while (!err) {
		if (kctf_yield()) {
			err = kctf_refuse(c, -EINTR, here(c), KCTF_KILLED);
		} else if (kctf_scan_peek(&c->scan) == '.' && c->scan.next[1] == '.') {
			break;
		} else if (kctf_scan_char(&c->scan, '.')) {
			err = enter_member_or_stop(c);
		} else if (kctf_scan_char(&c->scan, '[')) {
			err = kctf_enter_element(c);
		} else if (!strncmp(c->scan.next, "->", 2)) {
			c->scan.next += 2;
			err = kctf_dereference(c, kctf_scan_since(&c->scan, c->scan.next - 2)) ?:
			      enter_member_or_stop(c);
		} else {
			break;
		}
	}
	return err;
}

static int apply_prefix(struct kctf_compiler *c, const struct kctf_prefix *prefix)
{
	switch (prefix->kind) {
	case KCTF_DEREFERENCE:
		return kctf_dereference(c, prefix->text);
	case KCTF_ADDRESS:
		return kctf_take_address(c, prefix->text);
	case KCTF_CAST:
		return kctf_apply_cast(c, prefix);
	case KCTF_PARENTHESIS:
		return kctf_apply_arithmetic(c) ?: kctf_scan_closing(c) ?: apply_suffixes(c);
	default:
		return kctf_apply_arithmetic(c) ?: kctf_apply_call(c, prefix) ?: apply_suffixes(c);
	}
}

/* Whether the '(' that was just taken starts a cast: only then can an operand follow the ')'. */
static noinline_for_stack bool is_cast(struct kctf_compiler *c)
{
	struct kctf_span inside = { c->scan.next, strcspn(c->scan.next, "()") }, word;
	struct kctf_scan after = { inside.text + inside.len };
	struct kctf_type type;

	if (!kctf_scan_char(&after, ')'))
		return false;
	if (kctf_scan_word(&after, &word) || *after.next == '(' || kctf_is_digit(*after.next))
		return true;
	if (*after.next != '*' && *after.next != '&')
		return false;
	/* These two are binary operators too, as in "(flags) & 1". */
	after.next = inside.text;
	if (strcspn(inside.text, ":") < inside.len)
		after.next += strcspn(inside.text, ":") + 1;
	while (inside.len && inside.text[inside.len - 1] == ' ')
		inside.len--;
	if (inside.len && inside.text[inside.len - 1] == '*')
		return true;
	if (!kctf_scan_word(&after, &word) || kctf_names_an_object(c, word))
		return false;
	/* A module's type is looked up only once it is known to be wanted. */
	if (strcspn(inside.text, ":") < inside.len)
		return kctf_scan_peek(&after) == ')';
	return !kctf_find_type(c->first->views[0], kctf_copy_name(c, inside), &type);
}

static int scan_prefixes(struct kctf_compiler *c)
{
	for (;;) {
		struct kctf_prefix prefix = {};
		const char *start;
		int err = 0;

		kctf_scan_peek(&c->scan);
		start = c->scan.next;
		if (kctf_scan_char(&c->scan, '*'))
			prefix.kind = KCTF_DEREFERENCE;
		else if (kctf_scan_char(&c->scan, '&'))
			prefix.kind = KCTF_ADDRESS;
		else if (kctf_scan_char(&c->scan, '('))
			prefix.kind = is_cast(c) ? KCTF_CAST : KCTF_PARENTHESIS;
		else if (!kctf_scan_call(c, &prefix.kind))
			return 0;
		if (prefix.kind == KCTF_CAST)
			err = kctf_scan_type(c, ')', &prefix.type);
		if (err)
			return err;
		prefix.text = kctf_scan_since(&c->scan, start);
		if (c->nr_prefixes == KCTF_MAX_PREFIXES)
			return kctf_refuse(c, -E2BIG, prefix.text, "too many operators");
		c->prefixes[c->nr_prefixes++] = prefix;
	}
}

/* A variable that has no type can only have its address taken, or head a list. */
static int check_typed(struct kctf_compiler *c)
{
	enum kctf_operator user = KCTF_PARENTHESIS;
	char next = kctf_scan_peek(&c->scan);
	unsigned int i = c->nr_prefixes;

	while (i && user == KCTF_PARENTHESIS)
		user = c->prefixes[--i].kind;
	if (!c->is_untyped || (next != '.' && next != '[' && strncmp(c->scan.next, "->", 2) &&
			       (user == KCTF_ADDRESS || user == KCTF_LIST || user == KCTF_HLIST)))
		return 0;
	return kctf_refuse(c, -ENODATA, c->variable, kctf_untyped_variable);
}

/* Takes "$", a member of the root, or a global. With no prefix, the root may also be left out. */
static int scan_operand(struct kctf_compiler *c)
{
	struct kctf_scan after = c->scan;
	struct kctf_span word;

	if (!c->is_field && kctf_global_is_next(c))
		return kctf_enter_global(c) ?: check_typed(c);
	if (!kctf_scan_word(&after, &word))
		return c->nr_prefixes || c->is_field || c->is_bound ||
		       (strchr("+-/%<>^|", *after.next) && *after.next && strncmp(after.next, "->", 2)) ?
		       kctf_scan_malformed(&c->scan, "expected $ or a member") : 0;
	if (kctf_span_is(word, "$")) {
		c->scan = after;
		return 0;
	}
	if (kctf_kind_of(c->operand->type) == KCTF_POINTER)
		kctf_dereference(c, word);
	return kctf_enter_member(c);
}

/* Works out what the reads will need to know of the result. */
static noinline_for_stack void describe_result(struct kctf_accessor *accessor, bool unwraps)
{
	struct kctf_type type = kctf_type_resolve(accessor->result.type), element;
	const struct kctf_context *ctx = KCTF_SLEEPING_CONTEXT(type.dict);
	s64 length = kctf_array_length(type);
	const char *name;

	accessor->is_string = accessor->is_user_string ||
			      ((length >= 0 || kctf_type_kind(type) == KCTF_POINTER) &&
			       !kctf_type_target(type, &element) &&
			       kctf_scalar_of(ctx, element).bits == 8 &&
			       !kctf_type_has_mark(ctx, type, length < 0 ? KCTF_MARK_PERCPU :
									   KCTF_MARK_ROWS_LOST));
	accessor->string_limit = max(length, 0LL);
	accessor->size = kctf_type_size(accessor->result.type);
	accessor->number = accessor->result.scalar;
	if (unwraps && kctf_unwrap(ctx, &type, &name))
		accessor->number = kctf_scalar_of(ctx, type);
}

static int compile_operand_and_operators(struct kctf_compiler *c)
{
	int err = scan_prefixes(c) ?: scan_operand(c) ?: apply_suffixes(c);

	while (!err && c->nr_prefixes)
		err = apply_prefix(c, &c->prefixes[--c->nr_prefixes]);
	err = err ?: kctf_apply_arithmetic(c);
	if (err)
		return err;
	describe_result(c->accessor, !c->has_fields);
	return kctf_check_readable(c);
}

/* A field is labelled with its own text, on one line. */
static int set_label(struct kctf_compiler *c, struct kctf_span text)
{
	char *label = kctf_zalloc(text.len + 1, 1);
	size_t i;

	if (!label)
		return kctf_refuse(c, -ENOMEM, text, "out of memory");
	while ((u8)text.text[text.len - 1] <= ' ')
		text.len--;
	for (i = 0; i < text.len; i++)
		label[i] = (u8)text.text[i] < ' ' ? ' ' : text.text[i];
	c->accessor->label = label;
	return 0;
}

/* Takes "{FIELD, ...}". Each field is an expression whose root is the operand. */
static int compile_fields(struct kctf_compiler *c)
{
	struct kctf_accessor *whole = c->accessor, **link = &whole->fields;
	enum kctf_kind kind = kctf_kind_of(whole->result.type);
	bool is_foreign = c->is_foreign;
	unsigned int count = 0;
	int err;

	if (kind != KCTF_STRUCT && kind != KCTF_UNION && kind != KCTF_FORWARD)
		return kctf_scan_malformed(&c->scan, kind == KCTF_POINTER ?
					   "what comes before it is a pointer; use ->" :
					   "what comes before it is not a struct or union");
	c->is_field = true;
	c->has_fields = false;
	kctf_scan_char(&c->scan, '{');
	do {
		const char *start;

		kctf_scan_peek(&c->scan);
		start = c->scan.next;
		if (count++ == MAX_FIELDS)
			return kctf_refuse(c, -E2BIG, here(c), "too many fields");
		*link = kctf_start_part(c, here(c));
		if (!*link)
			return -ENOMEM;
		link = &c->accessor->next_field;
		kctf_set_operand(c, whole->result.type, true);
		c->is_foreign = is_foreign;
		/* The output writes ".pid", and so may the user. */
		kctf_scan_char(&c->scan, '.');
		err = compile_operand_and_operators(c) ?:
		      set_label(c, kctf_scan_since(&c->scan, start + (*start == '.')));
		if (err)
			return err;
	} while (kctf_scan_char(&c->scan, ','));
	return kctf_scan_char(&c->scan, '}') ? 0 : kctf_scan_malformed(&c->scan, "expected , or }");
}

static int start_from_root(struct kctf_compiler *c)
{
	struct kctf_type root = c->scope->root;

	if (!root.dict)
		return c->is_bound ? 0 : kctf_hold_scope(c);
	kctf_set_operand(c, root, true);
	c->operand->is_place = !c->operand->scalar.bits;
	/* The upper bits of a register that holds a narrow argument are undefined. */
	if (!c->operand->is_place && kctf_kind_of(root) != KCTF_POINTER)
		return kctf_add_hop(c, KCTF_HOP_NARROW, here(c));
	return 0;
}

/* Headers declare many arrays with no length, and there would be nothing to show of one. */
static int check_length(struct kctf_compiler *c, const char *expression)
{
	if (c->scope->root.dict || c->accessor->is_string || kctf_array_length(c->operand->type))
		return 0;
	return kctf_refuse(c, -ENODATA, kctf_scan_since(&c->scan, expression),
			   "the array's length is not recorded; add a range, such as [0..2]");
}

static int compile_bound(struct kctf_compiler *c, const struct kctf_late_bound *bound)
{
	int err;

	c->is_field = false;
	c->is_bound = true;
	c->is_untyped = false;
	c->scan.next = bound->text.text;
	*bound->link = kctf_start_part(c, bound->text);
	if (!*bound->link)
		return -ENOMEM;
	err = start_from_root(c) ?: compile_operand_and_operators(c);
	if (err)
		return err;
	kctf_scan_peek(&c->scan);
	if (c->scan.next != bound->text.text + bound->text.len)
		return kctf_scan_unexpected(&c->scan);
	if (!c->accessor->number.bits || kctf_kind_of(c->operand->type) == KCTF_POINTER)
		return kctf_refuse(c, -EINVAL, bound->text, "a range's bound must be an integer");
	return 0;
}

static int compile(struct kctf_compiler *c, const char *expression)
{
	int err = kctf_scan_start(&c->scan, expression) ?: start_from_root(c) ?:
		  compile_operand_and_operators(c);
	unsigned int i;

	if (!err && c->has_fields)
		err = compile_fields(c) ?: kctf_scan_end(&c->scan);
	else if (!err)
		err = kctf_scan_end(&c->scan) ?: check_length(c, expression);
	for (i = 0; !err && i < c->nr_bounds; i++)
		err = compile_bound(c, &c->bounds[i]);
	return err;
}

/*
 * @accessor starts zeroed, but for its target, and its first view if @scope has a root. Even after
 * a failure, the caller must release its views, and call kctf_free_parts().
 * May sleep.
 *
 * Return: 0, or an error that @blame explains.
 */
int kctf_compile_expression(struct kctf_accessor *accessor, const struct kctf_scope *scope,
			    const char *expression, struct kctf_blame *blame)
{
	struct kctf_compiler *c = kctf_zalloc(1, sizeof(*c));
	int err;

	if (!c) {
		*blame = (struct kctf_blame) { .reason = "out of memory" };
		return -ENOMEM;
	}
	c->scope = scope;
	c->target = accessor->target;
	c->first = accessor;
	c->accessor = accessor;
	c->operand = &accessor->result;
	err = compile(c, expression);
	if (err)
		*blame = (struct kctf_blame) {
			c->scan.culprit.text - expression, c->scan.culprit.len, c->scan.reason
		};
	kctf_free(c);
	return err;
}

/* Frees what the compiler linked to @accessor. Only the last part can have fields. */
void kctf_free_parts(struct kctf_accessor *accessor)
{
	struct kctf_accessor *part, *next;

	if (accessor->presence && accessor->target->release)
		accessor->target->release(accessor->presence);
	for (part = accessor; part; part = next) {
		next = part->next ?: part->fields ?: part->next_field;
		kctf_free(part->bounds[0]);
		kctf_free(part->bounds[1]);
		kctf_free(part->label);
		if (part != accessor)
			kctf_free(part);
	}
}
