// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * compare-with-libbpf ARCHIVE: checks that nothing was lost from BTF. Each line
 * of input is "MODULE<tab>ELF-FILE", vmlinux first. Every named type, function,
 * variable and enumerator that libbpf reads must be the same in the module's view, and so must all
 * that it leads to. No name may have more meanings there than the module's BTF gives it.
 *
 * An archive from DWARF is compared only by tag behind a pointer, and may differ where BTF is
 * known to lose the truth. BTF flattens arrays of arrays, and makes up prototypes for assembly. It
 * may also have a function's prototype, or its parameters' names, from a namesake that was inlined
 * or overridden. Each function whose type differs is listed as "function MODULE:NAME", for the
 * caller to judge.
 */

#include <bpf/btf.h>

#include "comparison.h"

struct pair {
	u32 theirs;
	u32 ours;
};

struct sides {
	GSList **partners;	/* by BTF ID: the types of ours that are taken for the same */
	const struct sides *vmlinux;	/* NULL for vmlinux itself */
	struct btf *btf;
	const struct kctf_context *ours;
	const char *module;
	u32 first_id;
	GArray *assumed;	/* the BTF IDs that were given a partner for the current name */
	GArray *pending;	/* pairs behind pointers, which would recurse too far */
	GHashTable *names;	/* a list of BTF IDs for each name that this file defines */
	bool goes_deep;
};

static unsigned long nr_types, nr_symbols, nr_enumerators, nr_flattened, nr_false;

static bool same_type(struct sides *sides, u32 theirs, u32 ours, bool by_tag);

static const char *name_at(const struct sides *sides, u32 offset)
{
	return btf__name_by_offset(sides->btf, offset);
}

static bool is_forward(const struct btf_type *type)
{
	return btf_is_fwd(type) || (btf_is_any_enum(type) && !btf_vlen(type));
}

/* Return: a mask of the classes in which a query seeks such a record. */
static unsigned int classes_of(const struct btf_type *type)
{
	static const u8 classes[NR_BTF_KINDS] = {
		[BTF_KIND_INT] = BIT(KCTF_CLASS_BASE), [BTF_KIND_FLOAT] = BIT(KCTF_CLASS_BASE),
		[BTF_KIND_STRUCT] = BIT(KCTF_CLASS_STRUCT),
		[BTF_KIND_UNION] = BIT(KCTF_CLASS_UNION),
		[BTF_KIND_ENUM] = BIT(KCTF_CLASS_ENUM), [BTF_KIND_ENUM64] = BIT(KCTF_CLASS_ENUM),
		[BTF_KIND_TYPEDEF] = BIT(KCTF_CLASS_TYPEDEF),
		[BTF_KIND_FUNC] = KCTF_ANY_SYMBOL, [BTF_KIND_VAR] = KCTF_ANY_SYMBOL,
	};

	if (btf_is_fwd(type))
		return BIT(btf_kflag(type) ? KCTF_CLASS_UNION : KCTF_CLASS_STRUCT);
	return btf_kind(type) < NR_BTF_KINDS ? classes[btf_kind(type)] : 0;
}

/* In a list of names, an ID of 0 stands for an enumerator. */
static unsigned int classes_at(const struct sides *sides, const GSList *at)
{
	return at->data ? classes_of(btf__type_by_id(sides->btf, GPOINTER_TO_UINT(at->data))) :
			  BIT(KCTF_CLASS_ENUMERATOR);
}

static u32 count_definitions(const struct sides *sides, const char *name, unsigned int classes)
{
	const GSList *at;
	u32 count = 0;

	for (at = g_hash_table_lookup(sides->names, name); at; at = at->next)
		count += !!(classes_at(sides, at) & classes);
	return count;
}

/* Return: false if the two were partners already, and so need no comparing. */
static bool make_partners(struct sides *sides, u32 theirs, u32 ours)
{
	void *partner = GUINT_TO_POINTER(ours);

	if (g_slist_find(sides->partners[theirs], partner) ||
	    (sides->vmlinux && theirs < sides->first_id &&
	     g_slist_find(sides->vmlinux->partners[theirs], partner)))
		return false;
	sides->partners[theirs] = g_slist_prepend(sides->partners[theirs], partner);
	g_array_append_val(sides->assumed, theirs);
	return true;
}

