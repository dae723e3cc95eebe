// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * processes ROUNDS WORK WHO COMMAND... [-- WORK WHO COMMAND...]...: times whole processes,
 * which take turns and write to /dev/null. The first round only warms the caches.
 */

#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

static double time_process(char **command)
{
	posix_spawn_file_actions_t actions;
	double start = nanoseconds();
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	if (posix_spawnp(&pid, *command, &actions, NULL, command, environ) ||
	    waitpid(pid, &status, 0) != pid || status)
		errx(1, "%s failed", *command);
	posix_spawn_file_actions_destroy(&actions);
	return nanoseconds() - start;
}

int main(int argc, char **argv)
{
	int i, round;

	for (i = 2; i < argc; i++) {
		if (!strcmp(argv[i], "--"))
			argv[i] = NULL;
	}
	for (round = 0; argc > 1 && round <= atoi(argv[1]); round++) {
		for (i = 2; i + 2 < argc; i++) {
			double time = time_process(argv + i + 2);

			if (round)
				printf("sample %s %s %f\n", argv[i], argv[i + 1], time);
			while (argv[i])
				i++;
		}
	}
	return 0;
}
