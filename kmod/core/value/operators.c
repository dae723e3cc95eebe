// SPDX-License-Identifier: GPL-2.0-or-later
/* What C's operators do to the operand, and the hops and loops that they need. */

#include "compiler.h"

static struct kctf_scalar scalar_of(struct kctf_type type)
{
	return kctf_scalar_of(KCTF_CONTEXT(type.dict), type);
}

static bool operand_has_mark(const struct kctf_compiler *c, enum kctf_mark mark)
{
	return kctf_type_has_mark(KCTF_CONTEXT(c->operand->type.dict), c->operand->type, mark);
}

/* Changes what the operand is. Its offset from the value of the last hop stays. */
void kctf_set_operand(struct kctf_compiler *c, struct kctf_type type, bool is_place)
{
	*c->operand = (struct kctf_operand) {
		.type = type,
		.offset = c->operand->offset,
		.scalar = scalar_of(type),
		.is_place = is_place,
	};
}

/* Goes on in a new accessor, which the caller must link to the others. Return: it, or NULL. */
struct kctf_accessor *kctf_start_part(struct kctf_compiler *c, struct kctf_span text)
{
	struct kctf_accessor *part = kctf_zalloc(1, sizeof(*part));

	if (!part) {
		kctf_refuse(c, -ENOMEM, text, "out of memory");
		return NULL;
	}
	part->target = c->target;
	part->presence = c->first->presence;
	c->accessor = part;
	c->operand = &part->result;
	c->region = KCTF_REGION_UNKNOWN;
	return part;
}

/* The hop takes over the operand's offset. */
int kctf_add_hop(struct kctf_compiler *c, enum kctf_hop_kind kind, struct kctf_span text)
{
	struct kctf_accessor *accessor = c->accessor;

	if (accessor->nr_hops == KCTF_MAX_HOPS)
		return kctf_refuse(c, -E2BIG, text, "too many pointers and casts");
	accessor->hops[accessor->nr_hops++] = (struct kctf_hop) {
		c->operand->offset, c->operand->scalar, kind
	};
	c->operand->offset = 0;
	return 0;
}

/* A CPU's offset would turn NULL into the address of other per-CPU data. */
int kctf_add_null_check(struct kctf_compiler *c, struct kctf_span text)
{
	u64 offset = c->operand->offset;
	int err;

	c->operand->offset = 0;
	err = kctf_add_hop(c, KCTF_HOP_NOT_NULL, text);
	c->operand->offset = offset;
	return err;
}

/* The operand becomes each item of the loop. Its type stays, for the caller to change. */
int kctf_add_loop(struct kctf_compiler *c, struct kctf_loop loop, struct kctf_span text)
{
	struct kctf_accessor *before = c->accessor;

	if (c->is_field)
		return kctf_refuse(c, -EINVAL, text, "it cannot be used within { }");
	if (c->is_bound)
		return kctf_refuse(c, -EINVAL, text, "it cannot be used in a range's bound");
	if (c->nr_loops++ == KCTF_MAX_LOOPS)
		return kctf_refuse(c, -E2BIG, text, "too many lists, ranges and indexes");
	before->loop = loop;
	before->next = kctf_start_part(c, text);
	if (!before->next)
		return -ENOMEM;
	*c->operand = before->result;
	c->operand->offset = 0;
	return 0;
}

/* A per-CPU variable's own address holds no CPU's value. */
int kctf_check_readable(struct kctf_compiler *c)
{
	if (c->region == KCTF_REGION_PERCPU && c->operand->is_place)
		return kctf_refuse(c, -EINVAL, c->variable,
				   "it is per-CPU; write per_cpu(NAME, CPU) or each_cpu(NAME)");
	if (c->region == KCTF_REGION_PERCPU_TARGET && c->operand->is_place)
		return kctf_refuse(c, -EINVAL, c->variable,
				   "the pointer is __percpu; write per_cpu_ptr(POINTER, CPU) or each_cpu(*POINTER)");
	return 0;
}

int kctf_take_address(struct kctf_compiler *c, struct kctf_span text)
{
	struct kctf_type pointer = c->operand->type;

	if (!c->operand->is_place || c->operand->is_bitfield)
		return kctf_refuse(c, c->operand->is_place ? -EDOM : -EINVAL, text,
				   "its operand has no address");
	if (pointer.rank || !++pointer.pointers)
		return kctf_refuse(c, -E2BIG, text, "the pointer's type cannot be expressed");
	pointer.symbol = 0;
	kctf_set_operand(c, pointer, false);
	c->operand->is_address = true;
	c->is_untyped = false;
	return 0;
}

static void unwrap(struct kctf_compiler *c)
{
	struct kctf_type type = c->operand->type;
	const char *name;

	if (kctf_unwrap(KCTF_CONTEXT(type.dict), &type, &name))
		kctf_set_operand(c, type, true);
}

