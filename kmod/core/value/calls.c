// SPDX-License-Identifier: GPL-2.0-or-later
/* The calls that an expression can make. The first argument of each is the operand. */

#include "compiler.h"

static const char *const call_names[KCTF_NR_OPERATORS] = {
	[KCTF_CONTAINER_OF] = "container_of",
	[KCTF_LIST] = "list",
	[KCTF_HLIST] = "hlist",
	[KCTF_EACH_CPU] = "each_cpu",
	[KCTF_PER_CPU] = "per_cpu",
	[KCTF_PER_CPU_PTR] = "per_cpu_ptr",
	[KCTF_THIS_CPU_READ] = "this_cpu_read",
	[KCTF_THIS_CPU_PTR] = "this_cpu_ptr",
	[KCTF_USER_STRING] = "user_string",
};

/* Takes the name of a call and its '(', if they are next. */
bool kctf_scan_call(struct kctf_compiler *c, enum kctf_operator *kind)
{
	struct kctf_scan after = c->scan;
	struct kctf_span word;

	if (!kctf_scan_word(&after, &word) || !kctf_scan_char(&after, '('))
		return false;
	for (*kind = KCTF_CONTAINER_OF; *kind < KCTF_NR_OPERATORS; ++*kind) {
		if (kctf_span_is(word, call_names[*kind])) {
			c->scan = after;
			return true;
		}
	}
	return false;
}

/* The ", TYPE, MEMBER)" that ends a call. */
struct container {
	struct kctf_type type;
	struct kctf_member member;
	struct kctf_span path;
};

static int scan_container(struct kctf_compiler *c, struct container *container)
{
	int err;

	if (!kctf_scan_char(&c->scan, ','))
		return kctf_scan_malformed(&c->scan, "expected ,");
	err = kctf_scan_type(c, ',', &container->type);
	if (err)
		return err;
	err = kctf_scan_until(c, ')', &container->path);
	if (err)
		return err;
	err = kctf_find_member(container->type, c->name, &container->member);
	return err ? kctf_refuse_member(c, err, container->path) : 0;
}

static int follow_pointer(struct kctf_compiler *c, struct kctf_span text)
{
	int err = kctf_evaluate(c, text);

	if (err)
		return err;
	if (kctf_kind_of(c->operand->type) != KCTF_POINTER)
		return kctf_refuse(c, -EINVAL, text, "its first argument is not a pointer");
	return kctf_dereference(c, text);
}

static noinline_for_stack int apply_container_of(struct kctf_compiler *c, struct kctf_span text)
{
	struct container container;
	int err = follow_pointer(c, text) ?: scan_container(c, &container);

	if (err)
		return err;
	if (container.member.is_bitfield ||
	    (kctf_kind_of(c->operand->type) != KCTF_VOID &&
	     !kctf_types_same(c->operand->type, container.member.type)))
		return kctf_refuse(c, -EINVAL, container.path,
				   "the pointer is not to this member's type");

	c->operand->offset -= container.member.bit_offset / 8;
	kctf_set_operand(c, container.type, true);
	return kctf_take_address(c, text);
}

static noinline_for_stack int apply_list(struct kctf_compiler *c, const struct kctf_prefix *call)
{
	static const char *const tags[][2] = {
		[KCTF_LOOP_LIST] = { "list_head", "list_head" },
		[KCTF_LOOP_HLIST] = { "hlist_head", "hlist_node" },
		[KCTF_LOOP_NULLS_HLIST] = { "hlist_nulls_head", "hlist_nulls_node" },
	};
	struct kctf_loop loop = { .kind = KCTF_LOOP_LIST };
	bool is_hlist = call->kind == KCTF_HLIST;
	struct container container;
	int err = 0;

	if (kctf_kind_of(c->operand->type) == KCTF_POINTER)
		err = kctf_dereference(c, call->text);
	err = err ?: kctf_check_readable(c) ?: scan_container(c, &container);
	if (err)
		return err;
	if (is_hlist)
		loop.kind = kctf_is_struct(container.member.type, tags[KCTF_LOOP_NULLS_HLIST][1]) ?
			    KCTF_LOOP_NULLS_HLIST : KCTF_LOOP_HLIST;
	if (!kctf_is_struct(container.member.type, tags[loop.kind][1]))
		return kctf_refuse(c, -EINVAL, container.path, is_hlist ?
				   "it is not a struct hlist_node" :
				   "it is not a struct list_head");
	/* A head whose type is not known has to be taken on trust. */
	if (!c->is_untyped && kctf_kind_of(c->operand->type) != KCTF_VOID &&
	    !kctf_is_struct(c->operand->type, tags[loop.kind][0]))
		return kctf_refuse(c, -EINVAL, call->text,
				   "its first argument is not the head of such a list");

	loop.size = container.member.bit_offset / 8;
	err = kctf_add_loop(c, loop, call->text);
	if (err)
		return err;
	c->is_foreign = true;
	kctf_set_operand(c, container.type, true);
	return kctf_take_address(c, call->text);
}

