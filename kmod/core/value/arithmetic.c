// SPDX-License-Identifier: GPL-2.0-or-later
/* C's integer operators, whose right side must be constant. Types and precedence are C's. */

#include "compiler.h"

static const struct {
	char text[3];
	u8 precedence;
} operators[] = {
	[KCTF_MULTIPLY] = { "*", 6 }, [KCTF_DIVIDE] = { "/", 6 }, [KCTF_REMAINDER] = { "%", 6 },
	[KCTF_ADD] = { "+", 5 }, [KCTF_SUBTRACT] = { "-", 5 },
	[KCTF_SHIFT_LEFT] = { "<<", 4 }, [KCTF_SHIFT_RIGHT] = { ">>", 4 },
	[KCTF_AND] = { "&", 3 }, [KCTF_XOR] = { "^", 2 }, [KCTF_OR] = { "|", 1 },
};

/* Finds the operator that is next, but does not take it. Return: its precedence, or 0 if none is. */
static unsigned int peek_operator(struct kctf_scan *scan, struct kctf_pending *found)
{
	unsigned int i;

	kctf_scan_peek(scan);
	for (i = 0; i < ARRAY_SIZE(operators); i++) {
		size_t len = strlen(operators[i].text);

		/* "&&", "--" and "->" are other things. */
		if (strncmp(scan->next, operators[i].text, len) || scan->next[len] == '>' ||
		    scan->next[len] == *scan->next)
			continue;
		*found = (struct kctf_pending) { .text = { scan->next, len }, .arithmetic = i };
		return operators[i].precedence;
	}
	return 0;
}

/* Gives the left side of @pending and @right the type in which the operator works. */
static int convert(struct kctf_compiler *c, struct kctf_pending *pending, struct kctf_integer *right)
{
	enum kctf_arithmetic arithmetic = pending->arithmetic;
	struct kctf_scalar *common = &pending->left.scalar;

	if (common->bits < 32)
		*common = (struct kctf_scalar) { .bits = 32, .is_signed = true };
	if (arithmetic == KCTF_SHIFT_LEFT || arithmetic == KCTF_SHIFT_RIGHT)
		return right->value < common->bits ? 0 :
		       kctf_refuse(c, -ERANGE, pending->text, "the shift is as wide as its operand, or negative");
	if (right->scalar.bits > common->bits)
		*common = right->scalar;
	else if (right->scalar.bits == common->bits)
		common->is_signed &= right->scalar.is_signed;
	pending->left.value = kctf_narrow(*common, pending->left.value);
	right->value = kctf_narrow(*common, right->value);
	if (!right->value && (arithmetic == KCTF_DIVIDE || arithmetic == KCTF_REMAINDER))
		return kctf_refuse(c, -ERANGE, pending->text, "division by zero");
	return 0;
}

/* @right becomes the result. */
static int fold(struct kctf_compiler *c, struct kctf_pending *pending, struct kctf_integer *right)
{
	int err = pending->sign ? 0 : convert(c, pending, right);

	if (err || pending->sign == '+')
		return err;
	if (pending->sign)
		right->value = kctf_narrow(right->scalar, ~right->value + (pending->sign == '-'));
	else
		*right = (struct kctf_integer) {
			kctf_calculate(pending->arithmetic, pending->left.scalar, pending->left.value,
				       right->value), pending->left.scalar,
		};
	return 0;
}

static bool binds_before(const struct kctf_pending *pending, unsigned int precedence)
{
	return pending->sign ? pending->sign != '(' :
			       operators[pending->arithmetic].precedence >= precedence;
}

/* Takes a constant expression, as far as its operators bind more tightly than @floor. */
static noinline_for_stack int scan_expression(struct kctf_compiler *c, unsigned int floor,
					      struct kctf_integer *result)
{
	struct kctf_pending *top = c->pending;	/* the first that is free */
	bool has_operand = false;
	int err = 0;