/* Makes the operand a value, as C does: an array becomes a pointer to its start. */
int kctf_evaluate(struct kctf_compiler *c, struct kctf_span text)
{
	int err;

	if (operand_has_mark(c, KCTF_MARK_ROWS_LOST))
		return kctf_refuse(c, -EOVERFLOW, text, KCTF_LOST_ROWS);
	if (kctf_kind_of(c->operand->type) == KCTF_ARRAY) {
		kctf_type_target(kctf_type_resolve(c->operand->type), &c->operand->type);
		return kctf_take_address(c, text);
	}
	unwrap(c);
	if (!c->operand->scalar.bits)
		return kctf_refuse(c, -EINVAL, text, "its operand is not an integer or a pointer");
	if (!c->operand->is_place)
		return 0;
	err = kctf_check_readable(c) ?: kctf_add_hop(c, KCTF_HOP_LOAD, text);
	kctf_set_operand(c, c->operand->type, false);
	c->region = KCTF_REGION_UNKNOWN;
	if (operand_has_mark(c, KCTF_MARK_PERCPU)) {
		c->region = KCTF_REGION_PERCPU_TARGET;
		c->variable = text;
	}
	return err;
}

/* The operand is what a pointer has just led to. */
static bool may_be_another_task(const struct kctf_compiler *c)
{
	const struct kctf_accessor *accessor = c->accessor;

	if (kctf_is_struct(c->operand->type, "mm_struct"))
		return !c->is_from_current;
	return kctf_is_struct(c->operand->type, "task_struct") &&
	       !(accessor->nr_hops &&
		 accessor->hops[accessor->nr_hops - 1].kind == KCTF_HOP_CURRENT);
}

int kctf_dereference(struct kctf_compiler *c, struct kctf_span text)
{
	enum kctf_kind kind = kctf_kind_of(c->operand->type);
	struct kctf_type target;
	int err;

	if (operand_has_mark(c, KCTF_MARK_ROWS_LOST))
		return kctf_refuse(c, -EOVERFLOW, text, KCTF_LOST_ROWS);
	if (kind != KCTF_POINTER && kind != KCTF_ARRAY)
		return kctf_refuse(c, -EINVAL, text, "its operand is not a pointer or an array");
	kctf_type_target(kctf_type_resolve(c->operand->type), &target);
	err = kind == KCTF_POINTER ? kctf_evaluate(c, text) : 0;
	kctf_set_operand(c, target, true);
	c->is_foreign |= may_be_another_task(c);
	return err;
}

int kctf_apply_cast(struct kctf_compiler *c, const struct kctf_prefix *cast)
{
	int err = kctf_evaluate(c, cast->text);

	if (err)
		return err;
	if (kctf_type_encoding(cast->type) == KCTF_BOOL || !scalar_of(cast->type).bits)
		return kctf_refuse(c, -EINVAL, cast->text,
				   "a cast must be to a number or a pointer");
	kctf_set_operand(c, cast->type, false);
	if (kctf_kind_of(cast->type) == KCTF_POINTER)
		return 0;
	return kctf_add_hop(c, KCTF_HOP_NARROW, cast->text);
}

int kctf_refuse_member(struct kctf_compiler *c, int err, struct kctf_span text)
{
	if (err == -E2BIG)
		return kctf_refuse(c, err, text, KCTF_TOO_COMPLEX);
	if (err == -EOVERFLOW)
		return kctf_refuse(c, err, text, KCTF_LOST_LAYOUT);
	if (err == -ENODATA)
		return kctf_refuse(c, err, text,
				   "its struct is incomplete here; cast to MODULE:NAME");
	return kctf_refuse(c, err, text, err == -ENOENT ? "no such member" :
			   err == -ERANGE ? "index outside the array" :
			   "not a member of a struct or union");
}

int kctf_enter_member(struct kctf_compiler *c)
{
	u32 holder = kctf_type_record_id(kctf_type_resolve(c->operand->type));
	struct kctf_member member;
	struct kctf_span name;
	int err;

	if (!kctf_scan_word(&c->scan, &name))
		return kctf_scan_malformed(&c->scan, "expected a member's name");
	if (kctf_kind_of(c->operand->type) == KCTF_POINTER)
		return kctf_refuse(c, -EINVAL, name, "what comes before it is a pointer; use ->");
	err = kctf_find_member(c->operand->type, kctf_copy_name(c, name), &member);
	if (err)
		return kctf_refuse_member(c, err, name);

	kctf_set_operand(c, member.type, true);
	c->operand->name = member.name;
	c->operand->holder = holder;
	c->operand->offset += member.bit_offset / 8;
	c->operand->is_bitfield = member.is_bitfield;
	if (!member.is_bitfield)
		return member.bit_offset % 8 ?
		       kctf_refuse(c, -EDOM, name, "its width is not known") : 0;
	if (!member.bit_size || member.bit_size > 64)
		return kctf_refuse(c, -EOPNOTSUPP, name, "the bit-field is wider than 64 bits");
	c->operand->scalar.bit_offset = member.bit_offset % 8;
	c->operand->scalar.bits = member.bit_size;
	c->operand->scalar.is_signed = kctf_type_encoding(member.type) & KCTF_SIGNED;
	return 0;
}

