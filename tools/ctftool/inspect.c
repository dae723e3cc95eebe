// SPDX-License-Identifier: GPL-2.0-or-later

#include "inspect.h"
#include "core/text.h"

/* Prints a name from a file, escaped. */
void put_name(const char *name)
{
	static char buffer[4 * KCTF_MAX_NAME];
	struct kctf_text text = { .buffer = buffer, .size = sizeof(buffer) };

	kctf_text_name(&text, name);
	fwrite(buffer, 1, min(text.len, text.size), stdout);
}

/* Visits every dict, or the one that -m names. Return: the worst status. */
enum exit_status inspect_dicts(const struct options *options, inspect_fn *inspect)
{
	enum exit_status worst;
	struct source source;
	u32 i;

	worst = source_choose(&source, options);
	if (worst)
		return worst;
	for (i = 0; i < source.file->archive.nr_entries; i++) {
		const struct kctf_entry *entry = &source.file->archive.entries[i];
		enum exit_status status = EXIT_TROUBLE;
		struct kctf_error error;

		if (options->module && entry != source.entry)
			continue;
		if (input_view(source.file, entry, &source.dict, &error)) {
			complain("%s: %s", source.file->path, error.text);
		} else {
			g_autofree char *name = g_strescape(entry->name, NULL);

			status = inspect(name, &source.dict);
		}
		worst = max(worst, status);
	}
	source_close(&source);
	return worst;
}
