/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The load stage: reads the archive and the installed files, keeps a record of each module,
 * and hands out the view that describes the build of it that is running.
 */
#ifndef KCTF_LOAD_H
#define KCTF_LOAD_H

#include "backing.h"
#include "check_build.h"
#include "errand.h"
#include "loaded_file.h"
#include "loaded_modules.h"
#include "module_types.h"
#include "registry.h"
#include "symbols.h"

/* kernel_archive.c */
extern const char *kctf_archive_path;
int kctf_load_kernel_archive(void);
void kctf_unload_kernel_archive(void);

#endif /* KCTF_LOAD_H */
