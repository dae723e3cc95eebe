// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * race TIMES LOOP-SIZE INSTALLED PARAMETERS: runs every role at once, a process each, and checks
 * every answer, until each event has been seen TIMES as often as its share. LOOP-SIZE is that of
 * the real struct loop_device, INSTALLED a file of types that may be moved away and back, and
 * PARAMETERS are kctf.ko's. /expected has the compiler's answers, and /long the text of
 * struct task_struct.
 *
 * Only an event that is still wanted counts as progress, so the harness takes a role that the
 * others starve for a hang.
 */

#include <dirent.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/vfs.h>
#include <sys/wait.h>

#include "stress.h"

#define CTFFS_MAGIC	0x6b637466
#define STAND_IN_SIZE	3

enum event {
	ANSWERS, LONG_ANSWERS, LISTINGS, LOOP_LISTINGS, STALE_LISTINGS, DORMANT_SEEN, SYSFS_READS,
	RECLAIMS, TRACER_ROUNDS, DESCRIBED_LOADS, RESCANS, MOUNTS, RMMODS_REFUSED, RMMODS, NR_EVENTS
};

static const struct {
	const char *name;
	long share;
} events[NR_EVENTS] = {
	[ANSWERS]		= { "answers", 50 },
	[LONG_ANSWERS]		= { "long answers", 2 },
	[LISTINGS]		= { "listings of vmlinux", 1 },
	[LOOP_LISTINGS]		= { "of loop", 1 },
	[STALE_LISTINGS]	= { "stale ones", 0 },
	[DORMANT_SEEN]		= { "dormant dicts asked", 2 },
	[SYSFS_READS]		= { "sysfs reads", 10 },
	[RECLAIMS]		= { "reclaims", 10 },
	[TRACER_ROUNDS]		= { "tracer rounds", 2 },
	[DESCRIBED_LOADS]	= { "described loads", 4 },
	[RESCANS]		= { "rescans", 4 },
	[MOUNTS]		= { "mounts", 2 },
	[RMMODS_REFUSED]	= { "refused rmmods", 10 },
	[RMMODS]		= { "rmmods", 1 },
};

static struct shared {
	long counts[NR_EVENTS];
	bool is_over;
	/* Now and then, all that pins kctf holds back, so that an rmmod can win. */
	bool is_lull;
} *shared;

static struct {
	char query[128];
	long answer;
} known[1024];

static const char *const modules[] = { "vmlinux", "ext2", "fat", "vfat", "msdos", "loop" };
static char long_text[1 << 16];
static const char *installed, *parameters;
static unsigned int nr_known;
static long loop_size;

static void count(enum event event, long times)
{
	__atomic_add_fetch(&shared->counts[event], times, __ATOMIC_RELAXED);
}

static bool is_set(const bool *flag)
{
	return __atomic_load_n(flag, __ATOMIC_RELAXED);
}

static void nap(unsigned int longest_ms)
{
	usleep(random() % (longest_ms * 1000));
}

/* Return: the root of ctffs, which then stays usable whatever else happens; or -1. */
static int open_types(void)
{
	int fd = open(TYPES, O_DIRECTORY);
	struct statfs status;

	if (fd >= 0 && !fstatfs(fd, &status) && status.f_type == CTFFS_MAGIC)
		return fd;
	close(fd);
	return -1;
}

static void check_short_answer(int types, const char *module)
{
	unsigned int pick = random() % nr_known;
	char path[256], state[32];
	long got;

	snprintf(path, sizeof(path), "%s/state", module);
	read_text(types, path, state, sizeof(state), sizeof(state));
	check(!strcmp(state, "dormant\n") || !strcmp(state, "imported\n"), "%s: %s", path, state);
	count(DORMANT_SEEN, *state == 'd');

	snprintf(path, sizeof(path), "%s/%s", module, known[pick].query);
	got = read_number(types, path);
	check(got == known[pick].answer, "%s: %ld, not %ld", path, got, known[pick].answer);
	got = read_number(types, "loop/sizeof/loop_device");
	check(got == loop_size || got == STAND_IN_SIZE, "loop_device: %ld", got);
	count(ANSWERS, 2);
}

