/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * C's own words: what an identifier is made of, and how keywords spell a type.
 *
 * C lets one type be spelled many ways, and producers differ: GCC stores "long unsigned int"
 * where Clang stores "unsigned long". A "spelling" is a small number that is the same for
 * all the ways of writing one type.
 */
#ifndef KCTF_C_WORDS_H
#define KCTF_C_WORDS_H

#include "port.h"

/* No name of one of C's own types is this long. */
#define KCTF_MAX_SPELLING 64
#define KCTF_NR_SPELLINGS 19

bool kctf_keywords_add(u32 *keywords, const char *word, size_t len);
int kctf_spelling_of_keywords(u32 keywords);
int kctf_spelling_of(const char *name);
bool kctf_spelling_is_long(int spelling);
unsigned int kctf_bitint_width(const char *name);

enum kctf_tag_keyword {
	KCTF_NO_KEYWORD,
	KCTF_KEYWORD_STRUCT,
	KCTF_KEYWORD_UNION,
	KCTF_KEYWORD_ENUM,
};

bool kctf_word_is_qualifier(const char *word, size_t len);
enum kctf_tag_keyword kctf_tag_keyword_of(const char *word, size_t len);
bool kctf_name_is_plain(const char *name);
size_t kctf_source_name_length(const char *symbol);

extern const bool kctf_word_chars[256];

/* Not <ctype.h>: the kernel's follows Latin-1, and libc's the locale. */
static inline bool kctf_is_word_char(char c)
{
	return kctf_word_chars[(u8)c];
}

static inline bool kctf_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* Return: the length of the identifier or keyword that @text starts with; 0 if none. */
static inline size_t kctf_word_length(const char *text)
{
	size_t len = 0;

	if (kctf_is_digit(*text))
		return 0;
	while (kctf_is_word_char(text[len]))
		len++;
	return len;
}

#endif /* KCTF_C_WORDS_H */
