// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes words, numbers and punctuation from a query. */

#include "core/c_words.h"
#include "core/limits.h"
#include "scan.h"

/* Not <ctype.h>: the kernel's follows Latin-1, and libc's the locale. */
static bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static unsigned int digit_value(char c)
{
	char lower = c | 0x20;

	if (kctf_is_digit(c))
		return c - '0';
	return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

int kctf_scan_start(struct kctf_scan *scan, const char *query)
{
	*scan = (struct kctf_scan) { .next = query ?: "" };
	if (strnlen(scan->next, KCTF_MAX_QUERY) == KCTF_MAX_QUERY)
		return kctf_scan_fail(scan, -E2BIG, kctf_scan_since(scan, scan->next),
				      "the query is too long");
	return 0;
}

void kctf_scan_blame_rest(struct kctf_scan *scan, const char *reason)
{
	struct kctf_span rest = { scan->next, strlen(scan->next) };

	kctf_scan_fail(scan, 0, rest, reason);
}

/* Return: the first character of the next token; 0 at the end. */
char kctf_scan_peek(struct kctf_scan *scan)
{
	while (is_space(*scan->next))
		scan->next++;
	return *scan->next;
}

bool kctf_scan_char(struct kctf_scan *scan, char wanted)
{
	if (kctf_scan_peek(scan) != wanted)
		return false;
	scan->next++;
	return true;
}

/* Takes an identifier, if one is next. */
bool kctf_scan_word(struct kctf_scan *scan, struct kctf_span *word)
{
	size_t len;

	kctf_scan_peek(scan);
	len = kctf_word_length(scan->next);
	if (!len)
		return false;
	*word = (struct kctf_span) { scan->next, len };
	scan->next += len;
	return true;
}

int kctf_scan_number(struct kctf_scan *scan, u64 *number)
{
	const char *start, *digits, *end;
	bool overflow = false;
	u64 base = 10;

	kctf_scan_peek(scan);
	start = scan->next;
	digits = start;
	if (start[0] == '0' && (start[1] == 'x' || start[1] == 'X')) {
		digits += 2;
		base = 16;
	}
	for (*number = 0, end = digits; digit_value(*end) < base; end++) {
		overflow |= check_mul_overflow(*number, base, number);
		overflow |= check_add_overflow(*number, (u64)digit_value(*end), number);
	}
	if (end == digits || kctf_is_word_char(*end))
		return kctf_scan_malformed(scan, "expected a decimal or 0x number");
	scan->next = end;
	if (overflow)
		return kctf_scan_fail(scan, -ERANGE, kctf_scan_since(scan, start),
				      "the number is too large");
	return 0;
}

/* Takes the "N]" that follows a '['. */
int kctf_scan_subscript(struct kctf_scan *scan, u64 *number)
{
	int err = kctf_scan_number(scan, number);

	if (!err && !kctf_scan_char(scan, ']'))
		return kctf_scan_malformed(scan, "expected ]");
	return err;
}

/* Return: 0 if nothing is left of the query, or else -EINVAL. */
int kctf_scan_end(struct kctf_scan *scan)
{
	return kctf_scan_peek(scan) ? kctf_scan_unexpected(scan) : 0;
}
