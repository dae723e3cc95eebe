// SPDX-License-Identifier: GPL-2.0-or-later
/* Adds characters, numbers and names to a struct kctf_text. */

#include "text.h"

#define TAB_WIDTH	8
/* The work of one call of vsnprintf(), besides that of its digits. */
#define FORMAT_WORK	16

void kctf_text_char(struct kctf_text *text, char c)
{
	if (text->len - text->skip < text->size)
		text->buffer[text->len - text->skip] = c;
	text->len++;
	text->work++;
	text->last = c;

	if (c == '\n')
		text->column = 0;
	else if (c == '\t')
		text->column += TAB_WIDTH - text->column % TAB_WIDTH;
	else
		text->column++;
}

void kctf_text_add(struct kctf_text *text, const char *string)
{
	while (*string)
		kctf_text_char(text, *string++);
}

/* For numbers and fixed words only: the result must be under 64 bytes. */
void kctf_text_format(struct kctf_text *text, const char *fmt, ...)
{
	char piece[64];
	va_list args;

	va_start(args, fmt);
	text->work += FORMAT_WORK + vsnprintf(piece, sizeof(piece), fmt, args) / 2;
	va_end(args);
	kctf_text_add(text, piece);
}

void kctf_text_value(struct kctf_text *text, u64 value, bool is_signed)
{
	/*
	 * Most values in a struct are 0 or 1, and a call that cannot be preempted has
	 * little time.
	 */
	if (value < 10)
		kctf_text_char(text, '0' + value);
	else if (is_signed)
		kctf_text_format(text, "%lld", (s64)value);
	else
		kctf_text_format(text, "%llu", value);
}

/* As "%02x", at a tenth of the cost. */
void kctf_text_hex_byte(struct kctf_text *text, u8 byte)
{
	static const char digits[] = "0123456789abcdef";

	kctf_text_char(text, digits[byte >> 4]);
	kctf_text_char(text, digits[byte & 0xf]);
}

static bool is_plain(u8 c)
{
	return c < 0x80 && (isalnum(c) || c == '_' || c == ' ' || c == '$' || c == '.');
}

/* Return: the length of the UTF-8 letter at @bytes; 0 for anything else. */
static size_t letter_length(const u8 *bytes)
{
	size_t len = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	size_t i;

	/* 0xc2 leads the C1 controls, and 0xe2 the marks that reorder text. */
	if (bytes[0] <= 0xc2 || bytes[0] == 0xe2 || bytes[0] > 0xf4)
		return 0;
	/* Overlong forms, surrogates and numbers past U+10FFFF are not UTF-8. */
	if ((bytes[0] == 0xe0 && bytes[1] < 0xa0) || (bytes[0] == 0xed && bytes[1] > 0x9f) ||
	    (bytes[0] == 0xf0 && bytes[1] < 0x90) || (bytes[0] == 0xf4 && bytes[1] > 0x8f))
		return 0;
	for (i = 1; i < len; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
	}
	return len;
}

/* Adds a name from a file. Bytes that could drive a terminal, or be read as C, become \xNN. */
void kctf_text_name(struct kctf_text *text, const char *name)
{
	const u8 *next = (const u8 *)name;

	while (*next) {
		size_t len = is_plain(*next) ? 1 : letter_length(next);

		text->work++;
		if (!len) {
			kctf_text_add(text, "\\x");
			kctf_text_hex_byte(text, *next++);
		}
		while (len--)
			kctf_text_char(text, *next++);
	}
}

/* Terminates the text. Return: @err, or else what snprintf() would. */
int kctf_text_finish(struct kctf_text *text, int err)
{
	if (text->size)
		text->buffer[err ? 0 : min(text->len, text->size - 1)] = '\0';
	return err ? err : (int)text->len;
}
