// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes words, numbers and punctuation from a query. */

#include "core/c_words.h"
#include "core/limits.h"
#include "scan.h"

/* As the kernel prints an address, without 0x. */
#define ADDRESS_DIGITS 16

#define NOT_A_NUMBER "expected a decimal or 0x number"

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

/* Whether @text starts with an address that has no 0x. A letter or a leading zero shows that. */
bool kctf_is_padded_number(const char *text)
{
	bool is_hex = *text == '0';
	unsigned int i;

	for (i = 0; i < ADDRESS_DIGITS && digit_value(text[i]) < 16; i++)
		is_hex |= !kctf_is_digit(text[i]);
	return is_hex && i == ADDRESS_DIGITS && !kctf_is_word_char(text[i]);
}

/* As kctf_scan_number(), but leaves any letters that follow, such as C's "UL". */
int kctf_scan_digits(struct kctf_scan *scan, u64 *number, bool *is_decimal)
{
	u64 base = kctf_scan_peek(scan) == '0' ? 8 : 10;
	const char *start = scan->next, *digits = start, *end;
	bool overflow = false;

	if (base == 8 && (start[1] == 'x' || start[1] == 'X'))
		digits += 2;
	if (digits != start || kctf_is_padded_number(start))
		base = 16;
	for (*number = 0, end = digits; digit_value(*end) < base; end++) {
		overflow |= check_mul_overflow(*number, base, number);
		overflow |= check_add_overflow(*number, (u64)digit_value(*end), number);
	}
	/* C's octal needs only one zero, so more are as likely to be the padding of hex. */
	if (base == 8 && (digit_value(*end) < 16 || (start[1] == '0' && *number > 7)))
		return kctf_scan_malformed(scan, "its leading zeros could mean octal or hex; write 0x for hex, one 0 for octal, or none for decimal");
	if (end == digits)
		return kctf_scan_malformed(scan, NOT_A_NUMBER);
	scan->next = end;
	*is_decimal = base == 10;
	if (overflow)
		return kctf_scan_fail(scan, -ERANGE, kctf_scan_since(scan, start),
				      "the number is too large");
	return 0;
}

int kctf_scan_number(struct kctf_scan *scan, u64 *number)
{
	const char *start;
	bool is_decimal;
	int err;

	kctf_scan_peek(scan);
	start = scan->next;
	err = kctf_scan_digits(scan, number, &is_decimal);
	if (err == -EINVAL || !kctf_is_word_char(*scan->next))
		return err;
	scan->next = start;
	return kctf_scan_malformed(scan, NOT_A_NUMBER);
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
