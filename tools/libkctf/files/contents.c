// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a whole file. It is not mapped, since truncating it would then kill the reader. */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "contents.h"

#define MAX_SIZE	(1U << 30)
/* Files in /sys need not give their true size. */
#define SPARE_ROOM	8192

/* Return: @path's text. */
const char *path_format(struct path *path, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(path->text, sizeof(path->text), fmt, args);
	va_end(args);
	return path->text;
}

static int read_to_end(int fd, u64 expected_size, struct contents *contents)
{
	size_t size = 0, room = 0;
	ssize_t got;

	do {
		if (size > MAX_SIZE || expected_size > MAX_SIZE)
			return -EFBIG;
		if (size == room) {
			void *larger;

			room = max(2 * size, expected_size) + SPARE_ROOM;
			larger = realloc(contents->owner, room);
			if (!larger)
				return -ENOMEM;
			contents->owner = larger;
		}
		got = TEMP_FAILURE_RETRY(read(fd, contents_text(contents) + size, room - size));
		if (got < 0)
			return -errno;
		size += got;
	} while (got);
	contents_text(contents)[size] = '\0';
	contents->bytes = (struct kctf_bytes) { contents->owner, size };
	return 0;
}

/* Only a regular file is read, since a FIFO could block for ever. Return: 0 or an errno. */
int contents_read(const char *path, struct contents *contents, struct kctf_error *error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat status;
	int err = fd < 0 || fstat(fd, &status) ? -errno : 0;

	*contents = (struct contents) { .release = free };
	if (!err && !S_ISREG(status.st_mode)) {
		close(fd);
		return kctf_fail(error, -EINVAL, "not a regular file");
	}
	if (!err)
		err = read_to_end(fd, status.st_size, contents);
	if (fd >= 0)
		close(fd);
	if (!err)
		return 0;
	contents_release(contents);
	errno = -err;
	return kctf_fail(error, err, "%m");
}

/* It may be called again, and after a failed read. */
void contents_release(struct contents *contents)
{
	if (contents->owner)
		contents->release(contents->owner);
	*contents = (struct contents) {};
}
