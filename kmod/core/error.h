/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a failure to open a file or a dict is explained to the user. */
#ifndef KCTF_ERROR_H
#define KCTF_ERROR_H

#include "port.h"

/* Why a file or dict did not open: one printable line, without the newline. */
struct kctf_error {
	char text[256];
};

__printf(2, 3)
void kctf_error_set(struct kctf_error *error, const char *fmt, ...);

/* Macros, so that the compiler can see that the result is not 0. */
#define kctf_fail(error, code, ...) (kctf_error_set(error, __VA_ARGS__), (code))
#define kctf_corrupt(error, ...) kctf_fail(error, -EBADMSG, __VA_ARGS__)
#define kctf_no_memory(error) kctf_fail(error, -ENOMEM, "out of memory")

#endif /* KCTF_ERROR_H */
