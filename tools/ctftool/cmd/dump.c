// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool dump: every record, as decoded and repaired. */

#include "cmd.h"
#include "report/report.h"

static void describe_members(json_object *members, const struct kctf_context *ctx, u32 id)
{
	const struct kctf_record *record = kctf_id_record(ctx, id);
	struct kctf_cursor at = { .id = id };

	for (; at.position < kctf_record_count(record); at.position++) {
		const struct kctf_stored_member *stored = kctf_record_member(record, at.position);
		json_object *member = json_append_object(members);

		json_set_name(member, "name", kctf_member_name(ctx, at));
		json_set_number(member, "type", stored->type);
		json_set_number(member, "bit_offset", kctf_member_bit_offset(record, stored));
	}
}

static void describe_enumerators(json_object *enumerators, const struct kctf_context *ctx, u32 id)
{
	bool is_signed = kctf_enum_is_signed(ctx, id);
	u32 i;

	for (i = 0; i < kctf_id_count(ctx, id); i++) {
		json_object *enumerator = json_append_object(enumerators);

		json_set_name(enumerator, "name", kctf_enumerator_name(ctx, id, i));
		json_set_value(enumerator, "value", kctf_enumerator_value(ctx, id, i), is_signed);
	}
}

static void describe_data(json_object *type, const struct kctf_context *ctx, u32 id)
{
	const struct kctf_record *record = kctf_id_record(ctx, id);
	const struct kctf_slice *slice = kctf_record_data(record);
	const u32 *words = kctf_record_data(record);
	json_object *parameters;
	u32 i;

	switch (kctf_record_kind(record)) {
	case KCTF_K_UNKNOWN:
	case KCTF_K_FORWARD:
		break;
	case KCTF_K_INTEGER:
	case KCTF_K_FLOAT:
		json_set_number(type, "format", KCTF_ENCODING_FORMAT(*words));
		json_set_number(type, "bit_offset", KCTF_ENCODING_OFFSET(*words));
		json_set_number(type, "bits", KCTF_ENCODING_BITS(*words));
		break;
	case KCTF_K_ARRAY:
		json_set_number(type, "type", words[0]);
		json_set_number(type, "length", words[2]);
		break;
	case KCTF_K_SLICE:
		json_set_number(type, "type", slice->type);
		json_set_number(type, "bit_offset", slice->bit_offset);
		json_set_number(type, "bits", slice->bits);
		break;
	case KCTF_K_FUNCTION:
		json_set_number(type, "type", record->type);
		parameters = json_add_array(type, "parameters");
		for (i = 0; i < kctf_record_count(record); i++)
			json_append(parameters, json_object_new_uint64(words[i]));
		break;
	case KCTF_K_STRUCT:
	case KCTF_K_UNION:
		describe_members(json_add_array(type, "members"), ctx, id);
		break;
	case KCTF_K_ENUM:
		describe_enumerators(json_add_array(type, "enumerators"), ctx, id);
		break;
	default:
		json_set_number(type, "type", record->type);
	}
}

static void describe_type(json_object *type, const struct kctf_context *ctx, u32 id)
{
	static const char *const kinds[KCTF_NR_KINDS] = {
		"unknown", "integer", "float", "pointer", "array", "function", "struct", "union",
		"enum", "forward", "typedef", "volatile", "const", "restrict", "slice",
	};
	s64 size = kctf_id_size(ctx, id);

	json_set_number(type, "id", kctf_id_as_stored(id));
	json_set_string(type, "kind", kinds[kctf_id_kind(ctx, id)]);
	json_set_name(type, "name", kctf_id_name(ctx, id));
	if (size >= 0)
		json_set_number(type, "size", size);
	describe_data(type, ctx, id);
}

static enum exit_status describe(json_object *dict, const struct selection *selection,
				 const struct kctf_entry *entry)
{
	struct kctf_ctf_dict copies[KCTF_NR_ROLES];
	const struct kctf_dict stored = kctf_view_as_stored(&selection->view, copies), *view = &stored;
	json_object *labels = json_add_array(dict, "labels");
	json_object *types = json_add_array(dict, "types");
	json_object *symbols = json_add_array(dict, "symbols");
	const char *name;
	u32 i, id;

	for (i = 0; (name = kctf_own_label(view, i)); i++)
		json_set_name(json_append_object(labels), "name", name);
	kctf_for_each_own_id(id, view)
		describe_type(json_append_object(types), KCTF_UNLIMITED_CONTEXT(view), id);
	for (i = 0; kctf_own_symbol(view, i, &name, &id); i++) {
		json_object *symbol = json_append_object(symbols);

		json_set_name(symbol, "name", name);
		json_set_number(symbol, "type", kctf_id_as_stored(id));
	}
	return EXIT_ANSWERED;
}

/* Prints the name, and then the numbers as KEY=VALUE. */
static void print_record(const char *start, json_object *record)
{
	json_object *parameter;
	size_t i;

	printf("%s \"%s\"", start, json_text(record, "name"));
	json_object_object_foreach(record, key, value) {
		if (!strcmp(key, "type"))
			printf(" type=%#llx", (u64)json_object_get_uint64(value));
		else if (json_object_is_type(value, json_type_int) && strcmp(key, "id"))
			printf(" %s=%s", key, json_object_get_string(value));
	}
	if (json_object_object_get(record, "parameters"))
		fputs(" parameters=", stdout);
	json_for_each(parameter, i, record, "parameters")
		printf("%s%#llx", i ? "," : "", (u64)json_object_get_uint64(parameter));
	putchar('\n');
}

static void print(json_object *dict)
{
	json_object *record, *part;
	size_t i, j;

	print_record("dict", dict);
	json_for_each(record, i, dict, "labels")
		print_record("label", record);
	json_for_each(record, i, dict, "types") {
		printf("%#llx ", (u64)json_object_get_uint64(json_object_object_get(record, "id")));
		print_record(json_text(record, "kind"), record);
		json_for_each(part, j, record, "members")
			print_record("\tmember", part);
		json_for_each(part, j, record, "enumerators")
			print_record("\tenumerator", part);
	}
	json_for_each(record, i, dict, "symbols")
		print_record("symbol", record);
}

enum exit_status command_dump(const struct invocation *invocation)
{
	return report_each_dict(&invocation->options,
				&(struct reporter) { .describe = describe, .print = print });
}