/* Makes the operand a per-CPU place, from which a CPU's offset leads to that CPU's copy. */
static int prepare_percpu(struct kctf_compiler *c, struct kctf_span text, bool is_pointer)
{
	int err = is_pointer ? follow_pointer(c, text) : 0;

	if (err)
		return err;
	if (c->target->next_cpu(c->target, 0) < 0)
		return kctf_refuse(c, -ENODATA, text, "the archive's symbols do not lead to the CPUs");
	if (!c->operand->is_place)
		return kctf_refuse(c, -EINVAL, text, "its operand has no address");
	if (c->region == KCTF_REGION_GLOBAL)
		return kctf_refuse(c, -EINVAL, c->variable,
				   "it is not per-CPU; if it points to per-CPU data, write *NAME");
	return c->region == KCTF_REGION_PERCPU ? 0 : kctf_add_null_check(c, text);
}

/* Takes ", CPU". */
static int move_to_cpu(struct kctf_compiler *c, struct kctf_span text)
{
	struct kctf_loop loop = { .kind = KCTF_LOOP_CPU_INDEX };
	const char *start;
	u64 cpu;
	int err;

	if (!kctf_scan_char(&c->scan, ','))
		return kctf_scan_malformed(&c->scan, "expected , and a CPU");
	if (kctf_scan_peek(&c->scan) == '?')
		return kctf_scan_given_index(c, &loop.first) ?: kctf_add_loop(c, loop, text);
	start = c->scan.next;
	err = kctf_scan_count(c, &cpu);
	if (err)
		return err;
	if (!kctf_cpu_exists(c->target, cpu))
		return kctf_refuse(c, -ERANGE, kctf_scan_since(&c->scan, start), "no such CPU");
	c->operand->offset += c->target->cpu_offset(c->target, cpu);
	return 0;
}

static int apply_percpu(struct kctf_compiler *c, const struct kctf_prefix *call)
{
	bool is_pointer = call->kind == KCTF_PER_CPU_PTR || call->kind == KCTF_THIS_CPU_PTR;
	int err = prepare_percpu(c, call->text, is_pointer);

	if (err)
		return err;
	if (call->kind == KCTF_EACH_CPU)
		err = kctf_add_loop(c, (struct kctf_loop) { .kind = KCTF_LOOP_EACH_CPU },
				    call->text);
	else if (call->kind == KCTF_PER_CPU || call->kind == KCTF_PER_CPU_PTR)
		err = move_to_cpu(c, call->text);
	else if (!c->target->this_cpu)
		err = kctf_refuse(c, -ENODATA, call->text, KCTF_NO_CRASH);
	else
		err = kctf_add_hop(c, KCTF_HOP_THIS_CPU, call->text);
	c->region = KCTF_REGION_UNKNOWN;
	if (!err && is_pointer)
		err = kctf_take_address(c, call->text);
	return err ?: kctf_scan_closing(c);
}

static int apply_user_string(struct kctf_compiler *c, struct kctf_span text)
{
	int err = kctf_evaluate(c, text) ?: kctf_scan_closing(c);

	if (err)
		return err;
	if (c->is_foreign)
		return kctf_refuse(c, -EINVAL, text,
				   "it reads the running task's memory, and this may be another's pointer");
	if (c->nr_prefixes || !strchr(",}", kctf_scan_peek(&c->scan)))
		return kctf_refuse(c, -EINVAL, text, "nothing more can be done with its result");
	c->accessor->is_user_string = true;
	return 0;
}

/* Takes the rest of the call, whose first argument has been compiled. */
int kctf_apply_call(struct kctf_compiler *c, const struct kctf_prefix *call)
{
	switch (call->kind) {
	case KCTF_CONTAINER_OF:
		return apply_container_of(c, call->text);
	case KCTF_LIST:
	case KCTF_HLIST:
		return apply_list(c, call);
	case KCTF_USER_STRING:
		return apply_user_string(c, call->text);
	default:
		return apply_percpu(c, call);
	}
}
