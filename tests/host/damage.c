// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * damage truncate|mutate|sample|flip|starve|kill FILE: runs the core on each prefix of the file,
 * on each of many one-byte changes or a quarter of them, with each bit flipped, with each allocation
 * failing in turn, or with its task killed at each pause in turn. Only flip heeds the checksums.
 * The sanitisers judge memory; the output is "N opened, N refused".
 */

#include "exercise.h"
#include "wrapped.h"

static unsigned long opened, refused;
/* What goes wrong, and after how many more chances. */
static int trouble;
static unsigned long until_trouble;

static bool allocation_fails(void)
{
	return trouble == -ENOMEM && until_trouble && !--until_trouble;
}

bool __wrap_kctf_yield(void)
{
	return trouble == -EINTR && (!until_trouble || !--until_trouble);
}

int __wrap_inflateInit2_(z_stream *stream, int bits, const char *version, int size)
{
	return allocation_fails() ? Z_MEM_ERROR : __real_inflateInit2_(stream, bits, version, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
	return allocation_fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_reallocarray(void *old, size_t count, size_t size)
{
	return allocation_fails() ? NULL : __real_reallocarray(old, count, size);
}

static void ask_nothing(const struct kctf_dict *view)
{
}

/* On a copy of the exact size, so that any overrun is caught. */
static int try(const u8 *data, size_t size)
{
	u8 *copy = memcpy(malloc(size ?: 1), data, size);
	int err = exercise_file((struct kctf_bytes) { copy, size },
				trouble || heeds_checksums ? ask_nothing : exercise_core);

	free(copy);
	if (err)
		refused++;
	else
		opened++;
	return err;
}

/* Makes one in @stride of the changes. */
static void mutate(u8 *data, size_t size, size_t stride)
{
	static const u8 flips[] = { 0x01, 0x04, 0x10, 0x80, 0xff };
	size_t i;

	for (i = 0; i < size * ARRAY_SIZE(flips); i += stride) {
		data[i / ARRAY_SIZE(flips)] ^= flips[i % ARRAY_SIZE(flips)];
		try(data, size);
		data[i / ARRAY_SIZE(flips)] ^= flips[i % ARRAY_SIZE(flips)];
	}
}

static void flip(u8 *data, size_t size)
{
	size_t bit;

	heeds_checksums = true;
	for (bit = 0; bit < 8 * size; bit++) {
		data[bit / 8] ^= BIT(bit % 8);
		if (!try(data, size))
			printf("byte %zu is not covered\n", bit / 8);
		data[bit / 8] ^= BIT(bit % 8);
	}
}

/* The trouble must be named as the cause, and the last attempt has none. */
static bool disturb(const u8 *data, size_t size)
{
	unsigned long nth;

	for (nth = 1;; nth++) {
		int err;

		until_trouble = nth;
		err = try(data, size);
		if (until_trouble)
			return !err;
		/* A kill may come after the last place that looks for one. */
		if (err != trouble && (err || trouble != -EINTR)) {
			printf("trouble at chance %lu gave %d\n", nth, err);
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

	if (!strcmp(argv[1], "starve"))
		trouble = -ENOMEM;
	else if (!strcmp(argv[1], "kill"))
		trouble = -EINTR;
	if (trouble)
		ok = disturb(data, size);
	else if (!strcmp(argv[1], "mutate"))
		mutate(data, size, 1);
	else if (!strcmp(argv[1], "sample"))
		mutate(data, size, 4);
	else if (!strcmp(argv[1], "flip"))
		flip(data, size);
	else
		while (size--)
			try(data, size);
	printf("%lu opened, %lu refused\n", opened, refused);
	return !ok;
}
