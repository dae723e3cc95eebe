// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * starve ARCHIVE: fails each allocation of each operation in turn. It must give ENOMEM,
 * or EFAULT if a copy was failed instead, or work; and must work when tried again.
 * Needs kctf_starve.ko.
 */

#include <sys/mount.h>
#include <sys/syscall.h>

#include "stress.h"

#define NOT_YET "1000000000"

struct operation {
	const char *name;
	int (*attempt)(void);
	int (*undo)(void);
};

static char parameters[256];
static int types;

static int load(void)
{
	return load_module("/kctf.ko", parameters);
}

/* A load that worked has left nothing out. */
static int check_and_unload(void)
{
	check(!mount_types() && read_number(AT_FDCWD, TYPES "/mod/sizeof/hidden") == 16 &&
	      read_number(AT_FDCWD, TYPES "/builtin/sizeof/list") == 16 &&
	      read_number(AT_FDCWD, TYPES "/installed/sizeof/sample") == 16, "types are missing");
	return umount(TYPES) ?: unload_module("kctf");
}

static int unmount(void)
{
	return umount(TYPES);
}

static int look_up(void)
{
	long size = read_number(types, "mod/sizeof/hidden");

	return size < 0 ? size : size != 16;
}

static int read_state(void)
{
	char state[32];
	int len = read_text(types, "mod/state", state, sizeof(state), sizeof(state));

	return len < 0 ? len : strcmp(state, "dormant\n");
}

static int list(void)
{
	int fd = openat(types, "mod/union", O_DIRECTORY), len = fd, result;
	char entries[512];

	/* A failed copy may only shorten a batch of entries. */
	while (fd >= 0 && (len = syscall(SYS_getdents64, fd, entries, sizeof(entries))) > 0) {
		if (memmem(entries, len, "val", sizeof("val")))
			break;
	}
	result = len < 0 ? -errno : !len;
	close(fd);
	return result;
}

static int reclaim(void)
{
	return write_text(DROP_CACHES, "2");
}

static int rescan(void)
{
	return write_text(RESCAN, "1");
}

static int check_installed(void)
{
	return read_number(types, "installed/sizeof/sample") != 16;
}

/* Return: how far from its fault the count stopped. */
static long attempt_starved(const struct operation *operation, long nth, int *result)
{
	int count = open("/proc/thread-self/fail-nth", O_RDWR);
	int mark = open("/proc/self/make-it-fail", O_WRONLY);
	char text[32] = {};

	snprintf(text, sizeof(text), "%ld", nth);
	/* Faults in the kernel's own loading of a module are not under test. */
	if (operation->attempt == load) {
		write_text("/sys/module/kctf_starve/parameters/nth", text);
		snprintf(text, sizeof(text), NOT_YET);
	}
	check(write(mark, "1", 1) > 0 && write(count, text, strlen(text)) > 0, "cannot inject: %m");
	*result = operation->attempt();
	/* Copies to and from user space can be failed too, and so can these. */
	if (pread(count, text, sizeof(text) - 1, 0) < 0)
		snprintf(text, sizeof(text), "1");
	check((write(count, "0", 1) > 0 || write(count, "0", 1) > 0) && write(mark, "0", 1) > 0,
	      "cannot stop injecting: %m");
	close(count);
	close(mark);
	return atol(text);
}

static void sweep(const struct operation *operation)
{
	long nth = 0, refusals = 0, left = 0;

	while (!left) {
		int result;

		left = attempt_starved(operation, ++nth, &result);
		report_progress("%s, allocation %ld", operation->name, nth);
		if ((result == -ENOMEM || result == -EFAULT) && !left) {
			refusals++;
			/*
			 * A failed load takes the module with it. What it left elsewhere is still
			 * there for each later load, and the last of those must work.
			 */
			if (operation->attempt == load)
				continue;
			result = operation->attempt();
		}
		check(!result, "%s, at allocation %ld: %s", operation->name, nth,
		      result < 0 ? strerror(-result) : "a wrong answer");
		check(!operation->undo(), "%s, after allocation %ld: %m", operation->name, nth);
	}
	check(refusals, "%s: no fault had any effect", operation->name);
	printf("%s: %ld faults, %ld clean errors\n", operation->name, nth - 1, refusals);
}

int starve(char **args)
{
	static const struct operation once_mounted[] = {
		{ "lookup", look_up, reclaim }, { "state", read_state, reclaim },
		{ "listing", list, reclaim }, { "rescan", rescan, check_installed },
	};
	unsigned int i;

	snprintf(parameters, sizeof(parameters), "archive=%s", args[0]);
	sweep(&(struct operation) { "load", load, check_and_unload });
	check(!load(), "cannot load");
	sweep(&(struct operation) { "mount", mount_types, unmount });
	check(!mount_types(), "cannot mount");
	types = open(TYPES, O_DIRECTORY);
	for (i = 0; i < ARRAY_SIZE(once_mounted); i++)
		sweep(&once_mounted[i]);
	close(types);
	return unmount() ?: unload_module("kctf");
}
