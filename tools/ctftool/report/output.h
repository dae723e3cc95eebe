/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text for standard output. Every string that is returned is for g_free(). */
#ifndef CTFTOOL_OUTPUT_H
#define CTFTOOL_OUTPUT_H

#include "ctftool.h"
#include "core/print/print.h"

#define COLOUR_DIM	"2"
#define COLOUR_RED	"31"
#define COLOUR_GREEN	"32"

char *escaped(const char *name);
char *escaped_path(const char *path);
char *declaration_of(struct kctf_type type, const char *name);
void put_coloured(const char *colour, const char *text, size_t len);
void put_c_text(const char *text, size_t len);

#endif /* CTFTOOL_OUTPUT_H */
