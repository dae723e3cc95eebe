// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes the types and symbols of a model as a dict.
 *
 * Most BTF records become one CTF record each. The exceptions:
 *
 * - void and bit-fields, which have no record in BTF, get one;
 * - functions and variables go to the variable section, as in Oracle's archives;
 * - the declaration tags of functions and variables go to the details;
 * - other tags, data sections and copies of other types are left out;
 * - prototypes that differ only in their parameters' names become one.
 */

#include "append.h"
#include "details_writer.h"
#include "dict_writer.h"

#define VOID_ID			1
/* A smaller dict gains too little to be worth inflating. */
#define COMPRESSION_THRESHOLD	1024

/* What is known of a BTF record before it is written. */
enum mark {
	MARK_NEEDED = 1,
	MARK_PERCPU = 2,
};

/* Names of one sort resemble each other, so they pack better if they are stored together. */
enum name_group {
	TYPE_NAMES,
	MEMBER_NAMES,
	ENUMERATOR_NAMES,
	NR_NAME_GROUPS
};

/* A word of the types that is to hold a name's offset. */
struct name_use {
	const char *name;
	u32 word;
};

struct symbol {
	struct kctf_symbol entry;
	const char *name;
	u32 details;
	u32 btf_id;
	u8 alignment;
};

struct dict_writer {
	const struct dict_model *model;	/* only while the writer is being made */
	const struct btf *btf;
	const struct dict_writer *parent;
	u32 first_btf_id;
	u32 nr_btf_types;
	u32 nr_distilled_ids;	/* the BTF IDs below this are a distilled base's */
	u32 *ids;		/* CTF ID by BTF ID, from the first */
	u8 *marks;		/* likewise */
	u32 last_id;
	u32 last_written_id;
	GHashTable *interned;	/* prototypes and slices: their content to their ID */
	GArray *types;
	GArray *slices;		/* records, which go after the other types */
	GArray *symbols;
	GArray *name_uses[NR_NAME_GROUPS];	/* until the types are written */
	GHashTable *string_offsets;
	GString *strings;
	struct details_writer *details;
};

/* Lets a later "lock" be stored as the end of "tx_lock". A stored string keeps its offset. */
static void offer_endings(struct dict_writer *writer, const char *string, u32 offset)
{
	const char *ending = string;

	/* Such a name will be refused, and its endings would take quadratic time. */
	if (strlen(string) >= KCTF_MAX_NAME)
		return;
	while ((ending = strchr(ending, '_')) && *++ending &&
	       !g_hash_table_contains(writer->string_offsets, ending))
		g_hash_table_insert(writer->string_offsets, (void *)ending,
				    GUINT_TO_POINTER(offset + (ending - string)));
}

static u32 add_string(struct dict_writer *writer, const char *string)
{
	u32 offset = GPOINTER_TO_UINT(g_hash_table_lookup(writer->string_offsets, string));

	if (offset || !*string)
		return offset;
	offset = writer->strings->len;
	g_string_append_len(writer->strings, string, strlen(string) + 1);
	g_hash_table_insert(writer->string_offsets, (void *)string, GUINT_TO_POINTER(offset));
	offer_endings(writer, string, offset);
	return offset;
}

static const char *btf_name(const struct dict_writer *writer, u32 offset)
{
	return btf__name_by_offset(writer->btf, offset);
}

static u32 original_of(const struct dict_writer *writer, u32 btf_id)
{
	if (!writer->model->originals || btf_id < writer->first_btf_id)
		return btf_id;
	return writer->model->originals[btf_id - writer->first_btf_id];
}

static u32 skip_tags_and_copies(const struct dict_writer *writer, u32 btf_id)
{
	while (btf_is_type_tag(btf__type_by_id(writer->btf, btf_id)))
		btf_id = btf__type_by_id(writer->btf, btf_id)->type;
	return original_of(writer, btf_id);
}

