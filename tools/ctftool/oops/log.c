// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Gives back the lines that the kernel printed, from a log as people save and send it: with the
 * prefixes of dmesg, syslog, the journal, netconsole, pstore or mail, and with long lines broken.
 */

#include "crash_report.h"

/* The kernel prints none that is longer. */
#define MAX_LINE	1024

#define QUOTES		"^(?:[ \\t]*[>|])*"
#define DATE \
	"(?:(?:\\w{3} )?\\w{3,4}\\.? +\\d+ [\\d:.]{8,}|(?:\\w{3} )?\\d{4}-\\d\\d-\\d\\d[T ][\\d:.,]+(?:Z|[+-][\\d:]+| [A-Z]{3,4})?|" \
	"\\[ *\\d+\\.\\d+\\]|\\d{10}\\.\\d+)"
/* It takes what logged the line. */
#define SYSLOG		QUOTES "\\s*" DATE " \\S+ ([\\w./@-]+)(?:\\[\\d+\\])?: ?"
/* It takes all of the kernel's own prefix, and the task or the CPU that printed the line. */
#define PRINTK \
	QUOTES "\\s*((?:kernel: ?)?(?:kern +:\\w+ *: )?(?:<\\d+>)?" \
	"(?|\\d+,\\d+,\\d+,[-c+](?:,caller=([TC]\\d+))?[^;]*;|" \
	"(?:\\[[ <>\\d.]{6,}\\]|\\[\\w{3} \\w{3} [ \\d:]+\\]|\\d{4}-\\d\\d-\\d\\dT[\\d:,+-]+)(?: ?\\[ *([TC]\\d+)\\])? ?)?)"
/* As in "RSP: ", "pc : " and "---[ end trace". */
#define LINE_START	"^(?:[A-Z#][\\w ]*:|\\w+ ?: |---\\[)"

struct line {
	GString *text;
	char *caller;
	size_t width;		/* with its prefix */
	bool has_prefix;
	unsigned int part;	/* of pstore's records, which come last first */
	unsigned int record;
};

static void line_free(void *data)
{
	struct line *line = data;

	g_string_free(line->text, TRUE);
	g_free(line->caller);
}

/* Return: the text in UTF-8, with no NUL, colour or odd space. */
static char *plain_text(const char *text, size_t size)
{
	bool is_utf16 = size >= 2 && (get_unaligned_le16(text) == 0xfeff || get_unaligned_be16(text) == 0xfeff);
	g_autofree char *converted = is_utf16 ? g_convert(text, size, "UTF-8", "UTF-16", NULL, &size, NULL) : NULL;
	g_autoptr(GString) kept = g_string_new(NULL);
	const char *end;

	text = converted ?: text;
	for (end = text + (is_utf16 && !converted ? 0 : size); text < end; text++) {
		if (*text == '\033' && text + 1 < end && text[1] == '[') {
			for (text += 2; text < end - 1 && !g_ascii_isalpha(*text) && *text != '\n'; text++)
				;
		} else if (*text == '\r') {
			g_string_append(kept, text + 1 < end && strchr("\r\n", text[1]) ? "" : "\n");
		} else if (*text) {
			g_string_append_c(kept, *text);
		}
	}
	return paste_plain_spaces(kept->str);
}

/* Return: false for a line of some other program's. */
static bool read_line(const char *raw, struct line *line)
{
	g_auto(GStrv) logged = match_groups(raw, SYSLOG);
	bool is_kernels = logged && (!strcmp(logged[1], "kernel") || !strcmp(logged[1], "vmunix"));
	const char *rest = is_kernels ? raw + strlen(logged[0]) : raw;
	g_auto(GStrv) printed = match_groups(rest, PRINTK);

	/* "[ 1.5] e1000e eth0: ..." looks like the journal's monotonic form, and is the kernel's. */
	if (logged && !is_kernels && !(printed && *printed[1] == '['))
		return false;
	line->width = strlen(raw);
	line->has_prefix = is_kernels || (printed && *printed[1]);
	line->caller = g_strdup(printed && printed[2] ? printed[2] : "");
	line->text = g_string_new(rest + (printed ? strlen(printed[0]) : 0));
	return true;
}

static int compare_parts(const void *a, const void *b)
{
	const struct line *one = a, *other = b;

	return one->record != other->record ? (one->record > other->record) - (one->record < other->record) :
					      (one->part < other->part) - (one->part > other->part);
}

