// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes the text of a struct kctf_error. */

#include "error.h"

void kctf_error_set(struct kctf_error *error, const char *fmt, ...)
{
	va_list args;
	char *c;

	va_start(args, fmt);
	vsnprintf(error->text, sizeof(error->text), fmt, args);
	va_end(args);

	/* Messages quote names from the file, and end up on terminals. */
	for (c = error->text; *c; c++) {
		if ((u8)*c < ' ' || (u8)*c > '~')
			*c = '?';
	}
}