/* The text must fit in a pipe. */
static int splice_text(int types, const char *path, char *text, size_t size)
{
	int fd = openat(types, path, O_RDONLY), ends[2], len;

	check(fd >= 0 && !pipe2(ends, O_NONBLOCK), "%s: %m", path);
	do
		len = splice(fd, NULL, ends[1], NULL, 3 * 4096, 0);
	while (len > 0);
	len = len < 0 ? -errno : read(ends[0], text, size - 1);
	text[len < 0 ? 0 : len] = '\0';
	close(fd);
	close(ends[0]);
	close(ends[1]);
	return len;
}

static void check_long_answer(int types, const char *module)
{
	static char text[sizeof(long_text)];
	char path[64];
	int len;

	snprintf(path, sizeof(path), "%s/struct/task_struct", module);
	len = random() % 4 ? read_text(types, path, text, sizeof(text), 1000 + random() % 8000) :
			     splice_text(types, path, text, sizeof(text));
	/* Only loop's types change, and they may do so between two reads. */
	if (len == -ESTALE && !strcmp(module, "loop"))
		return;
	check(len > 0 && !strcmp(text, long_text), "%s: %d", path, len);
	count(LONG_ANSWERS, 1);
}

/* Return: false if the module's types were replaced before the listing ended. */
static bool check_listing(int types, const char *path, const char *name, enum event event)
{
	DIR *listing = fdopendir(openat(types, path, O_DIRECTORY));
	struct dirent *entry;
	int seen = 0, err;

	check(listing, "%s: %m", path);
	for (errno = 0; (entry = readdir(listing));)
		seen += !strcmp(entry->d_name, name);
	err = errno;
	check(err ? err == ESTALE && event == LOOP_LISTINGS : seen == 1,
	      "%s lists %s %d times: %m", path, name, seen);
	count(err ? STALE_LISTINGS : event, 1);
	closedir(listing);
	return !err;
}

static void read_types(void)
{
	const char *module = modules[random() % ARRAY_SIZE(modules)];
	int types = open_types(), i;
	static unsigned int turn;

	if (types < 0) {
		nap(10);
		return;
	}
	for (i = 0; i < 5; i++)
		check_short_answer(types, module);
	if (!(random() % 2))
		check_long_answer(types, module);
	if (++turn % 4 == 1)
		check_listing(types, "vmlinux/typedef", "pid_t", LISTINGS);
	while (turn % 4 == 2 && !check_listing(types, "loop/struct", "loop_device", LOOP_LISTINGS))
		;
	close(types);
}

static bool is_gone(int err)
{
	return err == -ENOENT || err == -ENODEV;
}

/* These files do not pin kctf, so they race with its unloading. */
static void read_sysfs(void)
{
	char start[5];
	int len = read_text(AT_FDCWD, "/sys/kernel/ctf/archive", start, sizeof(start), 1);

	check(is_gone(len) || !strcmp(start, "\177ELF"), "archive: %d", len);
	count(SYSFS_READS, len > 0);
	nap(5);
}

static void reclaim(void)
{
	check(!write_text(DROP_CACHES, "2"), "drop_caches");
	count(RECLAIMS, 1);
	nap(40);
}

static long tracer_rounds(void)
{
	long rounds = read_number(AT_FDCWD, "/sys/module/kctf_racer/parameters/rounds");

	check(rounds >= 0, "rounds: %ld", rounds);
	return rounds;
}

static void trace(void)
{
	int err = is_set(&shared->is_lull) ? -EBUSY : load_module("/kctf_racer.ko", "");

	/* kctf may be absent, or on its way in or out. */
	check(!err || err == -ENOENT || err == -EBUSY, "kctf_racer: %d", err);
	nap(err ? 50 : 400);
	if (err)
		return;
	/* Its first round has to import, which may take far longer than the nap. */
	while (!tracer_rounds())
		nap(200);
	count(TRACER_ROUNDS, tracer_rounds());
	check(!unload_module("kctf_racer"), "kctf_racer stays");
}

