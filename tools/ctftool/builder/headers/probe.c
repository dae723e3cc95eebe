// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes the probe and compiles it. Most lines that cannot compile are never written. The rest
 * are dropped as the compiler blames them, and so is a header that it blames.
 */

#include "probe.h"

#define MAX_ROUNDS	16
#define MAX_BAD_HEADERS	16
#define LINES_PER_HEADER 4
#define EXPANSION_MARK	"kctf_expansion_"
/* What the steps return when a header has been left out, so that they start again. */
#define AGAIN		1

/* A macro that depends on where it is used has no one value. */
static const char *const preamble[] = {
	"#undef __LINE__",
	"#undef __COUNTER__",
	"#define kctf_signed(x) (((__typeof__(x))-1 < 0) * " G_STRINGIFY(KCTF_MACRO_SIGNED) ")",
	"#define kctf_form(x) (sizeof(x) << " G_STRINGIFY(PROBE_FORM_SHIFT) " | kctf_signed(x))",
	"#define kctf_value(x) ((unsigned long long)((x) | 0))",
	/* Clang 14 crashes on an enum that has two bad enumerators. */
	"#define kctf_ask(v, f, flags, x) enum { v = kctf_value(x) }; enum { f = kctf_form(x) | flags };",
};

struct line {
	char *text;	/* NULL once it is dropped */
	char *expansion;
};

static void clear_line(void *data)
{
	struct line *line = data;

	g_clear_pointer(&line->text, g_free);
	g_clear_pointer(&line->expansion, g_free);
}

static GArray *new_lines(void)
{
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line));

	g_array_set_clear_func(lines, clear_line);
	return lines;
}

static __printf(3, 4) void add_line(GArray *lines, const char *expansion, const char *fmt, ...)
{
	struct line line = { .expansion = g_strdup(expansion) };
	va_list args;

	va_start(args, fmt);
	line.text = g_strdup_vprintf(fmt, args);
	va_end(args);
	g_array_append_val(lines, line);
}

/*
 * A header that this kernel or machine does not have is no trouble. The function after each
 * catches one that ends in the middle of a declaration.
 */
static char *source_of(const struct probe *probe, const GArray *lines, bool is_survey)
{
	GString *source = g_string_new(NULL);
	u32 i;

	/* These lines are numbered apart, so that an error's line still tells its header. */
	if (is_survey)
		g_string_append(source, "#undef __percpu\n#define __percpu " PROBE_PERCPU "\n#line 1\n");
	for (i = 0; i < probe->headers->len; i++) {
		const char *header = probe->headers->pdata[i];

		g_string_append_printf(source, "#if __has_include(<%s>)\n", header);
		g_string_append_printf(source, "#include <%s>\n#endif\n", header);
		g_string_append_printf(source, "static inline void kctf_after_%u(void) {}\n", i);
	}
	for (i = 0; lines->len && i < ARRAY_SIZE(preamble); i++)
		g_string_append_printf(source, "%s\n", preamble[i]);
	for (i = 0; i < lines->len; i++)
		g_string_append_printf(source, "%s\n",
				       g_array_index(lines, struct line, i).text ?: "");
	return g_string_free(source, FALSE);
}

/* GCC reports an undeclared name only where it is first used. */
static void drop_users_of_undeclared(GArray *lines, const char *message)
{
	const char *end = strstr(message, "' undeclared"), *start = strchr(message, '\'');
	g_autofree char *name = end && start < end ? g_strndup(start + 1, end - start - 1) : NULL;
	u32 i;

	for (i = 0; name && i < lines->len; i++) {
		struct line *line = &g_array_index(lines, struct line, i);

		if (line->expansion && strstr(line->expansion, name) &&
		    text_has_operand(line->expansion, name))
			clear_line(line);
	}
}

static int drop_header(struct probe *probe, u32 position, const char *message)
{
	complain("warning: left out <%s>, which does not compile: %s",
		 (char *)probe->headers->pdata[position], message);
	g_ptr_array_remove_index(probe->headers, position);
	return AGAIN;
}

/* An error in a header comes after the line that included it. Return: 0, AGAIN or an errno. */
static int drop_blamed(struct probe *probe, GArray *lines, char *messages, struct kctf_error *error)
{
	u32 nr_includes = LINES_PER_HEADER * probe->headers->len, number = 0, nr_dropped = 0;
	u32 first = nr_includes + ARRAY_SIZE(preamble) + 1;
	const char *cause = NULL, *message;

	while ((message = strsep(&messages, "\n"))) {
		const char *place = strstr(message, "probe.c:");
		bool is_error = strstr(message, "error: ");

		if (place)
			number = strtoul(place + strlen("probe.c:"), NULL, 10);
		if (!cause && (is_error || strstr(message, "not found") ||
			       strstr(message, "No such file") || strstr(message, "***")))
			cause = message;
		if (is_error && number && number <= nr_includes && !nr_dropped)
			return drop_header(probe, (number - 1) / LINES_PER_HEADER, message);
		if (is_error && number >= first && number - first < lines->len) {
			clear_line(&g_array_index(lines, struct line, number - first));
			drop_users_of_undeclared(lines, message);
			nr_dropped++;
		}
	}
	if (nr_dropped)
		return 0;
	return kctf_fail(error, -ENOEXEC, "Kbuild failed: %s", cause ?: "it gave no reason");
}