/* Finishes a comparison that has gone as @is_same says. If it fails, its partners part again. */
static bool conclude(struct sides *sides, bool is_same)
{
	u32 i;

	for (i = 0; is_same && i < sides->pending->len; i++) {
		struct pair pair = g_array_index(sides->pending, struct pair, i);

		is_same = same_type(sides, pair.theirs, pair.ours, false);
	}
	for (i = 0; !is_same && i < sides->assumed->len; i++) {
		GSList **list = &sides->partners[g_array_index(sides->assumed, u32, i)];

		*list = g_slist_delete_link(*list, *list);
	}
	g_array_set_size(sides->pending, 0);
	g_array_set_size(sides->assumed, 0);
	return is_same;
}

/* A definition may stand for their forward only if it is every one that their view has. */
static bool same_as_forward(struct sides *sides, const struct btf_type *forward, u32 ours)
{
	const char *name = name_at(sides, forward->name_off);
	const struct sides *file;
	bool is_defined = false;
	const GSList *at;

	if (kctf_id_kind(sides->ours, ours) == KCTF_K_FORWARD)
		return BIT(kctf_class_of_record(kctf_id_record(sides->ours, ours))) ==
		       classes_of(forward);
	for (file = sides; file; file = file->vmlinux) {
		for (at = g_hash_table_lookup(file->names, name); at; at = at->next) {
			if (classes_at(file, at) != classes_of(forward))
				continue;
			if (!same_type(sides, GPOINTER_TO_UINT(at->data), ours, true))
				return false;
			is_defined = true;
		}
	}
	return is_defined;
}

static bool same_members(struct sides *sides, u32 theirs, u32 ours)
{
	const struct btf_type *type = btf__type_by_id(sides->btf, theirs);
	struct kctf_cursor at = { .id = ours };

	for (; at.position < btf_vlen(type); at.position++) {
		const struct btf_member *member = &btf_members(type)[at.position];
		struct kctf_placement placement = kctf_member_placement(sides->ours, at);

		if (strcmp(name_at(sides, member->name_off), kctf_member_name(sides->ours, at)) ||
		    placement.bit_offset != btf_member_bit_offset(type, at.position) ||
		    placement.bits != btf_member_bitfield_size(type, at.position) ||
		    !same_type(sides, member->type, placement.type, false))
			return false;
	}
	return true;
}

static u64 enumerator_of(const struct sides *sides, const struct btf_type *type, u32 i,
			 const char **name)
{
	if (btf_is_enum64(type)) {
		*name = name_at(sides, btf_enum64(type)[i].name_off);
		return btf_enum64_value(btf_enum64(type) + i);
	}
	*name = name_at(sides, btf_enum(type)[i].name_off);
	if (btf_kflag(type))
		return (s64)btf_enum(type)[i].val;
	return (u32)btf_enum(type)[i].val;
}

static bool same_enumerators(const struct sides *sides, const struct btf_type *type, u32 ours)
{
	const char *name;
	u32 i;

	for (i = 0; i < btf_vlen(type); i++) {
		u64 value = enumerator_of(sides, type, i, &name);

		if (value != kctf_enumerator_value(sides->ours, ours, i) ||
		    strcmp(name, kctf_enumerator_name(sides->ours, ours, i)))
			return false;
	}
	return btf_kflag(type) == kctf_enum_is_signed(sides->ours, ours);
}

static bool is_from_dwarf(const struct sides *sides)
{
	return kctf_own_records(sides->ours->view)->producer.is_from_dwarf;
}

static u32 length_of(const struct sides *sides, u32 array)
{
	return __kctf_array_length(sides->ours, kctf_type_of(sides->ours, array));
}

static bool same_array(struct sides *sides, const struct btf_array *theirs, u32 ours, bool by_tag)
{
	u32 length = length_of(sides, ours), element = kctf_id_target(sides->ours, ours);

	while (theirs->nelems != length || !same_type(sides, theirs->type, element, by_tag)) {
		if (!is_from_dwarf(sides) || kctf_id_kind(sides->ours, element) != KCTF_K_ARRAY)
			return false;
		length *= length_of(sides, element);
		element = kctf_id_target(sides->ours, element);
	}
	nr_flattened += element != kctf_id_target(sides->ours, ours);
	return true;
}

