// SPDX-License-Identifier: GPL-2.0-or-later
/* Wraps json-c so that every string is valid UTF-8, and no failure goes unnoticed. */

#include "json_output.h"
#include "output.h"

/* json-c gives NULL when memory runs out, and would take that for JSON's null. */
static json_object *checked(json_object *value)
{
	if (!value)
		die_of_no_memory();
	return value;
}

json_object *json_new_object(void)
{
	return checked(json_object_new_object());
}

json_object *json_new_array(void)
{
	return checked(json_object_new_array());
}

void json_append(json_object *array, json_object *value)
{
	if (json_object_array_add(array, checked(value)))
		die_of_no_memory();
}

void json_set(json_object *object, const char *key, json_object *value)
{
	if (json_object_object_add(object, key, checked(value)))
		die_of_no_memory();
}

static json_object *new_string(const char *text)
{
	g_autofree char *repaired = g_utf8_make_valid(text, -1);

	return json_object_new_string(repaired);
}

void json_set_string(json_object *object, const char *key, const char *text)
{
	json_set(object, key, new_string(text));
}

void json_append_string(json_object *array, const char *text)
{
	json_append(array, new_string(text));
}

void json_set_name(json_object *object, const char *key, const char *name)
{
	g_autofree char *text = escaped(name);

	json_set_string(object, key, text);
}

void json_set_number(json_object *object, const char *key, u64 number)
{
	json_set(object, key, json_object_new_uint64(number));
}

void json_set_value(json_object *object, const char *key, u64 value, bool is_signed)
{
	json_set(object, key,
		 is_signed ? json_object_new_int64(value) : json_object_new_uint64(value));
}

json_object *json_add_array(json_object *object, const char *key)
{
	json_object *array = json_new_array();

	json_set(object, key, array);
	return array;
}

json_object *json_append_object(json_object *array)
{
	json_object *object = json_new_object();

	json_append(array, object);
	return object;
}

/* json-c passes on DEL, the C1 controls and the marks that reorder text, which drive a terminal. */
static void put_escaped(const char *text)
{
	const char *next;

	for (next = text; *next; next++) {
		gunichar c = (u8)*next == 0x7f || (u8)*next >= 0xc0 ? g_utf8_get_char_validated(next, -1) : ' ';

		if (c > 0xffff || (!g_unichar_iscntrl(c) && g_unichar_type(c) != G_UNICODE_FORMAT))
			continue;
		fwrite(text, 1, next - text, stdout);
		printf("\\u%04x", c);
		text = g_utf8_next_char(next);
	}
	fputs(text, stdout);
}

/* Prints @value, with no newline, and frees it. */
void json_print_inline(json_object *value)
{
	const char *text;

	/* Where json-c cannot grow its buffer, it may leave a piece out and go on. */
	errno = 0;
	text = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
	die_if_no_memory(text ? errno : ENOMEM);
	put_escaped(text);
	json_object_put(value);
}

/* Also frees @value. */
void json_print(json_object *value)
{
	json_print_inline(value);
	putchar('\n');
}
