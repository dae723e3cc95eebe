// SPDX-License-Identifier: GPL-2.0-or-later
/* The time and the heap that it takes to open a compressed dict. The details count as heap. */

#include <malloc.h>

#include "bench.h"

#define ROUNDS 21
/* glibc's default. Left to adapt, it would spare later rounds their page faults. */
#define MMAP_THRESHOLD (128 << 10)

ctf_dict_t *open_with_libctf(const struct kctf_entry *entry)
{
	ctf_sect_t section = { ".ctf", entry->dict.data, entry->dict.size, 1 };
	int failure;
	ctf_dict_t *dict = ctf_bufopen(&section, NULL, NULL, &failure);

	if (!dict)
		errx(1, "libctf: %s: %s", entry->name, ctf_errmsg(failure));
	return dict;
}

static size_t heap_in_use(void)
{
	struct mallinfo2 info = mallinfo2();

	return info.uordblks + info.hblkhd;
}

static void report(const char *work, const char *who, double start, size_t heap, size_t inflated)
{
	double time = nanoseconds() - start;

	heap = heap_in_use() - heap;
	printf("sample %s %s %f\n", work, who, time);
	printf("sample %s-memory %s %zu\n", work, who, heap - inflated);
}

/* @parent is NULL unless the entry is a child. */
void measure_opening(const char *work, const struct kctf_archive *archive,
		     const struct kctf_entry *entry, const struct readers *parent)
{
	const struct kctf_dict_details_header *stored = (const void *)entry->details.data;
	const struct kctf_header *header = (const void *)entry->dict.data;
	size_t inflated = header->start[KCTF_SEC_STRINGS] + header->strings_size;
	size_t details = get_unaligned_le32(stored->tables_size), heap;
	const struct kctf_ctf_dict *parent_dict = parent ? parent->kctf.dicts[KCTF_ROLE_PARENT] : NULL;
	struct kctf_error error;
	int round;

	mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD);
	printf("sample %s-data dict %zu\nsample %s-data details %zu\n", work, inflated, work,
	       details);
	for (round = 0; round < ROUNDS; round++) {
		struct kctf_ctf_dict *dict = NULL;
		ctf_dict_t *peer;
		double start;
		u32 last;

		heap = heap_in_use();
		start = nanoseconds();
		if (kctf_open_dict(archive, entry, parent_dict, &dict, &error))
			errx(1, "%s: %s", entry->name, error.text);
		report(work, "kctf", start, heap, inflated);

		heap = heap_in_use();
		start = nanoseconds();
		peer = open_with_libctf(entry);
		if (parent && ctf_import(peer, parent->libctf))
			errx(1, "libctf cannot import the parent");
		report(work, "libctf", start, heap, inflated);

		/* Both have the same last type. */
		last = kctf_stored_id(&dict->records, dict->records.nr_types);
		if (ctf_type_kind(peer, last) < 0 || ctf_type_kind(peer, last + 1) >= 0)
			errx(1, "%s: the readers count different types", entry->name);
		ctf_dict_close(peer);
		kctf_close_dict(dict);
	}
}
