// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells where a producer has, or may have, lost the truth. */

#include "warnings.h"
#include "faults.h"
#include "core/types/members.h"
#include "core/types/type.h"

#define MAX_WARNINGS 3
/* What pahole puts, with 4 bytes, in place of an integer that BTF cannot hold. */
#define PAHOLE_STAND_IN "__SANITIZED_FAKE_INT__"

static bool layer_has_doubtful_arrays(const struct kctf_layer *layer)
{
	struct kctf_dict view;
	u32 index;

	if (!layer || layer->stored_array_order != KCTF_ARRAYS_UNKNOWN)
		return false;
	kctf_dict_init(&view, layer, NULL, NULL);
	for (index = 1; index <= layer->nr_types; index++) {
		u32 id = kctf_layer_id(layer, index);

		if (kctf_id_kind(&view, id) == KCTF_K_ARRAY &&
		    kctf_id_kind(&view, kctf_id_target(&view, id)) == KCTF_K_ARRAY)
			return true;
	}
	return false;
}

/* Whether an answer could depend on an order of dimensions that is not known. */
bool has_doubtful_arrays(const struct kctf_dict *dict)
{
	return layer_has_doubtful_arrays(dict->layers[own_place(dict)]) ||
	       layer_has_doubtful_arrays(dict->layers[KCTF_PLACE_PARENT]);
}

void warn_of_array_order(const struct kctf_dict *dict)
{
	static bool has_warned;

	if (has_warned || !has_doubtful_arrays(dict))
		return;
	complain("warning: " DOUBTFUL_ARRAYS "; settle it with --array-order");
	has_warned = true;
}

/* Looks through typedefs and arrays. Return: 0 for a pointer that a query made. */
static u32 element_id(struct kctf_type type)
{
	u64 length;

	if (!type.dict)
		return 0;
	while (kctf_type_enter_array(&type, &length))
		;
	return kctf_type_record_id(kctf_type_resolve(type));
}

static bool warn_of_own_faults(const struct kctf_dict *dict, u32 id)
{
	json_object *faults = json_new_array(), *first;

	find_faults(faults, dict, id);
	first = json_object_array_get_idx(faults, 0);
	if (first)
		complain("warning: the answer may be wrong: in %s, %s; see ctftool check",
			 json_text(first, "type"), json_text(first, "message"));
	json_object_put(faults);
	return first;
}

static void warn_of_width(const struct kctf_dict *dict, struct kctf_cursor at,
			  const struct kctf_placement *placement)
{
	u32 id = element_id(kctf_type_of(dict, placement->type));

	if (kctf_id_kind(dict, id) == KCTF_K_SLICE)
		id = kctf_id_unalias(dict, kctf_id_target(dict, id));
	if (!strcmp(kctf_id_name(dict, id), PAHOLE_STAND_IN))
		complain("warning: the width of %s may be wrong: pahole replaced its type, an integer that BTF cannot hold",
			 kctf_field_name(dict, at));
	else if (placement->is_bitfield && kctf_id_layer(dict, at.id)->is_from_btf &&
		 kctf_id_size(dict, placement->type) * 8 > U8_MAX)
		complain("warning: bit-field %s may be wider by a multiple of 256 bits, which BTF cannot record",
			 kctf_field_name(dict, at));
}

/* Looks at the type and all that it holds by value. Each struct is looked at once in a run. */
void warn_of_faults(struct kctf_type type)
{
	static unsigned int nr_warnings;
	static GHashTable *seen;
	struct kctf_meter meter;
	const struct kctf_dict *dict = kctf_meter_start(&meter, type.dict);
	g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(u32));
	u32 id = element_id(type), i;

	seen = seen ?: g_hash_table_new(NULL, NULL);
	g_array_append_val(queue, id);
	for (i = 0; i < queue->len && nr_warnings < MAX_WARNINGS && !kctf_dict_is_spent(dict); i++) {
		struct kctf_cursor at = { g_array_index(queue, u32, i) };

		if (!kctf_kind_is_aggregate(kctf_id_kind(dict, at.id)) ||
		    !g_hash_table_add(seen, (void *)kctf_id_record(dict, at.id)))
			continue;
		nr_warnings += warn_of_own_faults(dict, at.id);
		for (; at.position < kctf_field_count(dict, at.id); at.position++) {
			struct kctf_placement placement = kctf_field_place(dict, at);

			warn_of_width(dict, at, &placement);
			id = element_id(kctf_type_of(dict, placement.type));
			g_array_append_val(queue, id);
		}
	}
}

/* For an answer that is the size of @type, or is made from it. */
void warn_of_enum_size(struct kctf_type type)
{
	u32 id = element_id(type);

	if (kctf_id_kind(type.dict, id) == KCTF_K_ENUM && kctf_id_layer(type.dict, id)->is_from_libctf &&
	    kctf_id_size(type.dict, id) == sizeof(int))
		complain("warning: ld gives every enum 4 bytes, which is wrong for a packed or a 64-bit one");
}

/* For an answer that is made from the constants of @type. */
void warn_of_enum_values(struct kctf_type type)
{
	u32 id = element_id(type);

	if (kctf_id_kind(type.dict, id) == KCTF_K_ENUM && !kctf_id_layer(type.dict, id)->is_from_btf &&
	    kctf_id_size(type.dict, id) > (s64)sizeof(int))
		complain("warning: CTF keeps only the low 32 bits of the constants of a 64-bit enum");
}
