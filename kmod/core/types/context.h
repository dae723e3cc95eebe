/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A context is what one call works in: a view, and the meter that counts its work.
 *
 * A function of the public API makes one on its stack, and hands it down. Nothing that a
 * call returns points to its context: a struct kctf_type points to the view itself.
 */
#ifndef KCTF_CONTEXT_H
#define KCTF_CONTEXT_H

#include "view.h"

struct kctf_context {
	const struct kctf_dict *view;	/* NULL if the call is about a zeroed type */
	struct kctf_meter *meter;
};

/* Each of these gives a pointer to a new context, which lasts to the end of the block. */
#define KCTF_CONTEXT_WITH(view, work, may_sleep) \
	(&(const struct kctf_context) { view, &(struct kctf_meter) { work, may_sleep } })
#define KCTF_CONTEXT(view)		KCTF_CONTEXT_WITH(view, kctf_work_limit(), false)
#define KCTF_SLEEPING_CONTEXT(view)	KCTF_CONTEXT_WITH(view, KCTF_MAX_WORK, true)
/* For a caller that can be preempted, and that bounds its own loops. */
#define KCTF_UNLIMITED_CONTEXT(view)	KCTF_CONTEXT_WITH(view, S64_MAX, false)

static inline void kctf_charge(const struct kctf_context *ctx, u64 work)
{
	ctx->meter->work_left -= work;
}

static inline bool kctf_out_of_work(const struct kctf_context *ctx)
{
	return ctx->meter->work_left < 0;
}

/*
 * Once the work has run out, lookups find nothing and comparisons fail, whatever the truth
 * is. So a result that may depend on them goes through this before a user sees it.
 */
static inline s64 kctf_result_or_e2big(const struct kctf_context *ctx, s64 result)
{
	return kctf_out_of_work(ctx) ? -E2BIG : result;
}

/*
 * Every long loop asks this on each turn, and fails with -E2BIG if it is true.
 *
 * Return: whether the work has run out, or the task has been killed.
 */
static inline bool kctf_must_stop(const struct kctf_context *ctx)
{
	return kctf_out_of_work(ctx) || (ctx->meter->may_sleep && kctf_yield());
}

static inline const struct kctf_record *kctf_id_record(const struct kctf_context *ctx, u32 id)
{
	if (!id)
		return &kctf_no_record;
	kctf_charge(ctx, 1);
	return kctf_record_at(&kctf_id_dict(ctx->view, id)->records, id & KCTF_ID_INDEX);
}

static inline enum kctf_record_kind kctf_id_kind(const struct kctf_context *ctx, u32 id)
{
	return kctf_record_kind(kctf_id_record(ctx, id));
}

/* How many members, enumerators or parameters the type has. */
static inline u32 kctf_id_count(const struct kctf_context *ctx, u32 id)
{
	return kctf_record_count(kctf_id_record(ctx, id));
}

/* A string of the dict that holds @id. */
static inline const char *kctf_id_string(const struct kctf_context *ctx, u32 id, u32 offset)
{
	return kctf_id_dict(ctx->view, id)->records.strings + offset;
}

static inline const char *kctf_id_name(const struct kctf_context *ctx, u32 id)
{
	return kctf_id_string(ctx, id, kctf_id_record(ctx, id)->name);
}

/* @id is a volatile record. */
static inline bool kctf_id_is_atomic(const struct kctf_context *ctx, u32 id)
{
	return !strcmp(kctf_id_name(ctx, id), KCTF_ATOMIC_NAME);
}

/* What a pointer, alias, array or slice refers to, or a function returns. */
static inline u32 kctf_id_target(const struct kctf_context *ctx, u32 id)
{
	const struct kctf_record *record = kctf_id_record(ctx, id);
	enum kctf_record_kind kind = kctf_record_kind(record);
	const u32 *words = kctf_record_data(record);

	if (kind == KCTF_K_ARRAY || kind == KCTF_K_SLICE)
		return kctf_id_from_stored(id, words[0]);
	return kctf_id_from_stored(id, record->type);
}

/* Looks through typedefs and qualifiers. */
static inline u32 kctf_id_unalias(const struct kctf_context *ctx, u32 id)
{
	const struct kctf_record *record;

	while (record = kctf_id_record(ctx, id), kctf_kind_is_alias(kctf_record_kind(record)))
		id = kctf_id_from_stored(id, record->type);
	return id;
}

#endif /* KCTF_CONTEXT_H */