static u32 ctf_id(const struct dict_writer *writer, u32 btf_id)
{
	btf_id = skip_tags_and_copies(writer, btf_id);
	if (!btf_id)
		return VOID_ID;
	if (btf_id < writer->first_btf_id)
		writer = writer->parent;
	return writer->ids[btf_id - writer->first_btf_id];
}

/* Return: the ID of the record that @words describe, which may be a new one. */
static u32 intern_record(struct dict_writer *writer, const u32 *words, size_t count,
			 bool may_be_parents)
{
	g_autoptr(GBytes) key = g_bytes_new(words, count * sizeof(*words));
	void *known = g_hash_table_lookup(writer->interned, key);

	if (!known && writer->parent && may_be_parents)
		known = g_hash_table_lookup(writer->parent->interned, key);
	if (known)
		return GPOINTER_TO_UINT(known);
	g_hash_table_insert(writer->interned, g_steal_pointer(&key),
			    GUINT_TO_POINTER(++writer->last_id));
	return writer->last_id;
}

static u32 prototype_id(struct dict_writer *writer, const struct btf_type *type)
{
	g_autofree u32 *words = g_new(u32, 2 + btf_vlen(type));
	u32 i, id, highest = 0;

	words[0] = KCTF_K_FUNCTION;
	for (i = 0; btf_reference(type, i, &id); i++) {
		words[1 + i] = skip_tags_and_copies(writer, id);
		highest = max(highest, words[1 + i]);
	}
	/* What the headers added to the parent has the same BTF IDs as a module's own types. */
	return intern_record(writer, words, 2 + btf_vlen(type), highest < writer->first_btf_id);
}

/* Marks the BTF's own records, and those of its base that the dict must copy. */
static void mark_needed(struct dict_writer *writer)
{
	const struct btf *base = btf__base_btf(writer->btf);
	g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(u32));
	u32 first = writer->first_btf_id, id, at, i;

	for (id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(writer->btf); id++) {
		writer->marks[id - first] |= MARK_NEEDED;
		g_array_append_val(queue, id);
	}
	for (at = 0; at < queue->len; at++) {
		const struct btf_type *type =
			btf__type_by_id(writer->btf, g_array_index(queue, u32, at));

		for (i = 0; btf_reference(type, i, &id); i++) {
			if (id < first || writer->marks[id - first] & MARK_NEEDED)
				continue;
			writer->marks[id - first] |= MARK_NEEDED;
			g_array_append_val(queue, id);
		}
	}
}

static void mark_percpu(struct dict_writer *writer, const struct btf_type *section)
{
	u32 i;

	if (!g_str_has_prefix(btf_name(writer, section->name_off), PERCPU_SECTION))
		return;
	for (i = 0; i < btf_vlen(section); i++) {
		u32 at = btf_var_secinfos(section)[i].type - writer->first_btf_id;

		if (at < writer->nr_btf_types)
			writer->marks[at] |= MARK_PERCPU;
	}
}

static void assign_ids(struct dict_writer *writer)
{
	u32 i;

	for (i = 0; i < writer->nr_btf_types; i++) {
		const struct btf_type *type = btf__type_by_id(writer->btf,
							      writer->first_btf_id + i);

		if (!(writer->marks[i] & MARK_NEEDED) ||
		    original_of(writer, writer->first_btf_id + i) != writer->first_btf_id + i)
			continue;
		switch (btf_kind(type)) {
		case BTF_KIND_DATASEC:
			mark_percpu(writer, type);
			break;
		case BTF_KIND_FUNC:
		case BTF_KIND_VAR:
		case BTF_KIND_DECL_TAG:
		case BTF_KIND_TYPE_TAG:
			break;
		case BTF_KIND_FUNC_PROTO:
			writer->ids[i] = prototype_id(writer, type);
			break;
		default:
			writer->ids[i] = ++writer->last_id;
		}
	}
}

