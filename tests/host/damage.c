// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * damage truncate|mutate|starve FILE: runs the core on each prefix of the file,
 * on each of many one-byte changes, or with each allocation failing in turn.
 * The sanitisers judge memory; the output is "N opened, N refused".
 */

#include "exercise.h"

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__real_reallocarray(void *old, size_t count, size_t size);
void *__wrap_reallocarray(void *old, size_t count, size_t size);

static unsigned long opened, refused;
/* Counts down to the allocation that fails. */
static unsigned long until_failure;

static bool allocation_fails(void)
{
	return until_failure && !--until_failure;
}

void *__wrap_calloc(size_t count, size_t size)
{
	return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_reallocarray(void *old, size_t count, size_t size)
{
	return allocation_fails() ? NULL : __real_reallocarray(old, count, size);
}

/* On a copy of the exact size, so that any overrun is caught. */
static int try(const u8 *data, size_t size)
{
	u8 *copy = memcpy(malloc(size ?: 1), data, size);
	int err = exercise_file((struct kctf_bytes) { copy, size });

	free(copy);
	if (err)
		refused++;
	else
		opened++;
	return err;
}

static void mutate(u8 *data, size_t size)
{
	static const u8 flips[] = { 0x01, 0x04, 0x10, 0x80, 0xff };
	size_t at, i;

	for (at = 0; at < size; at++) {
		for (i = 0; i < ARRAY_SIZE(flips); i++) {
			data[at] ^= flips[i];
			try(data, size);
			data[at] ^= flips[i];
		}
	}
}

static bool starve(const u8 *data, size_t size)
{
	unsigned long nth;

	for (nth = 1;; nth++) {
		int err;

		until_failure = nth;
		err = try(data, size);
		if (until_failure)
			return !err;
		if (err != -ENOMEM) {
			printf("failing allocation %lu gave %d\n", nth, err);
			return false;
		}
	}
}

int main(int argc, char **argv)
{
	static u8 data[1 << 20];
	FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
	bool ok = true;
	size_t size;

	if (!file)
		return 2;
	size = fread(data, 1, sizeof(data), file);
	fclose(file);

	if (!strcmp(argv[1], "mutate"))
		mutate(data, size);
	else if (!strcmp(argv[1], "starve"))
		ok = starve(data, size);
	else
		while (size--)
			try(data, size);
	printf("%lu opened, %lu refused\n", opened, refused);
	return !ok;
}
