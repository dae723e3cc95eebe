/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the parts of the compiler share. compile.c parses; the other files give meaning to
 * names, operators and calls. All of it may sleep. A function that fails has set the blame.
 */
#ifndef KCTF_COMPILER_H
#define KCTF_COMPILER_H

#include "value.h"

#define KCTF_MAX_PREFIXES 32

/* What waits for its operand. Those from KCTF_CONTAINER_OF on are calls. */
enum kctf_operator {
	KCTF_DEREFERENCE,
	KCTF_ADDRESS,
	KCTF_CAST,
	KCTF_PARENTHESIS,
	KCTF_CONTAINER_OF,
	KCTF_LIST,
	KCTF_HLIST,
	KCTF_EACH_CPU,
	KCTF_PER_CPU,
	KCTF_PER_CPU_PTR,
	KCTF_THIS_CPU_READ,
	KCTF_THIS_CPU_PTR,
	KCTF_USER_STRING,
	KCTF_NR_OPERATORS
};

struct kctf_prefix {
	enum kctf_operator kind;
	struct kctf_span text;
	struct kctf_type type;		/* of a cast */
};

#define KCTF_NO_CRASH "no CPU had crashed when this dump was made; name a task or a CPU"

/* What the operand lies in or points into. Few types say whether memory is per-CPU. */
enum kctf_region {
	KCTF_REGION_UNKNOWN,
	KCTF_REGION_GLOBAL,
	KCTF_REGION_PERCPU,
	KCTF_REGION_PERCPU_TARGET,	/* of a __percpu pointer, which may be NULL */
};

/* A constant, whose type is int or a wider one. */
struct kctf_integer {
	u64 value;
	struct kctf_scalar scalar;
};

/* What waits in a constant expression: a binary operator and its left side, or else @sign. */
struct kctf_pending {
	struct kctf_integer left;
	struct kctf_span text;
	enum kctf_arithmetic arithmetic;
	char sign;	/* one of "(-+~" */
};

/* A bound of a range that is no constant. It is compiled after the rest of the expression. */
struct kctf_late_bound {
	struct kctf_accessor **link;
	struct kctf_span text;
};

struct kctf_compiler {
	const struct kctf_scope *scope;
	const struct kctf_target *target;
	struct kctf_accessor *first;
	struct kctf_accessor *accessor;	/* the part or field that is being compiled */
	struct kctf_operand *operand;	/* what the expression so far denotes */
	enum kctf_region region;
	struct kctf_span variable;	/* that the region is of; or the operator that led there */
	bool is_untyped;		/* the operand is that variable, which has no type */
	bool is_from_current;
	bool is_foreign;		/* a user pointer in the operand may be another task's */
	bool has_fields;		/* the "{" of some fields is next */
	bool is_field;
	bool is_bound;
	char module[64];		/* whose presence the accessor has */
	unsigned int nr_loops;
	unsigned int nr_indexes;

	struct kctf_scan scan;
	unsigned int nr_prefixes;
	struct kctf_prefix prefixes[KCTF_MAX_PREFIXES];
	struct kctf_pending pending[KCTF_MAX_PREFIXES];
	unsigned int nr_bounds;
	struct kctf_late_bound bounds[2 * KCTF_MAX_LOOPS];
	char name[KCTF_MAX_QUERY];	/* part of the expression, terminated */
};

static inline int kctf_refuse(struct kctf_compiler *c, int err, struct kctf_span culprit,
			      const char *reason)
{
	return kctf_scan_fail(&c->scan, err, culprit, reason);
}

static inline int kctf_scan_closing(struct kctf_compiler *c)
{
	return kctf_scan_char(&c->scan, ')') ? 0 : kctf_scan_malformed(&c->scan, "expected )");
}

static inline char *kctf_copy_name(struct kctf_compiler *c, struct kctf_span span)
{
	memcpy(c->name, span.text, span.len);
	c->name[span.len] = '\0';
	return c->name;
}

static inline enum kctf_kind kctf_kind_of(struct kctf_type type)
{
	return kctf_type_kind(kctf_type_resolve(type));
}

static inline bool kctf_is_struct(struct kctf_type type, const char *tag)
{
	return kctf_kind_of(type) == KCTF_STRUCT &&
	       !strcmp(kctf_type_name(kctf_type_resolve(type)), tag);
}

/* operators.c */
void kctf_set_operand(struct kctf_compiler *c, struct kctf_type type, bool is_place);
struct kctf_accessor *kctf_start_part(struct kctf_compiler *c, struct kctf_span text);
int kctf_add_hop(struct kctf_compiler *c, enum kctf_hop_kind kind, struct kctf_span text);
int kctf_add_null_check(struct kctf_compiler *c, struct kctf_span text);
int kctf_add_loop(struct kctf_compiler *c, struct kctf_loop loop, struct kctf_span text);
int kctf_check_readable(struct kctf_compiler *c);
int kctf_take_address(struct kctf_compiler *c, struct kctf_span text);
int kctf_evaluate(struct kctf_compiler *c, struct kctf_span text);
int kctf_dereference(struct kctf_compiler *c, struct kctf_span text);
int kctf_apply_cast(struct kctf_compiler *c, const struct kctf_prefix *cast);
int kctf_refuse_member(struct kctf_compiler *c, int err, struct kctf_span text);
int kctf_enter_member(struct kctf_compiler *c);
int kctf_enter_element(struct kctf_compiler *c);

/* names.c */
int kctf_scan_until(struct kctf_compiler *c, char end, struct kctf_span *text);
int kctf_scan_type(struct kctf_compiler *c, char end, struct kctf_type *type);
int kctf_scan_constant(struct kctf_compiler *c, struct kctf_integer *constant);
int kctf_set_integer(struct kctf_compiler *c, struct kctf_scalar scalar, struct kctf_span text);
int kctf_scan_given_index(struct kctf_compiler *c, u64 *which);
int kctf_hold_scope(struct kctf_compiler *c);
bool kctf_global_is_next(struct kctf_compiler *c);
bool kctf_names_an_object(struct kctf_compiler *c, struct kctf_span word);
int kctf_enter_global(struct kctf_compiler *c);

/* arithmetic.c */
int kctf_scan_count(struct kctf_compiler *c, u64 *number);
int kctf_apply_arithmetic(struct kctf_compiler *c);

/* calls.c */
bool kctf_scan_call(struct kctf_compiler *c, enum kctf_operator *kind);
int kctf_apply_call(struct kctf_compiler *c, const struct kctf_prefix *call);

#endif /* KCTF_COMPILER_H */