static bool scan_dots(struct kctf_scan *scan)
{
	if (kctf_scan_peek(scan) != '.' || scan->next[1] != '.')
		return false;
	scan->next += 2;
	return true;
}

/* Return: the ".." or "]" that ends the index at @text, or else the end of the text. */
static const char *end_of_index(const char *text)
{
	unsigned int depth = 0;

	for (; *text && (depth || (*text != ']' && strncmp(text, "..", 2))); text++)
		depth += (*text == '[') - (*text == ']');
	return text;
}

/* Takes a range's bound. One that is no constant leaves @index alone, and is compiled later. */
static int scan_bound(struct kctf_compiler *c, unsigned int which, u64 *index)
{
	const char *start = c->scan.next, *end = end_of_index(start);
	struct kctf_scan first = { start + strspn(start, " (") };
	struct kctf_span word;
	/* As for an operand, a member or a variable hides a constant. */
	int err = kctf_scan_word(&first, &word) && kctf_names_an_object(c, word) ? -ENOENT :
		  kctf_scan_count(c, index);

	if (err != -ENOENT && err != -EINVAL)
		return err;
	/* kctf_add_loop() refuses the range in these cases. */
	if (!c->is_field && !c->is_bound && c->nr_loops < KCTF_MAX_LOOPS)
		c->bounds[c->nr_bounds++] = (struct kctf_late_bound) {
			&c->accessor->bounds[which], { start, end - start }
		};
	c->scan.next = end;
	return 0;
}

/* Takes "N", or "FIRST..LAST" with either end left out. @length is 0 or less if it is not known. */
static int scan_bounds(struct kctf_compiler *c, s64 length, struct kctf_loop *loop, bool *is_loop)
{
	int err = 0;

	*is_loop = *end_of_index(c->scan.next) == '.';
	if (kctf_scan_peek(&c->scan) != '.')
		err = *is_loop ? scan_bound(c, 0, &loop->first) : kctf_scan_count(c, &loop->first);
	loop->last = loop->first;
	if (err || !*is_loop)
		return err;
	if (!scan_dots(&c->scan))
		return kctf_scan_malformed(&c->scan, "expected ..");
	if (kctf_scan_peek(&c->scan) != ']')
		return scan_bound(c, 1, &loop->last);
	if (length <= 0)
		return kctf_scan_malformed(&c->scan,
					   "the length is not known; give the last index");
	loop->last = length - 1;
	return 0;
}

/* Takes what follows a '['. */
static int scan_subscript(struct kctf_compiler *c, s64 length, struct kctf_loop *loop,
			  bool *is_loop)
{
	int err;

	if (kctf_scan_peek(&c->scan) == '?') {
		loop->kind = KCTF_LOOP_INDEX;
		*is_loop = true;
		err = kctf_scan_given_index(c, &loop->first);
	} else {
		err = scan_bounds(c, length, loop, is_loop);
	}
	if (!err && !kctf_scan_char(&c->scan, ']'))
		return kctf_scan_malformed(&c->scan, "expected ]");
	return err;
}

int kctf_enter_element(struct kctf_compiler *c)
{
	s64 length = kctf_array_length(c->operand->type), size;
	struct kctf_loop loop = { .kind = KCTF_LOOP_RANGE };
	const char *start = c->scan.next - 1;
	enum kctf_region region;
	struct kctf_span text;
	bool is_loop = false;
	int err;

	err = scan_subscript(c, length, &loop, &is_loop);
	if (err)
		return err;
	text = kctf_scan_since(&c->scan, start);
	err = kctf_dereference(c, text);
	if (err)
		return err;
	size = kctf_type_size(c->operand->type);
	if (size < 0)
		return kctf_refuse(c, size, text, size == -EOVERFLOW ? KCTF_LOST_LAYOUT :
				   "the elements have an incomplete type");
	loop.size = size;
	loop.highest = length > 0 ? length - 1 : div64_u64(S64_MAX, size ?: 1);
	if (loop.kind == KCTF_LOOP_RANGE && max(loop.first, loop.last) > loop.highest)
		return kctf_refuse(c, -ERANGE, text, "index outside the array");
	if (loop.kind == KCTF_LOOP_RANGE && loop.first > loop.last)
		return kctf_refuse(c, -ERANGE, text, "the range runs backwards");

	if (!is_loop) {
		c->operand->offset += loop.first * loop.size;
		return 0;
	}
	region = c->region;
	if (region == KCTF_REGION_PERCPU_TARGET)
		err = kctf_add_null_check(c, text);
	err = err ?: kctf_add_loop(c, loop, text);
	c->region = region;
	return err;
}
