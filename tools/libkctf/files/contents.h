/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The whole contents of a file, and the paths that files are read from. */
#ifndef LIBKCTF_CONTENTS_H
#define LIBKCTF_CONTENTS_H

#include "core/container/container.h"

struct contents {
	struct kctf_bytes bytes;
	void (*release)(void *owner);
	void *owner;
};

struct path {
	char text[PATH_MAX];
};

__printf(2, 3) const char *path_format(struct path *path, const char *fmt, ...);
int contents_read(const char *path, struct contents *contents, struct kctf_error *error);
void contents_release(struct contents *contents);

/* Only for what contents_read() gave, which it terminates. */
static inline char *contents_text(const struct contents *contents)
{
	return contents->owner;
}

#endif /* LIBKCTF_CONTENTS_H */
