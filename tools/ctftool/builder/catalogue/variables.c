// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decides which of the catalogue's declarations hold in this kernel. A variable that is left with
 * no type costs an error message; one with the wrong type costs a wrong answer. So each step here
 * can only refuse. Documentation/catalogue.rst gives the rules, and how they were judged.
 */

#include "unit.h"

#define SOURCE		"catalogue"
/* The linker keeps a file's variables together, and files in the order of their folders. */
#define NEIGHBOURS	4
#define MAX_STEPS	32
/* A declaration that has lasted this many series is taken to be settled. */
#define SETTLED_SERIES	3
#define CACHE_LINE	64

struct question {
	struct linked_unit *unit;
	const struct entries *entries;
	const struct standing *standing;
	u32 position;
	const struct object *object;
	GPtrArray *kin;		/* the entries of its name that may be of this very variable */
	GPtrArray *nearest;	/* of those, the ones from the nearest series */
};

#define for_each_in(entry, array) \
	for (u32 at = 0; at < (array)->len && (entry = (array)->pdata[at]); at++)

enum kinship { UNRELATED, SAME_AREA, SAME_FILE };

static bool is_of(const struct entry *entry, const char *owner)
{
	return g_strv_contains((const char *const *)entry->file->owners, owner);
}

/* Return: the length of "mm" or of "drivers/tty". */
static size_t area_length(const char *path)
{
	size_t len = strcspn(path, "/");

	return g_str_has_prefix(path, "drivers/") ? len + 1 + strcspn(path + len + 1, "/") : len;
}

/* Looks at the symbols on one side. Those that the catalogue lacks, as __func__.1, do not count. */
static enum kinship kinship_towards(const struct question *q, const struct entry *entry, int step)
{
	u32 i = q->position + step, nr_known = 0, nr_steps = 0;
	size_t len = area_length(entry->file->path);
	enum kinship best = UNRELATED;
	const struct entry *other;

	for (; i < q->unit->objects.all->len && nr_known < NEIGHBOURS && nr_steps++ < MAX_STEPS;
	     i += step) {
		const char *name = object_at(&q->unit->objects, i)->name;

		if (symbol_table_count(q->unit->resolver.model->symbols, name) > 1)
			continue;
		nr_known += g_hash_table_contains(q->entries->variables, name);
		for_each_entry(other, q->entries->variables, name) {
			if (other->file == entry->file)
				return SAME_FILE;
			if (!strncmp(other->file->path, entry->file->path, len + 1) &&
			    is_of(entry, q->unit->name))
				best = SAME_AREA;
		}
	}
	return best;
}

/* A static is known by the company that it keeps. */
static enum kinship kinship_of(const struct question *q, const struct entry *entry)
{
	bool is_own = is_of(entry, q->unit->name);
	enum kinship before, after;

	if (q->unit->resolver.base)
		return is_own ? SAME_FILE : UNRELATED;
	if (is_own && entry->is_global && q->object->is_global)
		return SAME_FILE;
	before = kinship_towards(q, entry, -1);
	after = before == SAME_FILE ? before : kinship_towards(q, entry, 1);
	return max(before, after);
}

static void find_kin(struct question *q)
{
	enum kinship best = SAME_AREA, kinship;
	const struct entry *entry;

	g_ptr_array_set_size(q->kin, 0);
	for_each_entry(entry, q->entries->variables, q->object->name) {
		kinship = seen_anywhere(q->standing, entry) ? kinship_of(q, entry) : UNRELATED;
		if (kinship > best)
			g_ptr_array_set_size(q->kin, 0);
		best = max(best, kinship);
		if (kinship == best)
			g_ptr_array_add(q->kin, (void *)entry);
	}
}

/* Another machine speaks only for a series in which this one lacks the variable. */
static bool find_nearest(struct question *q)
{
	u32 here = 0, covered = 0, wanted = q->standing->nearest;
	const struct entry *entry;

	g_ptr_array_set_size(q->nearest, 0);
	for_each_in(entry, q->kin)
		here |= seen_here(q->standing, entry);
	for_each_in(entry, q->kin) {
		u32 seen = seen_here(q->standing, entry) | (seen_anywhere(q->standing, entry) & ~here);

		covered |= seen;
		if (seen & wanted)
			g_ptr_array_add(q->nearest, (void *)entry);
	}
	return !(wanted & ~covered);
}

/* Whether they differ in nothing but an array's length. */
static bool agree(const struct entry *a, const struct entry *b)
{
	return !strcmp(a->type, b->type) && (a->length == NOT_AN_ARRAY) == (b->length == NOT_AN_ARRAY);
}

static u32 type_of(const struct question *q, const struct entry *entry)
{
	void *id;

	if (!g_hash_table_lookup_extended(q->unit->types, entry->type, NULL, &id)) {
		id = GUINT_TO_POINTER(c_parse_type(&q->unit->resolver, entry->type));
		g_hash_table_insert(q->unit->types, (void *)entry->type, id);
	}
	return GPOINTER_TO_UINT(id);
}