static void put_word(struct dict_writer *writer, u32 word)
{
	g_array_append_val(writer->types, word);
}

static void put_name(struct dict_writer *writer, enum name_group group, const char *name)
{
	struct name_use use = { name, writer->types->len };

	g_array_append_val(writer->name_uses[group], use);
	put_word(writer, 0);
}

static void store_names(struct dict_writer *writer, enum name_group group)
{
	g_autoptr(GArray) uses = g_steal_pointer(&writer->name_uses[group]);
	u32 i;

	for (i = 0; i < uses->len; i++) {
		const struct name_use *use = &g_array_index(uses, struct name_use, i);

		g_array_index(writer->types, u32, use->word) = add_string(writer, use->name);
	}
}

static void put_record(struct dict_writer *writer, const char *name,
		       enum kctf_record_kind kind, u32 count, u64 size_or_type)
{
	put_name(writer, TYPE_NAMES, name);
	put_word(writer, kctf_info(kind, true, count));
	put_word(writer, min_t(u64, size_or_type, KCTF_LONG_SIZE));
	/* No other field can be this large. */
	if (size_or_type >= KCTF_LONG_SIZE) {
		put_word(writer, size_or_type >> 32);
		put_word(writer, size_or_type);
	}
	writer->last_written_id++;
}

static void put_integer(struct dict_writer *writer, const char *name,
			const struct btf_type *type)
{
	u8 encoding = btf_int_encoding(type);
	u32 format = 0;

	if (encoding & BTF_INT_SIGNED)
		format |= KCTF_INT_SIGNED;
	if (encoding & BTF_INT_BOOL)
		format |= KCTF_INT_BOOL;
	/* BTF has room for one flag only, and pahole never chooses this one. */
	if (encoding & BTF_INT_CHAR || (type->size == 1 && g_str_has_suffix(name, "char")))
		format |= KCTF_INT_CHAR;
	put_record(writer, name, KCTF_K_INTEGER, 0, type->size);
	/* BTF has 8 bits for the width, which a _BitInt can overflow. */
	put_word(writer, KCTF_ENCODING(format, btf_int_offset(type), type->size * 8 > U8_MAX ?
				       type->size * 8 & UINT16_MAX : btf_int_bits(type)));
}

static void put_float(struct dict_writer *writer, const char *name, u32 size)
{
	enum kctf_float_format format;

	if (g_str_has_prefix(name, "complex"))
		format = size == 8 ? KCTF_FP_COMPLEX :
			 size == 16 ? KCTF_FP_DOUBLE_COMPLEX : KCTF_FP_LONG_DOUBLE_COMPLEX;
	else
		format = size <= 4 ? KCTF_FP_SINGLE :
			 size == 8 ? KCTF_FP_DOUBLE : KCTF_FP_LONG_DOUBLE;
	put_record(writer, name, KCTF_K_FLOAT, 0, size);
	put_word(writer, KCTF_ENCODING(format, 0, size * 8));
}

static u32 slice_id(struct dict_writer *writer, u32 base, u32 bits)
{
	const u32 key[] = { KCTF_K_SLICE, base, bits };
	u32 next_id = writer->last_id + 1;
	u32 id = intern_record(writer, key, ARRAY_SIZE(key), true);
	struct {
		struct kctf_record record;
		struct kctf_slice slice;
	} added = {
		.record = { .info = kctf_info(KCTF_K_SLICE, false, 0), .size = 1 },
		.slice = { .type = base, .bits = bits },
	};

	if (id == next_id) {
		while (added.record.size * 8 < bits)
			added.record.size *= 2;
		g_array_append_vals(writer->slices, &added, KCTF_WORDS(added));
	}
	return id;
}

