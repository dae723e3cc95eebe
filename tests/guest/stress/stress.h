/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_STRESS_H
#define TESTS_STRESS_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TYPES		"/sys/kernel/ctf/types"
#define RESCAN		"/sys/kernel/ctf/rescan"
#define DROP_CACHES	"/proc/sys/vm/drop_caches"
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Each gives 0, or a length, or else a negative errno. */
int read_text(int directory, const char *path, char *text, size_t size, size_t step);
long read_number(int directory, const char *path);
int write_text(const char *path, const char *text);
int load_module(const char *path, const char *parameters);
int unload_module(const char *name);
int mount_types(void);

double now(void);
bool report_progress(const char *fmt, ...);
void check(bool holds, const char *fmt, ...);

int race(char **args);
int starve(char **args);
int read_all(char **args);
int miss(char **args);
int hold(char **args);
int share_cpu(char **args);
int kill_reader(char **args);

#endif /* TESTS_STRESS_H */
