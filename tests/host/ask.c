// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * ask FILE [PARENT]: answers many queries in one process, with the core alone. Each
 * line of input is "MODULE/QUESTION/QUERY", as in ctffs, or "MODULE/QUESTION" for a
 * listing; an empty MODULE is the default one. Each reply is "=TEXT" or "!ERRNO",
 * and then a NUL.
 */

#include <err.h>

#include "core/print/print.h"

#define MAX_FILE_SIZE (64 << 20)

struct file {
	struct kctf_archive archive;
	struct kctf_ctf_dict *dicts[KCTF_MAX_DICTS];
	u8 *data;
};

static struct file files[2];

static void open_file(struct file *file, const char *path)
{
	FILE *stream = fopen(path, "rb");
	struct kctf_error error;
	size_t size;

	if (!stream)
		err(2, "%s", path);
	file->data = malloc(MAX_FILE_SIZE);
	size = fread(file->data, 1, MAX_FILE_SIZE, stream);
	fclose(stream);
	file->data = realloc(file->data, size);
	if (kctf_archive_open(&file->archive, (struct kctf_bytes) { file->data, size }, &error))
		errx(2, "%s: %s", path, error.text);
}

static int get_dict(struct file *file, const struct kctf_entry *entry,
		    const struct kctf_ctf_dict *parent, struct kctf_ctf_dict **dict)
{
	struct kctf_ctf_dict **kept;
	struct kctf_error error;
	int failure;

	*dict = NULL;
	if (!entry)
		return 0;
	kept = &file->dicts[entry - file->archive.entries];
	failure = *kept ? 0 : kctf_open_dict(&file->archive, entry, parent, kept, &error);
	*dict = *kept;
	return failure;
}

static int get_view(const char *module, struct kctf_dict *view)
{
	struct file *base = files[1].data ? &files[1] : files;
	const struct kctf_entry *entry = files->archive.vmlinux ?: files->archive.parent;
	struct kctf_ctf_dict *parent, *own, *vmlinux;
	int failure;

	if (*module)
		entry = kctf_archive_find(&files->archive, module);
	if (!entry)
		return -ENOENT;
	failure = get_dict(base, base->archive.parent, NULL, &parent);
	if (failure)
		return failure;
	failure = get_dict(files, entry, parent, &own);
	if (failure)
		return failure;
	if (get_dict(base, base->archive.vmlinux, parent, &vmlinux))
		kctf_view_init_without_vmlinux(view, own, parent);
	else
		kctf_view_init(view, own, parent, vmlinux);
	return 0;
}

/* The question "inferred" is alignof, with a ~ before an answer that is only inferred. */
static int reply_if_inferred(const struct kctf_dict *view, const char *query)
{
	struct kctf_numbers numbers;
	struct kctf_scan scan;
	int err = kctf_ask_numbers(KCTF_CONTEXT(view), KCTF_ALIGNMENT, query, &scan, &numbers);

	if (!err)
		printf("=%s%llu", numbers.is_inferred ? "~" : "", numbers.values[0]);
	return err;
}

static int reply(char *line)
{
	static char buffer[2 * KCTF_MAX_TEXT];
	struct kctf_text text = { .buffer = buffer, .size = sizeof(buffer) };
	const char *module = strsep(&line, "/"), *name;
	const char *asked = strsep(&line, "/");
	const struct kctf_question *question = kctf_question_find(asked);
	struct kctf_dict view;
	struct kctf_scan scan;
	int failure = get_view(module, &view);
	u32 at;

	if (!failure && !strcmp(asked, "inferred"))
		return reply_if_inferred(&view, line);
	if (!failure && line)
		failure = kctf_answer(KCTF_SLEEPING_CONTEXT(&view), &text, question, line, &scan);
	if (failure)
		return failure;
	printf("=%.*s", (int)text.len, buffer);
	for (at = 0; !line && (name = kctf_next_name(&view, question->class, &at)); at++)
		puts(name);
	return 0;
}

int main(int argc, char **argv)
{
	static char line[2 * KCTF_MAX_QUERY];
	int i;

	for (i = 1; i < argc && i <= 2; i++)
		open_file(&files[i - 1], argv[i]);
	while (fgets(line, sizeof(line), stdin)) {
		int failure;

		line[strcspn(line, "\n")] = '\0';
		failure = reply(line);
		if (failure)
			printf("!%s", strerrorname_np(-failure));
		putchar('\0');
	}
	return 0;
}
