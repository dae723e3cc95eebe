// SPDX-License-Identifier: GPL-2.0-or-later

#include "members.h"
#include "core/print/print.h"
#include "type.h"

static const struct kctf_constant *constants_of(const struct kctf_dict *dict, u32 id)
{
	return kctf_record_data(kctf_id_record(dict, id));
}

static const struct kctf_enum_details *details_of(const struct kctf_dict *dict, u32 id)
{
	const struct kctf_layer *layer = kctf_id_layer(dict, id);

	kctf_dict_charge(dict, layer->details.nr_enums ? KCTF_SEARCH_WORK : 1);
	return kctf_enum_details(layer, id & KCTF_ID_INDEX);
}

static bool shows_sign(const struct kctf_layer *layer, u32 index)
{
	const struct kctf_enum_details *details = kctf_enum_details(layer, index);
	const struct kctf_record *record = kctf_layer_record(layer, index);
	const struct kctf_constant *constants = kctf_record_data(record);
	u32 i;

	if (details)
		return get_unaligned_le32(details->is_signed);
	/* CTF does not say, but C compilers make an enum signed only if they must. */
	for (i = 0; i < kctf_record_count(record); i++) {
		if (constants[i].value < 0)
			return true;
	}
	return false;
}

/* Done once, so that describing each constant of a long enum is not quadratic. */
int kctf_layer_note_signs(struct kctf_layer *layer, struct kctf_error *error)
{
	u32 index;

	layer->signed_enums = kctf_zalloc(layer->nr_types / 8 + 1, 1);
	if (!layer->signed_enums)
		return kctf_no_memory(error);
	for (index = 1; index <= layer->nr_types; index++) {
		if (kctf_record_kind(kctf_layer_record(layer, index)) == KCTF_K_ENUM &&
		    shows_sign(layer, index))
			layer->signed_enums[index / 8] |= BIT(index % 8);
		kctf_pace(index);
	}
	return 0;
}

bool kctf_enum_is_signed(const struct kctf_dict *dict, u32 id)
{
	u32 index = id & KCTF_ID_INDEX;

	return kctf_id_layer(dict, id)->signed_enums[index / 8] & BIT(index % 8);
}

u64 kctf_enum_value(const struct kctf_dict *dict, u32 id, u32 position)
{
	const struct kctf_enum_details *details = details_of(dict, id);

	if (details)
		return kctf_detailed_value(kctf_id_layer(dict, id), details, position);
	return (s64)constants_of(dict, id)[position].value;
}

const char *kctf_enum_name(const struct kctf_dict *dict, u32 id, u32 position)
{
	return kctf_id_string(dict, id, constants_of(dict, id)[position].name);
}

/* Return: the enum that has a constant at @word of a layer's type section. */
u32 kctf_enum_holding(const struct kctf_dict *dict, enum kctf_place place,
		      u32 word, u32 *position)
{
	const struct kctf_layer *layer = dict->layers[place];
	const struct kctf_constant *constant = (const void *)(layer->types + word);
	u32 low = 1, count = layer->nr_types;

	/* The comparison picks a value, not a branch, which would be a toss-up. */
	while (count > 1) {
		u32 half = count / 2;

		low += layer->offsets[low + half] < word ? half : 0;
		count -= half;
	}
	*position = constant - constants_of(dict, kctf_id_in(place, low));
	return kctf_id_in(place, low);
}

void kctf_enum_describe(const struct kctf_dict *dict, u32 id, u32 position,
			struct kctf_enumerator *found)
{
	*found = (struct kctf_enumerator) {
		.type = kctf_type_of(dict, id),
		.name = kctf_enum_name(dict, id, position),
		.value = kctf_enum_value(dict, id, position),
		.is_signed = kctf_enum_is_signed(dict, id),
	};
}

/* Return: 0, -ENOENT or -E2BIG. */
int kctf_enum_find(const struct kctf_dict *dict, u32 id, struct kctf_key name,
		   struct kctf_enumerator *found)
{
	struct kctf_meter meter;
	const struct kctf_dict *metered = kctf_meter_start(&meter, dict);
	u32 i;

