// SPDX-License-Identifier: GPL-2.0-or-later
/* The main loop of the compare-with-* programs. */

#include "comparison.h"
#include "core/types/namesakes.h"

static unsigned long nr_differences;

void report_difference(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vprintf(fmt, args);
	va_end(args);
	puts(" differs");
	nr_differences++;
}

/* Reaches every definition of a name, even those that count as one. Number 0 is the plain name. */
bool match_numbered(const struct kctf_dict *view, const char *name, u32 number,
		    unsigned int classes, struct kctf_match *match)
{
	const struct kctf_context *ctx = KCTF_UNLIMITED_CONTEXT(view);
	struct kctf_key key = kctf_key_of_string(name);

	if (kctf_look_up(ctx, &key, classes, match))
		return false;
	if (number && !kctf_look_up_in_dict(ctx, match, match->role, classes, false))
		return false;
	while (match->number < number) {
		if (!kctf_match_next(ctx, match))
			return false;
	}
	return true;
}

int main(int argc, char **argv)
{
	g_autoptr(GBytes) contents = file_read(argv[1]);
	g_auto(GStrv) lines = file_read_lines("-");
	struct kctf_error error;
	struct ctf_file *file;
	char **line;
	int err;

	file = ctf_file_open(argv[1], contents, &err, &error);
	if (!file)
		die("%s", error.text);
	for (line = lines; *line; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
		const struct kctf_entry *entry = kctf_archive_find(&file->archive, fields[0]);
		struct kctf_dict view;

		if (!entry || ctf_file_view(file, entry, &view, &error))
			die("cannot open module %s", fields[0]);
		compare_file(KCTF_UNLIMITED_CONTEXT(&view), fields);
	}
	print_summary();
	printf(", %lu differences\n", nr_differences);
	ctf_file_free(file);
	return !!nr_differences;
}
