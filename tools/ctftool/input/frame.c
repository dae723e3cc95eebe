// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the function that a line of a backtrace is about. */

#include "frame.h"
#include "paste.h"

#define SYMBOL		"(?<![\\w$./-])(" SYMBOL_PATTERN ")"
#define HEX		"0x[[:xdigit:]]+"
#define OFFSET		"\\+" HEX "(?:/" HEX ")?"
#define SOURCE		"(?:[\\w./+-]+\\.(?:[chS]|rs)|\\?\\?):[\\d?]+"
#define IN_MODULE	"(?:" MODULE_PATTERN ")?"

/* Each takes the symbol, and perhaps its module. The first that matches counts. */
static const char *const forms[] = {
	/* 32-bit ARM: "vfs_read from ksys_read+0x5c/0xd0", or each name in parentheses. */
	SYMBOL "(?:" OFFSET ")?" IN_MODULE "\\)? from (?:\\[<[[:xdigit:]]+>\\] \\()?" SYMBOL_PATTERN
	"(?:" OFFSET "|\\))",
	/* ftrace: "vfs_read <-ksys_read". */
	SYMBOL "(?:" OFFSET ")?" IN_MODULE " <- ?" SYMBOL_PATTERN,
	/* crash: "#8 [ffffa2021d70f948] vfs_read at ffffffff8133e3a9 [xfs]". */
	"\\[[[:xdigit:]]{8,}\\] +" SYMBOL " at [[:xdigit:]]{8,}" IN_MODULE,
	"exception RIP: " SYMBOL,
	/* gdb: "#1  0xffffffff8133e3a9 in vfs_read (file=0x0 <table+4>) at fs/read_write.c:470". */
	"#\\d+ +(?:" HEX " in )?" SYMBOL " \\(",
	/* The kernel: "vfs_read+0x1c/0x80 [xfs]", and syzbot with the source after it. */
	SYMBOL OFFSET "(?: " SOURCE ")?" IN_MODULE,
	/* syzbot: "ksys_read fs/read_write.c:613 [inline]". */
	SYMBOL " " SOURCE IN_MODULE,
	/* decode_stacktrace.sh: "vfs_read (include/linux/fs.h:20 fs/read_write.c:470) xfs". */
	SYMBOL " \\(" SOURCE "(?:[^()\n]|\\(discriminator \\d+\\))*\\)(?: \\[?([\\w-]+)\\]?(?=\\s*$))?",
	/* gdb's code: "0xffffffff8133e3a9 <vfs_read+12>". */
	HEX " <" SYMBOL "(?:\\+\\d+)?>",
};

/* Return: the match, the symbol and then any module, as from match_groups(); or NULL. */
char **first_frame(const char *text)
{
	char **frame = NULL;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(forms) && !frame; i++)
		frame = match_groups(text, forms[i]);
	return frame;
}

/* As first_frame(), but exits if @text has several. */
char **find_frame(const char *text)
{
	char **frame = first_frame(text);
	const char *start = frame ? strstr(text, frame[0]) : NULL, *rest;
	g_autofree char *others = NULL;
	g_auto(GStrv) other = NULL;

	if (!frame)
		return NULL;
	/* The rest of gdb's line is arguments, which may point to symbols. */
	rest = *start == '#' ? strchrnul(start, '\n') : start + strlen(frame[0]);
	others = g_strdup_printf("%.*s\n%s", (int)(start - text), text, rest);
	other = first_frame(others);
	if (other)
		die("that has several frames, %s and %s among them; give one at a time", frame[1],
		    other[1]);
	return frame;
}
