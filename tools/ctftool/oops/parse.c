// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the reports in the kernel's lines, and reads each. A line that says nothing of one is passed over. */

#include "crash_report.h"

#define NUMBER		"(?:0x)?([[:xdigit:]]{1,16})\\b"
/* One that a narrow window has cut short is not taken. */
#define ADDRESS		"(?: +(?|0x([[:xdigit:]]{1,16}):|(?:0x)?([[:xdigit:]]{16})\\b))?"
/* It takes the symbol, the offset, the size and the module. */
#define LOCATION \
	"(" SYMBOL_PATTERN ")\\+0x([[:xdigit:]]+)/0x([[:xdigit:]]+)(?: \\S+:\\d+)?(?:" MODULE_PATTERN ")?"
#define PLACE_LINE	"^(?:RIP: (?:0010|e030):|pc ?: )\\s*(?:\\[<[[:xdigit:]]+>\\] *)*"

/* A pattern may take an address. */
static const struct {
	enum report_kind kind;
	const char *pattern;
} openings[] = {
	{ REPORT_PAGE_FAULT, "^BUG: (?:kernel NULL pointer dereference,|unable to handle page fault for) +address:" ADDRESS },
	{ REPORT_PAGE_FAULT, "^(?:BUG: u|U)nable to handle kernel .* at\\b(?: +virtual +address)?" ADDRESS },
	{ REPORT_PROTECTION_FAULT, "^(?:Oops: )?(?:general protection fault|stack segment)(?:.*? address" ADDRESS ")?" },
	{ REPORT_WARNING, "^WARNING: (?:CPU: \\d+|.*, CPU#\\d+)" },
	{ REPORT_BUG, "^kernel BUG at " },
	{ REPORT_KASAN, "^BUG: KASAN: " },
	{ REPORT_HUNG_TASK, "^INFO: task .* blocked (?:in I/O wait )?for more than" },
	{ REPORT_OTHER, "^(?:watchdog: )?BUG: |^UBSAN: |^Kernel panic - not syncing: (?!Fatal exception|.*panic_on_warn)" },
	{ REPORT_OTHER, "^(?:rcu: )?INFO: .* stall|^WARNING: [a-z]| invoked oom-killer: |: page allocation failure: " },
};

/* These start a report only if none is open that they could belong to. */
#define TRAP	"^(?:Oops: |Internal error: |(?:invalid opcode|divide error): )"
#define ENDING	"^(?:---\\[ end |={20}|Showing all locks)"
/* The stacks that follow these are not of the place. */
#define OTHER_STACK \
	"^(?:</TASK>|Call [Tt]race:|CPU: \\d+ |Allocated by|Freed by|Last potentially|Second to last|page_owner|Sending NMI|NMI backtrace)"

struct parser {
	GPtrArray *reports;
	struct crash_report *report;	/* that is open, or NULL */
	unsigned int line;
	bool has_ended_one;
	enum { IN_HEADING, IN_REGISTERS, IN_TRACE, PAST_TRACE } part;
};

static void frame_clear(void *data)
{
	struct frame *frame = data;

	g_free(frame->symbol);
	g_free(frame->module);
}

static void report_free(void *data)
{
	struct crash_report *report = data;

	g_free(report->title);
	g_free(report->release);
	g_free(report->build);
	g_free(report->taint);
	frame_clear(&report->place);
	frame_clear(&report->link);
	g_array_unref(report->frames);
	g_free(report);
}

static struct given hex(const char *digits)
{
	return digits && *digits ? (struct given) { strtoull(digits, NULL, 16), true } : (struct given) {};
}

/* The first that is given counts. */
static void take_number(struct given *number, const char *line, const char *pattern)
{
	g_auto(GStrv) found = number->is_given ? NULL : match_groups(line, pattern);

	if (found)
		*number = hex(found[1]);
}

/* For text that starts with a frame, as the kernel or a tool that has decoded it writes one. */
static struct frame read_frame(const char *text)
{
	g_auto(GStrv) parts = match_groups(text, "^" LOCATION);

