/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The types that ctftool install has added for the running kernel. */
#ifndef CTFTOOL_INSTALLED_H
#define CTFTOOL_INSTALLED_H

#include "ctf_file.h"

void warn_if_unscanned(const struct ctf_file *installed);
GTree *installed_modules(void);

#endif /* CTFTOOL_INSTALLED_H */
