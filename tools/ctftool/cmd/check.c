// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool check: opening a dict validates it; this adds the layouts that cannot be true. */

#include "report/warnings.h"
#include "report/faults.h"
#include "report/each_dict.h"

static enum exit_status describe(json_object *object, const struct source *source,
				 const struct kctf_entry *entry)
{
	json_object *faults = json_add_array(object, "faults");
	const struct kctf_dict *dict = &source->dict;
	enum kctf_place place = own_place(dict);
	u32 index;

	for (index = 1; index <= dict->layers[place]->nr_types; index++) {
		if (kctf_kind_is_aggregate(kctf_id_kind(dict, kctf_id_in(place, index))))
			find_faults(faults, dict, kctf_id_in(place, index));
	}
	warn_of_array_order(dict);
	return json_object_array_length(faults) ? EXIT_NO_ANSWER : EXIT_ANSWERED;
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

	status = inspect_dicts(&invocation->options, &(struct inspector) {
		.describe = describe, .print = print
	});
	if (status == EXIT_ANSWERED && !invocation->options.json)
		puts("no faults");
	return status;
}
