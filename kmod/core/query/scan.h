/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lexer: takes tokens from a query, and keeps the account of why the query failed. */
#ifndef KCTF_SCAN_H
#define KCTF_SCAN_H

#include "core/port.h"

struct kctf_span {
	const char *text;
	size_t len;
};

struct kctf_scan {
	const char *next;
	/* After a failure: the part of the query that is at fault, and a phrase that says why. */
	struct kctf_span culprit;
	const char *reason;
	/* After -ENOTUNIQ or -ENOENT for a name, the classes that were sought. */
	unsigned int classes;
};

int kctf_scan_start(struct kctf_scan *scan, const char *query);
char kctf_scan_peek(struct kctf_scan *scan);
bool kctf_scan_char(struct kctf_scan *scan, char wanted);
bool kctf_scan_word(struct kctf_scan *scan, struct kctf_span *word);
int kctf_scan_digits(struct kctf_scan *scan, u64 *number, bool *is_decimal);
bool kctf_is_padded_number(const char *text);
int kctf_scan_number(struct kctf_scan *scan, u64 *number);
int kctf_scan_subscript(struct kctf_scan *scan, u64 *number);
int kctf_scan_end(struct kctf_scan *scan);
void kctf_scan_blame_rest(struct kctf_scan *scan, const char *reason);

static inline int kctf_scan_fail(struct kctf_scan *scan, int err,
				 struct kctf_span culprit, const char *reason)
{
	scan->culprit = culprit;
	scan->reason = reason;
	scan->classes = 0;
	return err;
}

static inline int kctf_scan_malformed(struct kctf_scan *scan, const char *reason)
{
	kctf_scan_blame_rest(scan, reason);
	return -EINVAL;
}

/* For text that cannot come next. */
static inline int kctf_scan_unexpected(struct kctf_scan *scan)
{
	return kctf_scan_malformed(scan, strncmp(scan->next, "->", 2) ? "unexpected text" :
				   "a path cannot pass through a pointer");
}

/* The query from @start up to what has been scanned. */
static inline struct kctf_span kctf_scan_since(const struct kctf_scan *scan,
					       const char *start)
{
	return (struct kctf_span) { start, scan->next - start };
}

static inline struct kctf_span kctf_span_of(const char *string)
{
	return (struct kctf_span) { string, strlen(string) };
}

static inline bool kctf_span_is(struct kctf_span span, const char *string)
{
	return span.len == strlen(string) && !memcmp(span.text, string, span.len);
}

#endif /* KCTF_SCAN_H */
