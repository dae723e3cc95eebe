// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a command's reporter on every dict of a file, and prints the results. */

#include "each_dict.h"
#include "output.h"

static enum exit_status report_dict(struct selection *selection, const struct kctf_entry *entry,
				    const struct reporter *reporter, json_object *dict)
{
	g_autofree char *name = escaped_path(entry->name);
	struct kctf_error error;

	json_set_string(dict, "name", name);
	if (!ctf_file_view(selection->file, entry, &selection->view, &error))
		return reporter->describe(dict, selection, entry);
	complain("%s: %s", selection->file->path, error.text);
	json_set_string(dict, "error", error.text);
	return EXIT_TROUBLE;
}

/* Visits every dict, or the one that -m names. Return: the worst status. */
enum exit_status report_each_dict(const struct options *options, const struct reporter *reporter)
{
	json_object *file, *dicts;
	struct selection selection;
	enum exit_status worst = selection_choose(&selection, options);
	u32 i;

	if (worst)
		return worst;
	file = json_new_object();
	if (reporter->describe_file)
		reporter->describe_file(file, selection.file);
	if (reporter->print_file && !options->json)
		reporter->print_file(file);

	dicts = json_add_array(file, "dicts");
	for (i = 0; i < selection.file->archive.nr_entries; i++) {
		const struct kctf_entry *entry = &selection.file->archive.entries[i];
		enum exit_status status;
		json_object *dict;

		if (options->module && entry != selection.entry)
			continue;
		dict = json_append_object(dicts);
		status = report_dict(&selection, entry, reporter, dict);
		worst = max(worst, status);
		if (options->json)
			continue;
		if (status != EXIT_TROUBLE)
			reporter->print(dict);
		json_object_array_del_idx(dicts, 0, 1);
	}
	if (options->json)
		json_print(file);
	else
		json_object_put(file);
	selection_close(&selection);
	return worst;
}
