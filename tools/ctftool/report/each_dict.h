/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For the commands that go through a whole file. Each describes a dict as JSON, and
 * its text is made from that, so that the two cannot disagree.
 */
#ifndef CTFTOOL_EACH_DICT_H
#define CTFTOOL_EACH_DICT_H

#include "input/input.h"
#include "json_output.h"

struct reporter {
	/* May be NULL. */
	void (*describe_file)(json_object *object, const struct ctf_file *file);
	void (*print_file)(json_object *object);

	enum exit_status (*describe)(json_object *dict, const struct selection *selection,
				     const struct kctf_entry *entry);
	void (*print)(json_object *dict);
};

enum exit_status report_each_dict(const struct options *options, const struct reporter *reporter);

#define json_for_each(element, i, object, key)					\
	for (i = 0; json_object_object_get(object, key) &&			\
	     (element = json_object_array_get_idx(json_object_object_get(object, key), i)); i++)

#endif /* CTFTOOL_EACH_DICT_H */
