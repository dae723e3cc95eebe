/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives libdw files that it can read. */
#ifndef CTFTOOL_OPEN_ELF_H
#define CTFTOOL_OPEN_ELF_H

#include <elfutils/libdw.h>

#include "builder/model.h"

int open_unpacked(const char *path, struct kctf_error *error);
int open_alternate(Dwarf *dwarf, const char *path, struct kctf_error *error);

#endif /* CTFTOOL_OPEN_ELF_H */
