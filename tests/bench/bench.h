/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each program prints its measurements as lines of "sample WORK WHO VALUE". */
#ifndef TESTS_BENCH_H
#define TESTS_BENCH_H

#include <bpf/btf.h>
#include <ctf-api.h>
#include <err.h>

#include "clock.h"
#include "input/input.h"

/* The same types, as each reader has them. */
struct readers {
	struct ctf_file *file;
	struct kctf_dict kctf;
	ctf_dict_t *libctf;
	struct btf *btf;
};

ctf_dict_t *open_with_libctf(const struct kctf_entry *entry);
void measure_opening(const char *work, const struct kctf_archive *archive,
		     const struct kctf_entry *entry, const struct readers *parent);
void measure_lookups(const struct readers *readers);
void measure_scaling(const struct kctf_dict *tenfold);

#endif /* TESTS_BENCH_H */