	if (parts)
		return (struct frame) {
			g_strdup(parts[1]), g_strdup(parts[4]), hex(parts[2]).value, hex(parts[3]).value
		};
	parts = strchr(text, ':') ? first_frame(text) : NULL;
	if (!parts || !g_str_has_prefix(text, parts[0]))
		return (struct frame) {};
	return (struct frame) { g_strdup(parts[1]), parts[2] && *parts[2] ? g_strdup(parts[2]) : NULL };
}

static void open_report(struct parser *parser, enum report_kind kind, const char *line)
{
	struct crash_report *report = g_new(struct crash_report, 1);

	*report = (struct crash_report) {
		kind, g_strdup(line), parser->line, .code_mark = -1,
		.frames = g_array_new(FALSE, FALSE, sizeof(struct frame))
	};
	g_array_set_clear_func(report->frames, frame_clear);
	g_ptr_array_add(parser->reports, report);
	parser->report = report;
	parser->part = IN_HEADING;
}

static bool awaits_trap(const struct parser *parser)
{
	return parser->report && parser->part == IN_HEADING &&
	       (parser->report->kind == REPORT_PAGE_FAULT || parser->report->kind == REPORT_BUG);
}

static void take_opening(struct parser *parser, const char *line)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(openings); i++) {
		g_auto(GStrv) found = match_groups(line, openings[i].pattern);
		g_auto(GStrv) culprit = found ? match_groups(line, "^(?:BUG: KASAN: .*? in|WARNING: .*?) (?=" LOCATION ")") : NULL;

		if (!found)
			continue;
		open_report(parser, openings[i].kind, line);
		parser->report->address = hex(found[1]);
		if (culprit)
			parser->report->place = read_frame(line + strlen(culprit[0]));
		return;
	}
	/* x86-64 gives the place and the registers again after the end. */
	if (matches(line, TRAP) ? !awaits_trap(parser) :
	    !parser->report && !parser->has_ended_one && matches(line, PLACE_LINE "|^Call [Tt]race:|^CPU: \\d+ "))
		open_report(parser, REPORT_OTHER, line);
}

static void take_heading(struct crash_report *report, const char *line)
{
	g_auto(GStrv) kernel = report->release ? NULL :
		match_groups(line, "(?:Not +tainted|Tainted: ([A-Za-z -]*?)) +(\\d+\\.\\d+[\\w.+~-]*) +(#\\S+)");
	g_auto(GStrv) access = match_groups(line, "^(Read|Write) of size (\\d+) at addr +" NUMBER);

	if (kernel) {
		report->taint = g_strdup(kernel[1]);
		report->release = g_strdup(kernel[2]);
		report->build = g_strdup(kernel[3]);
	}
	if (access && report->kind == REPORT_KASAN && !report->address.is_given) {
		report->is_write = *access[1] == 'W';
		report->access_size = strtoul(access[2], NULL, 10);
		report->address = hex(access[3]);
	}
	take_number(&report->shadowed, line, "^KASAN: .* in range \\[" NUMBER);
	if (report->kind == REPORT_PAGE_FAULT)
		take_number(&report->error_code, line, "^(?:#PF: error_code\\(|ESR = |Oops: (?:Oops: )?|Internal error: Oops: )" NUMBER);
}

/* syzbot gives the place several times: for each function that is inlined there, and then with its offset. */
static void take_place(struct parser *parser, const char *line)
{
	g_auto(GStrv) start = match_groups(line, PLACE_LINE);
	struct crash_report *report = parser->report;
	const char *rest = start ? line + strlen(start[0]) : NULL;
	struct frame frame = rest ? read_frame(rest) : (struct frame) {};

	if (!start)
		return;
	if (parser->part == IN_HEADING || (parser->part == IN_REGISTERS && !report->place.size && frame.symbol)) {
		frame_clear(&report->place);
		report->place = frame;
		report->machine = *line == 'R' ? &x86_64_machine : &arm64_machine;
		parser->part = IN_REGISTERS;
		if (!frame.symbol)
			take_number(&report->wild_place, rest, "^" NUMBER);
	} else if (parser->part == IN_TRACE && frame.symbol && report->frames->len < MAX_FRAMES) {
		g_array_append_val(report->frames, frame);
	} else {
		frame_clear(&frame);
		parser->part = PAST_TRACE;
	}
}

