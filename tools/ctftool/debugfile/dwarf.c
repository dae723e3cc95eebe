// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Describes a view's own types, and an outline's functions and variables, in DWARF. A module's
 * DWARF only declares the structs of vmlinux that it points to: debuggers find them there by name,
 * and to repeat them would take a megabyte for each module.
 */

#include "die.h"

/* A type that an entry refers to. */
struct use {
	u32 offset;		/* of the reference; 0 if there is none */
	u32 id;
	bool is_pointed_to;	/* so that a declaration may do */
};

struct writer {
	struct die_writer dies;
	const struct outline *outline;
	const struct kctf_dict *view;
	GArray *uses;
	GHashTable *functions;	/* the set of the symbols that have been written, by their place */
	GHashTable *written[2];	/* each type's offset, by ID; for each value of is_pointed_to */
};

static bool is_of_vmlinux(const struct writer *writer, struct kctf_type type)
{
	return writer->outline->is_module && kctf_id_role(type.id) != kctf_own_role(writer->view);
}

static void want(struct writer *writer, struct kctf_type type, bool is_pointed_to, u32 offset)
{
	struct use use = { offset, type.id, is_pointed_to && is_of_vmlinux(writer, type) };

	g_array_append_val(writer->uses, use);
}

static void refer(struct writer *writer, struct kctf_type type, bool is_pointed_to)
{
	if (kctf_type_kind(type) != KCTF_VOID)
		want(writer, type, is_pointed_to, die_type(&writer->dies));
}

static void refer_to_target(struct writer *writer, struct kctf_type type, bool is_pointed_to)
{
	if (!kctf_type_target(type, &type))
		refer(writer, type, is_pointed_to);
}

static void start_named(struct writer *writer, u8 tag, bool has_children, const char *name)
{
	die_start(&writer->dies, tag, has_children);
	die_string(&writer->dies, DW_AT_name, name);
}

static void write_base(struct writer *writer, struct kctf_type type)
{
	int flags = kctf_type_kind(type) == KCTF_FLOAT ? 0 : kctf_type_encoding(type);
	u8 encoding = flags & KCTF_SIGNED ? DW_ATE_signed : DW_ATE_unsigned;

	if (kctf_type_kind(type) == KCTF_FLOAT)
		encoding = strstr(kctf_type_name(type), "omplex") ? DW_ATE_complex_float : DW_ATE_float;
	else if (flags & KCTF_BOOL)
		encoding = DW_ATE_boolean;
	else if (flags & KCTF_CHAR)
		encoding = flags & KCTF_SIGNED ? DW_ATE_signed_char : DW_ATE_unsigned_char;
	start_named(writer, DW_TAG_base_type, false, kctf_type_name(type));
	die_number(&writer->dies, DW_AT_byte_size, kctf_type_size(type), false);
	die_number(&writer->dies, DW_AT_encoding, encoding, false);
	die_finish(&writer->dies);
}

/* An array of arrays is one entry, as compilers write it. @bound stands for an unknown length. */
static void write_array(struct writer *writer, struct kctf_type type, u64 bound)
{
	struct kctf_type element = type;
	unsigned int i, rank;

	for (rank = 0; kctf_type_kind(element) == KCTF_ARRAY && rank < KCTF_MAX_CHAIN; rank++)
		kctf_type_target(element, &element);
	die_start(&writer->dies, DW_TAG_array_type, true);
	refer(writer, element, false);
	die_finish(&writer->dies);
	for (i = 0; i < rank; i++, kctf_type_target(type, &type)) {
		u64 length = kctf_array_length(type) ?: i ? 0 : bound;

		die_start(&writer->dies, DW_TAG_subrange_type, false);
		if (length)
			die_number(&writer->dies, DW_AT_upper_bound, length - 1, false);
		die_finish(&writer->dies);
	}
	die_finish_children(&writer->dies);
}

static bool has_parameters(struct kctf_type function)
{
	bool is_variadic;

	return kctf_function_arity(function, &is_variadic) > 0 || is_variadic;
}

