// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints a value from memory, as a debugger would. Structs and arrays are walked with a small
 * stack of frames, since this must not recurse.
 */

#include "printer.h"

#define DEFAULT_ELEMENTS	200

/* The work of each of these, besides that of its text: */
#define PART_WORK		10	/* stepping to a member or an element */
#define SCALAR_WORK		3	/* taking a number from its bytes */
#define ELEMENT_WORK		4	/* more than for a member, for an element */
#define SYNTHETIC_WORK		24	/* more again, in an array that a query made */

static int read_scalar(struct kctf_printer *p, const struct kctf_item *item, u64 *value)
{
	int err = kctf_scalar_load(p->target, &p->meter, item->scalar, item->address, value);

	kctf_charge(&p->ctx, KCTF_READ_WORK + SCALAR_WORK + (err ? KCTF_FAULT_WORK : 0));
	return err;
}

static void open_frame(struct kctf_printer *p, const struct kctf_item *item, struct kctf_type type)
{
	struct kctf_frame *frame = &p->frames[p->depth];
	struct kctf_type element;

	kctf_text_char(&p->text, '{');
	*frame = (struct kctf_frame) {
		item->address, type.id, .is_anonymous = p->depth && item->name && !*item->name,
		.is_on_one_line = p->depth ? frame[-1].is_on_one_line : !p->format.indent,
	};
	p->depth++;
	if (p->format.readable && !frame->is_on_one_line)
		frame->is_on_one_line = __kctf_type_target(&p->ctx, type, &element) ?
					kctf_is_lock_or_link(&p->ctx, type.id) :
					__kctf_type_encoding(&p->ctx, element) >= 0;
}

/* An array of length 0 goes on for as long as its owner knows. Return: false for other types. */
static bool print_flexible(struct kctf_printer *p, const struct kctf_item *item, s64 length)
{
	if (length || !p->format.readable)
		return false;
	if (p->depth || !kctf_print_bytes_at(p, item, item->address))
		kctf_text_add(&p->text, "{...}");
	return true;
}

/* Where zeros are skipped, each element is shown with its index. */
static bool would_mislabel(struct kctf_printer *p, struct kctf_type type)
{
	return p->format.skip_zeros && kctf_type_has_mark(&p->ctx, type, KCTF_MARK_ROWS_LOST);
}

static noinline_for_stack void start_compound(struct kctf_printer *p, const struct kctf_item *item)
{
	struct kctf_type type = __kctf_type_resolve(&p->ctx, item->type);
	enum kctf_kind kind = __kctf_type_kind(&p->ctx, type);
	s64 length = __kctf_array_length(&p->ctx, type), size = __kctf_type_size(&p->ctx, type);

	if (size < 0 || item->is_bitfield)
		kctf_text_add(&p->text, "<unknown>");
	else if ((kind != KCTF_STRUCT && kind != KCTF_UNION && kind != KCTF_ARRAY) ||
		 kctf_type_is_opaque_union(&p->ctx, type) || would_mislabel(p, type))
		kctf_print_hex(p, item->address, size);
	else if (length > 0 ? kctf_print_byte_array(p, item, length) : print_flexible(p, item, length))
		return;
	else if (p->reading)
		kctf_note_form(p, KCTF_FORM_PARTS, item->address, 0);
	else if (p->depth == p->format.max_depth)
		kctf_text_add(&p->text, "{...}");
	else
		open_frame(p, item, type);
}

/* Prints @item, or only opens it if it has parts. */
static void start_item(struct kctf_printer *p, struct kctf_item *item)
{
	u32 wrapper;
	u64 value;

	/* If an anonymous struct were taken for its one member, nothing would give that one's name. */
	if (p->format.readable && !item->scalar.bits && !item->is_bitfield &&
	    (!item->name || *item->name)) {
		if (kctf_print_readable_struct(p, item))
			return;
		wrapper = kctf_type_record_id(item->type);
		if (kctf_unwrap(&p->ctx, &item->type, &item->name)) {
			item->scalar = kctf_scalar_of(&p->ctx, item->type);
			item->holder = wrapper;
		}
	}
	if (!item->scalar.bits)
		start_compound(p, item);
	else if (read_scalar(p, item, &value))
		kctf_text_add(&p->text, KCTF_FAULT);
	else
		kctf_print_scalar(p, item, value);
}

