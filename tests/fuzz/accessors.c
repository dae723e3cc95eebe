// SPDX-License-Identifier: GPL-2.0-or-later
/* Fuzzes the grammar of accessors, and runs those that compile. An input is "[ROOT];EXPRESSION". */

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *name = strndup((const char *)data, size), *expression = name;
	struct kctf_type root = {};

	every_module = fixture_view();
	strsep(&expression, ";");
	count_input(expression && (!*name || !kctf_find_type(every_module, name, &root)) &&
		    !exercise_accessor(root, expression));
	free(name);
	return 0;
}