static void take_registers(struct crash_report *report, const char *line)
{
	u8 reg;

	if (!report->link.symbol && g_str_has_prefix(line, "lr : "))
		report->link = read_frame(line + strlen("lr : "));
	for (reg = 0; reg < report->machine->nr_registers; reg++) {
		g_autofree char *pattern = NULL;

		if (!strstr(line, report->machine->register_names[reg]))
			continue;
		pattern = g_strdup_printf("(?:^| )%s ?: +(?:0018:)?([[:xdigit:]]{16})\\b", report->machine->register_names[reg]);
		take_number(&report->registers[reg], line, pattern);
	}
}

/* "48 8b <48> 8b" has bytes, and "aa0003e1 (f9402820)" has words. Wrapping may have added or lost a space. */
static void take_code(struct crash_report *report, const char *line)
{
	unsigned int size = report->machine == &arm64_machine ? sizeof(u32) : 1, nr_digits = 0, i;
	int mark = -1;
	u32 value = 0;

	for (; *line && report->code_size + size <= sizeof(report->code); line++) {
		if (strchr("<(", *line) && !nr_digits && mark < 0)
			mark = report->code_size;
		else if (strchr("0123456789abcdef", *line))
			value = (nr_digits++ ? value << 4 : 0) | g_ascii_xdigit_value(*line);
		else if (*line != ' ' && (*line != '>' || nr_digits))
			break;
		for (i = 0; nr_digits == 2 * size && i < size; i++)
			report->code[report->code_size++] = value >> 8 * i;
		nr_digits %= 2 * size;
	}
	report->code_mark = mark < (int)report->code_size ? mark : -1;
	report->code_size = report->code_mark < 0 ? 0 : report->code_size;
}

static void take_frame(struct crash_report *report, const char *line)
{
	g_auto(GStrv) start = match_groups(line, "^(?:\\[<[[:xdigit:]]+>\\] *)?");
	struct frame frame = read_frame(line + strlen(start[0]));

	/* arm64 marks with (L) a frame that only the link register suggests. */
	if (frame.symbol && report->frames->len < MAX_FRAMES && !g_str_has_suffix(line, "(L)"))
		g_array_append_val(report->frames, frame);
	else
		frame_clear(&frame);
}

static void take_line(struct parser *parser, const char *line)
{
	struct crash_report *report;

	take_opening(parser, line);
	report = parser->report;
	if (!report)
		return;
	if (matches(line, ENDING)) {
		parser->report = NULL;
		parser->has_ended_one = true;
		return;
	}
	if (parser->part < IN_TRACE)
		take_heading(report, line);
	take_place(parser, line);
	if (parser->part == IN_REGISTERS)
		take_registers(report, line);
	/* x86-64 also gives the code of user space, at the end of the trace. */
	if (g_str_has_prefix(line, "Code: ") && !report->code_size &&
	    (parser->part == IN_REGISTERS || report->machine == &arm64_machine))
		take_code(report, line + strlen("Code: "));
	if (parser->part < IN_TRACE && matches(line, "^Call [Tt]race:"))
		parser->part = IN_TRACE;
	else if (parser->part == IN_TRACE && matches(line, OTHER_STACK))
		parser->part = PAST_TRACE;
	else if (parser->part == IN_TRACE)
		take_frame(report, line);
}

static int compare_reports(const void *a, const void *b)
{
	return (int)(*(const struct crash_report *const *)a)->line - (int)(*(const struct crash_report *const *)b)->line;
}

/* Return: a struct crash_report for each. */
GPtrArray *reports_in(const char *text, size_t size)
{
	GPtrArray *reports = g_ptr_array_new_with_free_func(report_free);
	g_autoptr(GPtrArray) streams = log_streams(text, size);
	u32 i, j;

	for (i = 0; i < streams->len; i++) {
		const GArray *lines = streams->pdata[i];
		struct parser parser = { reports };

		for (j = 0; j < lines->len; j++) {
			parser.line = g_array_index(lines, struct log_line, j).number;
			take_line(&parser, g_array_index(lines, struct log_line, j).text);
		}
	}
	g_ptr_array_sort(reports, compare_reports);
	return reports;
}
