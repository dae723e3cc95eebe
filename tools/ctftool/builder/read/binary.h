/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sections, build ID and machine of an ELF file, and the name and release of a module. */
#ifndef CTFTOOL_BINARY_H
#define CTFTOOL_BINARY_H

#include "builder/model.h"

/* Marks a file that ctftool debuginfo has made. */
#define STAND_IN_SECTION ".kctf.stand_in"

struct kctf_bytes binary_section(struct kctf_bytes file, const char *name);
bool binary_is_stand_in(struct kctf_bytes file);
bool binary_has_dwarf(struct kctf_bytes file);
void binary_build_id(struct kctf_bytes file, struct kctf_build_id *id);
void binary_target(struct kctf_bytes file, struct target *target);
bool module_has_kfuncs(struct kctf_bytes module);
char *module_info(struct kctf_bytes module, const char *key);
struct dict_model module_model(struct kctf_bytes module, struct btf *btf);
char *module_release(struct kctf_bytes module);

#endif /* CTFTOOL_BINARY_H */
