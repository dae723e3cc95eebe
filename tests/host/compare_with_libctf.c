// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * compare-with-libctf ARCHIVE: checks that merging changed nothing. libctf reads
 * each input object, and kctf the archive. Each line of input is
 * "MODULE<tab>OBJECT<tab>SYMBOL...", with the symbols that the object defines.
 *
 * Every struct, union, enum and typedef of an object, and every symbol listed,
 * must have a definition in the module's view that is the same all the way down.
 */

#include "comparison.h"

#include <ctf-api.h>

struct sides {
	ctf_dict_t *theirs;
	const struct kctf_context *ours;
	bool arrays_reversed;
	u8 *proven;	/* by their ID: the struct was found the same as one of ours... */
	u32 *partner;	/* ...this one */
};

static unsigned long nr_types, nr_members, nr_symbols;

static bool same_type(struct sides *sides, ctf_id_t theirs, u32 ours, bool by_tag);

static bool same_members(struct sides *sides, ctf_id_t theirs, u32 ours)
{
	struct kctf_cursor at = { .id = ours };
	ctf_next_t *iterator = NULL;
	bool same = true;
	const char *name;
	ssize_t offset;
	ctf_id_t type;

	if (sides->proven[theirs] && sides->partner[theirs] == ours)
		return true;
	if (ctf_type_size(sides->theirs, theirs) != kctf_id_size(sides->ours, ours) ||
	    ctf_member_count(sides->theirs, theirs) != kctf_id_count(sides->ours, ours))
		return false;

	for (; (offset = ctf_member_next(sides->theirs, theirs, &iterator, &name, &type, 0)) >= 0;
	     at.position++) {
		struct kctf_placement placement = kctf_member_placement(sides->ours, at);
		ctf_encoding_t encoding = {};
		/* libctf shows a slice as its base type, which yet refers to something. */
		bool is_slice = ctf_type_kind(sides->theirs, type) != CTF_K_POINTER &&
				ctf_type_resolve(sides->theirs, type) == type &&
				ctf_type_reference(sides->theirs, type) != CTF_ERR;

		if (is_slice) {
			ctf_type_encoding(sides->theirs, type, &encoding);
			type = ctf_type_reference(sides->theirs, type);
		}
		nr_members++;
		same = same && !strcmp(name, kctf_member_name(sides->ours, at)) &&
		       placement.bit_offset == offset + encoding.cte_offset &&
		       placement.is_bitfield == is_slice && placement.bits == encoding.cte_bits &&
		       same_type(sides, type, placement.type, false);
	}
	sides->proven[theirs] = same;
	sides->partner[theirs] = ours;
	return same;
}

static bool same_enumerators(struct sides *sides, ctf_id_t theirs, u32 ours)
{
	u32 i = 0, count = kctf_id_count(sides->ours, ours);
	ctf_next_t *iterator = NULL;
	bool same = true;
	const char *name;
	int value;

	for (; (name = ctf_enum_next(sides->theirs, theirs, &iterator, &value)); i++)
		same = same && i < count && !strcmp(name, kctf_enumerator_name(sides->ours, ours, i)) &&
		       value == (s64)kctf_enumerator_value(sides->ours, ours, i);
	return same && i == count;
}

static bool same_array(struct sides *sides, ctf_id_t theirs, u32 ours, bool by_tag)
{
	struct kctf_type element = kctf_type_of(sides->ours, ours);
	u32 lengths[KCTF_MAX_CHAIN], rank = 0, i;
	ctf_arinfo_t array;
	u64 length;

	for (; ctf_type_kind(sides->theirs, theirs) == CTF_K_ARRAY; theirs = array.ctr_contents) {
		ctf_array_info(sides->theirs, theirs, &array);
		lengths[rank++] = array.ctr_nelems;
	}
	for (i = 0; i < rank; i++) {
		if (!kctf_type_enter_array(sides->ours, &element, &length) ||
		    length != lengths[sides->arrays_reversed ? rank - 1 - i : i])
			return false;
	}
	return same_type(sides, theirs, element.id, by_tag);
}

static bool same_prototype(struct sides *sides, ctf_id_t theirs, u32 ours)
{
	const struct kctf_record *record = kctf_id_record(sides->ours, ours);
	const u32 *parameters = kctf_record_data(record);
	g_autofree ctf_id_t *arguments = NULL;
	ctf_funcinfo_t info;
	u32 i;

	ctf_func_type_info(sides->theirs, theirs, &info);
	arguments = g_new(ctf_id_t, info.ctc_argc + 1);
	ctf_func_type_args(sides->theirs, theirs, info.ctc_argc, arguments);
	if (kctf_record_count(record) != info.ctc_argc + !!(info.ctc_flags & CTF_FUNC_VARARG))
		return false;
	for (i = 0; i < info.ctc_argc; i++) {
		if (!same_type(sides, arguments[i], kctf_id_from_stored(ours, parameters[i]), true))
			return false;
	}
	return same_type(sides, info.ctc_return, kctf_id_target(sides->ours, ours), true);
}