/* Return: 0, AGAIN or an errno. */
static int make_without_errors(struct probe *probe, GArray *lines, const char *target,
			       struct kctf_error *error)
{
	unsigned int round;

	for (round = 0; round < MAX_ROUNDS; round++) {
		g_autofree char *source = source_of(probe, lines, !lines->len && !strcmp(target, "probe.i"));
		g_autofree char *messages = NULL;
		int err = kbuild_make(&probe->kbuild, source, target, &messages, error);

		if (err != -EAGAIN)
			return err;
		err = drop_blamed(probe, lines, messages, error);
		if (err)
			return err;
	}
	return kctf_fail(error, -ENOEXEC, "the compiler still finds errors after %u tries",
			 MAX_ROUNDS);
}

static int preprocess(struct probe *probe, GArray *lines, char **text, struct kctf_error *error)
{
	g_autofree char *path = kbuild_path(&probe->kbuild, "probe.i");
	int err = make_without_errors(probe, lines, "probe.i", error);

	if (!err && !g_file_get_contents(path, text, NULL, NULL))
		return kctf_fail(error, -ENOEXEC, "Kbuild did not make probe.i");
	return err;
}

/*
 * The bracket closes a call that the macro leaves open, which would swallow the rest of the file.
 */
static gboolean ask_for_expansion(void *name, void *definition, void *lines)
{
	add_line(lines, NULL, EXPANSION_MARK "%s %s )", (char *)name, (char *)name);
	return FALSE;
}

static bool is_alias(const struct survey *survey, const char *name)
{
	const char *definition = g_tree_lookup(survey->macros, name) ?: "";

	definition += strspn(definition, " ");
	return *definition && !definition[kctf_word_length(definition)] && strcmp(definition, name);
}

/* @text is the preprocessed lines, each with a macro's name and expansion. It is overwritten. */
static void ask_for_values(const struct probe *probe, char *text, GArray *lines)
{
	char *name, *next = strstr(text, EXPANSION_MARK);

	while ((name = next)) {
		char *expansion, *bracket;

		name += strlen(EXPANSION_MARK);
		next = strstr(name, EXPANSION_MARK);
		if (next)
			next[-1] = '\0';
		expansion = name + kctf_word_length(name);
		if (*expansion)
			*expansion++ = '\0';
		bracket = strrchr(expansion, ')');
		*(bracket ?: expansion) = '\0';
		if (survey_could_be_constant(&probe->survey, g_strstrip(expansion)))
			add_line(lines, expansion, "kctf_ask(%s%s, %s%s, %d, %s)",
				 PROBE_VALUE, name, PROBE_FORM, name,
				 is_alias(&probe->survey, name) * KCTF_MACRO_ALIAS, name);
	}
}

/* These come last, since a macro may hide the symbol that it is named after. */
static void ask_for_symbols(const struct probe *probe, GArray *lines)
{
	GList *words =
		g_list_sort(g_hash_table_get_keys(probe->survey.words), (GCompareFunc)strcmp);
	const GList *word;

	for (word = words; word; word = word->next) {
		char *name = word->data;

		if (!probe->wants_symbol(name, probe->data))
			continue;
		add_line(lines, NULL, "#undef %s", name);
		add_line(lines, NULL, "__typeof__(%s) *%s%s = &%s;", name, PROBE_SYMBOL, name, name);
	}
	g_list_free(words);
}

static int take_steps(struct probe *probe, struct kctf_error *error)
{
	g_autoptr(GArray) names = new_lines();
	g_autoptr(GArray) questions = new_lines();
	g_autofree char *definitions = NULL;
	g_autofree char *expansions = NULL;
	int err;

	err = preprocess(probe, names, &definitions, error);
	if (err)
		return err;
	survey_free(&probe->survey);
	survey_read(&probe->survey, definitions);
	g_tree_foreach(probe->survey.macros, ask_for_expansion, names);
	err = preprocess(probe, names, &expansions, error);
	if (err)
		return err;
	ask_for_values(probe, expansions, questions);
	ask_for_symbols(probe, questions);
	return make_without_errors(probe, questions, "probe.o", error);
}

/* @probe has its Kbuild, its headers and its callback. @object receives a path, for g_free(). */
int probe_compile(struct probe *probe, char **object, struct kctf_error *error)
{
	unsigned int nr_bad = 0;
	int err;

	while ((err = take_steps(probe, error)) == AGAIN) {
		if (++nr_bad == MAX_BAD_HEADERS)
			return kctf_fail(error, -ENOEXEC, "too many headers do not compile");
	}
	if (!err)
		*object = kbuild_path(&probe->kbuild, "probe.o");
	return err;
}