static bool same_prototype(struct sides *sides, const struct btf_type *type, u32 ours)
{
	const u32 *parameters = kctf_record_data(kctf_id_record(sides->ours, ours));
	u32 i;

	for (i = 0; i < btf_vlen(type); i++) {
		u32 theirs = btf_params(type)[i].type;
		u32 parameter = kctf_id_from_stored(ours, parameters[i]);

		if (theirs ? !same_type(sides, theirs, parameter, true) : parameter)
			return false;
	}
	return same_type(sides, type->type, kctf_id_target(sides->ours, ours), true);
}

static bool same_type(struct sides *sides, u32 theirs, u32 ours, bool by_tag)
{
	static const u8 kinds[NR_BTF_KINDS] = {
		[BTF_KIND_INT] = KCTF_K_INTEGER, [BTF_KIND_FLOAT] = KCTF_K_FLOAT,
		[BTF_KIND_PTR] = KCTF_K_POINTER, [BTF_KIND_ARRAY] = KCTF_K_ARRAY,
		[BTF_KIND_STRUCT] = KCTF_K_STRUCT, [BTF_KIND_UNION] = KCTF_K_UNION,
		[BTF_KIND_ENUM] = KCTF_K_ENUM, [BTF_KIND_ENUM64] = KCTF_K_ENUM,
		[BTF_KIND_FWD] = KCTF_K_FORWARD, [BTF_KIND_TYPEDEF] = KCTF_K_TYPEDEF,
		[BTF_KIND_VOLATILE] = KCTF_K_VOLATILE, [BTF_KIND_CONST] = KCTF_K_CONST,
		[BTF_KIND_RESTRICT] = KCTF_K_RESTRICT, [BTF_KIND_FUNC_PROTO] = KCTF_K_FUNCTION,
	};
	const struct btf_type *type = btf__type_by_id(sides->btf, theirs);
	const struct kctf_record *record = kctf_id_record(sides->ours, ours);
	const char *name = theirs ? name_at(sides, type->name_off) : "void";

	if (btf_is_type_tag(type))
		return same_type(sides, type->type, ours, by_tag);
	if (strcmp(name, kctf_id_name(sides->ours, ours)))
		return false;
	if (sides->goes_deep && by_tag) {
		g_array_append_vals(sides->pending, &(struct pair) { theirs, ours }, 1);
		return true;
	}
	if (sides->goes_deep && *name && is_forward(type))
		return same_as_forward(sides, type, ours);
	if (sides->goes_deep && kctf_record_kind(record) == KCTF_K_FORWARD) {
		ours = kctf_complete_forward(sides->ours, ours);
		record = kctf_id_record(sides->ours, ours);
	}
	if (!theirs || is_forward(type) ||
	    (by_tag && *name && (btf_is_composite(type) || btf_is_any_enum(type))))
		return true;
	if (btf_kind(type) >= NR_BTF_KINDS || kinds[btf_kind(type)] != kctf_record_kind(record) ||
	    btf_vlen(type) != kctf_record_count(record))
		return false;
	if (btf_is_func_proto(type))
		return same_prototype(sides, type, ours);
	if (!by_tag && btf__resolve_size(sides->btf, theirs) >= 0 &&
	    btf__resolve_size(sides->btf, theirs) != kctf_id_size(sides->ours, ours))
		return false;

	if (btf_is_int(type) || btf_is_float(type))
		return true;
	if (btf_is_composite(type))
		return !make_partners(sides, theirs, ours) || same_members(sides, theirs, ours);
	if (btf_is_any_enum(type))
		return !make_partners(sides, theirs, ours) || same_enumerators(sides, type, ours);
	if (btf_is_array(type))
		return same_array(sides, btf_array(type), ours, by_tag);
	return same_type(sides, type->type, kctf_id_target(sides->ours, ours),
			 by_tag || btf_is_ptr(type));
}