static void put_aggregate(struct dict_writer *writer, const char *name, u32 btf_id,
			  const struct exact_type *exact)
{
	const struct btf_type *type = btf__type_by_id(writer->btf, btf_id);
	u64 size = exact ? exact->size : type->size;
	u32 i;

	put_record(writer, name, btf_is_union(type) ? KCTF_K_UNION : KCTF_K_STRUCT,
		   btf_vlen(type), size);
	for (i = 0; i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		u32 bits = exact ? exact->members[i].bits : btf_member_bitfield_size(type, i);
		u64 offset = exact ? exact->members[i].bit_offset : btf_member_bit_offset(type, i);
		u32 id = ctf_id(writer, model_member_type(writer->model, btf_id, i));
		bool is_long = size >= KCTF_LONG_STRUCT;

		put_name(writer, MEMBER_NAMES, btf_name(writer, member->name_off));
		put_word(writer, is_long ? offset >> 32 : offset);
		put_word(writer, bits ? slice_id(writer, id, bits) : id);
		if (is_long)
			put_word(writer, offset);
	}
}

static void put_enum(struct dict_writer *writer, const char *name, const struct btf_type *type)
{
	u32 i, count = btf_vlen(type);

	if (!count && *name) {
		put_record(writer, name, KCTF_K_FORWARD, 0, KCTF_K_ENUM);
		return;
	}
	if (count && !strcmp(btf_name(writer, btf_enum(type)->name_off), NO_ENUMERATOR_NAME))
		count = 0;
	put_record(writer, name, KCTF_K_ENUM, count, type->size);
	for (i = 0; i < count; i++) {
		bool is_wide = btf_is_enum64(type);
		u32 name_off = is_wide ? btf_enum64(type)[i].name_off : btf_enum(type)[i].name_off;

		put_name(writer, ENUMERATOR_NAMES, btf_name(writer, name_off));
		put_word(writer, is_wide ? btf_enum64(type)[i].val_lo32 : btf_enum(type)[i].val);
	}
	details_writer_add_enum(writer->details, writer->last_written_id & ~KCTF_ID_CHILD, type);
}

static void put_prototype(struct dict_writer *writer, const struct btf_type *type)
{
	u32 i;

	put_record(writer, "", KCTF_K_FUNCTION, btf_vlen(type), ctf_id(writer, type->type));
	for (i = 0; i < btf_vlen(type); i++) {
		u32 parameter = btf_params(type)[i].type;

		/* In both formats, a last parameter of 0 is "...". */
		put_word(writer, parameter ? ctf_id(writer, parameter) : 0);
	}
	if (btf_vlen(type) % 2)
		put_word(writer, 0);
}

static void put_type(struct dict_writer *writer, u32 btf_id)
{
	const struct exact_type *exact = model_exact_type(writer->model, btf_id);
	const struct btf_type *type = btf__type_by_id(writer->btf, btf_id);
	static const u8 reference_kinds[] = {
		[BTF_KIND_PTR] = KCTF_K_POINTER,
		[BTF_KIND_TYPEDEF] = KCTF_K_TYPEDEF,
		[BTF_KIND_VOLATILE] = KCTF_K_VOLATILE,
		[BTF_KIND_CONST] = KCTF_K_CONST,
		[BTF_KIND_RESTRICT] = KCTF_K_RESTRICT,
	};
	const char *name = exact && exact->is_atomic ? KCTF_ATOMIC_NAME :
						       btf_name(writer, type->name_off);

	switch (btf_kind(type)) {
	case BTF_KIND_INT:
		put_integer(writer, name, type);
		break;
	case BTF_KIND_FLOAT:
		put_float(writer, name, type->size);
		break;
	case BTF_KIND_ARRAY:
		put_record(writer, "", KCTF_K_ARRAY, 0, 0);
		put_word(writer, ctf_id(writer, btf_array(type)->type));
		put_word(writer, ctf_id(writer, btf_array(type)->index_type));
		put_word(writer, btf_array(type)->nelems);
		break;
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		put_aggregate(writer, name, btf_id, exact);
		break;
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		put_enum(writer, name, type);
		break;
	case BTF_KIND_FWD:
		if (!strcmp(name, UNKNOWN_TYPE_NAME))
			put_record(writer, "unknown", KCTF_K_UNKNOWN, 0, 0);
		else
			put_record(writer, name, KCTF_K_FORWARD, 0,
				   btf_kflag(type) ? KCTF_K_UNION : KCTF_K_STRUCT);
		break;
	case BTF_KIND_FUNC_PROTO:
		put_prototype(writer, type);
		break;
	default:
		/* The reader has refused every kind that is not named in this file. */
		put_record(writer, name, reference_kinds[btf_kind(type)], 0,
			   ctf_id(writer, type->type));
	}
	if (exact)
		details_writer_add_exact(writer->details, writer->last_written_id & ~KCTF_ID_CHILD,
					 exact);
}

