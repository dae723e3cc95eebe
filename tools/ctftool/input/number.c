// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the one number in some pasted text, and settles its base. */

#include "number.h"
#include "paste.h"
#include "core/query/query.h"

#define DIGITS		"[[:xdigit:]]"
#define HEX		"0[xX]" DIGITS "+"
#define SIGNED		"-?(?:" HEX "|\\d+)"

#define X86_REGISTER	"(?:r\\d\\d?|[er](?:[a-d]x|[sd]i|[sb]p))"
/* The displacement of "0x9e8(%rdi)", "[rdi+0x9e8]" or "[x0, #2536]". It may be empty. */
#define OPERAND \
	"(?|(?<!\\w)(" SIGNED "|)\\(%\\w+[^)]*\\)|" \
	"\\[" X86_REGISTER "(?:\\+" X86_REGISTER "\\*\\d)?\\+?(" SIGNED "|)\\]|" \
	"\\[(?:x\\d+|sp)(?:, ?#(" SIGNED "))?()\\])"
/* What the kernel always gives in hex: the address of a fault, which wins over the others, */
#define FAULT_ADDRESS	"\\b(?:CR2|FAR|address):? +(?:0x)?(" DIGITS "{8,16})\\b"
/* and a register. */
#define REGISTER	"\\b(?:[RE][A-Z]{2}|R\\d\\d?|x\\d\\d?) ?: *(" DIGITS "{8,16})\\b"
#define PLAINLY_HEX	"(?<![\\w+/])(-?" HEX "|" DIGITS "{16})\\b"
/* "ret=-22", "flags: 0100002" or "error -22", but not a timestamp's digits. */
#define IN_PROSE	"(?|[[:alpha:]_] ?[:=]\\s*(-?" DIGITS "+)|(?<![^\\s(])(-?\\d+))\\b(?![.:]\\d)"

/* Return: the first group of the one match; or NULL if there is none. */
static char *only_match(const char *text, const char *pattern)
{
	g_auto(GStrv) first = match_groups(text, pattern);
	g_auto(GStrv) second =
		first ? match_groups(strstr(text, first[0]) + strlen(first[0]), pattern) : NULL;

	if (second)
		die("that has several numbers, %s and %s among them; give one", first[1], second[1]);
	return first ? g_strdup(*first[1] ? first[1] : "0") : NULL;
}

/* A letter shows that digits are hex. The core's lexer knows the other rules. */
static char *with_base(const char *word)
{
	const char *digits = word + (*word == '-');

	if (digits[strspn(digits, "0123456789abcdefABCDEF")])
		return g_strdup(word);
	if (strpbrk(digits, "abcdefABCDEF"))
		return g_strdup_printf("%.*s0x%s", (int)(digits - word), word, digits);
	if (strlen(digits) == 16 && *digits != '0')
		die("%s has as many digits as an address, so it could be decimal or hex; write it with 0x",
		    word);
	return g_strdup(word);
}

/* Return: the number, in the core's grammar but for a sign; or NULL if @text has none. */
char *number_in(const char *text)
{
	g_auto(GStrv) bare = match_groups(text, "^[\\s(#$]*(-?(?:" HEX "|" DIGITS "+))(?i:u?l{0,2})[\\s),;.]*$");
	g_autoptr(GRegex) signs = g_regex_new("(?<=\\w) ([-+]) (?=\\w)", G_REGEX_RAW, 0, NULL);
	g_autofree char *tight = g_regex_replace(signs, text, -1, 0, "\\1", 0, NULL);
	g_autofree char *found = bare ? NULL : only_match(text, FAULT_ADDRESS) ?: only_match(text, REGISTER);

	if (bare)
		return with_base(bare[1]);
	if (found)
		return g_strconcat("0x", found, NULL);
	found = only_match(tight ?: text, OPERAND) ?: only_match(text, PLAINLY_HEX);
	if (found)
		return with_base(found);
	found = only_match(text, IN_PROSE);
	/* Open flags are octal in /proc/PID/fdinfo. Anything else of this width may be padded hex. */
	if (found && strspn(found, "0123456789") == 8 && !g_regex_match_simple("^\\s*flags:\\s", text, G_REGEX_RAW, 0))
		die("%s has eight digits, so it could be hex; write it with 0x, or by itself", found);
	return found ? with_base(found) : NULL;
}

/* Takes a result of number_in(). Exits if it is ambiguous or too large. */
u64 number_of(const char *number)
{
	bool is_negative = *number == '-';
	struct kctf_scan scan;
	u64 value;

	if (kctf_scan_start(&scan, number + is_negative) || kctf_scan_number(&scan, &value) ||
	    kctf_scan_end(&scan))
		die("%.40s: %s", number, scan.reason);
	return is_negative ? -value : value;
}