/*
 * Return: the type of the innermost frame. The arrays that a query put around the root have no
 * IDs for a frame to hold, so their types are worked out from the root again.
 */
static struct kctf_type type_of_top(const struct kctf_printer *p)
{
	struct kctf_type type = p->root;
	unsigned int level;

	if (p->depth > type.rank)
		return kctf_type_of(&p->ctx, p->frames[p->depth - 1].id);
	for (level = 1; level < p->depth; level++)
		__kctf_type_target(&p->ctx, type, &type);
	return type;
}

/* @item's address is that of its first byte. */
void kctf_set_bitfield(const struct kctf_context *ctx, struct kctf_item *item, u64 bit_offset,
		       u64 bits)
{
	item->scalar = kctf_scalar_of(ctx, item->type);
	item->is_bitfield = true;
	item->scalar.bit_offset = bit_offset % 8;
	item->scalar.bits = item->scalar.bits && bits <= 64 ? bits : 0;
}

/* Typedefs cost work at every use, and matter only to the readable format. */
static void set_type(const struct kctf_printer *p, struct kctf_item *item, struct kctf_type type)
{
	struct kctf_type resolved = __kctf_type_resolve(&p->ctx, type);

	item->type = p->format.readable ? type : resolved;
	item->scalar = kctf_scalar_of(&p->ctx, resolved);
}

/* Gives the innermost frame's next member, or element, which has no name. Return: false if none. */
static noinline_for_stack bool take_part(struct kctf_printer *p, struct kctf_item *item)
{
	struct kctf_frame *frame = &p->frames[p->depth - 1];
	struct kctf_type whole = type_of_top(p);
	struct kctf_cursor at = { whole.id, frame->next };
	struct kctf_placement placement;
	u64 length;

	*item = (struct kctf_item) { .type = whole, .address = frame->address };
	kctf_charge(&p->ctx, PART_WORK + (kctf_type_is_synthetic(&whole) ? SYNTHETIC_WORK : 0));
	if (kctf_type_enter_array(&p->ctx, &item->type, &length)) {
		kctf_charge(&p->ctx, ELEMENT_WORK);
		set_type(p, item, item->type);
		item->address += frame->next * (u64)__kctf_type_size(&p->ctx, item->type);
		return frame->next++ < length;
	}
	if (frame->next++ == kctf_id_count(&p->ctx, whole.id))
		return false;

	placement = kctf_member_placement(&p->ctx, at);
	set_type(p, item, kctf_type_of(&p->ctx, placement.type));
	item->name = kctf_member_name(&p->ctx, at);
	item->address += placement.bit_offset / 8;
	while (frame->is_anonymous)
		frame--;
	item->holder = frame->id;
	if (placement.is_bitfield || placement.bit_offset % 8)
		kctf_set_bitfield(&p->ctx, item, placement.bit_offset, placement.bits);
	/* It then shows as unknown. */
	if (kctf_member_is_lost(&p->ctx, at)) {
		kctf_charge(&p->ctx, 2 * PART_WORK);
		set_type(p, item, kctf_type_of(&p->ctx, 0));
	}
	return true;
}

static noinline_for_stack bool is_zero(struct kctf_printer *p, const struct kctf_item *item)
{
	s64 size = __kctf_type_size(&p->ctx, item->type), at;
	u64 value;
	u8 chunk[64];

	if (item->scalar.bits)
		return !read_scalar(p, item, &value) && !value;
	for (at = 0; at < size; at += sizeof(chunk)) {
		size_t len = min_t(s64, size - at, sizeof(chunk));

		if (kctf_must_stop(&p->ctx) ||
		    kctf_printer_fetch(p, chunk, item->address + at, len) ||
		    memchr_inv(chunk, 0, len))
			return false;
	}
	return size >= 0;
}

static void start_line(struct kctf_printer *p, unsigned int depth)
{
	kctf_text_char(&p->text, '\n');
	while (depth--)
		kctf_text_char(&p->text, '\t');
}

