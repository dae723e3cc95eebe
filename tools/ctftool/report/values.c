// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints values. For JSON, this goes through structs and arrays itself, but the core's printer
 * says what it takes each value for.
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

/* Each byte that is not UTF-8 becomes U+FFFD. A string that is cut short is marked, as in text. */
static json_object *string_to_json(const struct kctf_target *target,
				   const struct kctf_reading *string)
{
	g_autoptr(GString) bytes = g_string_new(NULL);
	g_autoptr(GString) valid = g_string_new(NULL);
	const char *mark = NULL, *piece;

	while (!mark && bytes->len < string->limit) {
		u64 address = string->value + bytes->len;
		u8 c;

		if (string->form == KCTF_FORM_USER_STRING ? target->read_user(target, &c, address) :
							    kctf_fetch(target, &c, address, 1))
			mark = KCTF_FAULT;
		else if (!c && string->form != KCTF_FORM_CHARS)
			mark = "";
		else if (bytes->len == MAX_ELEMENTS)
			mark = "...";
		else
			g_string_append_c(bytes, c);
	}
	g_string_append(bytes, mark ?: "");
	for (piece = bytes->str; piece <= bytes->str + bytes->len; piece += strlen(piece) + 1) {
		g_autofree char *repaired = g_utf8_make_valid(piece, -1);

		g_string_append_len(valid, repaired, strlen(repaired) + 1);
	}
	return json_object_new_string_len(valid->str, valid->len - 1);
}

/* For a value without parts. Return: NULL for a null pointer, which is how json-c writes null. */
static json_object *leaf_to_json(const struct kctf_target *target,
				 const struct kctf_reading *reading, const char *words)
{
	json_object *value;

	switch (reading->form) {
	case KCTF_FORM_NULL:
		return NULL;
	case KCTF_FORM_BOOL:
		value = json_object_new_boolean(reading->value);
		break;
	case KCTF_FORM_SIGNED:
		value = json_object_new_int64(reading->value);
		break;
	case KCTF_FORM_UNSIGNED:
		value = json_object_new_uint64(reading->value);
		break;
	case KCTF_FORM_STRING:
	case KCTF_FORM_USER_STRING:
	case KCTF_FORM_CHARS:
		value = string_to_json(target, reading);
		break;
	default:
		value = json_object_new_string(words);
	}
	if (!value)
		die_of_no_memory();
	return value;
}