/* Return: false unless @btf_id stands for one of the kernel's types, by its name and size. */
static bool put_distilled_type(struct dict_writer *writer, u32 btf_id)
{
	const struct btf_type *type = btf__type_by_id(writer->btf, btf_id);

	if (btf_id >= writer->nr_distilled_ids || btf_vlen(type) || !type->name_off ||
	    !(btf_is_composite(type) || btf_is_any_enum(type)))
		return false;
	put_record(writer, btf_name(writer, type->name_off), KCTF_K_FORWARD, 0,
		   btf_is_struct(type) ? KCTF_K_STRUCT :
		   btf_is_union(type) ? KCTF_K_UNION : KCTF_K_ENUM);
	details_writer_add_forward(writer->details, writer->last_written_id & ~KCTF_ID_CHILD,
				   type->size);
	return true;
}

static void add_symbol(struct dict_writer *writer, u32 btf_id, u8 marks)
{
	const struct btf_type *record = btf__type_by_id(writer->btf, btf_id);
	const struct btf_type *type = btf__type_by_id(writer->btf, record->type);
	const struct exact_type *exact = model_exact_type(writer->model, btf_id);
	struct symbol symbol = {
		.entry.type = ctf_id(writer, record->type),
		.name = btf_name(writer, record->name_off),
		.btf_id = btf_id,
		.alignment = exact ? exact->alignment : 0,
	};

	if (btf_is_func_proto(type))
		symbol.details = details_writer_parameters(writer->details, writer->btf, type);
	else if (exact && exact->source)
		symbol.details = details_writer_name(writer->details, exact->source);
	if (marks & MARK_PERCPU && !btf_is_func_proto(type))
		symbol.details |= KCTF_SYMBOL_PERCPU;
	g_array_append_val(writer->symbols, symbol);
}

static int compare_symbols(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	return strcmp(left->name, right->name) ?:
	       (left->entry.type > right->entry.type) - (left->entry.type < right->entry.type);
}

static bool symbols_alike(const struct symbol *a, const struct symbol *b)
{
	return !memcmp(&a->entry, &b->entry, sizeof(a->entry)) &&
	       !((a->details ^ b->details) & KCTF_SYMBOL_PERCPU);
}

/* Each symbol's entry then stands in place of its CTF ID. */
static void sort_symbols(struct dict_writer *writer)
{
	struct symbol *symbols = (void *)writer->symbols->data;
	u32 i, kept = 0;

	g_array_sort(writer->symbols, compare_symbols);
	for (i = 0; i < writer->symbols->len; i++) {
		/* Stored in this order, the names pack better, and are indexed in one sweep. */
		symbols[i].entry.name = add_string(writer, symbols[i].name);
		if (!kept || !symbols_alike(&symbols[kept - 1], &symbols[i]))
			symbols[kept++] = symbols[i];
		symbols[kept - 1].alignment =
			min(symbols[kept - 1].alignment, symbols[i].alignment);
		writer->ids[symbols[i].btf_id - writer->first_btf_id] = kept - 1;
	}
	g_array_set_size(writer->symbols, kept);
	for (i = 0; i < kept; i++)
		details_writer_add_symbol(writer->details, symbols[i].details,
					  symbols[i].alignment);
}