/* Finishes a function's entry, or that of a function's type. */
static void write_prototype(struct writer *writer, struct kctf_type function)
{
	struct kctf_type parameter;
	const char *name;
	bool is_variadic;
	int i, count = kctf_function_arity(function, &is_variadic);

	if (count || !is_variadic)
		die_flag(&writer->dies, DW_AT_prototyped);
	refer_to_target(writer, kctf_type_resolve(function), false);
	die_finish(&writer->dies);
	for (i = 0; i < count && !kctf_function_param(function, i, &parameter, &name); i++) {
		start_named(writer, DW_TAG_formal_parameter, false, name);
		refer(writer, parameter, false);
		die_finish(&writer->dies);
	}
	if (is_variadic) {
		die_start(&writer->dies, DW_TAG_unspecified_parameters, false);
		die_finish(&writer->dies);
	}
	if (has_parameters(function))
		die_finish_children(&writer->dies);
}

static void write_member(struct writer *writer, const struct kctf_member *member)
{
	start_named(writer, DW_TAG_member, false, member->name);
	refer(writer, member->type, false);
	if (member->is_bitfield) {
		die_number(&writer->dies, DW_AT_bit_size, member->bit_size, false);
		die_number(&writer->dies, DW_AT_data_bit_offset, member->bit_offset, false);
	} else {
		die_number(&writer->dies, DW_AT_data_member_location, member->bit_offset / 8, false);
	}
	die_finish(&writer->dies);
}

/* Return: how many members or enumerators it has; or less than 0 if the archive has lost any. */
static int count_parts(struct kctf_type type)
{
	struct kctf_enumerator enumerator;
	struct kctf_iter iter = {};
	struct kctf_member member;
	int status, count = 0;

	while ((status = kctf_type_kind(type) == KCTF_ENUM ? kctf_next_enumerator(type, &iter, &enumerator) :
							     kctf_next_member(type, &iter, &member)) > 0)
		count++;
	return status ?: kctf_type_size(type) < 0 ? -EOVERFLOW : count;
}

static void write_parts(struct writer *writer, struct kctf_type type)
{
	struct kctf_enumerator enumerator;
	struct kctf_iter iter = {};
	struct kctf_member member;

	while (kctf_type_kind(type) != KCTF_ENUM && kctf_next_member(type, &iter, &member) > 0)
		write_member(writer, &member);
	while (kctf_type_kind(type) == KCTF_ENUM && kctf_next_enumerator(type, &iter, &enumerator) > 0) {
		start_named(writer, DW_TAG_enumerator, false, enumerator.name);
		die_number(&writer->dies, DW_AT_const_value, enumerator.value, enumerator.is_signed);
		die_finish(&writer->dies);
	}
	die_finish_children(&writer->dies);
}

static void write_tagged(struct writer *writer, struct kctf_type type, bool is_pointed_to)
{
	enum kctf_kind kind = kctf_type_kind(type);
	char text[KCTF_MAX_NAME + sizeof("struct ")];
	struct kctf_type sole;
	int count;

	kctf_type_declare(type, NULL, text, sizeof(text));
	/* A debugger would take any one of several that have the name. */
	if (kind == KCTF_FORWARD || (is_pointed_to && kind != KCTF_ENUM && *kctf_type_name(type) &&
				     !kctf_find_type(writer->view, text, &sole) && sole.id == type.id))
		count = -1;
	else
		count = count_parts(type);
	start_named(writer, g_str_has_prefix(text, "enum") ? DW_TAG_enumeration_type :
			    g_str_has_prefix(text, "union") ? DW_TAG_union_type : DW_TAG_structure_type,
		    count > 0, kctf_type_name(type));
	if (count < 0)
		die_flag(&writer->dies, DW_AT_declaration);
	else
		die_number(&writer->dies, DW_AT_byte_size, kctf_type_size(type), false);
	die_finish(&writer->dies);
	if (count > 0)
		write_parts(writer, type);
}

