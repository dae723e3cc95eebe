// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints values. For JSON, this goes through structs and arrays itself, but the core's printer
 * still says which values have parts, and what each of the others is.
 */

#include "explain.h"
#include "values.h"

/* As in kctf_values.ko. */
#define MAX_ELEMENTS	4096

static char text[KCTF_MAX_TEXT + KCTF_MAX_QUERY];

static struct kctf_format format_of(const struct options *options)
{
	guint64 depth = KCTF_MAX_DEPTH;

	if (options->depth &&
	    !g_ascii_string_to_unsigned(options->depth, 10, 1, KCTF_MAX_DEPTH, &depth, NULL))
		die("--depth is a number from 1 to %d, not %s", KCTF_MAX_DEPTH, options->depth);
	return (struct kctf_format) {
		.indent = true, .raw_pointers = true, .max_depth = depth,
		.max_elements = MAX_ELEMENTS, .readable = true,
		.hex = options->hex && !options->json,
	};
}

/* Each byte that is not UTF-8 becomes U+FFFD. A string that was cut short keeps its mark. */
static json_object *string_to_json(char *quoted)
{
	char *end = strrchr(quoted, '"');
	g_autofree char *bytes = NULL, *valid = NULL;

	memmove(end, end + 1, strlen(end));
	bytes = g_strcompress(quoted + 1);
	valid = g_utf8_make_valid(bytes, -1);
	return json_object_new_string(valid);
}

/* Return: NULL for a null pointer, which is how json-c writes null. */
static json_object *text_to_json(char *leaf)
{
	/* A leading 0 makes it a mode or an address, which JSON's numbers cannot show. */
	bool is_decimal = *leaf != '0' || !leaf[1];
	json_object *value;
	guint64 natural;
	gint64 negative;

	if (!strcmp(leaf, "NULL"))
		return NULL;
	if (*leaf == '"')
		value = string_to_json(leaf);
	else if (!strcmp(leaf, "true") || !strcmp(leaf, "false"))
		value = json_object_new_boolean(*leaf == 't');
	else if (is_decimal && g_ascii_string_to_unsigned(leaf, 10, 0, U64_MAX, &natural, NULL))
		value = json_object_new_uint64(natural);
	else if (g_ascii_string_to_signed(leaf, 10, INT64_MIN, -1, &negative, NULL))
		value = json_object_new_int64(negative);
	else
		value = json_object_new_string(leaf);
	if (!value)
		die_of_no_memory();
	return value;
}

static void add_to(json_object *whole, const char *key, json_object *part)
{
	if (key ? json_object_object_add(whole, key, part) : json_object_array_add(whole, part))
		die_of_no_memory();
}

static struct kctf_item item_of(struct kctf_type type, u64 address, const char *name)
{
	return (struct kctf_item) { .type = type, .address = address, .name = name };
}

static json_object *item_to_json(struct kctf_item item, struct kctf_format format);

static json_object *elements_to_json(const struct kctf_item *item, struct kctf_format format)
{
	s64 length = kctf_array_length(item->type), i;
	json_object *array = json_new_array();
	struct kctf_type element;

	kctf_type_target(kctf_type_resolve(item->type), &element);
	for (i = 0; i < min(length, MAX_ELEMENTS); i++) {
		u64 address = item->address + i * kctf_type_size(element);

		add_to(array, NULL, item_to_json(item_of(element, address, NULL), format));
	}
	if (i < length)
		json_append_string(array, "...");
	return array;
}

/* The members of an anonymous struct or union become the outer one's, as they do in C. */
static json_object *members_to_json(const struct kctf_item *item, struct kctf_format format)
{
	struct kctf_iter iter = { .flatten = true };
	json_object *object = json_new_object();
	struct kctf_member member;
	int status;

	while ((status = kctf_next_member(item->type, &iter, &member)) > 0) {
		struct kctf_item part = item_of(member.type, item->address + member.bit_offset / 8,
						member.name);
		g_autofree char *key = g_utf8_make_valid(member.name, -1);

		if (member.is_bitfield || member.bit_offset % 8)
			kctf_set_bitfield(KCTF_CONTEXT(part.type.dict), &part, member.bit_offset,
					  member.is_bitfield ? member.bit_size : 0);
		/* By itself, a flexible array of char would pass for a string. */
		if (!kctf_array_length(member.type))
			json_set_string(object, key, "{...}");
		else if (*key)
			add_to(object, key, item_to_json(part, format));
	}
	if (status == -EOVERFLOW)
		exit(explain_loss(kctf_type_name(item->type), item->type));
	if (status)
		die("cannot list the members of %s: %s", kctf_type_name(item->type),
		    strerror(-status));
	return object;
}

/* @format's depth is what is left of it. */
static json_object *item_to_json(struct kctf_item item, struct kctf_format format)
{
	static size_t nr_values;
	struct kctf_format glance = format;
	struct kctf_item copy = item;
	int len;

	if (nr_values++ == KCTF_MAX_TEXT)
		die("%s", kctf_explain_read(-E2BIG));
	glance.max_depth = 1;
	len = kctf_print_item(&copy, &glance, text, sizeof(text));
	if (len < 0)
		return json_object_new_string(len == -EFAULT ? KCTF_FAULT : "<unknown>");
	if (*text != '{')
		return text_to_json(text);
	if (!format.max_depth-- || !strcmp(text, "{...}"))
		return json_object_new_string("{...}");
	return kctf_array_length(item.type) < 0 ? members_to_json(&item, format) :
						  elements_to_json(&item, format);
}

/* Call when the accessor's value is in @text. */
static json_object *result_to_json(const struct kctf_accessor *accessor, u64 root,
				   struct kctf_format format)
{
	if (*text != '{' || kctf_run_hops(accessor, root, &root))
		return text_to_json(text);
	return item_to_json(item_of(accessor->result.type, root, NULL), format);
}

static json_object *fields_to_json(const struct kctf_accessor *whole, u64 root,
				   struct kctf_format format)
{
	json_object *object = json_new_object();
	const struct kctf_accessor *field;
	int err = kctf_run_hops(whole, root, &root);

	for (field = whole->fields; field; field = field->next_field) {
		int len = err ?: kctf_read_text(field, root, &format, text, sizeof(text));

		if (len < 0)
			json_set_string(object, field->label,
					len == -EFAULT ? KCTF_FAULT : "<unknown>");
		else
			add_to(object, field->label, result_to_json(field, root, format));
	}
	return object;
}

/* These two print a line or more. Return: 0, or an error for kctf_explain_read(). */

int print_item(const struct kctf_item *item, const struct options *options)
{
	struct kctf_format format = format_of(options);
	struct kctf_item copy = *item;
	int len = kctf_print_item(&copy, &format, text, sizeof(text));

	if (len < 0)
		return len;
	if (options->json)
		json_print(item_to_json(*item, format));
	else
		puts(text);
	return 0;
}

int print_result(const struct kctf_accessor *accessor, u64 root, bool is_in_sequence,
		 const struct options *options)
{
	struct kctf_format format = format_of(options);
	int len;

	format.indent = !is_in_sequence;
	len = kctf_read_text(accessor, root, &format, text, sizeof(text));
	if (len < 0)
		return len;
	if (!options->json)
		puts(text);
	else if (accessor->fields)
		json_print(fields_to_json(accessor, root, format));
	else
		json_print(result_to_json(accessor, root, format));
	return 0;
}

/* The line for an item of a sequence that cannot be read. */
void print_fault(const struct options *options)
{
	puts(options->json ? "\"" KCTF_FAULT "\"" : KCTF_FAULT);
}
