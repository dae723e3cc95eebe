// SPDX-License-Identifier: GPL-2.0-or-later
/* Describes a macro, of which only the name, the value and the type are known. */

#include "macros.h"
#include "output.h"

bool find_macro(const struct kctf_dict *view, const char *name, struct kctf_macro *macro)
{
	return kctf_find_macro(KCTF_UNLIMITED_CONTEXT(view), name, strlen(name), macro);
}

/* For g_free(). */
char *number_text(u64 value, bool is_signed, bool in_hex)
{
	bool is_negative = is_signed && (s64)value < 0;

	return g_strdup_printf(in_hex ? "%s0x%llx" : "%s%llu", is_negative ? "-" : "",
			       is_negative ? -value : value);
}

void print_macro(const struct kctf_macro *macro, bool in_hex)
{
	g_autofree char *name = escaped(macro->name);
	g_autofree char *value = number_text(macro->value, macro->is_signed, in_hex);
	g_autofree char *definition = g_strdup_printf("#define %s %s", name, value);
	g_autofree char *line = g_strdup_printf("%-55s /* %s, size: %u */\n", definition,
						macro->is_signed ? "signed" : "unsigned",
						macro->size);

	put_c_text(line, strlen(line));
}

void macro_to_json(json_object *object, const struct kctf_macro *macro)
{
	json_set_string(object, "kind", "macro");
	json_set_name(object, "name", macro->name);
	json_set_value(object, "value", macro->value, macro->is_signed);
	json_set_number(object, "size", macro->size);
	json_set(object, "is_signed", json_object_new_boolean(macro->is_signed));
}
