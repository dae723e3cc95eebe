/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checks, compares and normalises the names of modules. */
#ifndef KCTF_MODULE_NAME_H
#define KCTF_MODULE_NAME_H

#include "core/port.h"

bool kctf_can_name_module(const char *name);
int kctf_module_name_cmp(const char *a, const char *b);
char *kctf_module_of_path(char *path);
char *kctf_normalise_module_name(char *name);

#endif /* KCTF_MODULE_NAME_H */