static void put_types_and_symbols(struct dict_writer *writer)
{
	u32 i;

	for (i = 0; i < writer->nr_btf_types; i++) {
		const struct btf_type *type = btf__type_by_id(writer->btf,
							      writer->first_btf_id + i);

		if (writer->marks[i] & MARK_NEEDED && (btf_is_func(type) || btf_is_var(type)))
			add_symbol(writer, writer->first_btf_id + i, writer->marks[i]);
		else if (writer->ids[i] == writer->last_written_id + 1 &&
			 !put_distilled_type(writer, writer->first_btf_id + i))
			put_type(writer, writer->first_btf_id + i);
	}
	g_array_append_vals(writer->types, writer->slices->data, writer->slices->len);
	sort_symbols(writer);
	for (i = 0; i < NR_NAME_GROUPS; i++)
		store_names(writer, i);
}

static int compare_name_with_symbol(const void *name, const void *symbol)
{
	return strcmp(name, ((const struct symbol *)symbol)->name);
}

static bool has_symbol(const struct dict_writer *writer, const char *name)
{
	return writer->symbols->len && bsearch(name, writer->symbols->data, writer->symbols->len,
					       sizeof(struct symbol), compare_name_with_symbol);
}

/* Whether a lookup of the name could give a type that is not meant for all of its symbols. */
static bool needs_symbol_count(const struct dict_writer *writer, const struct dict_model *model,
			       const char *name)
{
	if (has_symbol(writer, name))
		return symbol_table_count(model->symbols, name) > 1;
	if (writer->parent)
		return has_symbol(writer->parent, name);
	/* A module that stands alone will meet a kernel that is not at hand. */
	return model->is_module && !strchr(name, '.');
}

static void count_symbols(struct dict_writer *writer, const struct dict_model *model)
{
	g_autofree const char **names = symbol_table_names(model->symbols);
	g_autoptr(GTree) listed = g_tree_new_with_data(compare_keys, NULL);
	const char **name;
	GTreeNode *node;

	for (name = names; *name; name++) {
		if (needs_symbol_count(writer, model, *name))
			g_tree_insert(listed, (void *)*name, NULL);
	}
	for (node = g_tree_node_first(listed); node; node = g_tree_node_next(node))
		details_writer_add_count(writer->details, g_tree_node_key(node),
					 symbol_table_count(model->symbols, g_tree_node_key(node)));
}

static int compare_sites(const void *a, const void *b)
{
	return strcmp((*(struct site *const *)a)->name, (*(struct site *const *)b)->name);
}

static void put_site(struct dict_writer *writer, const struct site *site)
{
	const struct btf_type *record = btf__type_by_id(writer->btf, site->symbol);
	const struct btf_type *type = btf__type_by_id(writer->btf, record->type);
	u32 entry = writer->ids[site->symbol - writer->first_btf_id], parameters = 0;

	if (btf_is_func_proto(type))
		parameters = details_writer_parameters(writer->details, writer->btf, type);
	details_writer_add_site(writer->details, site, entry, parameters);
}

static void put_sites_and_macros(struct dict_writer *writer, const struct dict_model *model)
{
	u32 i;

	if (model->sites)
		g_ptr_array_sort(model->sites, compare_sites);
	for (i = 0; model->sites && i < model->sites->len; i++)
		put_site(writer, model->sites->pdata[i]);
	for (i = 0; model->macros && i < model->macros->len; i++)
		details_writer_add_macro(writer->details,
					 &g_array_index(model->macros, struct macro, i));
}

static int compare_tags(const void *a, const void *b)
{
	const char *const *left = a, *const *right = b;

	return strcmp(left[0], right[0]) ?: strcmp(left[1], right[1]);
}