static void write_type(struct writer *writer, struct kctf_type type, bool is_pointed_to)
{
	static const u8 wrappers[] = {
		[KCTF_POINTER] = DW_TAG_pointer_type, [KCTF_TYPEDEF] = DW_TAG_typedef,
		[KCTF_VOLATILE] = DW_TAG_volatile_type, [KCTF_CONST] = DW_TAG_const_type,
		[KCTF_RESTRICT] = DW_TAG_restrict_type, [KCTF_ATOMIC] = DW_TAG_atomic_type,
	};
	enum kctf_kind kind = kctf_type_kind(type);

	switch (kind) {
	case KCTF_INTEGER:
	case KCTF_FLOAT:
		write_base(writer, type);
		break;
	case KCTF_ARRAY:
		write_array(writer, type, 0);
		break;
	case KCTF_FUNCTION:
		die_start(&writer->dies, DW_TAG_subroutine_type, has_parameters(type));
		write_prototype(writer, type);
		break;
	case KCTF_STRUCT:
	case KCTF_UNION:
	case KCTF_ENUM:
	case KCTF_FORWARD:
		write_tagged(writer, type, is_pointed_to);
		break;
	case KCTF_UNKNOWN:
	case KCTF_VOID:
		start_named(writer, DW_TAG_unspecified_type, false, "unknown");
		die_finish(&writer->dies);
		break;
	default:
		start_named(writer, wrappers[kind], false, kind == KCTF_TYPEDEF ? kctf_type_name(type) : "");
		if (kind == KCTF_POINTER)
			die_number(&writer->dies, DW_AT_byte_size, sizeof(u64), false);
		refer_to_target(writer, type, is_pointed_to || kind == KCTF_POINTER);
		die_finish(&writer->dies);
	}
}

static void put_reference(struct writer *writer, u32 at, u32 entry)
{
	entry = htole32(entry);
	memcpy(writer->dies.dwarf.info->data + at, &entry, sizeof(entry));
}

/* Each may want more. */
static void write_wanted_types(struct writer *writer)
{
	u32 i;

	for (i = 0; i < writer->uses->len; i++) {
		struct use use = g_array_index(writer->uses, struct use, i);
		GHashTable *written = writer->written[use.is_pointed_to];
		u32 offset = GPOINTER_TO_UINT(g_hash_table_lookup(written, GUINT_TO_POINTER(use.id)));

		if (!offset) {
			offset = writer->dies.dwarf.info->len;
			g_hash_table_insert(written, GUINT_TO_POINTER(use.id), GUINT_TO_POINTER(offset));
			write_type(writer, kctf_type_of(KCTF_CONTEXT(writer->view), use.id), use.is_pointed_to);
		}
		if (use.offset)
			put_reference(writer, use.offset, offset);
	}
}

/* Those with a name, and the enums without, whose enumerators have one. */
static void want_own_types(struct writer *writer)
{
	const struct kctf_context *ctx = KCTF_CONTEXT(writer->view);
	u32 id;

	kctf_for_each_id(id, writer->view) {
		struct kctf_type type = kctf_type_of(ctx, id);
		enum kctf_kind kind = kctf_type_kind(type);

		/* A module's own come first. */
		if (is_of_vmlinux(writer, type))
			return;
		if (kind != KCTF_FORWARD && kind != KCTF_VOID && (kind == KCTF_ENUM || *kctf_type_name(type)))
			want(writer, type, false, 0);
	}
}

static void note_address_use(struct writer *writer, u32 symbol)
{
	struct address_use use = { writer->dies.dwarf.info->len - sizeof(u64), symbol };

	g_array_append_val(writer->dies.dwarf.address_uses, use);
}

/* Finishes the entry of a variable. */
static void write_type_of(struct writer *writer, const struct outline_symbol *symbol,
			  struct kctf_type type)
{
	u64 bound = bound_for_crash(symbol, type);
	u32 reference = bound ? die_type(&writer->dies) : 0;

	if (!bound)
		refer(writer, type, false);
	die_finish(&writer->dies);
	if (!bound)
		return;
	put_reference(writer, reference, writer->dies.dwarf.info->len);
	write_array(writer, kctf_type_resolve(type), bound);
}

static guint hash_of_place(const void *symbol)
{
	return ((const struct outline_symbol *)symbol)->value;
}

static gboolean have_one_place(const void *a, const void *b)
{
	const struct outline_symbol *one = a, *other = b;

	return one->value == other->value && one->section == other->section;
}