	while (!err) {
		char next = kctf_scan_peek(&c->scan);
		struct kctf_pending found = { .text = { c->scan.next, 1 }, .sign = next };
		unsigned int precedence = has_operand ? peek_operator(&c->scan, &found) : 0;

		if (!has_operand && (!next || !strchr("(-+~", next))) {
			err = kctf_yield() ? kctf_refuse(c, -EINTR, found.text, KCTF_KILLED) :
					     kctf_scan_constant(c, result);
			has_operand = true;
		} else if (has_operand && top > c->pending && binds_before(top - 1, precedence)) {
			err = fold(c, --top, result);
		} else if (has_operand && top == c->pending && precedence <= floor) {
			break;
		} else if (has_operand && !precedence) {
			top--;
			err = kctf_scan_closing(c);
		} else if (top == c->pending + ARRAY_SIZE(c->pending)) {
			err = kctf_refuse(c, -E2BIG, found.text, "too many operators");
		} else {
			found.left = *result;
			*top++ = found;
			c->scan.next += found.text.len;
			has_operand = false;
		}
	}
	return err;
}

/* Takes an index or a CPU. */
int kctf_scan_count(struct kctf_compiler *c, u64 *number)
{
	struct kctf_integer count = {};
	const char *start;
	int err;

	kctf_scan_peek(&c->scan);
	start = c->scan.next;
	err = scan_expression(c, 0, &count);
	if (err)
		return err;
	if (count.scalar.is_signed && (s64)count.value < 0)
		return kctf_refuse(c, -ERANGE, kctf_scan_since(&c->scan, start),
				   "the constant is negative");
	*number = count.value;
	return 0;
}

static int move_pointer(struct kctf_compiler *c, const struct kctf_pending *pending, u64 count)
{
	struct kctf_type target;
	s64 size;

	if (pending->arithmetic != KCTF_ADD && pending->arithmetic != KCTF_SUBTRACT)
		return kctf_refuse(c, -EINVAL, pending->text,
				   "its operand is a pointer; cast it to unsigned long");
	kctf_type_target(kctf_type_resolve(c->operand->type), &target);
	size = kctf_kind_of(target) == KCTF_VOID ? 1 : kctf_type_size(target);
	if (size < 0)
		return kctf_refuse(c, size, pending->text, "what it points to has no known size");
	c->operand->offset += (pending->arithmetic == KCTF_ADD ? count : -count) * size;
	kctf_set_operand(c, c->operand->type, false);
	c->operand->is_address = true;
	return 0;
}

static int apply(struct kctf_compiler *c, struct kctf_pending *pending, struct kctf_integer right)
{
	/* As in C, a bit-field of up to 32 bits goes by its width, whatever it was declared as. */
	u8 width = c->operand->is_bitfield ? c->operand->scalar.bits : 64;
	struct kctf_accessor *accessor = c->accessor;
	int err = kctf_evaluate(c, pending->text);

	if (err)
		return err;
	if (kctf_kind_of(c->operand->type) == KCTF_POINTER)
		return move_pointer(c, pending, right.value);
	pending->left.scalar = c->operand->scalar;
	if (width <= 32)
		pending->left.scalar.bits = width;
	err = convert(c, pending, &right) ?: kctf_set_integer(c, pending->left.scalar, pending->text) ?:
	      kctf_add_hop(c, KCTF_HOP_NARROW, pending->text);
	if (err)
		return err;
	c->operand->offset = right.value;
	err = kctf_add_hop(c, KCTF_HOP_CALCULATE, pending->text);
	if (!err)
		accessor->hops[accessor->nr_hops - 1].arithmetic = pending->arithmetic;
	return err;
}

/* Takes any operators and constants that follow the operand. */
int kctf_apply_arithmetic(struct kctf_compiler *c)
{
	struct kctf_integer right = {};
	struct kctf_pending pending;
	unsigned int precedence;
	int err = 0;

	while (!err && (precedence = peek_operator(&c->scan, &pending))) {
		c->scan.next += pending.text.len;
		err = scan_expression(c, precedence, &right);
		if (err == -ENOENT)
			c->scan.reason = "no such enumerator or macro; an operator's right side must be constant";
		err = err ?: apply(c, &pending, right);
	}
	return err;
}
