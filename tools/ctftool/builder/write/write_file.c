// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts a file in place atomically. */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "write.h"

static bool write_all(int fd, struct kctf_bytes rest)
{
	ssize_t written = 0;

	while (rest.size && (written = write(fd, rest.data, rest.size)) >= 0)
		kctf_bytes_from(rest, written, &rest);
	return written >= 0;
}

/* A reader sees the old file or the whole new one, even after a crash. */
void write_atomically(const char *path, struct kctf_bytes contents, bool is_private)
{
	g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
	struct stat existing;
	sigset_t signals;
	int fd, cause;

	if (!stat(path, &existing) && !S_ISREG(existing.st_mode))
		die("cannot write %s: it is not a regular file", path);
	hold_signals(&signals);
	fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, is_private ? 0600 : 0666);
	if (fd < 0)
		die("cannot write %s: %s", path, strerror(errno));
	if (write_all(fd, contents) && !fsync(fd) && !close(fd) && !rename(temporary, path)) {
		release_signals(&signals);
		return;
	}
	cause = errno;
	unlink(temporary);
	die_if_no_memory(cause);
	die("cannot write %s: %s", path, strerror(cause));
}
