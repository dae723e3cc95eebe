/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * C lets one type be spelled many ways, and producers differ: GCC stores
 * "long unsigned int" where Clang stores "unsigned long". A spelling is a small
 * number that is the same for all of them.
 */
#ifndef KCTF_SPELLING_H
#define KCTF_SPELLING_H

#include "core/port.h"

/* No name of one of C's own types is this long. */
#define KCTF_MAX_SPELLING 64
#define KCTF_NR_SPELLINGS 19

bool kctf_keywords_add(u32 *keywords, const char *word, size_t len);
int kctf_spelling_of_keywords(u32 keywords);
int kctf_spelling_of(const char *name);
bool kctf_spelling_is_long(int spelling);
unsigned int kctf_bitint_width(const char *name);

#endif /* KCTF_SPELLING_H */
