// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills the families of flags with one kernel's values, and adds them to the parent's details. */

#include "details_writer.h"
#include "report/report.h"

struct constant {
	u64 value;
	u32 enum_id;	/* 0 for a macro */
	bool is_disputed;
};

struct filler {
	const struct btf *btf;
	GHashTable *constants;	/* by name */
	GStringChunk *names;
	GArray *flags;		/* of the family in hand */
};

static void add_constant(struct filler *filler, const char *name, struct constant constant)
{
	struct constant *known = g_hash_table_lookup(filler->constants, name);

	/* As in C, a macro hides an enumerator. The enum is still its family's, if they agree. */
	if (known && known->value == constant.value)
		return;
	constant.is_disputed = known && constant.enum_id;
	g_hash_table_insert(filler->constants, (char *)name, g_memdup2(&constant, sizeof(constant)));
}

static const char *enumerator_name(const struct btf *btf, const struct btf_type *type, u32 position)
{
	u32 name = 0;

	btf_part_name(type, position, &name);
	return btf__name_by_offset(btf, name);
}

/* Bit 31 of an int is one flag, and no negative number. */
static void collect_constants(struct filler *filler, const GArray *macros)
{
	u32 id, i;

	for (id = 1; id < btf__type_cnt(filler->btf); id++) {
		const struct btf_type *type = btf__type_by_id(filler->btf, id);
		bool is_whole = btf_is_enum64(type) || (btf_is_enum(type) && type->size <= sizeof(u32));

		for (i = 0; is_whole && i < btf_vlen(type); i++)
			add_constant(filler, enumerator_name(filler->btf, type, i), (struct constant) {
				btf_is_enum(type) ? (u32)btf_enum(type)[i].val :
						    btf_enum64_value(&btf_enum64(type)[i]), id
			});
	}
	for (i = 0; macros && i < macros->len; i++) {
		const struct macro *macro = &g_array_index(macros, struct macro, i);

		add_constant(filler, macro->name, (struct constant) {
			macro->size > sizeof(u32) ? macro->value : (u32)macro->value
		});
	}
}

static const char *fill_in(struct filler *filler, const char *pattern, const char *word)
{
	const char *star = strchr(pattern, '*');
	g_autofree char *name = g_strdup_printf("%.*s%s%s", (int)(star - pattern), pattern, word,
						star + 1);

	return g_string_chunk_insert(filler->names, name);
}

static const struct constant *find(const struct filler *filler, const char *name)
{
	const struct constant *found = name ? g_hash_table_lookup(filler->constants, name) : NULL;

	return found && !found->is_disputed ? found : NULL;
}

/* For g_strfreev(). */
static char **words_of(const struct filler *filler, const struct flag_group *group)
{
	const struct constant *anchor = find(filler, group->anchor);
	g_auto(GStrv) except = g_strsplit(group->except ?: "", " ", -1);
	size_t before = strcspn(group->pattern, "*"), around = strlen(group->pattern) - 1;
	const struct btf_type *type = btf__type_by_id(filler->btf, anchor ? anchor->enum_id : 0);
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	u32 i;

	if (group->words)
		return g_strsplit(group->words, " ", -1);
	for (i = 0; i < btf_vlen(type); i++) {
		const char *name = enumerator_name(filler->btf, type, i);
		g_autofree char *word = g_pattern_match_simple(group->pattern, name) ?
					g_strndup(name + before, strlen(name) - around) : NULL;

		if (word && !g_strv_contains((const char *const *)except, word))
			g_strv_builder_add(words, word);
	}
	return g_strv_builder_end(words);
}

/* @word is CONSTANT=NAME. */
static bool find_number(struct filler *filler, char *word, struct flag_bits *flag)
{
	const char *stem = strsep(&word, "=");
	const struct constant *mask = find(filler, fill_in(filler, "*_MASK", stem));
	const struct constant *shift = find(filler, fill_in(filler, "*_PGSHIFT", stem));

	if (!mask || !shift || shift->value >= 64)
		return false;
	*flag = (struct flag_bits) { fill_in(filler, "*", word), mask->value << shift->value, 0, true };
	return true;
}

/* A flag that this configuration leaves out is found, but has no bits. */
static bool find_flag(struct filler *filler, const struct flag_group *group, char *word,
		      struct flag_bits *flag)
{
	const struct constant *constant = find(filler, fill_in(filler, group->pattern, word));
	u64 bit;

