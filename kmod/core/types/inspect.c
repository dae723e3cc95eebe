// SPDX-License-Identifier: GPL-2.0-or-later
/* The public API's simple questions about one type. A zeroed type is of unknown kind. */

#include "sites.h"
#include "type.h"

/* A slice only gives a member its width, so the API never shows one. */
static struct kctf_type unsliced(const struct kctf_context *ctx, u32 id)
{
	while (kctf_id_kind(ctx, id) == KCTF_K_SLICE)
		id = kctf_id_target(ctx, id);
	return kctf_type_of(ctx, id);
}

enum kctf_kind __kctf_type_kind(const struct kctf_context *ctx, struct kctf_type type)
{
	static const u8 kinds[KCTF_NR_KINDS] = {
		[KCTF_K_INTEGER] = KCTF_INTEGER, [KCTF_K_FLOAT] = KCTF_FLOAT,
		[KCTF_K_POINTER] = KCTF_POINTER, [KCTF_K_ARRAY] = KCTF_ARRAY,
		[KCTF_K_FUNCTION] = KCTF_FUNCTION, [KCTF_K_STRUCT] = KCTF_STRUCT,
		[KCTF_K_UNION] = KCTF_UNION, [KCTF_K_ENUM] = KCTF_ENUM,
		[KCTF_K_FORWARD] = KCTF_FORWARD, [KCTF_K_TYPEDEF] = KCTF_TYPEDEF,
		[KCTF_K_VOLATILE] = KCTF_VOLATILE, [KCTF_K_CONST] = KCTF_CONST,
		[KCTF_K_RESTRICT] = KCTF_RESTRICT,
	};
	const struct kctf_record *record = kctf_id_record(ctx, type.id);

	if (kctf_type_is_synthetic(&type))
		return type.rank ? KCTF_ARRAY : KCTF_POINTER;
	if (kctf_record_kind(record) == KCTF_K_INTEGER && !record->size)
		return KCTF_VOID;
	if (kctf_record_kind(record) == KCTF_K_VOLATILE && kctf_id_is_atomic(ctx, type.id))
		return KCTF_ATOMIC;
	return kinds[kctf_record_kind(record)];
}

enum kctf_kind kctf_type_kind(struct kctf_type type)
{
	return __kctf_type_kind(KCTF_CONTEXT(type.dict), type);
}
EXPORT_SYMBOL_GPL(kctf_type_kind);

const char *kctf_type_name(struct kctf_type type)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(type.dict);
	enum kctf_kind kind = __kctf_type_kind(ctx, type);

	/* GCC names a function's type after the function. */
	if (!kctf_type_record_id(type) || kind == KCTF_FUNCTION || kind == KCTF_ATOMIC)
		return "";
	return kctf_id_name(ctx, type.id);
}
EXPORT_SYMBOL_GPL(kctf_type_name);

struct kctf_type __kctf_type_resolve(const struct kctf_context *ctx, struct kctf_type type)
{
	if (kctf_type_is_synthetic(&type))
		return type;
	type.id = kctf_id_resolve(ctx, type.id);
	while (kctf_id_kind(ctx, type.id) == KCTF_K_SLICE)
		type.id = kctf_id_resolve(ctx, kctf_id_target(ctx, type.id));
	return type;
}

struct kctf_type kctf_type_resolve(struct kctf_type type)
{
	return __kctf_type_resolve(KCTF_CONTEXT(type.dict), type);
}
EXPORT_SYMBOL_GPL(kctf_type_resolve);

int __kctf_type_target(const struct kctf_context *ctx, struct kctf_type type,
		       struct kctf_type *target)
{
	enum kctf_kind kind = __kctf_type_kind(ctx, type);
	u64 length;

	if (type.rank)
		kctf_type_enter_array(ctx, &type, &length);
	else if (type.pointers)
		type.pointers--;
	else if (kind == KCTF_POINTER || kind == KCTF_ARRAY || kind == KCTF_FUNCTION ||
		 kind == KCTF_TYPEDEF || kctf_is_qualifier(kind))
		type = unsliced(ctx, kctf_id_target(ctx, type.id));
	else
		return -EINVAL;
	*target = type;
	return 0;
}

int kctf_type_target(struct kctf_type type, struct kctf_type *target)
{
	return __kctf_type_target(KCTF_CONTEXT(type.dict), type, target);
}
EXPORT_SYMBOL_GPL(kctf_type_target);

