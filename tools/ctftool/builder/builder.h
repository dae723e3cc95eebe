/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Makes an archive, or the file of one module, from each kind of source. Those that return
 * nothing exit on failure.
 */
#ifndef CTFTOOL_BUILDER_H
#define CTFTOOL_BUILDER_H

#include "builder/catalogue/catalogue.h"
#include "builder/read/read.h"
#include "builder/write/write.h"
#include "modules.h"
#include "subject.h"

/* What goes with a source. Each directory may be NULL. */
struct build {
	const char *output;
	GBytes **result;		/* receives the archive if there is no @output */
	const char *modules;
	GHashTable *only_modules;	/* the names of those that are wanted; or NULL for all */
	const char *headers;
	struct dump *dump;		/* whose modules are added; or NULL */
	struct declarer *declarer;
	bool headers_are_optional;	/* the user did not name them, so trouble is a warning */
	bool uncompressed;		/* applies to the parent alone */
};

struct archive_writer *start_archive(const struct build *build, struct dict_model *vmlinux,
				     const struct loaded_image *image, struct origin *origin);
void finish_archive(const struct build *build, struct archive_writer *writer,
		    struct dict_model *vmlinux);

void build_from_btf(struct btf_kernel *kernel, const struct build *build);
struct ctf_file *build_in_memory(struct btf_kernel *kernel, struct dump *dump,
				 const struct options *options, GHashTable *only_modules);
void build_from_tree(const char *directory, const struct build *build);
int build_from_dwarf(const char *path, const struct btf_kernel *kernel, const struct build *build,
		     struct kctf_error *error);
void build_from_best(struct btf_kernel *kernel, struct build build);
void build_from_module(const struct options *options, const char *path, struct kctf_bytes module,
		       const char *output);

#endif /* CTFTOOL_BUILDER_H */
