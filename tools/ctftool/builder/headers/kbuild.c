// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a kernel's own build system on one C file, in a temporary directory. */

#include <ftw.h>
#include <sys/wait.h>
#include <unistd.h>

#include "probe.h"

/*
 * With obj-y, the headers are seen as vmlinux sees them. The flags ask for all types in plain
 * DWARF, and for every error, briefly and on the line that caused it.
 */
static const char makefile[] =
	"obj-y := probe.o\n"
	"OBJECT_FILES_NON_STANDARD := y\n"
	"GCOV_PROFILE := n\n"
	"ccflags-remove-y := $(CC_FLAGS_LTO) $(CC_FLAGS_CFI) -gsplit-dwarf -gz=% -femit-struct-debug-%\n"
	"ccflags-y := -g -w -fno-eliminate-unused-debug-types -fdiagnostics-color=never\n"
	"ifdef CONFIG_CC_IS_CLANG\n"
	"ccflags-y += -ferror-limit=0 -fno-caret-diagnostics -fno-spell-checking\n"
	"else\n"
	"ccflags-y += -ftrack-macro-expansion=0 -fno-diagnostics-show-caret\n"
	"endif\n"
	"$(obj)/probe.i: KBUILD_CPPFLAGS += -dD\n";

/* Kbuild hands paths to the shell and to make unquoted, so no other ASCII is safe in one. */
#define PLAIN_PUNCTUATION "/._+-@~"

static bool is_plain(const char *path)
{
	for (; *path; path++) {
		if (isascii(*path) && !g_ascii_isalnum(*path) && !strchr(PLAIN_PUNCTUATION, *path))
			return false;
	}
	return true;
}

/* For g_free(). */
char *kbuild_path(const struct kbuild *kbuild, const char *name)
{
	return g_build_filename(kbuild->directory, name, NULL);
}

static int write_file(const struct kbuild *kbuild, const char *name, const char *text,
		      struct kctf_error *error)
{
	g_autofree char *path = kbuild_path(kbuild, name);
	g_autoptr(GError) failure = NULL;

	if (g_file_set_contents(path, text, -1, &failure))
		return 0;
	return kctf_fail(error, -EIO, "%s", failure->message);
}

/*
 * Call kbuild_finish() even after a failure. Until then, a signal ends only make.
 *
 * Return: 0; -EINVAL if the headers cannot be used where they are; or -EIO.
 */
int kbuild_start(struct kbuild *kbuild, const char *kdir, struct kctf_error *error)
{
	g_autoptr(GError) failure = NULL;
	g_autofree char *made = NULL;

	hold_signals(&kbuild->signals);
	/* Kbuild follows links before it uses a path, so the path that counts is the real one. */
	kbuild->kdir = realpath(kdir, NULL);
	if (!kbuild->kdir)
		return kctf_fail(error, -EINVAL, "%s", strerror(errno));
	if (!is_plain(kbuild->kdir))
		return kctf_fail(error, -EINVAL, "Kbuild would take its path for shell commands; it may have only letters, digits and " PLAIN_PUNCTUATION ", unlike %s",
				 kbuild->kdir);
	made = g_dir_make_tmp("ctftool-XXXXXX", &failure);
	if (!made)
		return kctf_fail(error, -EIO, "%s", failure->message);
	kbuild->directory = realpath(made, NULL) ?: strdup(made);
	if (!is_plain(kbuild->directory))
		return kctf_fail(error, -EIO, "set TMPDIR to a path of only letters, digits and " PLAIN_PUNCTUATION "; Kbuild cannot work in %s",
				 kbuild->directory);
	return write_file(kbuild, "Kbuild", makefile, error);
}

static bool is_from_clang(const struct kbuild *kbuild)
{
	g_autofree char *path =
		g_build_filename(kbuild->kdir, "include/generated/autoconf.h", NULL);
	g_autofree char *options = NULL;

	return g_file_get_contents(path, &options, NULL, NULL) &&
	       strstr(options, "#define CONFIG_CC_IS_CLANG 1");
}

