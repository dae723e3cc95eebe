// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * race SECONDS LOOP-SIZE INSTALLED: runs every role at once, a process each, and checks
 * every answer. LOOP-SIZE is that of the real struct loop_device, and INSTALLED a file of
 * types that may be moved away and back. /expected has the compiler's answers, and
 * /long the text of struct task_struct.
 */

#include <dirent.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/vfs.h>
#include <sys/wait.h>

#include "stress.h"

#define CTFFS_MAGIC	0x6b637466
#define STAND_IN_SIZE	3
/* On a slow host the race goes on until each event has been seen, but only this much longer. */
#define MAX_OVERTIME	300

enum event {
	ANSWERS, LONG_ANSWERS, LISTINGS, DORMANT_SEEN, SYSFS_READS, RECLAIMS, TRACER_ROUNDS,
	DESCRIBED_LOADS, RESCANS, MOUNTS, RMMODS_REFUSED, RMMODS, NR_EVENTS
};

static const char *const event_names[NR_EVENTS] = {
	"answers", "long answers", "listings", "dormant dicts asked", "sysfs reads", "reclaims",
	"tracer rounds", "described loads", "rescans", "mounts", "refused rmmods", "rmmods",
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
static const char *installed;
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

static void check_listing(int types)
{
	DIR *listing = fdopendir(openat(types, "loop/typedef", O_DIRECTORY));
	struct dirent *entry;
	int seen = 0;

	check(listing, "loop/typedef: %m");
	for (errno = 0; (entry = readdir(listing));)
		seen += !strcmp(entry->d_name, "pid_t");
	check(errno ? errno == ESTALE : seen == 1, "pid_t is listed %d times: %m", seen);
	count(LISTINGS, !errno);
	closedir(listing);
}

static void read_types(void)
{
	const char *module = modules[random() % ARRAY_SIZE(modules)];
	int types = open_types(), i;

	if (types < 0) {
		nap(10);
		return;
	}
	for (i = 0; i < 5; i++)
		check_short_answer(types, module);
	if (!(random() % 4))
		check_long_answer(types, module);
	if (!(random() % 16))
		check_listing(types);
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

static void trace(void)
{
	int err = is_set(&shared->is_lull) ? -EBUSY : load_module("/kctf_racer.ko", "");

	/* kctf may be absent, or on its way in or out. */
	check(!err || err == -ENOENT || err == -EBUSY, "kctf_racer: %d", err);
	nap(err ? 50 : 400);
	if (err)
		return;
	count(TRACER_ROUNDS, read_number(AT_FDCWD, "/sys/module/kctf_racer/parameters/rounds"));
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
		check(!load_module("/kctf.ko", ""), "cannot load kctf again");
		__atomic_store_n(&shared->is_lull, false, __ATOMIC_RELAXED);
	} else if (!(random() % 100)) {
		__atomic_store_n(&shared->is_lull, true, __ATOMIC_RELAXED);
	}
	nap(20);
}

static bool has_seen_everything(void)
{
	unsigned int i;

	for (i = 0; i < NR_EVENTS; i++) {
		if (__atomic_load_n(&shared->counts[i], __ATOMIC_RELAXED) < 3)
			return false;
	}
	return true;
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
	double end = now() + atof(args[0]);
	bool has_failed = false;
	unsigned int i;
	int status;

	loop_size = atol(args[1]);
	installed = args[2];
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
	while (!has_failed && now() < end + (has_seen_everything() ? 0 : MAX_OVERTIME)) {
		usleep(100000);
		has_failed = waitpid(-1, NULL, WNOHANG);
	}
	__atomic_store_n(&shared->is_over, true, __ATOMIC_RELAXED);
	while (wait(&status) > 0)
		has_failed |= status;
	for (i = 0; i < NR_EVENTS; i++)
		printf("%ld %s%s", shared->counts[i], event_names[i], i + 1 < NR_EVENTS ? ", " : "\n");
	return has_failed || !has_seen_everything();
}