static void separate_part(struct kctf_printer *p, struct kctf_frame *frame)
{
	if (frame->has_output)
		kctf_text_add(&p->text, frame->is_on_one_line ? ", " : ",");
	frame->has_output = true;
	if (!frame->is_on_one_line)
		start_line(p, p->depth);
}

static void close_frame(struct kctf_printer *p)
{
	const struct kctf_frame *frame = &p->frames[--p->depth];

	if (frame->has_output && !frame->is_on_one_line)
		start_line(p, p->depth);
	kctf_text_char(&p->text, '}');
}

static void print_next_part(struct kctf_printer *p, struct kctf_item *item)
{
	struct kctf_frame *frame = &p->frames[p->depth - 1];

	if (!take_part(p, item)) {
		close_frame(p);
		return;
	}
	if (!item->name && frame->next > p->format.max_elements) {
		separate_part(p, frame);
		kctf_text_add(&p->text, "...");
		close_frame(p);
		return;
	}
	if (p->format.skip_zeros && is_zero(p, item))
		return;

	separate_part(p, frame);
	if (item->name && *item->name) {
		kctf_text_char(&p->text, '.');
		kctf_text_name(&p->text, item->name);
		kctf_text_add(&p->text, " = ");
	} else if (!item->name && p->format.skip_zeros) {
		kctf_charge(&p->ctx, PART_WORK);
		kctf_text_format(&p->text, "[%u] = ", frame->next - 1);
	}
	start_item(p, item);
}

/* The caller sets its target, its reading, and the view of its context. */
void kctf_start_printer(struct kctf_printer *p, const struct kctf_format *format, char *buffer,
			size_t size)
{
	p->text = kctf_text_for(buffer, size);
	p->format = format ? *format : (struct kctf_format) {};
	if (!p->format.max_depth || p->format.max_depth > KCTF_MAX_DEPTH)
		p->format.max_depth = KCTF_MAX_DEPTH;
	if (!p->format.max_elements)
		p->format.max_elements = DEFAULT_ELEMENTS;
	p->meter = (struct kctf_meter) { kctf_work_limit(), p->format.may_sleep };
	p->ctx = (struct kctf_context) { .meter = &p->meter };
	p->depth = 0;
	p->valid_len = 0;
}

/*
 * The step in which the work runs out may write nonsense. But if the text before that step
 * fills the buffer, the caller has all that it has room for, and only the full length is lost.
 */
int kctf_finish_printer(struct kctf_printer *p, int err)
{
	bool is_full = p->valid_len >= p->text.size && (p->text.size || p->format.stop_when_full);

	if (!err && p->format.may_sleep && kctf_yield())
		err = -EINTR;
	if (!err && !is_full && (p->depth || kctf_out_of_work(&p->ctx)))
		err = -E2BIG;
	return kctf_text_finish(&p->text, err);
}

/* Uses @item up. If it has to stop early, it leaves frames open. */
int kctf_print_root(struct kctf_printer *p, struct kctf_item *item)
{
	s64 size = __kctf_type_size(&p->ctx, item->type);
	u8 first;

	if (size < 0)
		return size;
	if (size && kctf_fetch(p->target, &first, item->address, 1))
		return -EFAULT;
	p->root = item->type;
	start_item(p, item);
	while (p->depth && !kctf_print_must_stop(&p->ctx, &p->text)) {
		p->valid_len = p->text.len;
		if (p->format.stop_when_full && p->text.len >= p->text.size)
			break;
		print_next_part(p, item);
	}
	return 0;
}

/* As kctf_print(), for what may be a bit-field or have a name. Uses @item up. */
int kctf_print_item(const struct kctf_target *target, struct kctf_item *item,
		    const struct kctf_format *format, struct kctf_reading *reading, char *buffer,
		    size_t size)
{
	struct kctf_printer p;

	kctf_start_printer(&p, format, buffer, size);
	p.target = target;
	p.reading = reading;
	p.ctx.view = item->type.dict;
	if (!item->is_bitfield)
		item->scalar = kctf_scalar_of(&p.ctx, item->type);
	return kctf_finish_printer(&p, kctf_print_root(&p, item));
}
