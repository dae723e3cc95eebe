// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool check: opening a dict validates it; this adds the layouts that cannot be true. */

#include "cmd.h"
#include "report/report.h"

static enum exit_status describe(json_object *object, const struct selection *selection,
				 const struct kctf_entry *entry)
{
	json_object *faults = json_add_array(object, "faults");
	const struct kctf_dict *view = &selection->view;
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(view);
	u32 id;

	kctf_for_each_own_id(id, view) {
		if (kctf_kind_is_aggregate(kctf_id_kind(ctx, id)))
			find_bad_layout(faults, ctx, id);
	}
	warn_of_array_order(view);
	return json_object_array_length(faults) ? EXIT_FOUND_SOMETHING : EXIT_ANSWERED;
}

static void print(json_object *dict)
{
	json_object *fault;
	size_t i;

	json_for_each(fault, i, dict, "faults")
		printf("%s: %s: %s\n", json_text(dict, "name"), json_text(fault, "type"),
		       json_text(fault, "message"));
}

enum exit_status command_check(const struct invocation *invocation)
{
	enum exit_status status;

	status = report_each_dict(&invocation->options, &(struct reporter) {
		.describe = describe, .print = print
	});
	if (status == EXIT_ANSWERED && !invocation->options.json)
		puts("no faults");
	return status;
}
