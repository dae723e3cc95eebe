// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Lookups by name. The names, and the right answers, come from libbpf's reading of
 * the kernel's BTF; each reader's answers are checked before it is timed.
 */

#include "bench.h"

#define ROUNDS		31
#define PASSES		4
#define MIN_LOOKUPS	8000
#define TAG		"struct "
#define MISSING		(-1)

struct question {
	char *name;
	s64 answer;
	/* Of a member: its struct's ID, and the offset in that of the type that declares it. */
	u32 owner;
	u32 holder_offset;
};

/* Return: a size, offset or value if @in_full; else anything that depends on the result. */
typedef s64 ask_fn(const struct question *question, bool in_full);

struct contender {
	const char *name;
	ask_fn *ask;
};

/* A record of the BTF, in order of name. */
struct sorted {
	const char *name;
	const struct btf_type *type;
};

static const struct readers *readers;
static const struct kctf_dict *view, *larger;
static GArray *sorted;

static s64 type_in(const struct kctf_dict *searched, const char *name, bool in_full)
{
	struct kctf_type type;

	return kctf_find_type(searched, name, &type) ? MISSING : in_full ? kctf_type_size(type) : 0;
}

static s64 kctf_type(const struct question *question, bool in_full)
{
	return type_in(view, question->name, in_full);
}

static s64 tenfold_type(const struct question *question, bool in_full)
{
	return type_in(larger, question->name, in_full);
}

static s64 libctf_type(const struct question *question, bool in_full)
{
	ctf_id_t id = ctf_lookup_by_name(readers->libctf, question->name);

	return id == CTF_ERR ? MISSING : in_full ? ctf_type_size(readers->libctf, id) : 0;
}

/* Return: the first record with the name, or the one after where it would be. */
static const struct sorted *first_named(const char *name)
{
	const struct sorted *records = (const void *)sorted->data;
	u32 low = 0, high = sorted->len;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (strcmp(records[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return &records[low];
}

static bool is_named(const struct sorted *record, const char *name)
{
	return record->name && !strcmp(record->name, name);
}

/* It is given the kind, so it has no tag to parse. */
static s64 sorted_type(const struct question *question, bool in_full)
{
	const char *name = question->name + strlen(TAG);
	const struct sorted *record;

	for (record = first_named(name); is_named(record, name); record++) {
		if (btf_is_struct(record->type))
			return record->type->size;
	}
	return MISSING;
}

static s64 kctf_member(const struct question *question, bool in_full)
{
	struct kctf_type owner = { view, question->owner };
	struct kctf_member member;

	return kctf_find_member(owner, question->name, &member) ? MISSING : (s64)member.bit_offset;
}

/* libctf 2.40 leaves out where an anonymous struct or union lies, so the check adds it. */
static s64 libctf_member(const struct question *question, bool in_full)
{
	ctf_membinfo_t member;

	if (ctf_member_info(readers->libctf, question->owner, question->name, &member))
		return MISSING;
	return member.ctm_offset + (in_full ? question->holder_offset : 0);
}

static s64 kctf_symbol(const struct question *question, bool in_full)
{
	struct kctf_type type;

	return kctf_find_symbol(view, question->name, &type) ? MISSING :
	       in_full ? kctf_function_arity(type, NULL) : 0;
}

static s64 libctf_symbol(const struct question *question, bool in_full)
{
	ctf_id_t id = ctf_lookup_variable(readers->libctf, question->name);
	ctf_funcinfo_t info = {};

	if (id == CTF_ERR || (in_full && ctf_func_type_info(readers->libctf, id, &info)))
		return MISSING;
	return info.ctc_argc;
}

static s64 kctf_enumerator(const struct question *question, bool in_full)
{
	struct kctf_enumerator found;

	return kctf_find_enumerator(view, question->name, &found) ? MISSING : (s64)(u32)found.value;
}

static GArray *new_questions(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct question));
}

static void add_question(GArray *questions, const char *prefix, const char *name,
			 const char *suffix, s64 answer)
{
	struct question question = { g_strconcat(prefix, name, suffix, NULL), answer };

	g_array_append_val(questions, question);
}

static void shuffle(GArray *questions)
{
	struct question *each = (void *)questions->data;
	u32 i;

	for (i = questions->len; i > 1; i--) {
		u32 other = g_random_int_range(0, i);
		struct question kept = each[other];

		each[other] = each[i - 1];
		each[i - 1] = kept;
	}
}

/* Return: nanoseconds for each lookup. */
static double time_pass(ask_fn *ask, GArray *questions)
{
	const struct question *each = (const void *)questions->data;
	double start;
	u32 i, done;

	shuffle(questions);
	start = nanoseconds();
	for (done = 0; done < MIN_LOOKUPS; done += questions->len) {
		for (i = 0; i < questions->len; i++)
			ask(&each[i], false);
	}
	return (nanoseconds() - start) / done;
}

/* The first pass finds the CPU's caches full of the others' data; the last, of its own. */
static void take_turn(const char *work, GArray *questions, const struct contender *contender)
{
	double times[PASSES];
	u32 i;

	for (i = 0; i < PASSES; i++)
		times[i] = time_pass(contender->ask, questions);
	printf("sample %s-cold %s %f\n", work, contender->name, times[0]);
	printf("sample %s %s %f\n", work, contender->name, times[PASSES - 1]);
}

static void contest(const char *work, GArray *questions, const struct contender *contenders)
{
	const struct contender *contender;
	u32 i;

	for (contender = contenders; contender->name; contender++) {
		for (i = 0; i < questions->len; i++) {
			const struct question *question = &g_array_index(questions, struct question,
									 i);
			s64 got = contender->ask(question, true);

			if (got != question->answer)
				errx(1, "%s: %s gives %lld, and libbpf %lld", question->name,
				     contender->name, got, question->answer);
		}
	}
	printf("sample %s names %u\n", work, questions->len);
	for (i = 0; i < ROUNDS; i++) {
		for (contender = contenders; contender->name; contender++)
			take_turn(work, questions, contender);
	}
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct sorted *)a)->name, ((const struct sorted *)b)->name);
}