	if (group->form == FLAG_NUMBER)
		return find_number(filler, word, flag);
	if (!constant)
		return false;
	*flag = (struct flag_bits) {
		fill_in(filler, group->shown ?: group->pattern, word), constant->value, constant->value
	};
	bit = constant->value - (group->form == FLAG_BIT_FROM_1);
	if (group->form == FLAG_BIT || group->form == FLAG_BIT_FROM_1)
		*flag = (struct flag_bits) { flag->name, bit < 64 ? 1ULL << bit : 0, bit < 64 ? 1ULL << bit : 0 };
	return true;
}

/* Where the mask is a macro and the archive has none, the choices themselves show their field. */
static u64 field_of(const struct filler *filler, const struct flag_group *group, const GArray *choices)
{
	const struct constant *field = find(filler, group->field);
	u64 mask = 0;
	u32 i;

	if (field || !group->field)
		return field ? field->value : U64_MAX;
	for (i = 0; i < choices->len; i++)
		mask |= g_array_index(choices, struct flag_bits, i).value;
	return mask;
}

static void add_unless_hidden(GArray *flags, const struct flag_bits *flag)
{
	u32 i;

	for (i = 0; i < flags->len; i++) {
		if (g_array_index(flags, struct flag_bits, i).mask == flag->mask &&
		    g_array_index(flags, struct flag_bits, i).value == flag->value)
			return;
	}
	if (flag->mask)
		g_array_append_val(flags, *flag);
}

static void fill_group(struct filler *filler, const struct flag_group *group)
{
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct flag_bits));
	g_auto(GStrv) words = words_of(filler, group);
	struct flag_bits flag;
	u32 i;

	for (i = 0; words[i]; i++) {
		if (find_flag(filler, group, words[i], &flag))
			g_array_append_val(found, flag);
	}
	/* A few would be some driver's own constants, which happen to have the names. */
	if (2 * found->len <= i)
		return;
	for (i = 0; i < found->len; i++) {
		flag = g_array_index(found, struct flag_bits, i);
		if (group->form == FLAG_CHOICE)
			flag.mask = field_of(filler, group, found);
		add_unless_hidden(filler->flags, &flag);
	}
}

/* Choices and combinations come first, in the table's order; then the bits; then the numbers. */
static u64 rank_of(const struct flag_bits *flag)
{
	if (flag->is_number)
		return U64_MAX;
	return flag->mask & (flag->mask - 1) ? 0 : flag->mask;
}

static int compare_flags(const void *a, const void *b)
{
	return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

static int compare_holders(const void *a, const void *b)
{
	return strcmp(((const struct flag_holder *)a)->name, ((const struct flag_holder *)b)->name);
}

static void add_holders(GArray *holders, GStringChunk *names, const char *list, struct flag_holder holder)
{
	char *rest = g_string_chunk_insert(names, list), *word;

	while ((word = strsep(&rest, " "))) {
		bool is_word = *word == *KCTF_WORD_SCOPE;

		holder.scope = is_word ? KCTF_WORD_SCOPE : strchr(word, '.') ? strsep(&word, ".") : "";
		holder.name = word + is_word;
		g_array_append_val(holders, holder);
	}
}

void details_writer_add_families(struct details_writer *writer, const struct dict_model *model)
{
	g_autoptr(GHashTable) constants = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	g_autoptr(GArray) holders = g_array_new(FALSE, FALSE, sizeof(struct flag_holder));
	g_autoptr(GArray) flags = g_array_new(FALSE, FALSE, sizeof(struct flag_bits));
	g_autoptr(GStringChunk) names = g_string_chunk_new(BUFSIZ);
	struct filler filler = { model->btf, constants, names, flags };
	const struct family *family;
	u32 i, nr_written = 0;

	collect_constants(&filler, model->macros);
	for (family = families; family < families + nr_families; family++) {
		g_array_set_size(flags, 0);
		for (i = 0; i < ARRAY_SIZE(family->groups) && family->groups[i].pattern; i++)
			fill_group(&filler, &family->groups[i]);
		g_array_sort(flags, compare_flags);
		for (i = 0; i < flags->len; i++)
			details_writer_add_flag(writer, &g_array_index(flags, struct flag_bits, i));
		if (flags->len)
			add_holders(holders, names, family->holders, (struct flag_holder) {
				.first_flag = nr_written, .nr_flags = flags->len, .kind = family->kind
			});
		nr_written += flags->len;
	}
	g_array_sort(holders, compare_holders);
	for (i = 0; i < holders->len; i++)
		details_writer_add_holder(writer, &g_array_index(holders, struct flag_holder, i));
}