/* With @by_tag, as behind a pointer, a tagged type may be a forward on either side. */
static bool same_type(struct sides *sides, ctf_id_t theirs, u32 ours, bool by_tag)
{
	const char *name = ctf_type_name_raw(sides->theirs, theirs) ?: "";
	int kind = ctf_type_kind(sides->theirs, theirs);
	bool is_tagged = kind >= CTF_K_STRUCT && kind <= CTF_K_FORWARD;

	if (kind != CTF_K_FUNCTION && strcmp(name, kctf_id_name(sides->ours, ours)))
		return false;
	if (is_tagged && *name && (by_tag || kind == CTF_K_FORWARD))
		return true;
	if (kind != kctf_id_kind(sides->ours, ours))
		return false;

	switch (kind) {
	case CTF_K_UNKNOWN:
		return true;
	case CTF_K_INTEGER:
	case CTF_K_FLOAT:
		return ctf_type_size(sides->theirs, theirs) ==
		       kctf_record_size(kctf_id_record(sides->ours, ours));
	case CTF_K_STRUCT:
	case CTF_K_UNION:
		return same_members(sides, theirs, ours);
	case CTF_K_ENUM:
		return same_enumerators(sides, theirs, ours);
	case CTF_K_ARRAY:
		return same_array(sides, theirs, ours, by_tag);
	case CTF_K_FUNCTION:
		return same_prototype(sides, theirs, ours);
	default:
		return same_type(sides, ctf_type_reference(sides->theirs, theirs),
				 kctf_id_target(sides->ours, ours),
				 by_tag || kind == CTF_K_POINTER);
	}
}

static bool has_same_in(struct sides *sides, const struct kctf_dict *view, ctf_id_t theirs,
			const char *name, unsigned int classes)
{
	struct kctf_match match;
	unsigned int number;

	for (number = 0; match_numbered(view, name, number, classes, &match); number++) {
		if (same_type(sides, theirs, kctf_match_id(&match), false))
			return true;
	}
	return false;
}

/* Looks in one dict at a time, since a module's own type can hide the parent's. */
static bool has_same(struct sides *sides, ctf_id_t theirs, const char *name,
		     unsigned int classes, unsigned int nr_dicts)
{
	struct kctf_dict one = *sides->ours->view;
	unsigned int i;

	for (i = 0, one.nr_searched = 1; i < nr_dicts; i++) {
		one.search_order[0] = sides->ours->view->search_order[i];
		if (has_same_in(sides, &one, theirs, name, classes))
			return true;
	}
	return false;
}

static void compare_types(struct sides *sides, const char *object)
{
	static const u8 classes[CTF_K_MAX] = {
		[CTF_K_STRUCT] = BIT(KCTF_CLASS_STRUCT),
		[CTF_K_UNION] = BIT(KCTF_CLASS_UNION),
		[CTF_K_ENUM] = BIT(KCTF_CLASS_ENUM),
		[CTF_K_TYPEDEF] = BIT(KCTF_CLASS_TYPEDEF),
	};
	ctf_next_t *iterator = NULL;
	ctf_id_t id;

	while ((id = ctf_type_next(sides->theirs, &iterator, NULL, 1)) != CTF_ERR) {
		const char *name = ctf_type_name_raw(sides->theirs, id);
		int kind = ctf_type_kind(sides->theirs, id);

		if (!name || !*name || kind < 0 || !classes[kind])
			continue;
		nr_types++;
		if (!has_same(sides, id, name, classes[kind], sides->ours->view->nr_searched))
			report_difference("%s: %s", object, name);
	}
}

static void compare_symbols(struct sides *sides, const char *object, char **defined)
{
	g_autoptr(GHashTable) verdicts = g_hash_table_new(g_str_hash, g_str_equal);
	GHashTableIter iterator;
	void *symbol, *same;
	int functions;

	/* An array may be listed both as declared and as defined; one must match. */
	for (functions = 0; functions < 2; functions++) {
		ctf_next_t *next = NULL;
		const char *name;
		ctf_id_t id;

		while ((id = ctf_symbol_next(sides->theirs, &next, &name, functions)) != CTF_ERR) {
			if (g_strv_contains((const char **)defined, name) &&
			    !g_hash_table_lookup(verdicts, name))
				g_hash_table_insert(verdicts, (void *)name,
						    GINT_TO_POINTER(has_same(sides, id, name,
									     KCTF_ANY_SYMBOL, 1)));
		}
	}
	g_hash_table_iter_init(&iterator, verdicts);
	while (g_hash_table_iter_next(&iterator, &symbol, &same)) {
		nr_symbols++;
		if (!same)
			report_difference("%s: %s", object, (char *)symbol);
	}
}

void compare_file(const struct kctf_context *ours, char **fields)
{
	struct sides sides = { .ours = ours, .arrays_reversed = __GNUC__ < 14 };
	ctf_archive_t *object;
	int err;

	object = ctf_open(fields[1], NULL, &err);
	if (!object && err == ECTF_NOCTFDATA)
		return;
	sides.theirs = object ? ctf_dict_open(object, NULL, &err) : NULL;
	if (!sides.theirs)
		die("%s: %s", fields[1], ctf_errmsg(err));

	sides.proven = g_new0(u8, 1 << 20);
	sides.partner = g_new(u32, 1 << 20);
	compare_types(&sides, fields[1]);
	compare_symbols(&sides, fields[1], fields + 2);
	g_free(sides.proven);
	g_free(sides.partner);
	ctf_dict_close(sides.theirs);
	ctf_close(object);
}

void print_summary(void)
{
	printf("%lu types, %lu members, %lu symbols", nr_types, nr_members, nr_symbols);
}