static void write_symbol(struct writer *writer, u32 index, struct kctf_type type)
{
	const struct outline_symbol *symbol = symbol_of(writer->outline, index);
	bool is_function = kctf_function_arity(type, NULL) >= 0;
	u64 address = writer->outline->is_module ? 0 : symbol->value;

	/* Two functions may not have the same addresses, so an alias is left with only its symbol. */
	if (is_function && (ELF64_ST_TYPE(symbol->info) == STT_OBJECT ||
			    !g_hash_table_add(writer->functions, (void *)symbol)))
		return;
	start_named(writer, is_function ? DW_TAG_subprogram : DW_TAG_variable,
		    is_function && has_parameters(type), symbol->name);
	if (ELF64_ST_BIND(symbol->info) != STB_LOCAL)
		die_flag(&writer->dies, DW_AT_external);
	if (is_function)
		die_address(&writer->dies, DW_AT_low_pc, address);
	else
		die_location(&writer->dies, address);
	note_address_use(writer, index);
	if (is_function) {
		die_number(&writer->dies, DW_AT_high_pc, max(symbol->size, 1ULL), false);
		write_prototype(writer, type);
	} else {
		write_type_of(writer, symbol, type);
	}
}

/* A name that several symbols share has a type that may be any one's. */
static void write_symbols(struct writer *writer)
{
	g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	const struct kctf_dict own = kctf_view_of_own_names(writer->view);
	const struct outline *outline = writer->outline;
	struct kctf_type type;
	u32 i;

	for (i = 0; i < outline->symbols->len; i++) {
		if (!g_hash_table_add(seen, (void *)symbol_of(outline, i)->name))
			g_hash_table_add(shared, (void *)symbol_of(outline, i)->name);
	}
	for (i = 0; i < outline->symbols->len; i++) {
		if (!g_hash_table_contains(shared, symbol_of(outline, i)->name) &&
		    !kctf_find_symbol(outline->is_module ? &own : writer->view, symbol_of(outline, i)->name,
				      &type))
			write_symbol(writer, i, type);
	}
}

static void write_constant(struct writer *writer, const char *name, u32 value)
{
	struct kctf_type type;

	if (!value || kctf_find_type(writer->view, "int", &type))
		return;
	start_named(writer, DW_TAG_variable, false, name);
	refer(writer, type, false);
	die_number(&writer->dies, DW_AT_const_value, value, true);
	die_finish(&writer->dies);
}

static void write_unit(struct writer *writer)
{
	const struct outline *outline = writer->outline;
	struct address_range code = { U64_MAX };
	u32 i;

	start_named(writer, DW_TAG_compile_unit, true, outline->name);
	die_string(&writer->dies, DW_AT_producer, "ctftool " KCTF_VERSION);
	die_number(&writer->dies, DW_AT_language, DW_LANG_C11, false);
	for (i = 0; !outline->is_module && i < outline->symbols->len; i++) {
		const struct outline_symbol *symbol = symbol_of(outline, i);

		if (ELF64_ST_TYPE(symbol->info) != STT_FUNC)
			continue;
		code.start = min(code.start, symbol->value);
		code.end = max(code.end, symbol->value + max(symbol->size, 1ULL));
	}
	if (code.end) {
		die_address(&writer->dies, DW_AT_low_pc, code.start);
		die_number(&writer->dies, DW_AT_high_pc, code.end - code.start, false);
	}
	die_finish(&writer->dies);
}

struct dwarf make_dwarf(const struct outline *outline, const struct kctf_dict *view)
{
	struct writer writer = {
		die_start_unit(), outline, view, g_array_new(FALSE, FALSE, sizeof(struct use)),
		g_hash_table_new(hash_of_place, have_one_place),
		{ g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL) },
	};

	write_unit(&writer);
	want_own_types(&writer);
	write_symbols(&writer);
	if (!outline->is_module)
		write_constant(&writer, "write_expire", write_expire_for_crash(outline, view));
	write_wanted_types(&writer);
	die_finish_children(&writer.dies);
	g_array_unref(writer.uses);
	g_hash_table_unref(writer.functions);
	g_hash_table_unref(writer.written[false]);
	g_hash_table_unref(writer.written[true]);
	return die_finish_unit(&writer.dies);
}