static void sort_records(const struct btf *btf)
{
	u32 id;

	sorted = g_array_new(TRUE, FALSE, sizeof(struct sorted));
	for (id = 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		struct sorted record = { btf__name_by_offset(btf, type->name_off), type };

		if (*record.name)
			g_array_append_val(sorted, record);
	}
	g_array_sort(sorted, compare_names);
}

static u32 arity_of(const struct btf_type *function)
{
	const struct btf_type *prototype = btf__type_by_id(readers->btf, function->type);
	u32 count = btf_vlen(prototype);

	return count - (count && !btf_params(prototype)[count - 1].type);
}

/* Adds each struct or function whose name no other of its kind has. */
static GArray *add_unique(GArray *questions, int kind, const char *suffix, bool exists)
{
	const struct sorted *record, *other;

	for (record = (const void *)sorted->data; record->name; record++) {
		u32 count = 0;

		for (other = first_named(record->name); is_named(other, record->name); other++)
			count += btf_kind(other->type) == kind ||
				 (kind == BTF_KIND_FUNC && btf_is_var(other->type));
		if (btf_kind(record->type) != kind || count > 1)
			continue;
		if (kind == BTF_KIND_FUNC)
			add_question(questions, "", record->name, suffix, arity_of(record->type));
		else
			add_question(questions, TAG, record->name, suffix,
				     exists ? (s64)record->type->size : MISSING);
	}
	return questions;
}

/* This leaves out the few in a const anonymous struct, which libctf 2.40 cannot find. */
static void add_members(GArray *questions, u32 owner, const struct btf_type *type, u64 base)
{
	u32 i;

	for (i = 0; i < btf_vlen(type); i++) {
		const char *name = btf__name_by_offset(readers->btf, btf_members(type)[i].name_off);
		u64 offset = base + btf_member_bit_offset(type, i);
		u32 id = btf_members(type)[i].type;
		const struct btf_type *inner = btf__type_by_id(readers->btf, id);

		if (*name) {
			struct question question = { g_strdup(name), offset, owner, base };

			g_array_append_val(questions, question);
		} else if (btf_is_composite(inner)) {
			add_members(questions, owner, inner, offset);
		}
	}
}