int __kctf_type_encoding(const struct kctf_context *ctx, struct kctf_type type)
{
	const struct kctf_record *record;
	u32 id, format;

	id = kctf_type_record_id(__kctf_type_resolve(ctx, type));
	record = kctf_id_record(ctx, id);
	if (kctf_record_kind(record) == KCTF_K_FORWARD)
		return kctf_result_or_e2big(ctx, -EINVAL);
	if (kctf_record_kind(record) == KCTF_K_ENUM)
		return kctf_enum_is_signed(ctx, id) ? KCTF_SIGNED : 0;
	if (kctf_record_kind(record) != KCTF_K_INTEGER || !record->size)
		return -EINVAL;
	format = KCTF_ENCODING_FORMAT(*(const u32 *)kctf_record_data(record));
	/* Some converters call bool signed too. */
	if (format & KCTF_INT_BOOL)
		return KCTF_BOOL;
	return (format & KCTF_INT_SIGNED ? KCTF_SIGNED : 0) |
	       (format & KCTF_INT_CHAR ? KCTF_CHAR : 0);
}

int kctf_type_encoding(struct kctf_type type)
{
	return __kctf_type_encoding(KCTF_CONTEXT(type.dict), type);
}
EXPORT_SYMBOL_GPL(kctf_type_encoding);

s64 __kctf_array_length(const struct kctf_context *ctx, struct kctf_type type)
{
	u64 length;

	if (!kctf_type_enter_array(ctx, &type, &length))
		return -EINVAL;
	return length > S64_MAX ? -ERANGE : (s64)length;
}

s64 kctf_array_length(struct kctf_type type)
{
	return __kctf_array_length(KCTF_CONTEXT(type.dict), type);
}
EXPORT_SYMBOL_GPL(kctf_array_length);

bool kctf_type_is_percpu(struct kctf_type variable)
{
	return variable.symbol &&
	       kctf_symbol_is_percpu(kctf_id_dict(variable.dict, variable.symbol),
				     kctf_symbol_index(variable));
}
EXPORT_SYMBOL_GPL(kctf_type_is_percpu);

/* Return: where a variable's type came from; empty if that is the build itself. */
const char *kctf_variable_source(struct kctf_type variable)
{
	struct kctf_bytes name = kctf_parameter_names(variable);

	return kctf_next_parameter(&name);
}

struct kctf_bytes kctf_parameter_names(struct kctf_type function)
{
	const struct kctf_site_details *site = kctf_site_of(function);
	const struct kctf_ctf_dict *dict;

	if (!function.symbol)
		return (struct kctf_bytes) {};
	dict = kctf_id_dict(function.dict, function.symbol);
	return kctf_parameters_at(dict, site ? get_unaligned_le32(site->parameters) :
					       kctf_symbol_word(dict, kctf_symbol_index(function)));
}

/* No forward stands for a function, so none need be resolved. */
static u32 prototype_of(const struct kctf_context *ctx, struct kctf_type function)
{
	return kctf_id_unalias(ctx, kctf_type_record_id(function));
}

int __kctf_function_arity(const struct kctf_context *ctx, struct kctf_type function,
			  bool *is_variadic)
{
	u32 id = prototype_of(ctx, function);
	const struct kctf_record *record = kctf_id_record(ctx, id);
	const u32 *parameters = kctf_record_data(record);
	u32 count = kctf_record_count(record);
	bool has_dots;

	if (kctf_record_kind(record) != KCTF_K_FUNCTION)
		return -EINVAL;
	has_dots = count && !parameters[count - 1];
	if (is_variadic)
		*is_variadic = has_dots;
	return count - has_dots;
}

int kctf_function_arity(struct kctf_type function, bool *is_variadic)
{
	return __kctf_function_arity(KCTF_CONTEXT(function.dict), function, is_variadic);
}
EXPORT_SYMBOL_GPL(kctf_function_arity);

/* Return: the name, which is empty if it is not known; NULL if the work ran out. */
static const char *parameter_name(const struct kctf_context *ctx, struct kctf_type function,
				  unsigned int index)
{
	struct kctf_bytes names = kctf_parameter_names(function);

	for (; index && names.size; index--) {
		size_t before = names.size;

		kctf_next_parameter(&names);
		kctf_charge(ctx, 1 + kctf_name_work(before - names.size));
		if (kctf_must_stop(ctx))
			return NULL;
	}
	return kctf_next_parameter(&names);
}

int __kctf_function_param(const struct kctf_context *ctx, struct kctf_type function,
			  unsigned int index, struct kctf_type *type, const char **name)
{
	int arity = __kctf_function_arity(ctx, function, NULL);
	u32 id = prototype_of(ctx, function);
	const u32 *parameters = kctf_record_data(kctf_id_record(ctx, id));

	if (arity < 0)
		return arity;
	if (index >= (unsigned int)arity)
		return -ERANGE;
	if (name) {
		const char *found = parameter_name(ctx, function, index);

		if (!found)
			return -E2BIG;
		*name = found;
	}
	*type = unsliced(ctx, kctf_id_from_stored(id, parameters[index]));
	return 0;
}

int kctf_function_param(struct kctf_type function, unsigned int index, struct kctf_type *type,
			const char **name)
{
	return __kctf_function_param(KCTF_CONTEXT(function.dict), function, index, type, name);
}
EXPORT_SYMBOL_GPL(kctf_function_param);
