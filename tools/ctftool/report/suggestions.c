// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the names that are nearest to one that was mistyped. */

#include "suggestions.h"

#define MAX_COMPARED 128

/* Insertions, deletions, changes and swaps; a change of case is free. */
static unsigned int edit_distance(const char *a, const char *b)
{
	static u8 cost[MAX_COMPARED + 1][MAX_COMPARED + 1];
	size_t rows = strlen(a), columns = strlen(b), i, j;

	for (i = 0; i <= rows; i++) {
		for (j = 0; j <= columns; j++) {
			int best = i + j;

			if (i && j) {
				best = cost[i - 1][j - 1] + !!g_ascii_strncasecmp(&a[i - 1],
										  &b[j - 1], 1);
				best = min(best, min(cost[i - 1][j], cost[i][j - 1]) + 1);
			}
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = min(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[rows][columns];
}

struct suggestions suggestions_for(const char *name)
{
	return (struct suggestions) {
		name, strlen(name) < 5 ? 1 : 2, g_ptr_array_new_with_free_func(g_free)
	};
}

void suggestions_consider(struct suggestions *suggestions, const char *candidate)
{
	size_t wanted = strlen(suggestions->name), len = strlen(candidate);
	unsigned int distance;

	if (!len || max(wanted, len) > MAX_COMPARED ||
	    max(wanted, len) - min(wanted, len) > suggestions->distance ||
	    g_ptr_array_find_with_equal_func(suggestions->names, candidate, g_str_equal, NULL))
		return;
	distance = edit_distance(suggestions->name, candidate);
	if (distance < suggestions->distance)
		g_ptr_array_set_size(suggestions->names, 0);
	if (distance <= suggestions->distance) {
		suggestions->distance = distance;
		g_ptr_array_add(suggestions->names, g_strdup(candidate));
	}
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Frees @names. Return: the first few, joined; NULL if there are none. */
char *join_some_and_free(GPtrArray *names, unsigned int limit)
{
	GString *text = g_string_new(NULL);
	unsigned int i;

	g_ptr_array_sort(names, compare_strings);
	for (i = 0; i < min(names->len, limit); i++)
		g_string_append_printf(text, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
	if (names->len > limit)
		g_string_append_printf(text, " and %u more", names->len - limit);
	g_ptr_array_unref(names);
	return g_string_free(text, !i);
}

void suggestions_finish(struct suggestions *suggestions)
{
	g_autofree char *names = join_some_and_free(suggestions->names, MAX_SUGGESTIONS);

	if (names)
		complain("did you mean %s?", names);
}