static bool is_percpu(const struct sides *sides, u32 variable)
{
	s32 id = btf__type_cnt(sides->btf);
	u32 i;

	while (--id >= (s32)sides->first_id) {
		const struct btf_type *type = btf__type_by_id(sides->btf, id);

		if (!btf_is_datasec(type) ||
		    strcmp(name_at(sides, type->name_off), ".data..percpu"))
			continue;
		for (i = 0; i < btf_vlen(type); i++) {
			if (btf_var_secinfos(type)[i].type == variable)
				return true;
		}
	}
	return false;
}

static bool same_symbol(struct sides *sides, u32 id, const struct kctf_match *match)
{
	const struct btf_type *symbol = btf__type_by_id(sides->btf, id);
	const struct btf_type *type = btf__type_by_id(sides->btf, symbol->type);
	struct kctf_type ours = kctf_match_symbol_type(match);
	struct kctf_bytes names = kctf_parameter_names(ours);
	u32 i;

	if (!same_type(sides, symbol->type, kctf_match_id(match), false))
		return false;
	if (btf_is_var(symbol))
		return kctf_type_is_percpu(ours) == is_percpu(sides, id);
	/* Statics of one name and type count as one, whatever they call their parameters. */
	if (is_from_dwarf(sides) ||
	    count_definitions(sides, kctf_match_name(match), KCTF_ANY_SYMBOL) > 1)
		return true;
	for (i = 0; i < btf_vlen(type); i++) {
		if (strcmp(kctf_next_parameter(&names),
			   name_at(sides, btf_params(type)[i].name_off)))
			return false;
	}
	return true;
}

/* Whether it is "void f(void)", as pahole describes every function in assembly. */
static bool is_bare_function(const struct sides *sides, u32 id)
{
	const struct btf_type *symbol = btf__type_by_id(sides->btf, id);

	return btf_is_func(symbol) && !btf__type_by_id(sides->btf, symbol->type)->type &&
	       !btf_vlen(btf__type_by_id(sides->btf, symbol->type));
}

static bool same_record(struct sides *sides, u32 id, const struct kctf_match *match)
{
	if (!(classes_of(btf__type_by_id(sides->btf, id)) & match->classes))
		return false;
	return conclude(sides, kctf_match_is_symbol(match) ? same_symbol(sides, id, match) :
			       same_type(sides, id, kctf_match_id(match), false));
}

/*
 * Namesakes that differ only behind a pointer count as one, so the name leads to just one of them.
 *
 * Return: whether @match is one of those of @id, all the way down.
 */
static bool is_merged(struct sides *sides, u32 id, const struct kctf_match *match)
{
	const GSList *at = g_hash_table_lookup(sides->names, kctf_match_name(match));
	bool is_same_by_tag;

	if (!sides->goes_deep)
		return false;
	sides->goes_deep = false;
	is_same_by_tag = kctf_match_is_symbol(match) ? same_symbol(sides, id, match) :
			 same_type(sides, id, kctf_match_id(match), false);
	sides->goes_deep = true;
	conclude(sides, false);
	while (is_same_by_tag && at && !same_record(sides, GPOINTER_TO_UINT(at->data), match))
		at = at->next;
	return is_same_by_tag && at;
}

/* Whether the name, with its tag or without, may mean something that this file hides. */
static bool has_other_meanings(const struct sides *sides, const char *name, unsigned int classes)
{
	struct kctf_match match;

	if (match_numbered(sides->ours->view, name, 0, classes, &match) &&
	    match.count > count_definitions(sides, name, classes))
		return true;
	return classes & KCTF_ANY_TYPE &&
	       match_numbered(sides->ours->view, name, 0, KCTF_ANY_TYPE, &match) &&
	       !count_definitions(sides, name, match.classes);
}

/* With the class of enumerators, @value is what the name must have. */
static void expect(struct sides *sides, u32 id, const char *name, unsigned int classes, u64 value)
{
	struct kctf_enumerator enumerator;
	struct kctf_match match;
	u32 i;

	if (sides->goes_deep && has_other_meanings(sides, name, classes))
		report_difference("%s: the meaning of %s", sides->module, name);
	for (i = 0; match_numbered(sides->ours->view, name, i, classes, &match); i++) {
		if (classes == BIT(KCTF_CLASS_ENUMERATOR)) {
			kctf_match_enumerator(sides->ours, &match, &enumerator);
			if (enumerator.value == value)
				return;
		} else if (same_record(sides, id, &match) || is_merged(sides, id, &match)) {
			return;
		}
	}
	if (is_from_dwarf(sides) && is_bare_function(sides, id))
		nr_false++;
	else if (is_from_dwarf(sides) && btf_is_func(btf__type_by_id(sides->btf, id)))
		printf("function %s:%s\n", sides->module, name);
	else
		report_difference("%s: %s (BTF ID %u)", sides->module, name, id);
}