/* Adds the members of a struct. Both readers know it by one ID, since they read one dict. */
static GArray *add_members_of(GArray *questions, const char *name)
{
	const struct sorted *record = first_named(name + strlen(TAG));
	struct kctf_type type;

	if (kctf_find_type(view, name, &type) ||
	    type.id != ctf_lookup_by_name(readers->libctf, name))
		errx(1, "%s: the readers find different types", name);
	while (!btf_is_struct(record->type))
		record++;
	add_members(questions, type.id, record->type, 0);
	return questions;
}

static GArray *unique_enumerators(const struct btf *btf)
{
	g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *all = new_questions(), *unique = new_questions();
	u32 id, i;

	for (id = 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		for (i = 0; btf_is_any_enum(type) && i < btf_vlen(type); i++) {
			u32 name = btf_is_enum(type) ? btf_enum(type)[i].name_off :
						       btf_enum64(type)[i].name_off;
			char *text = (char *)btf__name_by_offset(btf, name);

			add_question(all, "", text, "",
				     btf_is_enum(type) ? (u32)btf_enum(type)[i].val :
									   btf_enum64(type)[i].val_lo32);
			g_hash_table_insert(uses, text,
					    GINT_TO_POINTER(1 + g_hash_table_contains(uses, text)));
		}
	}
	for (i = 0; i < all->len; i++) {
		struct question *question = &g_array_index(all, struct question, i);

		if (g_hash_table_lookup(uses, question->name) == GINT_TO_POINTER(1))
			g_array_append_val(unique, *question);
	}
	return unique;
}

#define CONTENDERS(...) ((const struct contender[]) { __VA_ARGS__, {} })

void measure_lookups(const struct readers *all)
{
	const struct contender *for_types =
		CONTENDERS({ "kctf", kctf_type }, { "libctf", libctf_type },
			   { "sorted", sorted_type });
	const struct contender *for_members =
		CONTENDERS({ "kctf", kctf_member }, { "libctf", libctf_member });
	GArray *structs = new_questions(), *members = new_questions();
	u32 i;

	readers = all;
	view = &all->kctf;
	g_random_set_seed(1);
	sort_records(all->btf);
	contest("type", add_unique(structs, BTF_KIND_STRUCT, "", true), for_types);
	contest("miss", add_unique(new_questions(), BTF_KIND_STRUCT, "_q", false), for_types);

	contest("member", add_members_of(new_questions(), TAG "task_struct"), for_members);
	for (i = 0; i < structs->len; i++)
		add_members_of(members, g_array_index(structs, struct question, i).name);
	contest("any-member", members, for_members);
	contest("symbol", add_unique(new_questions(), BTF_KIND_FUNC, "", true),
		CONTENDERS({ "kctf", kctf_symbol }, { "libctf", libctf_symbol }));
	contest("enumerator", unique_enumerators(all->btf),
		CONTENDERS({ "kctf", kctf_enumerator }));
}

/*
 * Call after measure_lookups(). @tenfold has the same types, and nine more copies with
 * "$1" to "$9" after each name.
 */
void measure_scaling(const struct kctf_dict *tenfold)
{
	GArray *questions = add_unique(new_questions(), BTF_KIND_STRUCT, "", true);
	char suffix[] = "$1";

	larger = tenfold;
	contest("type-tenfold", questions, CONTENDERS({ "original", kctf_type },
						      { "tenfold", tenfold_type }));
	for (; suffix[1] <= '9'; suffix[1]++)
		add_unique(questions, BTF_KIND_STRUCT, suffix, true);
	contest("type-tenfold-all", questions, CONTENDERS({ "tenfold", tenfold_type }));
}
