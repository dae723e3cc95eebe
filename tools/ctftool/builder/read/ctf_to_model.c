// SPDX-License-Identifier: GPL-2.0-or-later
/* Converts each kind of CTF record to its BTF form. */

#include "ctf_to_model.h"

#define MAX_BTF_COUNT		0xffff
/* In a struct with a bit-field, every member's offset must fit in this. */
#define MAX_BTF_BITFIELD_OFFSET	0xffffff

struct pending_symbol {
	const char *name;
	u32 btf_type;
	bool may_merge;
	bool is_percpu;
};

void converter_start(struct converter *converter, struct btf *btf,
		     const struct kctf_context *ctx, const char *path)
{
	*converter = (struct converter) {
		.btf = btf,
		.ctx = ctx,
		.path = path,
		.btf_ids = g_new0(u32, kctf_nr_ordinals(ctx->view)),
		.queue = g_array_new(FALSE, FALSE, sizeof(u32)),
		.first_btf_id = btf__type_cnt(btf),
		.symbols = g_array_new(FALSE, FALSE, sizeof(struct pending_symbol)),
	};
}

/* Queues type @id, and so all that it refers to. Return: its BTF ID. */
u32 converter_add_type(struct converter *converter, u32 id)
{
	const struct kctf_context *ctx = converter->ctx;
	u32 *btf_id;

	/* BTF gives the width in the member. */
	while (kctf_id_kind(ctx, id) == KCTF_K_SLICE)
		id = kctf_id_target(ctx, id);
	if (!id || (kctf_id_kind(ctx, id) == KCTF_K_INTEGER && kctf_id_size(ctx, id) < 0))
		return 0;

	btf_id = &converter->btf_ids[kctf_id_ordinal(ctx->view, id)];
	if (!*btf_id) {
		*btf_id = converter->first_btf_id + converter->queue->len;
		g_array_append_val(converter->queue, id);
	}
	return *btf_id;
}

void converter_add_symbol(struct converter *converter, const char *name, u32 type,
			  struct elf_symbol linked)
{
	struct pending_symbol symbol = {
		.name = name,
		.btf_type = converter_add_type(converter, type),
		.may_merge = linked.linkage == LINKAGE_ABSENT &&
			     kctf_id_kind(converter->ctx, type) == KCTF_K_FUNCTION,
		.is_percpu = linked.is_percpu,
	};

	g_array_append_val(converter->symbols, symbol);
}

static int convert_integer(struct converter *converter, u32 id)
{
	const struct kctf_record *record = kctf_id_record(converter->ctx, id);
	u32 format = KCTF_ENCODING_FORMAT(*(const u32 *)kctf_record_data(record));
	int encoding = 0;

	if (format & KCTF_INT_BOOL)
		encoding = BTF_INT_BOOL;
	else if (format & KCTF_INT_SIGNED)
		encoding = BTF_INT_SIGNED;
	return btf__add_int(converter->btf, kctf_id_name(converter->ctx, id), record->size,
			    encoding);
}

static int convert_float(struct converter *converter, u32 id)
{
	int added = btf__add_float(converter->btf, kctf_id_name(converter->ctx, id), 4);

	/* libbpf refuses the size of a complex long double, but carries it. */
	if (added > 0)
		((struct btf_type *)btf__type_by_id(converter->btf, added))->size =
			kctf_id_size(converter->ctx, id);
	return added;
}

static int convert_aggregate(struct converter *converter, u32 id)
{
	const struct kctf_context *ctx = converter->ctx;
	u64 size = kctf_record_size(kctf_id_record(ctx, id));
	u64 limit = U32_MAX, last_offset = 0;
	struct kctf_cursor at = { .id = id };
	int err;

	if (size > U32_MAX)
		return -E2BIG;
	if (kctf_id_kind(ctx, id) == KCTF_K_UNION)
		err = btf__add_union(converter->btf, kctf_id_name(ctx, id), size);
	else
		err = btf__add_struct(converter->btf, kctf_id_name(ctx, id), size);

	for (; err >= 0 && at.position < kctf_id_count(ctx, id); at.position++) {
		struct kctf_placement member = kctf_member_placement(ctx, at);

		if (member.is_bitfield)
			limit = MAX_BTF_BITFIELD_OFFSET;
		last_offset = max(last_offset, member.bit_offset);
		if (last_offset > limit)
			return -E2BIG;
		err = btf__add_field(converter->btf, kctf_member_name(ctx, at),
				     converter_add_type(converter, member.type),
				     member.bit_offset, member.bits);
	}
	return err;
}

