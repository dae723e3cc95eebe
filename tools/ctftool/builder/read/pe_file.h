/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sections of a PE file. */
#ifndef CTFTOOL_PE_FILE_H
#define CTFTOOL_PE_FILE_H

#include "builder/model.h"

bool pe_section(struct kctf_bytes file, const char *name, struct kctf_bytes *contents);
bool pe_is_truncated(struct kctf_bytes file);

#endif /* CTFTOOL_PE_FILE_H */
