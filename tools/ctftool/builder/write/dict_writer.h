/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes one libbpf type set as one GNU v3 dict. */
#ifndef CTFTOOL_DICT_WRITER_H
#define CTFTOOL_DICT_WRITER_H

#include <bpf/btf.h>

#include "input/symbol_table.h"
#include "core/container/build_id.h"

#define PERCPU_SECTION		".data..percpu"

/*
 * Two things in CTF have no form in BTF. They pass through the deduplicator
 * under names that C cannot produce.
 */
/* A forward of this name is a type that the compiler could not describe. */
#define UNKNOWN_TYPE_NAME	"(unknown)"
/* Keeps an enum that GCC emptied from being taken for a forward. */
#define NO_ENUMERATOR_NAME	"(none)"

/* What one dict is made from. */
struct dict_source {
	const struct btf *btf;			/* NULL for an empty child */
	struct symbol_table *symbols;		/* NULL if there is none to read */
	struct kctf_build_id build_id;
	bool is_module;
	/* The BTF's base has only the names and sizes of the kernel's structs and enums. */
	bool has_distilled_base;
};

struct dict_writer;

struct dict_writer *dict_writer_new(const struct dict_source *source,
				    const struct dict_writer *parent);
GBytes *dict_writer_dict(struct dict_writer *writer, const char *name);
GBytes *dict_writer_notes(struct dict_writer *writer, const struct kctf_build_id *id);
void dict_writer_free(struct dict_writer *writer);

#endif /* CTFTOOL_DICT_WRITER_H */
