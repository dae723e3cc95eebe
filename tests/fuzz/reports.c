// SPDX-License-Identifier: GPL-2.0-or-later
/* Any text, as a kernel's report. It is explained by the types of the archive that $KCTF_FIXTURE names. */

#include <assert.h>

#include "oops/oops.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static unsigned long inputs, accepted;

static void __attribute__((destructor)) report_counts(void)
{
	fprintf(stderr, "kctf: %lu inputs, %lu accepted\n", inputs, accepted);
}

/* Nothing that was echoed may drive a terminal. */
static void check_strings(json_object *value)
{
	const char *text = json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
	size_t i;

	assert(g_utf8_validate(text, -1, NULL));
	for (; *text; text = g_utf8_next_char(text))
		assert(!g_unichar_iscntrl(g_utf8_get_char(text)));
	for (i = 0; json_object_is_type(value, json_type_array) && i < json_object_array_length(value); i++)
		check_strings(json_object_array_get_idx(value, i));
	if (json_object_is_type(value, json_type_object)) {
		json_object_object_foreach(value, key, member) {
			assert(*key);
			check_strings(member);
		}
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	g_autoptr(GPtrArray) reports = reports_in((const char *)data, size);
	static struct crashed_kernel *kernel;
	static struct options options;
	u32 i;

	if (!kernel) {
		options.file = getenv("KCTF_FIXTURE");
		kernel = crashed_kernel_open(&options, NULL, NULL);
	}
	inputs++;
	accepted += !!reports->len;
	for (i = 0; i < reports->len; i++) {
		bool is_refused;
		json_object *explanation = explain_report(kernel, reports->pdata[i], &is_refused);

		check_strings(explanation);
		print_explanation(explanation);
		json_object_put(explanation);
	}
	return 0;
}
