// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the members and variables that are declared __percpu, which GCC's DWARF does not record. */

#include "probe.h"

struct scanner {
	const char *next;
	char *token;
	char *tag;		/* of the struct or union whose body may be next; "" if it has none */
	GPtrArray *holders;	/* a tag for each open brace; NULL for one that is no struct's */
	int parentheses;
	GPtrArray *found;
};

/* Return: a word, or one character of anything else; empty at the end. */
static const char *advance(struct scanner *s)
{
	const char *start;

	for (;; s->next += strcspn(s->next, "\n")) {
		s->next += strspn(s->next, " \t\n");
		if (*s->next != '#')
			break;
	}
	start = s->next;
	s->next += kctf_word_length(start) ?: !!*start;
	if (*start == '"' || *start == '\'') {
		while (*s->next && *s->next != *start)
			s->next += *s->next == '\\' && s->next[1] ? 2 : 1;
		s->next += !!*s->next;
	}
	g_free(s->token);
	s->token = g_strndup(start, s->next - start);
	return s->token;
}

/* Return: the innermost tag; "" outside all braces; or NULL in code, or in a struct with no tag. */
static const char *holder(const struct scanner *s)
{
	u32 i;

	for (i = s->holders->len; i--;) {
		const char *tag = s->holders->pdata[i];

		if (!tag || *tag)
			return tag;
	}
	return s->holders->len ? NULL : "";
}

/* Takes what follows the mark, if that is "... *NAME" and the end of a declarator. */
static void take_pointer(struct scanner *s)
{
	g_autofree char *name = NULL;

	while (kctf_word_length(advance(s)))
		;
	if (*s->token != '*' || !kctf_word_length(advance(s)))
		return;
	name = g_strdup(s->token);
	if (!strchr(";,[", *advance(s)) && !g_str_has_prefix(s->token, "__attribute"))
		return;
	g_ptr_array_add(s->found, g_strdup(holder(s)));
	g_ptr_array_add(s->found, g_steal_pointer(&name));
}

static void take_token(struct scanner *s)
{
	bool is_word = kctf_word_length(s->token);

	s->parentheses += (*s->token == '(') - (*s->token == ')');
	if (s->parentheses || *s->token == ')' || g_str_has_prefix(s->token, "__attribute"))
		return;
	if (*s->token == '{')
		g_ptr_array_add(s->holders, g_steal_pointer(&s->tag));
	else if (*s->token == '}' && s->holders->len)
		g_ptr_array_set_size(s->holders, s->holders->len - 1);

	if (s->tag && !*s->tag && is_word) {
		g_free(s->tag);
		s->tag = g_strdup(s->token);
	} else {
		g_free(s->tag);
		s->tag = !strcmp(s->token, "struct") || !strcmp(s->token, "union") ? g_strdup("") : NULL;
	}
}

/* Return: pairs of a holder and a name, as a struct survey has them. */
GPtrArray *find_percpu_pointers(const char *preprocessed)
{
	g_autoptr(GPtrArray) holders = g_ptr_array_new_with_free_func(g_free);
	struct scanner s = {
		preprocessed, .holders = holders, .found = g_ptr_array_new_with_free_func(g_free),
	};

	while (*advance(&s)) {
		if (!strcmp(s.token, PROBE_PERCPU) && !s.parentheses && holder(&s))
			take_pointer(&s);
		take_token(&s);
	}
	g_free(s.token);
	g_free(s.tag);
	return s.found;
}