static GArray *read_lines(char *text)
{
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));
	g_autofree char *heading = NULL;
	struct line line = {};
	char *raw;

	g_array_set_clear_func(lines, line_free);
	while ((raw = strsep(&text, "\n"))) {
		g_auto(GStrv) part = strstr(raw, " Part") ? match_groups(raw, "\\b([A-Z]\\w+#\\d+) Part(\\d+)\\s*$") : NULL;

		raw[strnlen(raw, MAX_LINE)] = '\0';
		if (part) {
			line.record += !!g_strcmp0(heading, part[1]);
			line.part = strtoul(part[2], NULL, 10);
			g_free(heading);
			heading = g_strdup(part[1]);
		} else if (read_line(raw, &line)) {
			g_array_append_val(lines, line);
		}
	}
	g_array_sort(lines, compare_parts);
	return lines;
}

/* Return: the width of the terminal that has broken the lines in the middle of words, or 0. */
static size_t hard_width(const GArray *lines)
{
	size_t width = 0, count = 0, i;

	for (i = 0; i < lines->len; i++) {
		const struct line *line = &g_array_index(lines, struct line, i);

		count = line->width > width ? 0 : count;
		width = max(width, line->width);
		count += line->width == width && i + 1 < lines->len && !line[1].has_prefix;
	}
	return count >= 2 && width >= 72 ? width : 0;
}

/* Mail breaks a line at a space. Without a prefix to tell by, these are the breaks that would lose something. */
static bool continues(const struct line *before, const struct line *line)
{
	const char *last = before->text->str;

	if (line->has_prefix || before->text->len > MAX_LINE || !line->text->len)
		return false;
	if (before->has_prefix)
		return true;
	if (matches(line->text->str, "^(?:pc|pstate|task) ?:"))
		return false;
	return matches(line->text->str, "^(?:\\[[\\w-]+(?: [[:xdigit:]]+)?\\]\\s*$|[[:xdigit:]]{16}\\b|#\\d)") ||
	       matches(last, "(?:\\b(?:RIP|R[A-Z\\d]{2}|x\\d+ ?|address|at|in|for)|\\(|tainted|Tainted: [A-Z ]*):?\\s*$") ||
	       (strstr(last, "Code: ") && matches(line->text->str, "^[<(]?[[:xdigit:]]{2,8}[>)]?(?: |$)")) ||
	       (matches(last, "^(?:WARNING|BUG|CPU|Oops|Unable|general)") &&
		matches(line->text->str, "^(?:[a-z_0][\\w./-]*[+: ]|(?:Not )?[Tt]ainted|Kdump|\\d+\\.\\d+\\.|0x)"));
}

static void log_line_free(void *line)
{
	g_free(((struct log_line *)line)->text);
}

/* Return: an array of struct log_line for each task or CPU that the log tells apart. */
GPtrArray *log_streams(const char *text, size_t size)
{
	GPtrArray *streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	g_autoptr(GHashTable) by_caller = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree char *plain = plain_text(text, size);
	g_autoptr(GArray) lines = read_lines(plain);
	size_t width = hard_width(lines), i, next;

	for (i = 0; i < lines->len; i = next) {
		struct line *line = &g_array_index(lines, struct line, i);
		GArray *stream = g_hash_table_lookup(by_caller, line->caller);

		for (next = i + 1; next < lines->len && line->text->len <= MAX_LINE; next++) {
			const struct line *more = &g_array_index(lines, struct line, next);
			bool is_cut = more[-1].width == width && width && !more->has_prefix &&
				      (line->has_prefix || !matches(more->text->str, LINE_START));

			if (!is_cut && !continues(line, more))
				break;
			/* What is left of the line may have started with a space. */
			g_string_append_printf(line->text, "%s%s", is_cut && more->width == more->text->len ? "" : " ",
					       more->text->str);
		}
		if (!stream) {
			stream = g_array_new(FALSE, FALSE, sizeof(struct log_line));
			g_array_set_clear_func(stream, log_line_free);
			g_ptr_array_add(streams, stream);
			g_hash_table_insert(by_caller, line->caller, stream);
		}
		g_array_append_val(stream, ((struct log_line) { g_strstrip(g_strdup(line->text->str)), i }));
	}
	return streams;
}
