// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Works out the alignment byte of each type. DWARF records aligned attributes, and the rest follows
 * from the machine's rules, except that it does not record packing. A misplaced member shows that
 * a struct is packed, and a hole shows that it is not; with neither, the answer is only inferred.
 */

#include <elf.h>

#include "unit.h"

#define MAX_SCALAR_ALIGN 16

/* What the members so far show. */
struct evidence {
	u64 end;		/* in bits */
	u64 likely;		/* the alignment, if nothing is packed that does not look it */
	u64 least;		/* the bounds on it, if the struct itself is not packed */
	u64 most;
	u64 demanded;		/* by aligned attributes, which packing does not override */
	u64 excused;		/* the same, or more if Clang leaves that in doubt */
	bool has_misfit;
	bool has_hole;
};

static u64 lowest_bit(u64 number)
{
	return number & -number;
}

/* Return: 0 unless @bytes is a power of two that the byte can hold. */
u8 alignment_byte(u64 bytes)
{
	if (bytes != lowest_bit(bytes) || bytes >= BIT(KCTF_ALIGN_ORDER))
		return 0;
	return __builtin_ffsll(bytes);
}

static u64 bytes_of_alignment(u8 byte)
{
	return byte & KCTF_ALIGN_ORDER ? BIT((byte & KCTF_ALIGN_ORDER) - 1) : 1;
}

u8 scalar_alignment(const struct unit_reader *reader, u64 size, const char *name)
{
	u64 align = lowest_bit(g_str_has_prefix(name, "complex") ? size / 2 : size);
	bool is_bitint = g_strrstr(name, "_BitInt");

	align = CLAMP(align, 1, MAX_SCALAR_ALIGN);
	if (align <= reader->pointer_size)
		return alignment_byte(align);
	/* Machines differ over what is wider than a pointer. */
	if ((reader->target.machine == EM_386 && align < MAX_SCALAR_ALIGN) ||
	    (reader->target.machine == EM_X86_64 && is_bitint))
		return alignment_byte(reader->pointer_size);
	if (reader->target.machine == EM_X86_64 || reader->target.machine == EM_AARCH64)
		return alignment_byte(align);
	return alignment_byte(align) | KCTF_ALIGN_INFERRED;
}

/* Return: an alignment byte for the _Atomic version of a type; 0 if it is as the plain one. */
u8 atomic_alignment(const struct node *plain)
{
	u8 own = plain->size <= MAX_SCALAR_ALIGN ? alignment_byte(plain->size) : 0;

	if (!plain->alignment)
		return KCTF_ALIGN_INFERRED;
	/* GCC repeats the qualifiers of an array's elements on the array. */
	if (node_is_array(plain) || own <= (plain->alignment & KCTF_ALIGN_ORDER))
		return 0;
	return own;
}

static u64 round_up_to(u64 number, u64 unit)
{
	return (number + unit - 1) & ~(unit - 1);
}

static void weigh_bitfield(struct evidence *so_far, const struct part *member, u64 align, u64 size)
{
	u64 unit = 8 * align;

	so_far->has_misfit |= member->value % unit + member->bits > 8 * size;
	so_far->has_hole |= so_far->end % unit + member->bits > 8 * size &&
			    member->value == round_up_to(so_far->end, unit);
	so_far->likely = max(so_far->likely, align);
	so_far->least = max(so_far->least, align);
	so_far->end = max(so_far->end, member->value + member->bits);
}

static void weigh_member(struct evidence *so_far, const struct part *member, u8 byte, u64 size)
{
	u64 align = bytes_of_alignment(byte), offset = member->value / 8;
	u64 most = offset ? lowest_bit(offset) : U64_MAX, start = DIV_ROUND_UP(so_far->end, 8);
	bool is_after_hole = offset > start && offset == round_up_to(start, align);

	so_far->has_misfit |= align > most;
	so_far->has_hole |= is_after_hole && !member->attribute;
	so_far->likely = max(so_far->likely, min(align, most));
	/* A hole that nothing less would leave settles the alignment of the member's type too. */
	if (!(byte & KCTF_ALIGN_INFERRED) || (is_after_hole && offset - start >= align / 2))
		so_far->least = max(so_far->least, min(align, most));
	else if (byte & KCTF_ALIGN_PACKED)
		align = min(lowest_bit(size), MAX_SCALAR_ALIGN);
	so_far->most = max(so_far->most, min(align, most));
	so_far->end = max(so_far->end, member->value + 8 * size);
}

static u8 judge(struct evidence *all, u64 size)
{
	u64 end = DIV_ROUND_UP(all->end, 8);

	all->has_hole |= size > end && size == round_up_to(end, all->likely) &&
			 size != round_up_to(end, all->excused);
	if (size % all->likely) {
		all->has_misfit = true;
		all->likely = lowest_bit(size);
	}
	/* "#pragma pack(2)" and packed members leave misfits too, but never an odd size. */
	if (all->has_misfit && !all->has_hole)
		return alignment_byte(all->demanded) | KCTF_ALIGN_PACKED |
		       (lowest_bit(size) > all->demanded ? KCTF_ALIGN_INFERRED : 0);
	if (all->has_misfit)
		return alignment_byte(all->likely) | KCTF_ALIGN_MAY_BE_PACKED | KCTF_ALIGN_INFERRED;
	if (!all->has_hole)
		return alignment_byte(all->likely) | KCTF_ALIGN_MAY_BE_PACKED |
		       (max(all->likely, all->most) > all->demanded ? KCTF_ALIGN_INFERRED : 0);
	return alignment_byte(all->likely) | (all->most > all->least ? KCTF_ALIGN_INFERRED : 0);
}

/*
 * GCC records the alignment that an attribute led to. Clang records what it asked for, which may
 * be less, and repeats a type's own on each member; this drops such attributes from the members.
 */
u8 aggregate_alignment(const struct unit_reader *reader, const struct node *head,
		       struct draft_part *members)
{
	struct evidence evidence = {
		.likely = 1, .least = 1, .most = 1, .demanded = 1, .excused = 1
	};
	u8 byte;
	u32 i;

	for (i = 0; i < head->nr_parts; i++) {
		struct part *member = &members[i].part;
		u8 of_type = member->type->alignment ?: KCTF_ALIGN_INFERRED;
		u64 size = member->type->size;
		bool is_idle = reader->unit->is_from_clang &&
			       member->attribute <= (of_type & KCTF_ALIGN_ORDER);
		u8 attribute = is_idle ? 0 : member->attribute;

		evidence.excused = max(evidence.excused, bytes_of_alignment(member->attribute));
		evidence.demanded = max(evidence.demanded, bytes_of_alignment(attribute));
		if (member->bits)
			weigh_bitfield(&evidence, member, bytes_of_alignment(of_type), size);
		else
			weigh_member(&evidence, member, attribute ?: of_type, size);
		member->attribute = attribute;
	}
	byte = judge(&evidence, head->size);
	/* GCC leaves out the members of a transparent union. */
	if (!head->nr_parts && head->size)
		byte = alignment_byte(min(lowest_bit(head->size), reader->pointer_size)) |
		       KCTF_ALIGN_INFERRED;
	if (head->attribute &&
	    (!reader->unit->is_from_clang || head->attribute >= (byte & KCTF_ALIGN_ORDER)))
		return head->attribute | (byte & (KCTF_ALIGN_PACKED | KCTF_ALIGN_MAY_BE_PACKED));
	return byte;
}
