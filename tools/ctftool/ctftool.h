/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef CTFTOOL_H
#define CTFTOOL_H

/* Before any header of the core, whose kernel-style macros upset it. */
#include <glib.h>

#include "core/port.h"

enum exit_status {
	EXIT_ANSWERED,
	EXIT_NO_ANSWER,
	EXIT_TROUBLE,	/* bad usage or a bad file */
};

struct options {
	const char *file;
	const char *module;
	const char *parent;
	const char *array_order;
	const char *output;
	const char *tree;
	const char *image;
	const char *modules;
	const char *btf;
};

struct invocation {
	const char *command;
	struct options options;
	char **args;	/* ends with NULL */
};

__printf(1, 2) void complain(const char *fmt, ...);
__printf(1, 2) G_GNUC_NORETURN void die(const char *fmt, ...);
void show_progress(const char *what, unsigned int done, unsigned int total);
void clear_progress(void);

enum exit_status command_ask(const struct invocation *invocation);
enum exit_status command_show(const struct invocation *invocation);
enum exit_status command_check(const struct invocation *invocation);
enum exit_status command_dump(const struct invocation *invocation);
enum exit_status command_build(const struct invocation *invocation);
enum exit_status command_install(const struct invocation *invocation);

#endif /* CTFTOOL_H */
