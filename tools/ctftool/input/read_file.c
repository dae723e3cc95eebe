// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a whole file or pipe into memory. */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read_file.h"

/* Room for a vmlinux with debug information, but an end to /dev/zero. */
#define MAX_STREAM_SIZE	(1U << 30)
#define READ_SIZE	(256U << 10)

static GBytes *read_stream(int fd)
{
	g_autoptr(GByteArray) contents = g_byte_array_new();
	ssize_t got;

	do {
		guint size = contents->len;

		if (size > MAX_STREAM_SIZE) {
			errno = EFBIG;
			return NULL;
		}
		g_byte_array_set_size(contents, size + READ_SIZE);
		got = read(fd, contents->data + size, READ_SIZE);
		if (got < 0)
			return NULL;
		g_byte_array_set_size(contents, size + got);
	} while (got);
	return g_byte_array_free_to_bytes(g_steal_pointer(&contents));
}

static GBytes *read_descriptor(int fd)
{
	g_autoptr(GMappedFile) mapping = NULL;
	struct stat status;

	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size)
		mapping = g_mapped_file_new_from_fd(fd, FALSE, NULL);
	return mapping ? g_mapped_file_get_bytes(mapping) : read_stream(fd);
}

/* Closes @fd, which is negative if it could not be opened. */
static GBytes *read_and_close(int fd, bool must_be_regular, struct kctf_error *error)
{
	struct stat status;
	bool is_refused = fd >= 0 && must_be_regular && !fstat(fd, &status) && !S_ISREG(status.st_mode);
	GBytes *contents = fd < 0 || is_refused ? NULL : read_descriptor(fd);

	if (!contents)
		kctf_error_set(error, "%s", is_refused ? "not a regular file" : strerror(errno));
	if (fd >= 0)
		close(fd);
	return contents;
}

/*
 * For a file that the user did not name. Only a regular one is read, since a FIFO could block
 * for ever.
 *
 * Return: the contents, or NULL.
 */
GBytes *file_try_read_regular(const char *path, struct kctf_error *error)
{
	return read_and_close(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), true,
			      error);
}

GBytes *file_read_regular(const char *path)
{
	struct kctf_error error;
	GBytes *contents = file_try_read_regular(path, &error);

	if (!contents)
		die("%s: %s", path, error.text);
	return contents;
}

/* For a file that the user named, which may be a pipe. "-" is standard input. */
GBytes *file_read(const char *path)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct kctf_error error;
	GBytes *contents = read_and_close(fd, false, &error);

	if (!contents)
		die("%s: %s", path, error.text);
	return contents;
}

/* Return: the contents, terminated. */
char *text_of(GBytes *contents)
{
	struct kctf_bytes bytes = bytes_of(contents);

	return g_strndup(bytes.size ? (const char *)bytes.data : "", bytes.size);
}

/* Return: the lines that are not empty, for g_strfreev(). */
char **file_read_lines(const char *path)
{
	g_autoptr(GBytes) contents = strcmp(path, "-") ? file_read_regular(path) : file_read(path);
	g_autofree char *text = text_of(contents);
	GPtrArray *lines = g_ptr_array_new();
	char *line, *rest;

	for (line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		g_ptr_array_add(lines, g_strdup(line));
	g_ptr_array_add(lines, NULL);
	return (char **)g_ptr_array_free(lines, FALSE);
}
