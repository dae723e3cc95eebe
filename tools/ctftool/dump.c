// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool dump: every record, as decoded and repaired. */

#include "inspect.h"
#include "core/fields.h"
#include "core/type.h"

static void put_quoted(const char *before, const char *name)
{
	printf("%s\"", before);
	put_name(name);
	putchar('"');
}

static void dump_members(const struct kctf_dict *dict, u32 id)
{
	const struct kctf_record *record = kctf_id_record(dict, id);
	struct kctf_cursor at = { .id = id };

	for (; at.position < kctf_record_count(record); at.position++) {
		const struct kctf_field *field = kctf_record_field(record, at.position);

		put_quoted("\n\tmember ", kctf_field_name(dict, at));
		printf(" type=%#x bit_offset=%llu", field->type, kctf_field_bit_offset(record, field));
	}
}

static void dump_constants(const struct kctf_dict *dict, u32 id)
{
	bool is_signed = kctf_enum_is_signed(dict, id);
	u32 i;

	for (i = 0; i < kctf_field_count(dict, id); i++) {
		put_quoted("\n\tenumerator ", kctf_enum_name(dict, id, i));
		printf(is_signed ? " value=%lld" : " value=%llu", kctf_enum_value(dict, id, i));
	}
}

static void dump_data(const struct kctf_dict *dict, u32 id)
{
	const struct kctf_record *record = kctf_id_record(dict, id);
	const struct kctf_slice *slice = kctf_record_data(record);
	const u32 *words = kctf_record_data(record);
	u32 i;

	switch (kctf_record_kind(record)) {
	case KCTF_K_UNKNOWN:
	case KCTF_K_FORWARD:
		break;
	case KCTF_K_INTEGER:
	case KCTF_K_FLOAT:
		printf(" format=%#x bit_offset=%u bits=%u", KCTF_ENCODING_FORMAT(*words),
		       KCTF_ENCODING_OFFSET(*words), KCTF_ENCODING_BITS(*words));
		break;
	case KCTF_K_ARRAY:
		printf(" type=%#x length=%u", words[0], words[2]);
		break;
	case KCTF_K_SLICE:
		printf(" type=%#x bit_offset=%u bits=%u", slice->type, slice->bit_offset, slice->bits);
		break;
	case KCTF_K_FUNCTION:
		printf(" type=%#x parameters=", record->type);
		for (i = 0; i < kctf_record_count(record); i++)
			printf("%s%#x", i ? "," : "", words[i]);
		break;
	case KCTF_K_STRUCT:
	case KCTF_K_UNION:
		dump_members(dict, id);
		break;
	case KCTF_K_ENUM:
		dump_constants(dict, id);
		break;
	default:
		printf(" type=%#x", record->type);
	}
}

static void dump_type(const struct kctf_dict *dict, u32 id)
{
	static const char *const kinds[KCTF_NR_KINDS] = {
		"unknown", "integer", "float", "pointer", "array", "function", "struct", "union",
		"enum", "forward", "typedef", "volatile", "const", "restrict", "slice",
	};
	s64 size = kctf_id_size(dict, id);

	printf("%#x %s", stored_id(id), kinds[kctf_id_kind(dict, id)]);
	put_quoted(" ", kctf_id_name(dict, id));
	if (size >= 0)
		printf(" size=%lld", size);
	dump_data(dict, id);
	putchar('\n');
}

static enum exit_status dump_dict(const char *name, const struct kctf_dict *dict)
{
	enum kctf_place place = own_place(dict);
	const struct kctf_layer *layer = dict->layers[place];
	u32 i;

	printf("dict \"%s\" %s, %s, %u-byte pointers\n", name, layer->dialect,
	       layer->is_child ? "child" : "parent", layer->pointer_size);
	for (i = 0; i < layer->nr_labels; i++) {
		put_quoted("label ", layer->strings + layer->labels[i].name);
		putchar('\n');
	}
	for (i = 1; i <= layer->nr_types; i++)
		dump_type(dict, kctf_id_in(place, i));
	for (i = 0; i < layer->nr_symbols; i++) {
		put_quoted("symbol ", layer->strings + layer->symbols[i].name);
		printf(" type=%#x\n", layer->symbols[i].type);
	}
	return EXIT_ANSWERED;
}

enum exit_status command_dump(const struct invocation *invocation)
{
	return inspect_dicts(&invocation->options, dump_dict);
}
