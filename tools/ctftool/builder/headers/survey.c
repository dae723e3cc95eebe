// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads what the preprocessor made of the headers, to learn what is worth asking the compiler. */

#include "probe.h"

/* Those that a constant may need, whether or not any code has them. */
#define KEYWORDS \
	"sizeof _Alignof __alignof__ typeof __typeof__ const signed unsigned _Bool char short int long struct union enum"

/* Moves *@text to the next identifier outside quotes. Return: its length, or 0 at the end. */
static size_t next_word(const char **text)
{
	const char *at = *text;

	while (*at && !kctf_word_length(at)) {
		char first = *at++;

		while (kctf_is_digit(first) && kctf_is_word_char(*at))
			at++;
		if (first != '"' && first != '\'')
			continue;
		while (*at && *at != first)
			at += *at == '\\' && at[1] ? 2 : 1;
		at += !!*at;
	}
	*text = at;
	return kctf_word_length(at);
}

#define for_each_word(text, len) for (; (len = next_word(&text)); text += len)

/* Whether the name is in the text, and not where it could be a member's or a tag. */
bool text_has_operand(const char *text, const char *name)
{
	const char *start = text, *before;
	size_t len;

	for_each_word(text, len) {
		for (before = text; before > start && before[-1] == ' '; before--)
			;
		if (len == strlen(name) && !memcmp(text, name, len) &&
		    (before == start ||
		     !(strchr(".>,", before[-1]) || kctf_is_word_char(before[-1]))))
			return true;
	}
	return false;
}

/* Two headers that define one name differently would make its value depend on their order. */
static void take_definition(struct survey *survey, GHashTable *disputed, const char *text)
{
	size_t len = kctf_word_length(text);
	g_autofree char *name = g_strndup(text, len);
	const char *known = g_tree_lookup(survey->macros, name);

	if (known && strcmp(known, text + len))
		g_hash_table_add(disputed, g_strdup(name));
	if (text[len] == '(' || g_hash_table_contains(disputed, name))
		g_tree_remove(survey->macros, name);
	else
		g_tree_insert(survey->macros, g_steal_pointer(&name), g_strdup(text + len));
}

/* @text is the rest of a declaration. Its name is the last word that is outside all brackets. */
static void take_percpu(struct survey *survey, const char *text)
{
	const char *name = "";
	int depth = 0, least = 0;

	for (; *text && *text != ';'; text += kctf_word_length(text) ?: 1) {
		depth += !!strchr("([{", *text) - !!strchr(")]}", *text);
		least = min(least, depth);
		if (depth == least && kctf_word_length(text) &&
		    !g_str_has_prefix(text, "__attribute"))
			name = text;
	}
	g_hash_table_add(survey->percpu, g_strndup(name, kctf_word_length(name)));
}

static void take_code(struct survey *survey, const char *line)
{
	const char *percpu;
	size_t len;

	for (percpu = line; (percpu = strstr(percpu, "(\"" PERCPU_SECTION)); percpu++)
		take_percpu(survey, percpu);
	for_each_word(line, len)
		g_hash_table_add(survey->words, g_strndup(line, len));
}

static GHashTable *new_set(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* @preprocessed has the definitions in it, as from "cc -E -dD". It is overwritten. */
void survey_read(struct survey *survey, char *preprocessed)
{
	g_autoptr(GHashTable) disputed = new_set();
	bool is_in_file = false;
	char *line;

	survey->macros = g_tree_new_full(compare_keys, NULL, g_free, g_free);
	survey->words = new_set();
	survey->percpu = new_set();
	survey->percpu_pointers = find_percpu_pointers(preprocessed);
	take_code(survey, KEYWORDS);
	while ((line = strsep(&preprocessed, "\n"))) {
		/* Macros that no header defines come from "<built-in>" or "<command-line>". */
		if (g_str_has_prefix(line, "# "))
			is_in_file = !strstr(line, "\"<");
		else if (g_str_has_prefix(line, "#define ") && is_in_file)
			take_definition(survey, disputed, g_strchomp(line + strlen("#define ")));
		else if (g_str_has_prefix(line, "#undef "))
			g_tree_remove(survey->macros, g_strstrip(line + strlen("#undef ")));
		else if (*line && *line != '#')
			take_code(survey, line);
	}
}

void survey_free(struct survey *survey)
{
	g_clear_pointer(&survey->macros, g_tree_unref);
	g_clear_pointer(&survey->words, g_hash_table_unref);
	g_clear_pointer(&survey->percpu, g_hash_table_unref);
	g_clear_pointer(&survey->percpu_pointers, g_ptr_array_unref);
}

/* Whether the text is at most one expression, so that an error in it ends with its line. */
static bool is_self_contained(const char *text)
{
	int depth = 0;

	for (; *text && depth >= 0; text++) {
		if (*text == '#' || (!depth && strchr("{;,\"", *text)) ||
		    g_str_has_prefix(text, "({"))
			return false;
		depth += !!strchr("([{", *text) - !!strchr(")]}", *text);
		if (*text == '\'' && text[1] && text[2] == '\'')
			text += 2;
	}
	return !depth;
}

/*
 * The compiler has the last word, but an error costs it time. And a word that the code never
 * has could pass for an undeclared function, whose result has a size.
 */
bool survey_could_be_constant(const struct survey *survey, const char *expansion)
{
	size_t len;

	/* Many stand for a member's path, such as "__sk_common.skc_family". */
	if (!*expansion || expansion[kctf_word_length(expansion)] == '.' ||
	    !is_self_contained(expansion))
		return false;
	for_each_word(expansion, len) {
		g_autofree char *word = g_strndup(expansion, len);

		if (!g_hash_table_contains(survey->words, word) &&
		    !g_str_has_prefix(word, "__builtin_"))
			return false;
	}
	return true;
}
