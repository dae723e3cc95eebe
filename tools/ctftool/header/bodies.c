// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes the members of a struct or union, and the enumerators of an enum. Wherever a compiler
 * would put a member earlier than the dict has it, explicit padding goes before it.
 */

#include "writer.h"

/* Beyond this, a line for each word is too much, even for BPF. */
#define MAX_UNNAMED_BITS (8U << 16)

static void append_new_line(GString *out, unsigned int indent)
{
	g_string_append_c(out, '\n');
	while (indent--)
		g_string_append_c(out, '\t');
}

static void append_attribute(GString *out, const char *attribute)
{
	g_string_append_printf(out, ATTRIBUTE_TEXT("%s"), attribute);
}

void end_declaration(struct header *h, GString *out)
{
	append_text(out, h->must_unpack ? "; " UNPACK_MACRO : ";");
	h->must_unpack = false;
}

static void append_value(GString *out, u64 value, bool is_signed)
{
	char digits[sizeof("9223372036854775807")], *end = digits + sizeof(digits), *first = end;

	/* The usual case, in which printf() would take longer than all else for the line. */
	if (value <= S64_MAX) {
		do
			*--first = '0' + value % 10;
		while (value /= 10);
		append_bytes(out, first, end - first);
		return;
	}
	/* C reads -N as N negated, and this N is too large to be signed. */
	if (is_signed && value == 1ULL << 63)
		append_text(out, "-9223372036854775807LL - 1");
	else if (is_signed)
		g_string_append_printf(out, "%lld", (s64)value);
	else
		g_string_append_printf(out, "%lluULL", value);
}

/*
 * libbpf looks for each member of a struct_ops in the kernel's struct, and so would refuse one
 * named __padding. A bit-field without a name is no member.
 *
 * Clang keeps adjacent bit-fields in one integer. If that is wider than a word, it can relocate no
 * bit-field of the struct, nor of any that holds it. So ":0" fences off each word. But a struct
 * with an __int128 in it has that trouble already, and there a wide integer that is out of line
 * may cure it, as it does in bpftool's task_struct for arm64.
 */
static void append_unnamed_padding(struct header *h, GString *out, u32 holder, u64 from, u64 to,
				   unsigned int indent)
{
	bool is_fenced = shape_of(h, holder).align <= sizeof(u64);
	size_t start = out->len;

	while (from < to) {
		const char *fence = is_fenced && out->len == start && !(from % 64) ? ":0, " : "";
		u64 bits = min(64 - from % 64, to - from);

		from += bits;
		append_new_line(out, indent);
		g_string_append_printf(out, "long long %s:%llu%s;", fence, bits,
				       is_fenced && !(from % 64) ? ", :0" : "");
	}
	kctf_charge(h->ctx, out->len - start);
	header_check_work(h);
}

static void append_padding(struct header *h, GString *out, u32 holder, struct name_space *members,
			   u64 from, u64 to, unsigned int indent)
{
	if (h->for_bpf && to - from <= MAX_UNNAMED_BITS) {
		append_unnamed_padding(h, out, holder, from, to, indent);
		return;
	}
	while (from < to) {
		bool is_whole_bytes = !(from % 8) && to - from >= 8;
		u64 bits = is_whole_bytes ? (to - from) / 8 * 8 : min(8 - from % 8, to - from);

		append_new_line(out, indent);
		if (bits < 8)
			g_string_append_printf(out, "unsigned char :%llu;", bits);
		else
			g_string_append_printf(out, "unsigned char %s[%llu];",
					       name_space_claim(members, "__padding"), bits / 8);
		from += bits;
	}
}

/* In a union, the padding must be all one piece. */
static void pad_union(struct header *h, GString *out, u32 id, struct name_space *members,
		      unsigned int indent)
{
	u64 size = kctf_id_size(h->ctx, id) * 8;

	if (!h->for_bpf || size <= 64) {
		append_padding(h, out, id, members, 0, size, indent);
		return;
	}
	append_new_line(out, indent);
	append_text(out, "struct {");
	append_padding(h, out, id, members, 0, size, indent + 1);
	append_new_line(out, indent);
	append_text(out, "};");
}

/* A member that C cannot declare, or whose width was lost, is left as padding. */
static bool can_declare(struct header *h, const struct member *member, u64 room)
{
	const struct kctf_placement *placement = &member->placement;

	if (!member->is_expressible || member->end > room)
		return false;
	if (placement->is_bitfield &&
	    (!placement->bits || placement->bits > kctf_id_size(h->ctx, placement->type) * 8))
		return false;
	if (!placement->is_bitfield && placement->bit_offset % 8)
		return false;
	return *member->name ||
	       kctf_kind_is_aggregate(kctf_id_kind(h->ctx,
						   kctf_id_resolve(h->ctx, placement->type)));
}

static void append_member(struct header *h, GString *out, const struct member *member,
			  struct name_space *members, unsigned int indent)
{
	u32 type = member->placement.type;

	append_new_line(out, indent);
	if (*member->name) {
		const char *name = claim_identifier(h, members, member->name);

		if (h->member_names)
			g_hash_table_add(h->member_names, (char *)name);
		emit_dependencies(h, type);
		append_declaration(h, out, type, name, indent);
	} else {
		type = kctf_id_resolve(h->ctx, type);
		append_text(out, kctf_keyword_of(kctf_id_record(h->ctx, type)));
		append_body(h, out, type, members, indent);
	}
	if (member->placement.is_bitfield) {
		append_text(out, ":");
		append_value(out, member->placement.bits, false);
	}
	end_declaration(h, out);
}

