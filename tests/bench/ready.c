// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * ready ROUNDS SIZE WHO PARAMETERS [WHO PARAMETERS]...: in a guest, times the way from loading
 * /kctf.ko to reading the size of task_struct, which must be SIZE. It makes the system calls of
 * insmod, mount and cat itself, since the kernel starts no process to parse its BTF.
 */

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "clock.h"

#define TYPES "/sys/kernel/ctf/types"

/*
 * An emulator is slow to write to a page whose code it has translated, so the next user of the last
 * round's kctf.ko's pages pays for its unloading. A pipe takes such pages, and so pays instead.
 */
static void reuse_freed_pages(void)
{
	static char filling[16 << 20];
	int ends[2];

	if (pipe(ends) || fcntl(ends[1], F_SETPIPE_SZ, sizeof(filling)) < 0 ||
	    write(ends[1], filling, sizeof(filling)) < 0 || close(ends[0]) || close(ends[1]))
		err(1, "cannot fill a pipe");
}

static double time_first_answer(const char *parameters, long size)
{
	double start = nanoseconds(), time;
	int module = open("/kctf.ko", O_RDONLY), file;
	char answer[32] = "";

	if (module < 0 || syscall(SYS_finit_module, module, parameters, 0))
		err(1, "cannot load kctf.ko");
	if (mount("none", TYPES, "ctffs", 0, NULL))
		err(1, "cannot mount ctffs");
	file = open(TYPES "/vmlinux/sizeof/task_struct", O_RDONLY);
	if (file < 0 || read(file, answer, sizeof(answer) - 1) < 0)
		err(1, "no answer");
	time = nanoseconds() - start;

	if (atol(answer) != size)
		errx(1, "task_struct has %ld bytes, and kctf says %s", size, answer);
	if (close(file) || close(module) || umount(TYPES) || syscall(SYS_delete_module, "kctf", 0))
		err(1, "cannot unload kctf.ko");
	return time;
}

int main(int argc, char **argv)
{
	int i, round;

	/* The first round only warms the caches. */
	for (round = 0; argc > 2 && round <= atoi(argv[1]); round++) {
		for (i = 3; i + 1 < argc; i += 2) {
			double time;

			reuse_freed_pages();
			time = time_first_answer(argv[i + 1], atol(argv[2]));
			if (round)
				printf("sample ready %s %f\n", argv[i], time);
		}
	}
	return 0;
}
