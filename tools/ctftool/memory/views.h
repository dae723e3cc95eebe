/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The views of the modules that an expression names. */
#ifndef CTFTOOL_VIEWS_H
#define CTFTOOL_VIEWS_H

#include "ctftool.h"

void views_use(const struct options *options);

#endif /* CTFTOOL_VIEWS_H */