static int compare_offsets(const void *a, const void *b, void *unused)
{
	u64 left = ((const struct member *)a)->placement.bit_offset;
	u64 right = ((const struct member *)b)->placement.bit_offset;

	return (left > right) - (left < right);
}

static struct member *members_in_order(struct header *h, u32 id, u32 count)
{
	struct member *members = lay_out_members(h, id);
	bool is_sorted = true;
	u32 i;

	for (i = 1; i < count; i++)
		is_sorted &= compare_offsets(&members[i - 1], &members[i], NULL) <= 0;
	if (!is_sorted)
		g_qsort_with_data(members, count, sizeof(*members), compare_offsets, NULL);
	return members;
}

/* Whether a compiler would put @member where it belongs, after one that ends at bit @end. */
static bool falls_in_place(struct header *h, const struct member *member, u64 end, bool is_packed)
{
	const struct kctf_placement *placement = &member->placement;
	u16 align = is_packed ? 1 : member->align;

	if (is_packed && placement->is_bitfield)
		return placement->bit_offset == end;
	return placement->bit_offset == kctf_natural_offset(h->ctx, placement, align, end);
}

static void append_members(struct header *h, GString *out, u32 id, struct name_space *names,
			   unsigned int indent)
{
	u32 i, count = kctf_id_count(h->ctx, id);
	g_autofree struct member *members = members_in_order(h, id, count);
	bool is_union = kctf_id_kind(h->ctx, id) == KCTF_K_UNION;
	u64 end = 0, size = kctf_id_size(h->ctx, id) * 8;
	struct kctf_shape shape = shape_of(h, id);
	/* 32-bit machines differ in how they align 64-bit members, so nothing is left to chance. */
	bool pads_every_gap = h->ctx->view->pointer_size == 4;

	kctf_charge(h->ctx, count);
	if (has_lost_members(h, id))
		warn_of_omission(kctf_type_of(h->ctx, id), "members");
	for (i = 0; i < count; i++) {
		const struct kctf_placement *placement = &members[i].placement;

		if ((is_union ? placement->bit_offset : placement->bit_offset < end) ||
		    !can_declare(h, &members[i], size))
			continue;
		if (!is_union &&
		    (pads_every_gap || !falls_in_place(h, &members[i], end, shape.is_packed)))
			append_padding(h, out, id, names, end, placement->bit_offset, indent);
		append_member(h, out, &members[i], names, indent);
		end = max(end, members[i].end);
	}
	if (DIV_ROUND_UP(end, 8 * shape.align) * 8 * shape.align == size && !pads_every_gap)
		return;
	if (is_union && end != size)
		pad_union(h, out, id, names, indent);
	else
		append_padding(h, out, id, names, end, size, indent);
}

/*
 * For an anonymous member, @members is its holder's name space, which it shares. Else it
 * is NULL.
 */
void append_body(struct header *h, GString *out, u32 id, struct name_space *members,
		 unsigned int indent)
{
	struct name_space own = {};

	header_enter(h);
	if (!members)
		name_space_init(&own, h->made_names);
	append_text(out, " {");
	append_members(h, out, id, members ?: &own, indent + 1);
	h->must_unpack = h->for_bpf && shape_of(h, id).is_packed;
	if (h->must_unpack) {
		append_new_line(out, indent + 1);
		append_text(out, PACK_MACRO);
	}
	append_new_line(out, indent);
	append_text(out, h->for_bpf ? "} " RELOCATED_MACRO : "}");
	if (h->must_unpack)
		append_text(out, " " PACKED_MACRO);
	else if (shape_of(h, id).is_packed)
		append_attribute(out, "packed");
	if (facts_of(h, id)->needs_aligned) {
		g_autofree char *aligned = g_strdup_printf("aligned(%u)", shape_of(h, id).align);

		append_attribute(out, aligned);
	}
	if (!members)
		name_space_free(&own);
	header_leave(h);
}

void append_enum_body(struct header *h, GString *out, u32 id, unsigned int indent)
{
	static const char *const modes[] = { [1] = "mode(QI)", [2] = "mode(HI)", [8] = "mode(DI)" };
	bool is_signed = kctf_enum_is_signed(h->ctx, id), is_wide = false;
	u32 i, count = kctf_id_count(h->ctx, id);
	s64 size = kctf_id_size(h->ctx, id);

	if (kctf_enum_is_cut(h->ctx, id)) {
		warn_of_omission(kctf_type_of(h->ctx, id), "the enumerators");
		count = 0;
	}
	facts_of(h, id)->has_body = true;
	append_text(out, " {");
	for (i = 0; i < count; i++) {
		const char *name = kctf_enumerator_name(h->ctx, id, i);
		u64 value = kctf_enumerator_value(h->ctx, id, i);

		append_new_line(out, indent + 1);
		append_text(out, claim_enumerator_identifier(h, name, value));
		append_text(out, " = ");
		append_value(out, value, is_signed);
		append_text(out, ",");
		is_wide |= is_signed ? (s32)value != (s64)value : value > U32_MAX;
	}
	if (!count) {
		append_new_line(out, indent + 1);
		g_string_append_printf(out, "%s,",
				       name_space_claim(&h->ordinary, "__no_enumerator"));
	}
	append_new_line(out, indent);
	append_text(out, "}");
	/* GCC 16 does not relocate a member whose type is packed. */
	if ((size == 1 || size == 2) && !is_wide && !h->for_bpf)
		append_attribute(out, "packed");
	if ((u64)size < ARRAY_SIZE(modes) && modes[size] && !is_wide)
		append_attribute(out, modes[size]);
}
