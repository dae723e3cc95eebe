// SPDX-License-Identifier: GPL-2.0-or-later
/* What a user might do to take more than a share of memory or of a CPU. */

#include <dirent.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "stress.h"

static long read_directory(const char *path)
{
	DIR *directory = opendir(path);
	struct dirent *entry;
	long files = 0;

	check(directory, "%s: %m", path);
	while ((entry = readdir(directory))) {
		static char text[1 << 20];
		int len;

		if (entry->d_type != DT_REG)
			continue;
		len = read_text(dirfd(directory), entry->d_name, text, sizeof(text), sizeof(text));
		check(len > 0 && text[len - 1] == '\n', "%s/%s: %d", path, entry->d_name, len);
		report_progress("%ld files of %s", ++files, path);
	}
	closedir(directory);
	return files;
}

/* read-all PATTERN: reads every file in the directories that match. */
int read_all(char **args)
{
	long files = 0;
	glob_t found;
	size_t i;

	check(!glob(args[0], GLOB_BRACE | GLOB_ONLYDIR | GLOB_MARK, NULL, &found), "nothing matches");
	for (i = 0; i < found.gl_pathc; i++)
		files += read_directory(found.gl_pathv[i]);
	printf("%ld files in %zu directories\n", files, found.gl_pathc);
	return 0;
}

/* miss DIRECTORY COUNT: looks up that many different names that do not exist. */
int miss(char **args)
{
	int directory = open(args[0], O_DIRECTORY);
	long i, count = atol(args[1]);
	char name[32];

	for (i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "absent%ld", i);
		check(faccessat(directory, name, F_OK, 0) && errno == ENOENT, "%s: %m", name);
		if (!(i % 1024))
			report_progress("%ld names", i);
	}
	return 0;
}

/* hold FILE COUNT COMMAND: runs the command with the file open that often, and partly read. */
int hold(char **args)
{
	static char text[8192];
	long i;

	for (i = 0; i < atol(args[1]); i++) {
		size_t size = i % 2 ? sizeof(text) : 1;

		check(read(open(args[0], O_RDONLY), text, size) == size, "%s: %m", args[0]);
	}
	return !!system(args[2]);
}

/* Return: how often the unbound workers, which do the imports, have had to give way. */
static long switches_of_workers(void)
{
	static const char field[] = "\nnonvoluntary_ctxt_switches:";
	long switches = 0;
	glob_t found;
	size_t i;

	check(!glob("/proc/[0-9]*/status", 0, NULL, &found), "no tasks");
	for (i = 0; i < found.gl_pathc; i++) {
		char text[4096];

		if (read_text(AT_FDCWD, found.gl_pathv[i], text, sizeof(text), sizeof(text)) > 0 &&
		    strstr(text, "Name:\tkworker/u"))
			switches += atol(strstr(text, field) + strlen(field));
	}
	globfree(&found);
	return switches;
}

/*
 * share-cpu FILE: looks the file up on the second CPU, beside a task that spins. Unbound workers
 * must be kept to that CPU too. Prints how often the lookup gave way within that one system
 * call, and then the spinner's longest wait in ms.
 */
int share_cpu(char **args)
{
	double *longest = mmap(NULL, sizeof(*longest), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct rusage before, after;
	cpu_set_t one = {};
	long of_workers;
	pid_t spinner;

	CPU_SET(1, &one);
	check(!sched_setaffinity(0, sizeof(one), &one), "no second CPU");
	of_workers = switches_of_workers();
	spinner = fork();
	while (!spinner) {
		static double previous;
		double time = now();

		if (previous && time - previous > *longest)
			*longest = time - previous;
		previous = time;
	}
	usleep(20000);
	getrusage(RUSAGE_SELF, &before);
	check(!access(args[0], F_OK) || errno == E2BIG, "%s: %m", args[0]);
	getrusage(RUSAGE_SELF, &after);
	usleep(20000);
	kill(spinner, SIGKILL);
	wait(NULL);
	of_workers = switches_of_workers() - of_workers;
	printf("%ld %.0f\n", after.ru_nivcsw - before.ru_nivcsw + of_workers, *longest * 1000);
	return 0;
}

/* Return: the letter for the task's state. */
static char state_of(pid_t task)
{
	char path[32], text[1024];

	snprintf(path, sizeof(path), "/proc/%d/stat", task);
	check(read_text(AT_FDCWD, path, text, sizeof(text), sizeof(text)) > 0, "cannot read %s", path);
	return strrchr(text, ')')[2];
}

/*
 * kill FILE STATE: kills a task that waits for the import of the file's module. Once it has gone,
 * prints what the module's file STATE says.
 */
int kill_reader(char **args)
{
	pid_t reader = fork();
	char text[64];
	int status;

	if (!reader)
		_exit(access(args[0], F_OK));
	while (!strchr("DZ", state_of(reader)))
		sched_yield();
	/* Let the worker begin. */
	usleep(10000);
	kill(reader, SIGKILL);
	check(wait(&status) == reader && WIFSIGNALED(status), "the lookup ended by itself");
	check(read_text(AT_FDCWD, args[1], text, sizeof(text), sizeof(text)) > 0, "no state");
	fputs(text, stdout);
	return 0;
}
