// SPDX-License-Identifier: GPL-2.0-or-later
/* The API's questions about one type. A zeroed type is of unknown kind. */

#include "type.h"

/* A slice only gives a member its width, so the API never shows one. */
static struct kctf_type unsliced(const struct kctf_dict *dict, u32 id)
{
	while (kctf_id_kind(dict, id) == KCTF_K_SLICE)
		id = kctf_id_target(dict, id);
	return kctf_type_of(dict, id);
}

enum kctf_kind kctf_type_kind(struct kctf_type type)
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
	const struct kctf_record *record = kctf_id_record(type.dict, type.id);

	if (kctf_type_is_derived(&type))
		return type.rank ? KCTF_ARRAY : KCTF_POINTER;
	if (kctf_record_kind(record) == KCTF_K_INTEGER && !record->size)
		return KCTF_VOID;
	return kinds[kctf_record_kind(record)];
}
EXPORT_SYMBOL_GPL(kctf_type_kind);

const char *kctf_type_name(struct kctf_type type)
{
	/* GCC names a function's type after the function. */
	if (!kctf_type_record_id(type) || kctf_type_kind(type) == KCTF_FUNCTION)
		return "";
	return kctf_id_name(type.dict, type.id);
}
EXPORT_SYMBOL_GPL(kctf_type_name);

struct kctf_type kctf_type_resolve(struct kctf_type type)
{
	if (kctf_type_is_derived(&type))
		return type;
	type.id = kctf_id_resolve(type.dict, type.id);
	while (kctf_id_kind(type.dict, type.id) == KCTF_K_SLICE)
		type.id = kctf_id_resolve(type.dict, kctf_id_target(type.dict, type.id));
	return type;
}
EXPORT_SYMBOL_GPL(kctf_type_resolve);

int kctf_type_target(struct kctf_type type, struct kctf_type *target)
{
	enum kctf_kind kind = kctf_type_kind(type);
	u64 length;

	if (type.rank)
		kctf_type_enter_array(&type, &length);
	else if (type.pointers)
		type.pointers--;
	else if (kind == KCTF_POINTER || kind == KCTF_ARRAY || kind == KCTF_FUNCTION ||
		 kind >= KCTF_TYPEDEF)
		type = unsliced(type.dict, kctf_id_target(type.dict, type.id));
	else
		return -EINVAL;
	*target = type;
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_type_target);

int kctf_type_encoding(struct kctf_type type)
{
	const struct kctf_record *record;
	struct kctf_meter meter;
	u32 id, format;

	type.dict = kctf_meter_start(&meter, type.dict);
	id = kctf_type_record_id(kctf_type_resolve(type));
	record = kctf_id_record(type.dict, id);
	if (kctf_record_kind(record) == KCTF_K_FORWARD)
		return kctf_unless_spent(type.dict, -EINVAL);
	if (kctf_record_kind(record) == KCTF_K_ENUM)
		return kctf_enum_is_signed(type.dict, id) ? KCTF_SIGNED : 0;
	if (kctf_record_kind(record) != KCTF_K_INTEGER || !record->size)
		return -EINVAL;
	format = KCTF_ENCODING_FORMAT(*(const u32 *)kctf_record_data(record));
	/* Some converters call bool signed too. */
	if (format & KCTF_INT_BOOL)
		return KCTF_BOOL;
	return (format & KCTF_INT_SIGNED ? KCTF_SIGNED : 0) | (format & KCTF_INT_CHAR ? KCTF_CHAR : 0);
}
EXPORT_SYMBOL_GPL(kctf_type_encoding);

s64 kctf_array_length(struct kctf_type type)
{
	u64 length;

	if (!kctf_type_enter_array(&type, &length))
		return -EINVAL;
	return length > S64_MAX ? -ERANGE : (s64)length;
}
EXPORT_SYMBOL_GPL(kctf_array_length);

static u32 symbol_index(struct kctf_type type)
{
	return (type.symbol & KCTF_ID_INDEX) - 1;
}

bool kctf_type_is_percpu(struct kctf_type variable)
{
	return variable.symbol && kctf_symbol_is_percpu(kctf_id_layer(variable.dict, variable.symbol),
							symbol_index(variable));
}
EXPORT_SYMBOL_GPL(kctf_type_is_percpu);

struct kctf_bytes kctf_parameter_names(struct kctf_type function)
{
	if (!function.symbol)
		return (struct kctf_bytes) {};
	return kctf_symbol_parameters(kctf_id_layer(function.dict, function.symbol),
				      symbol_index(function));
}

/* No forward stands for a function, so none need be resolved. */
static u32 prototype_of(struct kctf_type function)
{
	return kctf_id_unalias(function.dict, kctf_type_record_id(function));
}

int kctf_function_arity(struct kctf_type function, bool *is_variadic)
{
	u32 id = prototype_of(function);
	const struct kctf_record *record = kctf_id_record(function.dict, id);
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
EXPORT_SYMBOL_GPL(kctf_function_arity);

/* Return: the name, which is empty if it is not known; NULL if the work ran out. */
static noinline_for_stack const char *parameter_name(struct kctf_type function, unsigned int index)
{
	struct kctf_bytes names = kctf_parameter_names(function);
	struct kctf_meter meter;
	const struct kctf_dict *dict = kctf_meter_start(&meter, function.dict);

	for (; index && names.size; index--) {
		size_t before = names.size;

		kctf_next_parameter(&names);
		kctf_dict_charge(dict, 1 + kctf_name_work(before - names.size));
		if (kctf_dict_is_spent(dict))
			return NULL;
	}
	return kctf_next_parameter(&names);
}

int kctf_function_param(struct kctf_type function, unsigned int index, struct kctf_type *type,
			const char **name)
{
	int arity = kctf_function_arity(function, NULL);
	u32 id = prototype_of(function);
	const u32 *parameters = kctf_record_data(kctf_id_record(function.dict, id));

	if (arity < 0)
		return arity;
	if (index >= (unsigned int)arity)
		return -ERANGE;
	if (name) {
		const char *found = parameter_name(function, index);

		if (!found)
			return -E2BIG;
		*name = found;
	}
	*type = unsliced(function.dict, kctf_id_follow(id, parameters[index]));
	return 0;
}
EXPORT_SYMBOL_GPL(kctf_function_param);
