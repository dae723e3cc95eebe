// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * use-library describe|race|starve FILE [MODULE [RELEASE BUILD-ID [MODULE'S-BUILD-ID]]]
 *
 * Describes a view through libkctf's public API. A file of "-" is NULL. After a release, a module
 * may be the path of its own file. "race" describes it in many threads, and "starve" with each
 * allocation failing in turn; every answer must be the first one.
 */

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libkctf/kctf.h"
#include "../host/wrapped.h"

#define NR_THREADS 8

static char **args;
static int nr_args;
static char *expected;
static long allocations_left = -1;

static bool should_fail(void)
{
	return allocations_left >= 0 && !allocations_left--;
}

void *__wrap_calloc(size_t count, size_t size)
{
	return should_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
	return should_fail() ? NULL : __real_realloc(old, size);
}

void *__wrap_reallocarray(void *old, size_t count, size_t size)
{
	return should_fail() ? NULL : __real_reallocarray(old, count, size);
}

char *__wrap_strdup(const char *text)
{
	return should_fail() ? NULL : __real_strdup(text);
}

static void describe_type(FILE *out, struct kctf_type type)
{
	struct kctf_iter iter = { .flatten = true };
	const char *name = kctf_type_name(type);
	struct kctf_member member;
	struct kctf_type target;

	fprintf(out, "sizeof %s %lld\n", name, kctf_type_size(type));
	while (kctf_next_member(type, &iter, &member) > 0) {
		fprintf(out, "bits %s.%s %llu %llu\n", name, member.name, member.bit_offset,
			member.bit_size);
		if (!kctf_type_target(member.type, &target) && kctf_forward_tag(target))
			fprintf(out, "forward %s %s\n", kctf_type_name(target),
				kctf_forward_tag(target) == KCTF_STRUCT ? "struct" :
				kctf_forward_tag(target) == KCTF_UNION ? "union" : "enum");
	}
}

static void describe_symbol(FILE *out, const struct kctf_dict *view, const char *name)
{
	struct kctf_definition found;
	struct kctf_iter iter = {};

	fprintf(out, "shared %s %d\n", name, kctf_symbol_is_shared(view, name));
	while (kctf_next_definition(view, name, &iter, &found) > 0)
		fprintf(out, "own %s %s %s %lld\n", name, kctf_symbol_source(found.type),
			found.anchor, found.distance);
}

static void describe_view(FILE *out, const struct kctf_dict *view)
{
	struct kctf_iter modules = {}, types = {}, symbols = {};
	struct kctf_type type;
	const char *name;

	fprintf(out, "file %s %u %u\n", kctf_dict_file(view), kctf_dict_sources(view),
		kctf_dict_pointer_size(view));
	while (kctf_next_module(view, &modules, &name))
		fprintf(out, "module %s\n", name);
	while (kctf_next_type(view, &types, &type))
		describe_type(out, type);
	while (kctf_next_symbol(view, &symbols, &name, &type))
		describe_symbol(out, view, name);
}

/* Puts @view. Return: text for free(). */
static char *describe(struct kctf_dict *view)
{
	int cause = errno;
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	assert(!view == !!*kctf_open_error());
	if (view)
		describe_view(out, view);
	else
		fprintf(out, "%s %s\n", strerrorname_np(cause), kctf_open_error());
	fclose(out);
	kctf_dict_put(view);
	return text;
}

static struct kctf_build build_of(const char *hex, unsigned char *bytes)
{
	struct kctf_build build = { .release = args[2], .id = bytes };

	for (; hex[0] && hex[1]; hex += 2)
		bytes[build.id_size++] = strtoul((char []) { hex[0], hex[1], 0 }, NULL, 16);
	return build;
}

static const char *file_argument(void)
{
	return strcmp(args[0], "-") ? args[0] : NULL;
}

static struct kctf_dict *open_as_asked(void)
{
	struct kctf_dict *kernel, *view;
	unsigned char bytes[256];
	struct kctf_build build;
	int cause;

	if (nr_args < 4)
		return kctf_dict_open(file_argument(), args[1]);
	build = build_of(args[3], bytes);
	kernel = kctf_dict_open_kernel(file_argument(), &build);
	if (!kernel)
		return NULL;
	build = build_of(args[4] ?: "", bytes);
	if (strchr(args[1], '/'))
		view = kctf_dict_open_module_file(kernel, args[1], args[4] ? &build : NULL);
	else
		view = kctf_dict_open_module(kernel, args[1], args[4] ? &build : NULL);
	cause = errno;
	kctf_dict_put(kernel);
	errno = cause;
	return view;
}

static void check(char *text)
{
	assert(!strcmp(text, expected));
	free(text);
}

/* Takes over a view of vmlinux, whose file all the threads share. */
static void *race_in_thread(void *shared)
{
	char missing[32];
	int round;

	snprintf(missing, sizeof(missing), "missing%p", shared);
	for (round = 0; round < 20; round++) {
		check(describe(kctf_dict_open_module(shared, args[1], NULL)));
		assert(!kctf_dict_open_module(shared, missing, NULL));
		assert(errno == ENOENT && strstr(kctf_open_error(), missing));
		check(describe(open_as_asked()));
	}
	kctf_dict_put(shared);
	return NULL;
}

static void race(void)
{
	struct kctf_dict *first = kctf_dict_open(file_argument(), NULL);
	pthread_t threads[NR_THREADS];
	int i;

	for (i = 0; i < NR_THREADS; i++)
		pthread_create(&threads[i], NULL, race_in_thread,
			       kctf_dict_open_module(first, NULL, NULL));
	kctf_dict_put(first);
	for (i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void starve(void)
{
	bool has_failed = true;
	long count;

	for (count = 0; has_failed; count++) {
		struct kctf_dict *view;

		allocations_left = count;
		view = open_as_asked();
		has_failed = allocations_left < 0;
		allocations_left = -1;
		if (view || errno != ENOMEM)
			check(describe(view));
	}
	printf("allocations %ld\n", count - 1);
}

int main(int argc, char **argv)
{
	args = argv + 2;
	nr_args = argc - 2;
	expected = describe(open_as_asked());
	fputs(expected, stdout);
	if (!strcmp(argv[1], "race"))
		race();
	if (!strcmp(argv[1], "starve"))
		starve();
	free(expected);
	return 0;
}
