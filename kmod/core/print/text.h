/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The buffer that answers are written to. As with snprintf(), what does not fit is counted. */
#ifndef KCTF_TEXT_H
#define KCTF_TEXT_H

#include "core/limits.h"
#include "core/port.h"

struct kctf_text {
	char *buffer;		/* not terminated; may be NULL if the size is 0 */
	size_t size;
	size_t skip;		/* bytes to count before the first that is kept */
	size_t len;		/* of the whole text so far, kept or not */
	u32 work;		/* of writing, since it was last charged to a meter */
	unsigned int column;
	char last;		/* the latest character, or 0 */
};

void kctf_text_char(struct kctf_text *text, char c);
void kctf_text_add(struct kctf_text *text, const char *string);
void kctf_text_name(struct kctf_text *text, const char *name);
__printf(2, 3)
void kctf_text_format(struct kctf_text *text, const char *fmt, ...);
void kctf_text_hex_byte(struct kctf_text *text, u8 byte);
void kctf_text_value(struct kctf_text *text, u64 value, bool is_signed);

/* For a caller's buffer, which gets a terminator too. */
static inline struct kctf_text kctf_text_for(char *buffer, size_t size)
{
	return (struct kctf_text) { .buffer = buffer, .size = size };
}

int kctf_text_finish(struct kctf_text *text, int err);

static inline bool kctf_text_is_too_long(const struct kctf_text *text)
{
	return text->len > KCTF_MAX_TEXT;
}

#endif /* KCTF_TEXT_H */