static char **command_for(const struct kbuild *kbuild, const char *target)
{
	g_autofree char *directory = g_strconcat("M=", kbuild->directory, NULL);
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	g_strv_builder_add(words, "make");
	g_strv_builder_add(words, "-sC");
	g_strv_builder_add(words, kbuild->kdir);
	g_strv_builder_add(words, directory);
	g_strv_builder_add(words, target);
	if (is_from_clang(kbuild) && !getenv("LLVM"))
		g_strv_builder_add(words, "CC=clang");
	return g_strv_builder_end(words);
}

/* An outer make's flags are not meant for the kernel's, and the compiler must speak English. */
static char **environment_for_make(const struct kbuild *kbuild)
{
	static const char *const unwanted[] = {
		"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAKEOVERRIDES",
		"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES",
	};
	char **environment = g_get_environ();
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(unwanted); i++)
		environment = g_environ_unsetenv(environment, unwanted[i]);
	environment = g_environ_setenv(environment, "PWD", kbuild->directory, TRUE);
	return g_environ_setenv(environment, "TMPDIR", kbuild->directory, TRUE);
}

static void release_signals_in_child(void *before)
{
	release_signals(before);
}

static bool is_interrupted(void)
{
	sigset_t pending;

	sigpending(&pending);
	return sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM);
}

#define FULL "the compiler cannot write its output; is that filesystem full?"

/* The compiler blames such trouble on the line that it was at. Return: what it is, or NULL. */
static const char *trouble_of_machine(const char *messages)
{
	static const int causes[] = { ENOSPC, EDQUOT, EFBIG, EIO, ENOMEM, EMFILE, ENFILE };
	/* GCC may give a stale errno after a write has failed. */
	static const char *const phrases[][2] = {
		{ "when writing output to", FULL }, { "error writing to", FULL },
		{ "error closing", FULL }, { "can't write", FULL }, { "can't close", FULL },
		{ "File size limit exceeded", "a file grew past the limit on its size" },
		{ "out of memory", "out of memory" }, { "memory exhausted", "out of memory" },
		{ "Killed", "the compiler was killed" },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(causes); i++) {
		if (strstr(messages, strerror(causes[i])))
			return strerror(causes[i]);
	}
	for (i = 0; i < ARRAY_SIZE(phrases); i++) {
		if (strstr(messages, phrases[i][0]))
			return phrases[i][1];
	}
	return NULL;
}

/*
 * Makes @target, "probe.i" or "probe.o", from @source.
 *
 * Return: 0; -EAGAIN if make ran and failed, with what it said in @messages; -EIO or -EINTR if
 * the headers are not to blame; or -ENOEXEC.
 */
int kbuild_make(const struct kbuild *kbuild, const char *source, const char *target,
		char **messages, struct kctf_error *error)
{
	g_auto(GStrv) environment = environment_for_make(kbuild);
	g_auto(GStrv) command = command_for(kbuild, target);
	g_autoptr(GError) failure = NULL;
	int status, err = write_file(kbuild, "probe.c", source, error);

	if (err)
		return err;
	if (!g_spawn_sync(kbuild->directory, command, environment,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
			  release_signals_in_child, (void *)&kbuild->signals, NULL, messages,
			  &status, &failure))
		return kctf_fail(error, -ENOEXEC, "%s", failure->message);
	if (is_interrupted() || !WIFEXITED(status))
		return kctf_fail(error, -EINTR, "make was interrupted");
	if (WEXITSTATUS(status) && trouble_of_machine(*messages))
		return kctf_fail(error, -EIO, "cannot compile them in TMPDIR, %s: %s", g_get_tmp_dir(),
				 trouble_of_machine(*messages));
	return WEXITSTATUS(status) ? -EAGAIN : 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

void kbuild_finish(struct kbuild *kbuild)
{
	if (kbuild->directory)
		nftw(kbuild->directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	free(kbuild->directory);
	free(kbuild->kdir);
	release_signals(&kbuild->signals);
}
