// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Gives back the lines that the kernel printed, from a log as people save and send it: with the
 * prefixes of dmesg, syslog, the journal, netconsole, pstore or mail, and with long lines broken.
 */

#include "crash_report.h"

/* The kernel prints none that is longer. */
#define MAX_LINE	1024

/* The end of what syslog or the journal puts before a line of the kernel's, in any language. */
#define FROM_KERNEL	"^(?:.{0,160}?[\\s>:])?(?:kernel|vmunix): ?"
#define FROM_OTHER	"^.{0,40}?\\d\\d:\\d\\d:\\d\\d\\S*(?: \\S+){0,3}? [\\w./@()-]+(?:\\[\\d+\\])?: "
/* Anything may come before the kernel's own stamp: a prompt, a file's name, or a terminal's time. */
#define BEFORE_STAMP	"(?:.{0,160}?(?=\\[ *\\d+\\.\\d{6}\\]))?"
#define TIME		"(?:\\[[^][]*(?:\\d\\d:\\d\\d|\\d\\.\\d)[^][]*\\]|\\d{4}-\\d\\d-\\d\\dT[\\d:]+,[\\d:+-]+)"
#define EXTENDED	"(?:[\\w.+~-]+,)?\\d+,\\d+,\\d+,[-c+](?:,caller=([TC]\\d+))?[^;]*;"
/* It takes the prefix but for a mail's quotes, and the task or the CPU that printed the line. */
#define PRINTK \
	"^[\\s>|]*(" BEFORE_STAMP "(?:kern +:\\w+ *: )?(?:<\\d+> ?)?" \
	"(?|" EXTENDED "|" TIME "(?: ?" TIME ")*(?: ?\\[ *([TC]\\d+)\\])? ?)?)"
/* As in "RSP: ", "pc : " and "---[ end trace". */
#define LINE_START	"^(?:[A-Z#][\\w ]*:|\\w+ ?: |---\\[)"
#define NEVER_CONTINUES \
	"^(?:(?:pc|pstate|task|rcu) ?:|BUG: |WARNING: |INFO: |Oops: |Unable to|general protection|kernel BUG|-+\\[)"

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
	g_auto(GStrv) logged = match_groups(raw, FROM_KERNEL);
	const char *rest = logged ? raw + strlen(logged[0]) : raw;
	g_auto(GStrv) printed = match_groups(rest, PRINTK);

	line->has_prefix = logged || (printed && *printed[1]);
	if (!line->has_prefix && matches(raw, FROM_OTHER))
		return false;
	line->width = strlen(raw);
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
	g_autoptr(GHashTable) parts = g_hash_table_new(NULL, NULL);
	g_autofree char *heading = NULL;
	struct line line = {};
	char *raw;

	g_array_set_clear_func(lines, line_free);
	while ((raw = strsep(&text, "\n"))) {
		g_auto(GStrv) part = strstr(raw, " Part") ? match_groups(raw, "\\b([A-Z]\\w+#\\d+) Part(\\d+)\\s*$") : NULL;

		raw[strnlen(raw, MAX_LINE)] = '\0';
		if (part) {
			line.part = strtoul(part[2], NULL, 10);
			/* Each boot counts its records from 1. */
			if (g_strcmp0(heading, part[1]) || g_hash_table_contains(parts, GUINT_TO_POINTER(line.part))) {
				g_hash_table_remove_all(parts);
				line.record++;
			}
			g_hash_table_add(parts, GUINT_TO_POINTER(line.part));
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
	size_t width = 0, nr_full = 0, nr_short = 0, i;

	for (i = 0; i < lines->len; i++)
		width = max(width, g_array_index(lines, struct line, i).width);
	for (i = 0; i + 1 < lines->len; i++) {
		const struct line *line = &g_array_index(lines, struct line, i);

		nr_full += !line[1].has_prefix && line->width == width;
		nr_short += !line[1].has_prefix && line->has_prefix && line->width < width && line->width + 20 > width;
	}
	return nr_full >= 2 && nr_full > nr_short && width >= 72 ? width : 0;
}

/* Mail breaks a line at a space. Without a prefix to tell by, these are the breaks that would lose something. */
static bool continues(const struct line *before, const struct line *line)
{
	const char *last = before->text->str;

	if (line->has_prefix || !line->text->len || matches(line->text->str, NEVER_CONTINUES))
		return false;
	if (before->has_prefix)
		return true;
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