/* Return: the attribute of what type @id points to, unless that is itself derived; or NULL. */
static const char *pointee_attribute(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id), *target;

	if (!btf_is_ptr(type))
		return NULL;
	id = type->type;
	type = btf__type_by_id(btf, id);
	if (!btf_is_type_tag(type) || !btf_kflag(type))
		return NULL;
	target = btf__type_by_id(btf, type->type);
	if (btf_is_ptr(target) || btf_is_array(target) || btf_is_func_proto(target))
		return NULL;
	return btf_type_name(btf, id);
}

/*
 * CTF has no type attributes, and a kfunc cannot be called without those of its arena pointers. So
 * each is kept as a tag, such as "2:address_space(1)" for the second parameter; 0 is the result.
 */
static void add_attribute_tags(GArray *tags, GStringChunk *texts, const struct btf *btf, u32 id)
{
	const struct btf_type *prototype = btf__type_by_id(btf, btf__type_by_id(btf, id)->type);
	u32 i;

	for (i = 0; btf_is_func_proto(prototype) && i <= btf_vlen(prototype); i++) {
		const char *attribute = pointee_attribute(btf, i ? btf_params(prototype)[i - 1].type :
								   prototype->type);

		if (attribute) {
			g_autofree char *text = g_strdup_printf("%u:%s", i, attribute);
			const char *pair[2] = {
				btf_type_name(btf, id), g_string_chunk_insert(texts, text)
			};

			g_array_append_val(tags, pair);
		}
	}
}

static void put_tags(struct dict_writer *writer, const struct btf *btf)
{
	g_autoptr(GArray) tags = g_array_new(FALSE, FALSE, 2 * sizeof(char *));
	g_autoptr(GStringChunk) texts = g_string_chunk_new(KCTF_MAX_NAME);
	const struct btf *base = btf__base_btf(btf);
	u32 i;

	for (i = base ? btf__type_cnt(base) : 1; i < btf__type_cnt(btf); i++) {
		const struct btf_type *tag = btf__type_by_id(btf, i);
		const struct btf_type *symbol = btf_is_decl_tag(tag) ?
						btf__type_by_id(btf, tag->type) : NULL;

		if (symbol && (btf_is_func(symbol) || btf_is_var(symbol)) &&
		    btf_decl_tag(tag)->component_idx < 0) {
			const char *pair[2] = {
				btf_type_name(btf, tag->type), btf_type_name(btf, i)
			};

			g_array_append_val(tags, pair);
			if (btf_is_func(symbol) && !strcmp(pair[1], "bpf_kfunc"))
				add_attribute_tags(tags, texts, btf, tag->type);
		}
	}
	g_array_sort(tags, compare_tags);
	for (i = 0; i < tags->len; i++)
		details_writer_add_tag(writer->details, g_array_index(tags, const char *, 2 * i),
				       g_array_index(tags, const char *, 2 * i + 1));
}

/*
 * With a @parent, the BTF is split from the parent's. Without one, the dict stands alone,
 * even if the BTF is split.
 */