static struct fit fit_with_length(const struct question *q, const struct entry *entry, s64 length)
{
	if (type_of(q, entry) == NO_TYPE)
		return (struct fit) { FITS_NOT };
	return fit_of(&q->unit->objects, q->object, q->unit->resolver.model->btf, type_of(q, entry),
		      length == NOT_AN_ARRAY ? 1 : length);
}

static bool is_constant_length(const struct question *q, const struct entry *chosen)
{
	const struct entry *entry;
	u32 nr_kernels = 0;

	for_each_entry(entry, q->entries->variables, q->object->name) {
		if (agree(entry, chosen) &&
		    (entry->length != chosen->length || entry->filled != chosen->filled))
			return false;
		if (agree(entry, chosen))
			nr_kernels += __builtin_popcount(entry->seen[ON_X86_64]) +
				      __builtin_popcount(entry->seen[ON_ARM64]);
	}
	return nr_kernels >= SETTLED_SERIES;
}

static bool is_length_agreed(const struct question *q, const struct entry *chosen)
{
	const struct entry *entry;

	for_each_in(entry, q->nearest) {
		if (entry->length != chosen->length || entry->filled != chosen->filled)
			return false;
	}
	return true;
}

/* Padding can hide an element more or fewer, so the room alone seldom settles it. */
static bool has_length_of(const struct question *q, const struct entry *entry, u64 element_size)
{
	bool is_as_it_began = q->object->initial && !q->object->has_changed;
	u32 length = entry->length;

	if (!length || fit_with_length(q, entry, length).snugness < FITS_PADDED)
		return false;
	if (is_as_it_began && count_filled(q->object, element_size, length) != entry->filled)
		return false;
	if (!fit_with_length(q, entry, length + 1ULL).snugness &&
	    (length == 1 || fit_with_length(q, entry, length - 1).snugness < FITS_PADDED))
		return true;
	if (entry->filled && !is_as_it_began)
		return false;
	/* Tables gain and lose the empty element at their end. */
	if (q->standing->is_beyond || !seen_here(q->standing, entry))
		return entry->filled == length && is_constant_length(q, entry);
	if (entry->filled && is_length_agreed(q, entry) &&
	    (entry->filled + 1 >= length || entry->seen[ON_X86_64] & entry->seen[ON_ARM64] &
					    q->standing->own))
		return true;
	return q->object->room - length * element_size < CACHE_LINE && is_constant_length(q, entry);
}

/* For the arrays that debuggers most need whole, the kernel's own enums give the length. */
static u32 length_by_enumerator(const struct question *q, const struct entry *chosen)
{
	static const char *const counts[][2] = {
		{ "node_states", "NR_NODE_STATES" }, { "softirq_vec", "NR_SOFTIRQS" },
		{ "vm_node_stat", "NR_VM_NODE_STAT_ITEMS" }, { "vm_numa_event", "NR_VM_NUMA_EVENT_ITEMS" },
		{ "vm_numa_stat", "NR_VM_NUMA_STAT_ITEMS" }, { "vm_zone_stat", "NR_VM_ZONE_STAT_ITEMS" },
	};
	unsigned int i;
	u64 length;

	for (i = 0; !q->unit->resolver.base && i < ARRAY_SIZE(counts); i++) {
		if (!strcmp(counts[i][0], q->object->name) &&
		    resolve_constant(&q->unit->resolver, counts[i][1], &length) && length <= U32_MAX &&
		    fit_with_length(q, chosen, length).snugness >= FITS_PADDED)
			return length;
	}
	return 0;
}

/* Return: 0 if nothing proves it. */
static u32 find_length(const struct question *q, const struct entry *chosen)
{
	s64 size = btf__resolve_size(q->unit->resolver.model->btf, type_of(q, chosen));
	const struct entry *entry;
	u32 length = 0;

	if (size <= 0)
		return 0;
	/* An array that vmlinux defines in assembly may be declared longer than its symbol is. */
	if (q->object->is_sized && q->object->room / size <= U32_MAX &&
	    (q->unit->resolver.base || !q->object->is_global || !chosen->length))
		return q->object->room / size;
	for_each_in(entry, q->nearest) {
		if (entry->length == length || !has_length_of(q, entry, size))
			continue;
		if (length)
			return 0;
		length = entry->length;
	}
	return length_by_enumerator(q, chosen) ?: length;
}

static bool is_stored_as(const struct question *q, const struct entry *entry, struct fit fit)
{
	/* A mark that the linker puts at the start of the per-CPU data is no per-CPU variable. */
	if (entry->storage == STORED_PERCPU && !entry->length)
		return false;
	/* Lock debugging gives initial values to what is otherwise all zeros. */
	if (entry->storage == STORED_ZEROED && q->object->storage == STORED_WRITABLE)
		return fit.nr_pointers && !q->object->has_changed;
	return entry->storage == q->object->storage;
}

