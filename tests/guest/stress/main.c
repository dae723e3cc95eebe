// SPDX-License-Identifier: GPL-2.0-or-later
/* stress COMMAND ARG...: what the guest's shell is too slow or too coarse for. */

#include <stdarg.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <time.h>

#include "stress.h"

#define REPORT_SECONDS 5

static int result_of(long returned)
{
	return returned < 0 ? -errno : returned;
}

/* Reads at most @step bytes at a time. */
int read_text(int directory, const char *path, char *text, size_t size, size_t step)
{
	int fd = result_of(openat(directory, path, O_RDONLY)), got = fd;
	size_t len = 0;

	while (fd >= 0) {
		size_t room = size - 1 - len;

		got = result_of(read(fd, text + len, step < room ? step : room));
		if (got <= 0)
			break;
		len += got;
	}
	if (fd >= 0)
		close(fd);
	text[len] = '\0';
	return got < 0 ? got : (int)len;
}

long read_number(int directory, const char *path)
{
	char text[32];
	int len = read_text(directory, path, text, sizeof(text), sizeof(text));

	return len < 0 ? len : len ? atol(text) : -ENODATA;
}

int write_text(const char *path, const char *text)
{
	int fd = result_of(open(path, O_WRONLY)), written;

	if (fd < 0)
		return fd;
	written = result_of(write(fd, text, strlen(text)));
	close(fd);
	return written < 0 ? written : 0;
}

int load_module(const char *path, const char *parameters)
{
	int fd = open(path, O_RDONLY), result;

	result = result_of(syscall(SYS_finit_module, fd, parameters, 0));
	close(fd);
	return result;
}

int unload_module(const char *name)
{
	return result_of(syscall(SYS_delete_module, name, O_NONBLOCK));
}

int mount_types(void)
{
	return result_of(mount("none", TYPES, "ctffs", 0, NULL));
}

double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

/*
 * Call it after some work has been done, so that the harness does not take the guest for hung.
 * Return: false if it is too soon after the last report for another.
 */
bool report_progress(const char *fmt, ...)
{
	static double reported;
	va_list args;
	FILE *line;

	if (now() < reported + REPORT_SECONDS)
		return false;
	line = fdopen(open("/dev/ttyS1", O_WRONLY | O_NOCTTY), "w");
	check(line, "cannot report progress: %m");
	fprintf(line, "progress of %d: ", getpid());
	va_start(args, fmt);
	vfprintf(line, fmt, args);
	va_end(args);
	fputc('\n', line);
	fclose(line);
	reported = now();
	return true;
}

void check(bool holds, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	if (!holds)
		verrx(1, fmt, args);
	va_end(args);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(char **args);
		int nr_args;
	} commands[] = {
		{ "race", race, 4 }, { "starve", starve, 1 }, { "miss", miss, 2 },
		{ "read-all", read_all, 1 },
		{ "hold", hold, 3 }, { "share-cpu", share_cpu, 1 }, { "kill", kill_reader, 2 },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(commands); i++) {
		if (argc == 2 + commands[i].nr_args && !strcmp(argv[1], commands[i].name))
			return commands[i].run(argv + 2);
	}
	errx(2, "bad usage");
}
