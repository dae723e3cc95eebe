// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * compare-with-libbpf ARCHIVE: checks that nothing was lost from BTF. Each line
 * of input is "MODULE<tab>ELF-FILE", vmlinux first. Every named type, function,
 * variable and enumerator that libbpf reads must be the same in the module's view.
 *
 * An archive from DWARF may differ where BTF is known to lose the truth. BTF flattens arrays of
 * arrays, and makes up prototypes for assembly. It may also have a function's prototype, or its
 * parameters' names, from a namesake that was inlined or overridden. Each function whose type
 * differs is listed as "function MODULE:NAME", for the caller to judge.
 */

#include <bpf/btf.h>

#include "comparison.h"

struct sides {
	struct btf *btf;
	const struct kctf_context *ours;
	const char *module;
	u32 first_id;
	u32 *partners;		/* by BTF ID: the struct of ours that was found the same */
	GHashTable *functions;	/* how many bear each name */
};

static unsigned long nr_types, nr_symbols, nr_enumerators, nr_flattened, nr_false;

static bool same_type(struct sides *sides, u32 theirs, u32 ours, bool by_tag);

static const char *name_at(const struct sides *sides, u32 offset)
{
	return btf__name_by_offset(sides->btf, offset);
}

static bool same_members(struct sides *sides, u32 theirs, u32 ours)
{
	const struct btf_type *type = btf__type_by_id(sides->btf, theirs);
	struct kctf_cursor at = { .id = ours };

	if (sides->partners[theirs] == ours)
		return true;
	for (; at.position < btf_vlen(type); at.position++) {
		const struct btf_member *member = &btf_members(type)[at.position];
		struct kctf_placement placement = kctf_member_placement(sides->ours, at);

		if (strcmp(name_at(sides, member->name_off), kctf_member_name(sides->ours, at)) ||
		    placement.bit_offset != btf_member_bit_offset(type, at.position) ||
		    placement.bits != btf_member_bitfield_size(type, at.position) ||
		    !same_type(sides, member->type, placement.type, false))
			return false;
	}
	sides->partners[theirs] = ours;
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
		if (enumerator_of(sides, type, i, &name) != kctf_enumerator_value(sides->ours, ours, i) ||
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

		if (theirs ? !same_type(sides, theirs, kctf_id_from_stored(ours, parameters[i]), true) :
			     parameters[i])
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
	bool is_forward = btf_is_fwd(type) || (btf_is_any_enum(type) && !btf_vlen(type));

	if (btf_is_type_tag(type))
		return same_type(sides, type->type, ours, by_tag);
	if (strcmp(name, kctf_id_name(sides->ours, ours)))
		return false;
	if (!theirs || is_forward ||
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
		return same_members(sides, theirs, ours);
	if (btf_is_any_enum(type))
		return same_enumerators(sides, type, ours);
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
	    GPOINTER_TO_INT(g_hash_table_lookup(sides->functions, kctf_match_name(match))) > 1)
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

/* With the class of enumerators, @value is what the name must have. */
static void expect(struct sides *sides, u32 id, const char *name, unsigned int classes, u64 value)
{
	struct kctf_enumerator enumerator;
	struct kctf_match match;
	u32 number;

	for (number = 0; match_numbered(sides->ours->view, name, number, classes, &match); number++) {
		if (classes == BIT(KCTF_CLASS_ENUMERATOR)) {
			kctf_match_enumerator(sides->ours, &match, &enumerator);
			if (enumerator.value == value)
				return;
		} else if (classes & KCTF_ANY_SYMBOL ? same_symbol(sides, id, &match) :
			   same_type(sides, id, kctf_match_id(&match), false)) {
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
	static const u8 classes[NR_BTF_KINDS] = {
		[BTF_KIND_INT] = BIT(KCTF_CLASS_BASE), [BTF_KIND_FLOAT] = BIT(KCTF_CLASS_BASE),
		[BTF_KIND_STRUCT] = BIT(KCTF_CLASS_STRUCT), [BTF_KIND_UNION] = BIT(KCTF_CLASS_UNION),
		[BTF_KIND_ENUM] = BIT(KCTF_CLASS_ENUM), [BTF_KIND_ENUM64] = BIT(KCTF_CLASS_ENUM),
		[BTF_KIND_TYPEDEF] = BIT(KCTF_CLASS_TYPEDEF),
		[BTF_KIND_FUNC] = KCTF_ANY_SYMBOL, [BTF_KIND_VAR] = KCTF_ANY_SYMBOL,
	};
	const struct btf_type *type = btf__type_by_id(sides->btf, id);
	const char *name = name_at(sides, type->name_off);
	unsigned int class = btf_kind(type) < NR_BTF_KINDS ? classes[btf_kind(type)] : 0;
	u32 i;

	if (class && *name) {
		++*(class == KCTF_ANY_SYMBOL ? &nr_symbols : &nr_types);
		expect(sides, id, name, class, 0);
	}
	for (i = 0; btf_is_any_enum(type) && i < btf_vlen(type); i++) {
		u64 value = enumerator_of(sides, type, i, &name);

		nr_enumerators++;
		expect(sides, id, name, BIT(KCTF_CLASS_ENUMERATOR), value);
	}
}

void compare_file(const struct kctf_context *ours, char **fields)
{
	static struct btf *base;
	struct sides sides = {
		.btf = btf__parse_elf_split(fields[1], base),
		.ours = ours,
		.module = fields[0],
		.first_id = base ? btf__type_cnt(base) : 1,
		.functions = g_hash_table_new(g_str_hash, g_str_equal),
	};
	u32 id;

	if (!sides.btf)
		die("cannot read the BTF of %s", fields[1]);
	sides.partners = g_new0(u32, btf__type_cnt(sides.btf));
	for (id = sides.first_id; id < btf__type_cnt(sides.btf); id++) {
		const struct btf_type *type = btf__type_by_id(sides.btf, id);
		void *name = (void *)name_at(&sides, type->name_off);

		if (btf_is_func(type))
			g_hash_table_insert(sides.functions, name,
					    (char *)g_hash_table_lookup(sides.functions, name) + 1);
	}
	for (id = sides.first_id; id < btf__type_cnt(sides.btf); id++)
		compare_record(&sides, id);
	g_hash_table_unref(sides.functions);
	g_free(sides.partners);
	if (base)
		btf__free(sides.btf);
	else
		base = sides.btf;
}

void print_summary(void)
{
	printf("%lu types, %lu symbols, %lu enumerators", nr_types, nr_symbols, nr_enumerators);
	if (nr_flattened || nr_false)
		printf(" (BTF flattens %lu arrays, and has %lu false prototypes)", nr_flattened,
		       nr_false);
}
