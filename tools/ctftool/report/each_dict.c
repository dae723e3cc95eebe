// SPDX-License-Identifier: GPL-2.0-or-later

#include "each_dict.h"

static enum exit_status inspect_dict(struct source *source, const struct kctf_entry *entry,
				     const struct inspector *inspector, json_object *dict)
{
	g_autofree char *name = escaped_path(entry->name);
	struct kctf_error error;

	json_set_string(dict, "name", name);
	if (!input_view(source->file, entry, &source->dict, &error))
		return inspector->describe(dict, source, entry);
	complain("%s: %s", source->file->path, error.text);
	json_set_string(dict, "error", error.text);
	return EXIT_TROUBLE;
}

/* Visits every dict, or the one that -m names. Return: the worst status. */
enum exit_status inspect_dicts(const struct options *options, const struct inspector *inspector)
{
	json_object *file, *dicts;
	struct source source;
	enum exit_status worst = source_choose(&source, options);
	u32 i;

	if (worst)
		return worst;
	file = json_new_object();
	if (inspector->describe_file)
		inspector->describe_file(file, source.file);
	if (inspector->print_file && !options->json)
		inspector->print_file(file);

	dicts = json_add_array(file, "dicts");
	for (i = 0; i < source.file->archive.nr_entries; i++) {
		const struct kctf_entry *entry = &source.file->archive.entries[i];
		enum exit_status status;
		json_object *dict;

		if (options->module && entry != source.entry)
			continue;
		dict = json_append_object(dicts);
		status = inspect_dict(&source, entry, inspector, dict);
		worst = max(worst, status);
		if (options->json)
			continue;
		if (status != EXIT_TROUBLE)
			inspector->print(dict);
		json_object_array_del_idx(dicts, 0, 1);
	}
	if (options->json)
		json_print(file);
	else
		json_object_put(file);
	source_close(&source);
	return worst;
}