/* While a build is loaded, only its own types will do. */
static void load_described(void)
{
	bool is_real = random() % 2;
	int types;

	check(!load_module(is_real ? "/real-loop.ko" : "/loop.ko", is_real ? "max_loop=0" : ""),
	      "cannot load loop");
	types = open_types();
	if (types >= 0) {
		long got = read_number(types, "loop/sizeof/loop_device");

		check(got == (is_real ? loop_size : STAND_IN_SIZE), "the wrong build: %ld", got);
		close(types);
	}
	check(!unload_module("loop"), "loop stays");
	count(DESCRIBED_LOADS, 1);
}

static void move_installed(void)
{
	int err, types;

	check(!rename(installed, "/moved") || !rename("/moved", installed), "rename: %m");
	err = write_text(RESCAN, "1");
	check(!err || is_gone(err), "rescan: %d", err);
	count(RESCANS, !err);
	types = err ? -1 : open_types();
	if (types >= 0) {
		long got = read_number(types, "installed/sizeof/sample");

		check(got == (access(installed, F_OK) ? -ENOENT : 16), "after a rescan: %ld", got);
		close(types);
	}
	nap(60);
}

static void mount_and_unmount(void)
{
	int err = is_set(&shared->is_lull) ? -ENODEV : mount_types();

	check(!err || is_gone(err), "mount: %d", err);
	nap(err ? 20 : 300);
	if (!err)
		check(!umount2(TYPES, MNT_DETACH), "umount: %m");
	count(MOUNTS, !err);
}

static void try_rmmod(void)
{
	int err = unload_module("kctf");

	check(!err || err == -EWOULDBLOCK, "rmmod: %d", err);
	count(err ? RMMODS_REFUSED : RMMODS, 1);
	if (!err) {
		check(!load_module("/kctf.ko", parameters), "cannot load kctf again");
		__atomic_store_n(&shared->is_lull, false, __ATOMIC_RELAXED);
	} else if (!(random() % 100)) {
		__atomic_store_n(&shared->is_lull, true, __ATOMIC_RELAXED);
	}
	nap(20);
}

static long count_of(enum event event)
{
	return __atomic_load_n(&shared->counts[event], __ATOMIC_RELAXED);
}

static long events_wanted(long times)
{
	long wanted = 0;
	unsigned int i;

	for (i = 0; i < NR_EVENTS; i++) {
		long missing = times * events[i].share - count_of(i);

		wanted += missing > 0 ? missing : 0;
	}
	return wanted;
}

static const char *counts_as_text(void)
{
	static char text[NR_EVENTS * 48];
	unsigned int i, len = 0;

	for (i = 0; i < NR_EVENTS; i++)
		len += sprintf(text + len, "%s%ld %s", i ? ", " : "", count_of(i), events[i].name);
	return text;
}

static void read_expected(void)
{
	FILE *expected = fopen("/expected", "r");
	char line[160];

	while (expected && nr_known < ARRAY_SIZE(known) && fgets(line, sizeof(line), expected)) {
		char *space = strrchr(line, ' ');

		snprintf(known[nr_known].query, sizeof(known->query), "%.*s", (int)(space - line), line);
		known[nr_known++].answer = atol(space);
	}
	check(nr_known && read_text(AT_FDCWD, "/long", long_text, sizeof(long_text), -1) > 8192,
	      "the expected answers are missing");
}

int race(char **args)
{
	static void (*const roles[])(void) = {
		read_types, read_types, read_types, read_sysfs, reclaim, trace, load_described,
		move_installed, mount_and_unmount, try_rmmod,
	};
	long times = atol(args[0]), wanted, reported = 0;
	bool has_failed = false;
	unsigned int i;
	int status;

	loop_size = atol(args[1]);
	installed = args[2];
	parameters = args[3];
	read_expected();
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	for (i = 0; i < ARRAY_SIZE(roles); i++) {
		if (fork())
			continue;
		srandom(i + 1);
		while (!is_set(&shared->is_over))
			roles[i]();
		exit(0);
	}
	while (!has_failed && (wanted = events_wanted(times))) {
		if (wanted != reported && report_progress("%s", counts_as_text()))
			reported = wanted;
		usleep(100000);
		has_failed = waitpid(-1, NULL, WNOHANG);
	}
	__atomic_store_n(&shared->is_over, true, __ATOMIC_RELAXED);
	while (wait(&status) > 0)
		has_failed |= status;
	puts(counts_as_text());
	return has_failed;
}
