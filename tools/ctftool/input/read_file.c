// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads a whole file or pipe into memory. A dict is validated once and then trusted, so its bytes
 * must not change: only a file that is too large to be an archive is mapped.
 */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read_file.h"

/* Room for a vmlinux with debug information, but an end to /dev/zero. */
#define MAX_STREAM_SIZE	(1U << 30)
#define READ_SIZE	(256U << 10)

/* The file that the command will replace; its inode is 0 if there is none. */
static struct stat output;

/* From now on, reading the file at @path is an error, since writing there would destroy it. */
void file_reserve_for_output(const char *path)
{
	if (!path || stat(path, &output))
		output.st_ino = 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_ino && a->st_ino == b->st_ino && a->st_dev == b->st_dev;
}

void file_refuse_if_output(const char *path, const struct stat *status)
{
	if (is_same_file(status, &output))
		die("%s: the output would replace this input; name another file with -o", path);
}

bool file_is_same(const char *path, const char *other)
{
	struct stat a, b;

	return !stat(path, &a) && !stat(other, &b) && is_same_file(&a, &b);
}

/* Whether any user may read it, which the directories above it must allow too. */
bool file_is_public(const char *path)
{
	g_autofree char *real = realpath(path, NULL);
	struct stat status;
	char *slash;

	if (!real || stat(real, &status) || !(status.st_mode & 0004))
		return false;
	while ((slash = strrchr(real, '/')) != real) {
		*slash = '\0';
		if (stat(real, &status) || !(status.st_mode & 0001))
			return false;
	}
	return true;
}

/* Return: NULL on failure, with the cause in errno. */
static GBytes *read_stream(int fd, size_t expected_size)
{
	size_t size = 0, room = expected_size ? expected_size + 1 : READ_SIZE;
	g_autofree u8 *contents = g_malloc(room);
	ssize_t got;

	while ((got = read(fd, contents + size, room - size)) > 0) {
		size += got;
		if (size > MAX_STREAM_SIZE) {
			errno = EFBIG;
			return NULL;
		}
		if (size == room) {
			room = min(2 * room, MAX_STREAM_SIZE + 1);
			contents = g_realloc(contents, room);
		}
	}
	return got ? NULL : g_bytes_new_take(g_steal_pointer(&contents), size);
}

static GBytes *read_descriptor(int fd, const struct stat *status)
{
	g_autoptr(GMappedFile) mapping = NULL;

	if (!S_ISREG(status->st_mode))
		return read_stream(fd, 0);
	if (status->st_size <= KCTF_MAX_ARCHIVE_SIZE)
		return read_stream(fd, status->st_size);
	mapping = g_mapped_file_new_from_fd(fd, FALSE, NULL);
	return mapping ? g_mapped_file_get_bytes(mapping) : NULL;
}

/* Closes @fd, which is negative if it could not be opened. */
static GBytes *read_and_close(const char *path, int fd, bool must_be_regular,
			      struct kctf_error *error)
{
	struct stat status = {};
	bool is_open = fd >= 0 && !fstat(fd, &status);
	bool is_refused = is_open && must_be_regular && !S_ISREG(status.st_mode);
	GBytes *contents = NULL;

	file_refuse_if_output(path, &status);
	if (is_open && !is_refused)
		contents = read_descriptor(fd, &status);
	die_if_no_memory(contents || is_refused ? 0 : errno);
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
	return read_and_close(path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY), true,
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
	GBytes *contents = read_and_close(path, fd, false, &error);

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