static const char *words_for(int len)
{
	return len >= 0 ? text : len == -EFAULT ? KCTF_FAULT : "<unknown>";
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

static json_object *item_to_json(const struct kctf_target *target, struct kctf_item item,
				 struct kctf_format format);

static json_object *elements_to_json(const struct kctf_target *target, const struct kctf_item *item,
				     struct kctf_format format)
{
	s64 length = kctf_array_length(item->type), i;
	json_object *array = json_new_array();
	struct kctf_type element;

	kctf_type_target(kctf_type_resolve(item->type), &element);
	for (i = 0; i < min(length, MAX_ELEMENTS); i++) {
		u64 address = item->address + i * kctf_type_size(element);

		add_to(array, NULL, item_to_json(target, item_of(element, address, NULL), format));
	}
	if (i < length)
		json_append_string(array, "...");
	return array;
}

/* The members of an anonymous struct or union become the outer one's, as they do in C. */
static json_object *members_to_json(const struct kctf_target *target, const struct kctf_item *item,
				    struct kctf_format format)
{
	struct kctf_iter iter = { .flatten = true };
	json_object *object = json_new_object();
	struct kctf_member member;
	int status;

	while ((status = kctf_next_member(item->type, &iter, &member)) > 0) {
		struct kctf_item part = item_of(member.type, item->address + member.bit_offset / 8,
						member.name);
		g_autofree char *key = g_utf8_make_valid(member.name, -1);

		part.holder = kctf_type_resolve(item->type).id;
		if (member.is_bitfield || member.bit_offset % 8)
			kctf_set_bitfield(KCTF_CONTEXT(part.type.dict), &part, member.bit_offset,
					  member.is_bitfield ? member.bit_size : 0);
		/* By itself, a flexible array of char would pass for a string. */
		if (!kctf_array_length(member.type))
			json_set_string(object, key, "{...}");
		else if (*key)
			add_to(object, key, item_to_json(target, part, format));
	}
	if (status == -EOVERFLOW)
		exit(explain_loss(kctf_type_name(item->type), item->type));
	if (status)
		die("cannot list the members of %s: %s", kctf_type_name(item->type),
		    strerror(-status));
	return object;
}

/* @reading is of @item. @format's depth is what is left of it. */
static json_object *reading_to_json(const struct kctf_target *target, const struct kctf_item *item,
				    const struct kctf_reading *reading, int len,
				    struct kctf_format format)
{
	static size_t nr_values;

	if (nr_values++ == KCTF_MAX_TEXT)
		die("%s", kctf_explain_read(-E2BIG));
	if (reading->form != KCTF_FORM_PARTS)
		return leaf_to_json(target, reading, words_for(len));
	if (!format.max_depth--)
		return json_object_new_string("{...}");
	return kctf_array_length(item->type) < 0 ? members_to_json(target, item, format) :
						   elements_to_json(target, item, format);
}

static json_object *item_to_json(const struct kctf_target *target, struct kctf_item item,
				 struct kctf_format format)
{
	struct kctf_reading reading = {};
	struct kctf_item copy = item;
	int len = kctf_print_item(target, &copy, &format, &reading, text, sizeof(text));

	return reading_to_json(target, &item, &reading, len, format);
}

/* If the value cannot be read, @err says why, and the result is the words for that. */
static json_object *result_to_json(const struct kctf_accessor *accessor, u64 root,
				   struct kctf_format format, int *err)
{
	struct kctf_reading reading = {};
	int len = kctf_print_result(accessor, root, &format, &reading, text, sizeof(text));
	struct kctf_item item = item_of(accessor->result.type, reading.value, NULL);

	*err = min(len, 0);
	return reading_to_json(accessor->target, &item, &reading, len, format);
}

static json_object *fields_to_json(const struct kctf_accessor *whole, u64 root,
				   struct kctf_format format, int *err)
{
	json_object *object = json_new_object();
	const struct kctf_accessor *field;
	int ignored;

	*err = kctf_run_hops(whole, root, &root);
	for (field = whole->fields; field && !*err; field = field->next_field)
		add_to(object, field->label, result_to_json(field, root, format, &ignored));
	return object;
}

/* These two print a line or more. Return: 0, or an error for kctf_explain_read(). */

int print_item(const struct kctf_target *target, const struct kctf_item *item,
	       const struct options *options)
{
	struct kctf_format format = format_of(options);
	struct kctf_reading reading = {};
	struct kctf_item copy = *item;
	int len = kctf_print_item(target, &copy, &format, options->json ? &reading : NULL, text,
				  sizeof(text));

	if (len < 0)
		return len;
	if (options->json)
		json_print(reading_to_json(target, item, &reading, len, format));
	else
		puts(text);
	return 0;
}

int print_result(const struct kctf_accessor *accessor, u64 root, bool is_in_sequence,
		 const struct options *options)
{
	struct kctf_format format = format_of(options);
	json_object *value;
	int err;

	format.indent = !is_in_sequence;
	if (!options->json) {
		err = kctf_read_text(accessor, root, &format, text, sizeof(text));
		if (err >= 0)
			puts(text);
		return min(err, 0);
	}
	value = accessor->fields ? fields_to_json(accessor, root, format, &err) :
				   result_to_json(accessor, root, format, &err);
	if (kctf_accessor_is_stale(accessor))
		err = -ESTALE;
	if (err)
		json_object_put(value);
	else
		json_print(value);
	return err;
}

/* The line for an item of a sequence that cannot be read. */
void print_fault(const struct options *options)
{
	puts(options->json ? "\"" KCTF_FAULT "\"" : KCTF_FAULT);
}