	for (i = 0; i < kctf_field_count(metered, id); i++) {
		if (kctf_key_is(&name, kctf_enum_name(metered, id, i))) {
			kctf_enum_describe(dict, id, i, found);
			return 0;
		}
		kctf_dict_charge(metered, kctf_name_work(name.len));
		if (kctf_dict_is_spent(metered))
			return -E2BIG;
	}
	return -ENOENT;
}

static int enum_of(struct kctf_type type, u32 *id)
{
	*id = kctf_type_record_id(kctf_type_resolve(type));
	if (kctf_id_kind(type.dict, *id) == KCTF_K_FORWARD)
		return kctf_unless_spent(type.dict, -EINVAL);
	return kctf_id_kind(type.dict, *id) == KCTF_K_ENUM ? 0 : -EINVAL;
}

int kctf_next_enumerator(struct kctf_type type, struct kctf_iter *iter,
			 struct kctf_enumerator *found)
{
	const struct kctf_dict *dict = type.dict;
	struct kctf_meter meter;
	int err;
	u32 id;

	type.dict = kctf_meter_start(&meter, dict);
	err = enum_of(type, &id);
	if (err)
		return err;
	if (iter->position[0] >= kctf_field_count(dict, id))
		return 0;
	kctf_enum_describe(dict, id, iter->position[0]++, found);
	return 1;
}
EXPORT_SYMBOL_GPL(kctf_next_enumerator);

int kctf_enumerator_of(struct kctf_type type, u64 value, struct kctf_enumerator *found)
{
	const struct kctf_dict *dict = type.dict;
	struct kctf_meter meter;
	u32 id, i;
	int err;

	type.dict = kctf_meter_start(&meter, dict);
	err = enum_of(type, &id);
	if (err)
		return err;
	for (i = 0; i < kctf_field_count(type.dict, id); i++) {
		if (kctf_enum_value(type.dict, id, i) == value) {
			kctf_enum_describe(dict, id, i, found);
			return 0;
		}
		if (kctf_dict_is_spent(type.dict))
			return -E2BIG;
	}
	return -ENOENT;
}
EXPORT_SYMBOL_GPL(kctf_enumerator_of);

static bool is_one_bit(u64 value)
{
	return value && !(value & (value - 1));
}

/* Mostly single bits, and not simply a count that passes through 1, 2 and 4. */
static bool is_flag_set(const struct kctf_dict *dict, u32 id)
{
	u32 i, count = kctf_field_count(dict, id), flags = 0;
	bool is_count = true;

	for (i = 0; i < count && !kctf_dict_is_spent(dict); i++) {
		u64 value = kctf_enum_value(dict, id, i);

		flags += is_one_bit(value);
		is_count &= value == kctf_enum_value(dict, id, 0) + i;
	}
	return 2 * flags > count && (!is_count || flags == count);
}

/*
 * Prints a constant, or flags as A|B|0x40. @type is resolved. If the work runs out,
 * the text means nothing.
 *
 * Return: false if neither fits.
 */
bool kctf_print_enum_value(struct kctf_text *text, struct kctf_type type, u64 value)
{
	struct kctf_enumerator exact;
	u64 rest = value;
	u32 i;

	if (!kctf_enumerator_of(type, value, &exact)) {
		kctf_text_name(text, exact.name);
		return true;
	}
	if (!is_flag_set(type.dict, type.id))
		return false;
	for (i = 0; i < kctf_field_count(type.dict, type.id); i++) {
		u64 flag = kctf_enum_value(type.dict, type.id, i);

		if (kctf_print_must_stop(text, type.dict))
			return true;
		if (!is_one_bit(flag) || !(rest & flag))
			continue;
		if (rest != value)
			kctf_text_char(text, '|');
		kctf_text_name(text, kctf_enum_name(type.dict, type.id, i));
		rest &= ~flag;
	}
	if (rest && rest != value)
		kctf_text_format(text, "|%#llx", rest);
	return rest != value;
}
