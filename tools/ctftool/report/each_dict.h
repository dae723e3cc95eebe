/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For the commands that go through a whole file. Each describes a dict as JSON, and
 * its text is made from that, so that the two cannot disagree.
 */
#ifndef CTFTOOL_INSPECT_H
#define CTFTOOL_INSPECT_H

#include "output.h"
#include "input/selection.h"

struct inspector {
	/* May be NULL. */
	void (*describe_file)(json_object *file, const struct input *input);
	void (*print_file)(json_object *file);

	enum exit_status (*describe)(json_object *dict, const struct source *source,
				     const struct kctf_entry *entry);
	void (*print)(json_object *dict);
};

enum exit_status inspect_dicts(const struct options *options, const struct inspector *inspector);

#define json_for_each(element, i, object, key)					\
	for (i = 0; json_object_object_get(object, key) &&			\
	     (element = json_object_array_get_idx(json_object_object_get(object, key), i)); i++)

#endif /* CTFTOOL_INSPECT_H */
