// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * ask FILE: answers many queries in one process. Each line of input is
 * "MODULE/QUESTION/QUERY", as in ctffs, or "MODULE/QUESTION" for a listing; an
 * empty MODULE is the default one. Each reply is "=TEXT" or "!ERRNO", then a NUL.
 */

#include "file.h"
#include "source.h"
#include "core/answer.h"
#include "core/names.h"

static void list(const struct kctf_dict *dict, const struct kctf_question *question)
{
	const char *name;
	u32 position;

	putchar('=');
	for (position = 0; (name = kctf_names_list(dict, question->class, &position)); position++)
		puts(name);
}

static int reply(struct input *file, char **parts)
{
	static char buffer[2 * KCTF_MAX_TEXT];
	struct kctf_text text = { .buffer = buffer, .size = sizeof(buffer) };
	const struct kctf_question *question = kctf_question_find(parts[1]);
	const struct kctf_entry *entry = file->archive.vmlinux ?: file->archive.parent;
	struct kctf_error error;
	struct kctf_dict dict;
	struct kctf_scan scan;
	int err;

	if (*parts[0])
		entry = kctf_archive_find(&file->archive, parts[0]);
	if (!entry || !question)
		return -ENOENT;
	err = input_view(file, entry, &dict, &error);
	if (err)
		return err;
	if (!parts[2]) {
		list(&dict, question);
		return 0;
	}
	err = kctf_answer(question, &dict, parts[2], &scan, &text);
	if (!err)
		printf("=%.*s", (int)text.len, buffer);
	return err;
}

int main(int argc, char **argv)
{
	g_autoptr(GBytes) contents = file_read(argv[1]);
	g_auto(GStrv) lines = file_read_lines("-");
	struct kctf_error error;
	struct input *file;
	char **line;
	int err;

	file = input_open(argv[1], contents, &err, &error);
	if (!file)
		die("%s", error.text);
	for (line = lines; *line; line++) {
		g_auto(GStrv) parts = g_strsplit(*line, "/", 3);

		err = reply(file, parts);
		if (err)
			printf("!%s", strerrorname_np(-err));
		putchar('\0');
	}
	input_close(file);
	return 0;
}
