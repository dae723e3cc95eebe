/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The catalogue stage of the builder: types the variables that a kernel's own sources have left
 * out, from the user's declarations and then from the catalogue.
 */
#ifndef CTFTOOL_CATALOGUE_H
#define CTFTOOL_CATALOGUE_H

#include "objects.h"
#include "resolver.h"

struct declarer;

struct declarer *declarer_new(const struct options *options);
void declarer_add_kernel(struct declarer *declarer, struct dict_model *vmlinux,
			 const struct loaded_image *image, struct origin *origin);
void declarer_add_module(struct declarer *declarer, const char *name, struct dict_model *model,
			 struct kctf_bytes module);
void declarer_add_dumped_module(struct declarer *declarer, struct dict_model *model,
				const struct dumped_module *module);
void declarer_finish(struct declarer *declarer);

#endif /* CTFTOOL_CATALOGUE_H */