static int convert_enum(struct converter *converter, u32 id)
{
	const struct kctf_context *ctx = converter->ctx;
	u32 i, count = kctf_id_count(ctx, id);
	int err;

	err = btf__add_enum(converter->btf, kctf_id_name(ctx, id), kctf_id_size(ctx, id));
	if (err >= 0 && !count)
		return btf__add_enum_value(converter->btf, NO_ENUMERATOR_NAME, 0);
	for (i = 0; err >= 0 && i < count; i++)
		err = btf__add_enum_value(converter->btf, kctf_enumerator_name(ctx, id, i),
					  kctf_enumerator_value(ctx, id, i));
	return err;
}

static int convert_function(struct converter *converter, u32 id, u32 returned)
{
	const struct kctf_record *record = kctf_id_record(converter->ctx, id);
	const u32 *parameters = kctf_record_data(record);
	int err = btf__add_func_proto(converter->btf, returned);
	u32 i;

	for (i = 0; err >= 0 && i < kctf_record_count(record); i++) {
		u32 type = converter_add_type(converter, kctf_id_from_stored(id, parameters[i]));

		err = btf__add_func_param(converter->btf, NULL, type);
	}
	return err;
}

static int convert_forward(struct converter *converter, u32 id)
{
	enum kctf_record_kind kind = kctf_forward_kind(kctf_id_record(converter->ctx, id));

	return btf__add_fwd(converter->btf, kctf_id_name(converter->ctx, id),
			    kind == KCTF_K_ENUM ? BTF_FWD_ENUM :
			    kind == KCTF_K_UNION ? BTF_FWD_UNION : BTF_FWD_STRUCT);
}

static int convert_reference(struct converter *converter, u32 id)
{
	const struct kctf_context *ctx = converter->ctx;
	const struct kctf_array *array = kctf_record_data(kctf_id_record(ctx, id));
	u32 target = converter_add_type(converter, kctf_id_target(ctx, id));
	struct btf *btf = converter->btf;

	switch (kctf_id_kind(ctx, id)) {
	case KCTF_K_POINTER:
		return btf__add_ptr(btf, target);
	case KCTF_K_ARRAY:
		/* No query sees the index type, so it must not keep arrays apart. */
		return btf__add_array(btf, 0, target, array->length);
	case KCTF_K_FUNCTION:
		return convert_function(converter, id, target);
	case KCTF_K_TYPEDEF:
		return btf__add_typedef(btf, kctf_id_name(ctx, id), target);
	case KCTF_K_VOLATILE:
		return btf__add_volatile(btf, target);
	case KCTF_K_CONST:
		return btf__add_const(btf, target);
	default:
		return btf__add_restrict(btf, target);
	}
}

static int convert_type(struct converter *converter, u32 id)
{
	enum kctf_record_kind kind = kctf_id_kind(converter->ctx, id);

	if (kctf_id_count(converter->ctx, id) > MAX_BTF_COUNT)
		return -E2BIG;
	switch (kind) {
	case KCTF_K_UNKNOWN:
		return btf__add_fwd(converter->btf, UNKNOWN_TYPE_NAME, BTF_FWD_STRUCT);
	case KCTF_K_INTEGER:
		return convert_integer(converter, id);
	case KCTF_K_FLOAT:
		return convert_float(converter, id);
	case KCTF_K_STRUCT:
	case KCTF_K_UNION:
		return convert_aggregate(converter, id);
	case KCTF_K_ENUM:
		return convert_enum(converter, id);
	case KCTF_K_FORWARD:
		return convert_forward(converter, id);
	default:
		return convert_reference(converter, id);
	}
}

/*
 * libbpf merges a module's function into vmlinux's of the same name and type, but
 * never a variable. So a function that the module really has goes as a variable.
 */
static int convert_symbol(struct btf *btf, const struct pending_symbol *symbol)
{
	int id;

	if (symbol->may_merge)
		return btf__add_func(btf, symbol->name, BTF_FUNC_STATIC, symbol->btf_type);
	id = btf__add_var(btf, symbol->name, BTF_VAR_STATIC, symbol->btf_type);
	if (id > 0 && symbol->is_percpu)
		model_mark_percpu(btf, id);
	return id;
}

/* Converts all that was queued, and frees the converter's own memory. */
void converter_finish(struct converter *converter)
{
	u32 i;

	for (i = 0; i < converter->queue->len; i++) {
		u32 id = g_array_index(converter->queue, u32, i);
		int err = convert_type(converter, id);

		if (err < 0)
			die("%s: cannot merge type %#x (%s): %s", converter->path, id,
			    kctf_id_name(converter->ctx, id),
			    err == -E2BIG ? "it is too large for libbpf" : strerror(-err));
	}
	for (i = 0; i < converter->symbols->len; i++) {
		const struct pending_symbol *symbol =
			&g_array_index(converter->symbols, struct pending_symbol, i);
		int err = convert_symbol(converter->btf, symbol);

		if (err < 0)
			die("%s: cannot merge symbol %s: %s", converter->path, symbol->name,
			    strerror(-err));
	}

	g_free(converter->btf_ids);
	g_array_unref(converter->queue);
	g_array_unref(converter->symbols);
}
