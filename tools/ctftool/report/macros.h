/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Macros as text and as JSON. */
#ifndef CTFTOOL_MACROS_H
#define CTFTOOL_MACROS_H

#include "json_output.h"
#include "core/types/types.h"

#define for_each_macro(position, macro, view) \
	for (position = 0; kctf_macro_at(view, position, macro); position++)

bool find_macro(const struct kctf_dict *view, const char *name, struct kctf_macro *macro);
char *number_text(u64 value, bool is_signed, bool in_hex);
void print_macro(const struct kctf_macro *macro, bool in_hex);
void macro_to_json(json_object *object, const struct kctf_macro *macro);

#endif /* CTFTOOL_MACROS_H */