static void compare_record(struct sides *sides, u32 id)
{
	const struct btf_type *type = btf__type_by_id(sides->btf, id);
	const char *name = name_at(sides, type->name_off);
	unsigned int class = classes_of(type);
	struct kctf_match match;
	u32 i;

	if (*name && is_forward(type)) {
		if (sides->goes_deep && !match_numbered(sides->ours->view, name, 0, class, &match))
			report_difference("%s: the forward %s", sides->module, name);
	} else if (class && *name) {
		++*(class == KCTF_ANY_SYMBOL ? &nr_symbols : &nr_types);
		expect(sides, id, name, class, 0);
	}
	for (i = 0; btf_is_any_enum(type) && i < btf_vlen(type); i++) {
		u64 value = enumerator_of(sides, type, i, &name);

		nr_enumerators++;
		expect(sides, id, name, BIT(KCTF_CLASS_ENUMERATOR), value);
	}
}

static void list_name(struct sides *sides, const char *name, u32 id)
{
	GSList *list = g_hash_table_lookup(sides->names, name);

	list = g_slist_prepend(list, GUINT_TO_POINTER(id));
	g_hash_table_steal(sides->names, name);
	g_hash_table_insert(sides->names, (void *)name, list);
}

static void list_names(struct sides *sides, u32 id)
{
	const struct btf_type *type = btf__type_by_id(sides->btf, id);
	const char *name;
	u32 i;

	if (type->name_off && !is_forward(type))
		list_name(sides, name_at(sides, type->name_off), id);
	for (i = 0; btf_is_any_enum(type) && i < btf_vlen(type); i++) {
		enumerator_of(sides, type, i, &name);
		list_name(sides, name, 0);
	}
}

static void free_sides(struct sides *sides)
{
	u32 id;

	for (id = 0; id < btf__type_cnt(sides->btf); id++)
		g_slist_free(sides->partners[id]);
	g_free(sides->partners);
	g_array_unref(sides->assumed);
	g_array_unref(sides->pending);
	g_hash_table_unref(sides->names);
	btf__free(sides->btf);
}

void compare_file(const struct kctf_context *ours, char **fields)
{
	static struct sides vmlinux;
	struct sides sides = {
		.vmlinux = vmlinux.btf ? &vmlinux : NULL,
		.btf = btf__parse_elf_split(fields[1], vmlinux.btf),
		.ours = ours,
		.module = fields[0],
		.first_id = vmlinux.btf ? btf__type_cnt(vmlinux.btf) : 1,
		.assumed = g_array_new(FALSE, FALSE, sizeof(u32)),
		.pending = g_array_new(FALSE, FALSE, sizeof(struct pair)),
		.names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
					       (GDestroyNotify)g_slist_free),
	};
	u32 id;

	if (!sides.btf)
		die("cannot read the BTF of %s", fields[1]);
	sides.goes_deep = !is_from_dwarf(&sides) && (!vmlinux.btf || vmlinux.goes_deep);
	sides.partners = g_new0(GSList *, btf__type_cnt(sides.btf));
	for (id = sides.first_id; id < btf__type_cnt(sides.btf); id++)
		list_names(&sides, id);
	for (id = sides.first_id; id < btf__type_cnt(sides.btf); id++)
		compare_record(&sides, id);
	if (vmlinux.btf)
		free_sides(&sides);
	else
		vmlinux = sides;
}

void print_summary(void)
{
	printf("%lu types, %lu symbols, %lu enumerators", nr_types, nr_symbols, nr_enumerators);
	if (nr_flattened || nr_false)
		printf(" (BTF flattens %lu arrays, and has %lu false prototypes)", nr_flattened,
		       nr_false);
}