/* Whether a series that this kernel may have taken code from has another type that fits too. */
static bool has_rival(const struct question *q, const struct entry *chosen, struct fit fit)
{
	const struct entry *entry;
	struct fit other;

	for_each_in(entry, q->kin) {
		if (agree(entry, chosen) ||
		    !(q->standing->is_beyond || seen_anywhere(q->standing, entry) & q->standing->rivals))
			continue;
		if (q->standing->is_beyond)
			return true;
		other = fit_with_length(q, entry, entry->length);
		if (other.snugness >= min(fit.snugness, FITS_PADDED) && other.snugness &&
		    other.nr_pointers >= fit.nr_pointers && is_stored_as(q, entry, other))
			return true;
	}
	return false;
}

static bool is_exported(const struct question *q)
{
	g_autofree char *export = g_strconcat("__ksymtab_", q->object->name, NULL);

	return symbol_table_count(q->unit->resolver.model->symbols, export);
}

/* Past the catalogue's ends, it is not enough that nothing speaks against a type. */
static bool is_confirmed(const struct question *q, struct fit fit)
{
	const struct entry *entry;
	bool is_settled;
	u32 seen = 0;

	for_each_in(entry, q->kin)
		seen |= seen_anywhere(q->standing, entry);
	is_settled = __builtin_popcount(seen) >= SETTLED_SERIES;
	if (fit.nr_pointers)
		return fit.snugness >= FITS_PADDED || (is_settled && q->object->is_global);
	return fit.snugness >= FITS_PADDED && is_settled && is_exported(q);
}

static bool is_seen_here(const struct question *q)
{
	const struct entry *entry;

	for_each_in(entry, q->nearest) {
		if (seen_here(q->standing, entry))
			return true;
	}
	return false;
}

/* A number has no pointer to give it away, so its width and its sign need other proof. */
static bool is_doubtful_number(const struct question *q, const struct entry *entry, struct fit fit)
{
	const struct btf_type *type = btf_resolved(q->unit->resolver.model->btf, type_of(q, entry));

	if (!btf_is_int(type) && !btf_is_any_enum(type))
		return false;
	if (q->object->sign && btf_is_int(type) &&
	    (q->object->sign < 0) != !!(btf_int_encoding(type) & BTF_INT_SIGNED))
		return true;
	if (entry->length != NOT_AN_ARRAY || q->object->is_sized)
		return false;
	if (type->size < sizeof(u64) && fit.snugness < FITS_EXACTLY &&
	    (q->standing->is_beyond || !is_seen_here(q)))
		return true;
	/* Clang may keep a number that only ever has two values as a flag. */
	return q->unit->is_from_clang && type->size > 1 && !is_exported(q);
}

/* Return: the variable's type, or NO_TYPE. */
static u32 choose_type(struct question *q)
{
	const struct entry *entry, *chosen;
	s64 length = NOT_AN_ARRAY;
	bool is_stored_so = false;
	struct fit fit;

	find_kin(q);
	if (!find_nearest(q))
		return NO_TYPE;
	chosen = q->nearest->pdata[0];
	for_each_in(entry, q->nearest) {
		if (!agree(entry, chosen))
			return NO_TYPE;
	}
	if (type_of(q, chosen) == NO_TYPE)
		return NO_TYPE;
	if (chosen->length != NOT_AN_ARRAY)
		length = find_length(q, chosen);
	/* The configuration may choose the length of a row, and only the whole can show it. */
	if (!length && strchr(chosen->type, '['))
		return NO_TYPE;
	/* Of an array whose length is not known, the first element can still be checked. */
	fit = fit_with_length(q, chosen, length ?: min(chosen->length, 1LL));
	if (!length)
		fit.snugness = min(fit.snugness, FITS_LOOSELY);
	for_each_in(entry, q->nearest)
		is_stored_so |= is_stored_as(q, entry, fit);
	if (!fit.snugness || !is_stored_so || has_rival(q, chosen, fit) ||
	    is_doubtful_number(q, chosen, fit) || (q->standing->is_beyond && !is_confirmed(q, fit)))
		return NO_TYPE;
	if (length == NOT_AN_ARRAY)
		return type_of(q, chosen);
	return derive(&q->unit->resolver, BTF_KIND_ARRAY, type_of(q, chosen), length);
}

void add_catalogued_variables(struct linked_unit *unit, const struct entries *entries,
			      const struct standing *standing)
{
	g_autoptr(GPtrArray) kin = g_ptr_array_new();
	g_autoptr(GPtrArray) nearest = g_ptr_array_new();
	struct question q = { unit, entries, standing, .kin = kin, .nearest = nearest };
	u32 type;

	for (; q.position < unit->objects.all->len; q.position++) {
		q.object = object_at(&unit->objects, q.position);
		type = unit_lacks_type(unit, q.object->name) ? choose_type(&q) : NO_TYPE;
		if (type != NO_TYPE)
			unit_add_variable(unit, q.object, type, SOURCE);
	}
}
