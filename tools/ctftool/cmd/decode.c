// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool decode: prints some bytes, raw or from a hex dump, as a value of a type. */

#include <unistd.h>

#include "cmd.h"
#include "report/report.h"

static enum exit_status decode(struct kctf_type type, const char *name, const char *path,
			       const struct options *options)
{
	const struct kctf_item item = { .type = type, .address = ADDRESS_OF_BYTES };
	s64 size = kctf_type_size(type);
	g_autoptr(GBytes) contents = NULL;
	g_autoptr(GBytes) bytes = NULL;
	struct bytes_target memory;
	u64 given;
	int err;

	if (size == -EOVERFLOW)
		return explain_loss(name, type);
	if (size < 0) {
		complain("%s: incomplete type", name);
		return EXIT_NO_ANSWER;
	}
	if (kctf_own_records(type.dict)->producer.is_big_endian != KCTF_BIG_ENDIAN)
		die("these types are of a machine with the other byte order, whose values cannot be decoded here");
	if (!strcmp(path, "-") && isatty(STDIN_FILENO))
		complain("paste the hex dump, and then press Ctrl-D");
	contents = file_read(path);
	bytes = bytes_of_dump(contents, options->dump, size, &given);
	if (size && !given)
		die("no bytes were given");
	if (given != size)
		complain("warning: %s has %lld bytes, and %llu were given; %s", name, size, given,
			 given < size ? "what is missing shows as <fault>" :
			 "the rest are left out");

	memory = target_of_bytes(bytes_of(bytes));
	err = print_item(&memory.target, &item, options);
	if (err)
		complain("%s", kctf_explain_read(err));
	return err ? EXIT_NO_ANSWER : EXIT_ANSWERED;
}

/* The type may be several words, so the last is the file only if it cannot be part of a type. */
static const char *take_path(char **words)
{
	unsigned int count = g_strv_length(words);
	g_autofree char *all = g_strjoinv(" ", words);
	struct kctf_specifier specifier;
	struct kctf_scan scan;
	char *last = words[count - 1];

	if (count == 1 ||
	    (!kctf_scan_start(&scan, all) && !kctf_parse_specifier(&scan, &specifier) &&
	     !scan.next[strspn(scan.next, "*[]0123456789 ")]))
		return "-";
	words[count - 1] = NULL;
	return last;
}

enum exit_status command_decode(const struct invocation *invocation)
{
	const char *path = take_path(invocation->args);
	struct selection selection;
	enum exit_status status;
	struct kctf_type type;
	struct pasted pasted;

	paste_read(&pasted, invocation, invocation->args);
	status = selection_open(&selection, &pasted.options);
	if (!status) {
		status = find_whole_type(&selection, pasted.query, KCTF_ANY_TYPE, &type);
		if (!status)
			status = decode(type, pasted.query, path, &pasted.options);
		selection_close(&selection);
	}
	paste_free(&pasted);
	return status;
}
