// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises C's keywords, and the types that they spell. */

#include "c_words.h"

enum {
	KW_SIGNED	= BIT(0),
	KW_UNSIGNED	= BIT(1),
	KW_CHAR		= BIT(2),
	KW_SHORT	= BIT(3),
	KW_INT		= BIT(4),
	KW_LONG		= BIT(5),
	KW_SECOND_LONG	= BIT(6),
	KW_INT128	= BIT(7),
	KW_FLOAT	= BIT(8),
	KW_DOUBLE	= BIT(9),
	KW_COMPLEX	= BIT(10),
	KW_REPEATED	= BIT(11),
};

#define LONGEST_KEYWORD 8
#define RENAME_MARK ".llvm."

static const struct {
	const char word[LONGEST_KEYWORD + 1];
	u32 bit;
} keyword_table[] = {
	{ "signed", KW_SIGNED },
	{ "unsigned", KW_UNSIGNED },
	{ "char", KW_CHAR },
	{ "short", KW_SHORT },
	{ "int", KW_INT },
	{ "long", KW_LONG },
	{ "__int128", KW_INT128 },
	{ "float", KW_FLOAT },
	{ "double", KW_DOUBLE },
	{ "_Complex", KW_COMPLEX },
	{ "complex", KW_COMPLEX },
};

static const struct {
	u32 required;
	u32 optional;
} spellings[KCTF_NR_SPELLINGS] = {
	{ KW_CHAR },
	{ KW_CHAR | KW_SIGNED },
	{ KW_CHAR | KW_UNSIGNED },
	{ KW_SHORT, KW_INT | KW_SIGNED },
	{ KW_SHORT | KW_UNSIGNED, KW_INT },
	{ 0, KW_INT | KW_SIGNED },
	{ KW_UNSIGNED, KW_INT },
	{ KW_LONG, KW_INT | KW_SIGNED },
	{ KW_LONG | KW_UNSIGNED, KW_INT },
	{ KW_LONG | KW_SECOND_LONG, KW_INT | KW_SIGNED },
	{ KW_LONG | KW_SECOND_LONG | KW_UNSIGNED, KW_INT },
	{ KW_INT128, KW_SIGNED },
	{ KW_INT128 | KW_UNSIGNED },
	{ KW_FLOAT },
	{ KW_DOUBLE },
	{ KW_DOUBLE | KW_LONG },
	{ KW_COMPLEX | KW_FLOAT },
	{ KW_COMPLEX | KW_DOUBLE },
	{ KW_COMPLEX | KW_DOUBLE | KW_LONG },
};

/* Adds @word to the set @keywords. Return: false if it is no keyword of C's own types. */
bool kctf_keywords_add(u32 *keywords, const char *word, size_t len)
{
	unsigned int i;

	for (i = 0; len <= LONGEST_KEYWORD && i < ARRAY_SIZE(keyword_table); i++) {
		u32 bit = keyword_table[i].bit;

		if (*keyword_table[i].word != *word || strncmp(keyword_table[i].word, word, len) ||
		    keyword_table[i].word[len])
			continue;
		if (bit == KW_LONG && *keywords & KW_LONG)
			bit = KW_SECOND_LONG;
		*keywords |= *keywords & bit ? KW_REPEATED : bit;
		return true;
	}
	return false;
}

/* Return: the spelling, or -EINVAL if the keywords make no type. */
int kctf_spelling_of_keywords(u32 keywords)
{
	int i;

	for (i = 0; keywords && i < KCTF_NR_SPELLINGS; i++) {
		if ((keywords & ~spellings[i].optional) == spellings[i].required)
			return i;
	}
	return -EINVAL;
}

int kctf_spelling_of(const char *name)
{
	u32 keywords = 0;

	if (strnlen(name, KCTF_MAX_SPELLING) == KCTF_MAX_SPELLING)
		return -EINVAL;
	while (*name) {
		size_t len = strcspn(name, " ");

		if (!kctf_keywords_add(&keywords, name, len))
			return -EINVAL;
		name += len + (name[len] == ' ');
	}
	return kctf_spelling_of_keywords(keywords);
}

bool kctf_spelling_is_long(int spelling)
{
	return spelling >= 0 && (spellings[spelling].required & ~KW_UNSIGNED) == KW_LONG;
}

static const char *skip_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

/* Return: N for "_BitInt(N)" or "unsigned _BitInt(N)"; 0 for any other name. */
unsigned int kctf_bitint_width(const char *name)
{
	const char *keyword = skip_prefix(name, "unsigned ");
	const char *digits = skip_prefix(keyword, "_BitInt("), *end;
	unsigned int width = 0;

	for (end = digits; *end >= '0' && *end <= '9' && end - digits < 5; end++)
		width = width * 10 + *end - '0';
	return digits != keyword && !strcmp(end, ")") ? width : 0;
}

const bool kctf_word_chars[256] = {
	['$'] = true, ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['_'] = true,
	['a' ... 'z'] = true, [0x80 ... 0xff] = true,
};

static __always_inline bool word_is(const char *word, size_t len, const char *keyword)
{
	return len == strlen(keyword) && !memcmp(word, keyword, strlen(keyword));
}

bool kctf_word_is_qualifier(const char *word, size_t len)
{
	return word_is(word, len, "const") || word_is(word, len, "volatile") ||
	       word_is(word, len, "restrict");
}

enum kctf_tag_keyword kctf_tag_keyword_of(const char *word, size_t len)
{
	if (word_is(word, len, "struct"))
		return KCTF_KEYWORD_STRUCT;
	if (word_is(word, len, "union"))
		return KCTF_KEYWORD_UNION;
	return word_is(word, len, "enum") ? KCTF_KEYWORD_ENUM : KCTF_NO_KEYWORD;
}

/* Whether the name is one identifier, and no keyword that can be part of a type. */
bool kctf_name_is_plain(const char *name)
{
	size_t len = kctf_word_length(name);
	u32 keywords = 0;

	return len && !name[len] && !kctf_word_is_qualifier(name, len) &&
	       kctf_tag_keyword_of(name, len) == KCTF_NO_KEYWORD &&
	       !kctf_keywords_add(&keywords, name, len);
}

/*
 * Clang's ThinLTO renames a static "foo" to "foo.llvm.123" so that other files can use it. That
 * is foo itself, unlike a clone such as "foo.isra.0".
 *
 * Return: the length of @symbol without such a suffix.
 */
size_t kctf_source_name_length(const char *symbol)
{
	const char *suffix = strstr(symbol, RENAME_MARK), *end;

	if (!suffix || suffix == symbol)
		return strlen(symbol);
	end = suffix + strlen(RENAME_MARK);
	if (!kctf_is_digit(*end))
		return strlen(symbol);
	while (kctf_is_digit(*end))
		end++;
	return *end ? strlen(symbol) : (size_t)(suffix - symbol);
}