struct dict_writer *dict_writer_new(const struct dict_model *model,
				    const struct dict_writer *parent)
{
	struct dict_writer *writer = g_new0(struct dict_writer, 1);
	const struct btf *btf = model->btf;
	unsigned int i;

	if (model->has_distilled_base)
		writer->nr_distilled_ids = btf__type_cnt(btf__base_btf(btf));
	writer->model = model;
	writer->btf = btf;
	writer->parent = parent;
	writer->first_btf_id = parent && btf ? btf__type_cnt(btf__base_btf(btf)) : 1;
	writer->nr_btf_types = btf ? btf__type_cnt(btf) - writer->first_btf_id : 0;
	writer->ids = g_new0(u32, writer->nr_btf_types);
	writer->marks = g_new0(u8, writer->nr_btf_types);
	writer->details = details_writer_new();
	writer->interned = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
						 (GDestroyNotify)g_bytes_unref, NULL);
	writer->types = g_array_new(FALSE, FALSE, sizeof(u32));
	writer->slices = g_array_new(FALSE, FALSE, sizeof(u32));
	writer->symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));
	for (i = 0; i < NR_NAME_GROUPS; i++)
		writer->name_uses[i] = g_array_new(FALSE, FALSE, sizeof(struct name_use));
	writer->string_offsets = g_hash_table_new(g_str_hash, g_str_equal);
	writer->strings = g_string_new_len("", 1);

	if (parent) {
		writer->last_written_id = KCTF_ID_CHILD;
	} else {
		put_record(writer, "void", KCTF_K_INTEGER, 0, 0);
		put_word(writer, KCTF_ENCODING(KCTF_INT_SIGNED, 0, 0));
	}
	writer->last_id = writer->last_written_id;
	if (btf)
		mark_needed(writer);
	if (model->is_from_dwarf)
		details_writer_add_exact(writer->details, 0, &(struct exact_type) { .alignment = 1 });
	assign_ids(writer);
	put_types_and_symbols(writer);
	count_symbols(writer, model);
	put_sites_and_macros(writer, model);
	if (btf && !parent && !model->is_module)
		details_writer_add_families(writer->details, model);
	if (model->tagged)
		put_tags(writer, model->tagged);
	writer->model = NULL;
	return writer;
}

static GBytes *pack_dict(struct kctf_header *header, const GByteArray *body, bool compress)
{
	GByteArray *dict = g_byte_array_new();

	if (compress && body->len >= COMPRESSION_THRESHOLD)
		header->flags |= KCTF_F_COMPRESSED;
	g_byte_array_append(dict, (const u8 *)header, sizeof(*header));
	if (header->flags & KCTF_F_COMPRESSED)
		append_deflated(dict, body, Z_DEFAULT_COMPRESSION);
	else
		append_array(dict, body);
	return g_byte_array_free_to_bytes(dict);
}

GBytes *dict_writer_dict(struct dict_writer *writer, const char *name, bool compress)
{
	g_autoptr(GByteArray) body = g_byte_array_new();
	struct kctf_header header = {
		.magic = KCTF_GNU_MAGIC,
		.version = KCTF_GNU_V3,
		.flags = KCTF_F_NEW_FUNC_INFO,
	};
	u32 i;

	header.unit_name = add_string(writer, name);
	if (writer->parent)
		header.parent_name = add_string(writer, KCTF_PARENT_NAME);

	for (i = 0; i < writer->symbols->len; i++)
		g_byte_array_append(body, (u8 *)&g_array_index(writer->symbols, struct symbol, i),
				    sizeof(struct kctf_symbol));
	header.start[KCTF_SEC_TYPES] = body->len;
	g_byte_array_append(body, (u8 *)writer->types->data, writer->types->len * sizeof(u32));
	header.start[KCTF_SEC_STRINGS] = body->len;
	header.strings_size = writer->strings->len;
	g_byte_array_append(body, (u8 *)writer->strings->str, writer->strings->len);
	return pack_dict(&header, body, compress);
}

/* Call once, before freeing the writer. */
GByteArray *dict_writer_details(struct dict_writer *writer, const struct kctf_build_id *id,
				bool compress)
{
	return details_writer_finish(g_steal_pointer(&writer->details), id, compress);
}

void dict_writer_free(struct dict_writer *writer)
{
	g_string_free(writer->strings, TRUE);
	g_hash_table_unref(writer->string_offsets);
	g_array_unref(writer->symbols);
	g_array_unref(writer->slices);
	g_array_unref(writer->types);
	g_hash_table_unref(writer->interned);
	g_free(writer->marks);
	g_free(writer->ids);
	g_free(writer);
}
