/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds and prints JSON. These exit if memory runs out, so their callers need not check. */
#ifndef CTFTOOL_JSON_OUTPUT_H
#define CTFTOOL_JSON_OUTPUT_H

#include <json.h>

#include "ctftool.h"

json_object *json_new_object(void);
json_object *json_new_array(void);
void json_append(json_object *array, json_object *value);
void json_set(json_object *object, const char *key, json_object *value);
void json_set_string(json_object *object, const char *key, const char *text);
void json_set_name(json_object *object, const char *key, const char *name);
void json_set_number(json_object *object, const char *key, u64 number);
void json_set_value(json_object *object, const char *key, u64 value, bool is_signed);
json_object *json_add_array(json_object *object, const char *key);
json_object *json_append_object(json_object *array);
void json_append_string(json_object *array, const char *text);
void json_print_inline(json_object *value);
void json_print(json_object *value);

/* Return: a field as text, or NULL if it is missing. */
static inline const char *json_text(json_object *object, const char *key)
{
	return json_object_get_string(json_object_object_get(object, key));
}

#endif /* CTFTOOL_JSON_OUTPUT_H */
