// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Prints a value from memory, as a debugger would. Structs and arrays are walked with a small
 * stack of frames, since this must not recurse.
 */

#include "value.h"

#define MAX_DEPTH		12
#define DEFAULT_ELEMENTS	200
#define FAULT			"<fault>"

/* The work of each of these, besides that of its text: */
#define POINTER_WORK		24	/* hashing a pointer, as %p does */
#define PART_WORK		10	/* stepping to a member or an element */
#define ELEMENT_WORK		4	/* more, for an element */
#define SYNTHETIC_WORK		24	/* more again, in an array that a query made */

/* A struct, union or array that is being printed. */
struct frame {
	u64 address;
	u32 id;
	u32 next : 31;
	u32 has_output : 1;
};

struct printer {
	struct kctf_text text;
	struct kctf_format format;
	const struct kctf_context *ctx;
	struct kctf_type root;
	unsigned int depth;
	unsigned int valid_len;	/* of the text at the last moment when there was work left */
	struct frame frames[MAX_DEPTH];
};

/* Something to print. */
struct item {
	struct kctf_type type;
	u64 address;
	const char *name;
	struct kctf_scalar scalar;
	bool is_bitfield;
};

/* Looks through qualifiers, but not typedefs: u8 is a number, though it is an unsigned char. */
static bool is_text(const struct printer *p, struct kctf_type element)
{
	while (kctf_is_qualifier(__kctf_type_kind(p->ctx, element)))
		__kctf_type_target(p->ctx, element, &element);
	return __kctf_type_kind(p->ctx, element) == KCTF_INTEGER &&
	       __kctf_type_encoding(p->ctx, element) & KCTF_CHAR;
}

static int read_bytes(const struct printer *p, void *buffer, u64 address, size_t size)
{
	int err = kctf_read_memory(buffer, address, size);

	kctf_charge(p->ctx,
		    KCTF_READ_WORK + size / KCTF_BYTES_PER_UNIT + (err ? KCTF_FAULT_WORK : 0));
	return err;
}

static int read_scalar(const struct printer *p, const struct item *item, u64 *value)
{
	int err = kctf_scalar_load(item->scalar, item->address, value);

	kctf_charge(p->ctx, 2 * KCTF_READ_WORK + (err ? KCTF_FAULT_WORK : 0));
	return err;
}

static void print_string(struct printer *p, u64 address, u64 limit)
{
	const char *ending = "\"";
	u64 len;
	u8 c;

	kctf_text_char(&p->text, '"');
	for (len = 0; len < limit && !kctf_print_must_stop(p->ctx, &p->text); len++) {
		p->valid_len = p->text.len;
		kctf_charge(p->ctx, 1);
		if (read_bytes(p, &c, address + len, 1)) {
			ending = "\"" FAULT;
			break;
		}
		if (!c)
			break;
		if (len == p->format.max_elements) {
			ending = "\"...";
			break;
		}
		if (c == '"' || c == '\\' || c == '\n')
			kctf_text_format(&p->text, "\\%c", c == '\n' ? 'n' : c);
		else if (c < ' ' || c > '~')
			kctf_text_format(&p->text, "\\%03o", c);
		else
			kctf_text_char(&p->text, c);
	}
	kctf_text_add(&p->text, ending);
}

/*
 * CTF does not record __iomem, and reading a device's register can have effects. So a pointer
 * that may lead to one is followed only if it is the very value that was asked for.
 */
static bool may_follow(const struct printer *p, u64 address)
{
	char first;

	return !(p->depth && kctf_hook_may_be_device(address)) &&
	       !read_bytes(p, &first, address, 1);
}

static void print_pointer(struct printer *p, struct kctf_type type, u64 address)
{
	struct kctf_type target;

	__kctf_type_target(p->ctx, type, &target);
	kctf_charge(p->ctx, address ? POINTER_WORK : 0);
	if (!address)
		kctf_text_add(&p->text, "NULL");
	else if (is_text(p, target) && may_follow(p, address))
		print_string(p, address, U64_MAX);
	else if (__kctf_function_arity(p->ctx, target, NULL) >= 0)
		kctf_hook_print_function(p->ctx->meter, &p->text, address, p->format.raw_pointers);
	else
		kctf_hook_print_address(&p->text, address, p->format.raw_pointers);
}

static noinline_for_stack void print_scalar(struct printer *p, struct kctf_type type, u64 value)
{
	int encoding = __kctf_type_encoding(p->ctx, type);

	type = __kctf_type_resolve(p->ctx, type);
	if (__kctf_type_kind(p->ctx, type) == KCTF_POINTER)
		print_pointer(p, type, value);
	else if (encoding == KCTF_BOOL && value <= 1)
		kctf_text_add(&p->text, value ? "true" : "false");
	else if (__kctf_type_kind(p->ctx, type) != KCTF_ENUM ||
		 !kctf_print_enum_value(p->ctx, &p->text, type, value))
		kctf_text_value(&p->text, value, encoding & KCTF_SIGNED);
}

/* For floats, which the kernel cannot format, integers over 64 bits, and opaque unions. */
static void print_hex(struct printer *p, u64 address, size_t size)
{
	u8 bytes[32];
	size_t i;

	if (size > sizeof(bytes) || read_bytes(p, bytes, address, size)) {
		kctf_text_add(&p->text, size > sizeof(bytes) ? "<unknown>" : FAULT);
		return;
	}
	kctf_text_add(&p->text, "0x");
	for (i = 0; i < size; i++)
		kctf_text_hex_byte(&p->text, bytes[KCTF_BIG_ENDIAN ? i : size - 1 - i]);
}

/* Arrays of unsigned char hold addresses and keys as often as they hold names. */
static bool looks_like_string(const struct printer *p, const struct item *item, s64 length)
{
	struct kctf_type element;
	s64 at;
	u8 c;

	__kctf_type_target(p->ctx, __kctf_type_resolve(p->ctx, item->type), &element);
	if (!is_text(p, element))
		return false;
	if (!strcmp(kctf_id_name(p->ctx, kctf_id_resolve(p->ctx, element.id)), "char"))
		return true;
	for (at = 0; at < min_t(s64, length, DEFAULT_ELEMENTS); at++) {
		if (read_bytes(p, &c, item->address + at, 1) || (c && (c < ' ' || c > '~')))
			return false;
		if (!c)
			return at > 1;
	}
	return false;
}

/* Prints @item, or only opens it if it has parts. */
static noinline_for_stack void start_item(struct printer *p, const struct item *item)
{
	struct kctf_type type = __kctf_type_resolve(p->ctx, item->type);
	enum kctf_kind kind = __kctf_type_kind(p->ctx, type);
	s64 length = __kctf_array_length(p->ctx, type), size = __kctf_type_size(p->ctx, type);
	u64 value;

	if (item->scalar.bits) {
		if (read_scalar(p, item, &value))
			kctf_text_add(&p->text, FAULT);
		else
			print_scalar(p, type, value);
	} else if (size < 0 || item->is_bitfield) {
		kctf_text_add(&p->text, "<unknown>");
	} else if ((kind != KCTF_STRUCT && kind != KCTF_UNION && kind != KCTF_ARRAY) ||
		   kctf_type_is_opaque_union(p->ctx, type)) {
		print_hex(p, item->address, size);
	} else if (length > 0 && looks_like_string(p, item, length)) {
		print_string(p, item->address, length);
	} else if (p->depth == p->format.max_depth) {
		kctf_text_add(&p->text, "{...}");
	} else {
		kctf_text_char(&p->text, '{');
		p->frames[p->depth++] = (struct frame) { item->address, type.id };
	}
}

/*
 * Return: the type of the innermost frame. The arrays that a query put around the root have no
 * IDs for a frame to hold, so their types are worked out from the root again.
 */
static struct kctf_type type_of_top(const struct printer *p)
{
	struct kctf_type type = p->root;
	unsigned int level;

	if (p->depth > type.rank)
		return kctf_type_of(p->ctx, p->frames[p->depth - 1].id);
	for (level = 1; level < p->depth; level++)
		__kctf_type_target(p->ctx, type, &type);
	return type;
}

/* Gives the innermost frame's next member, or element, which has no name. Return: false if none. */
static noinline_for_stack bool take_part(struct printer *p, struct item *item)
{
	struct frame *frame = &p->frames[p->depth - 1];
	struct kctf_type whole = type_of_top(p);
	struct kctf_cursor at = { whole.id, frame->next };
	struct kctf_placement placement;
	u64 length;

	*item = (struct item) { .type = whole, .address = frame->address };
	kctf_charge(p->ctx, PART_WORK + (kctf_type_is_synthetic(&whole) ? SYNTHETIC_WORK : 0));
	if (kctf_type_enter_array(p->ctx, &item->type, &length)) {
		kctf_charge(p->ctx, ELEMENT_WORK);
		item->type = __kctf_type_resolve(p->ctx, item->type);
		item->address += frame->next * (u64)__kctf_type_size(p->ctx, item->type);
		item->scalar = kctf_scalar_of(p->ctx, item->type);
		return frame->next++ < length;
	}
	if (frame->next++ == kctf_id_count(p->ctx, whole.id))
		return false;

	placement = kctf_member_placement(p->ctx, at);
	item->type = kctf_type_of(p->ctx, kctf_id_resolve(p->ctx, placement.type));
	item->name = kctf_member_name(p->ctx, at);
	item->address += placement.bit_offset / 8;
	item->scalar = kctf_scalar_of(p->ctx, item->type);
	item->is_bitfield = placement.is_bitfield || placement.bit_offset % 8;
	if (item->is_bitfield) {
		item->scalar.bit_offset = placement.bit_offset % 8;
		item->scalar.bits = item->scalar.bits && placement.bits <= 64 ? placement.bits : 0;
	}
	return true;
}

static noinline_for_stack bool is_zero(const struct printer *p, const struct item *item)
{
	s64 size = __kctf_type_size(p->ctx, item->type), at;
	u64 value;
	u8 chunk[64];

	if (item->scalar.bits)
		return !read_scalar(p, item, &value) && !value;
	for (at = 0; at < size; at += sizeof(chunk)) {
		size_t len = min_t(s64, size - at, sizeof(chunk));

		if (kctf_must_stop(p->ctx) ||
		    read_bytes(p, chunk, item->address + at, len) || memchr_inv(chunk, 0, len))
			return false;
	}
	return size >= 0;
}

static void start_line(struct printer *p, unsigned int depth)
{
	if (!p->format.indent)
		return;
	kctf_text_char(&p->text, '\n');
	while (depth--)
		kctf_text_char(&p->text, '\t');
}

static void separate_part(struct printer *p, struct frame *frame)
{
	if (frame->has_output)
		kctf_text_add(&p->text, p->format.indent ? "," : ", ");
	frame->has_output = true;
	start_line(p, p->depth);
}

static void close_frame(struct printer *p)
{
	if (p->frames[--p->depth].has_output)
		start_line(p, p->depth);
	kctf_text_char(&p->text, '}');
}

static void print_next_part(struct printer *p, struct item *item)
{
	struct frame *frame = &p->frames[p->depth - 1];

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
		kctf_charge(p->ctx, PART_WORK);
		kctf_text_format(&p->text, "[%u] = ", frame->next - 1);
	}
	start_item(p, item);
}

static void start_printer(struct printer *p, const struct kctf_context *ctx,
			  const struct kctf_format *format, char *buffer, size_t size)
{
	p->ctx = ctx;
	p->text = kctf_text_for(buffer, size);
	p->format = format ? *format : (struct kctf_format) {};
	if (!p->format.max_depth || p->format.max_depth > MAX_DEPTH)
		p->format.max_depth = MAX_DEPTH;
	if (!p->format.max_elements)
		p->format.max_elements = DEFAULT_ELEMENTS;
	p->depth = 0;
	p->valid_len = 0;
}

/*
 * The step in which the work runs out may write nonsense. But if the text before that step
 * fills the buffer, the caller has all that it has room for, and only the full length is lost.
 */
static int finish_printer(struct printer *p)
{
	bool is_full = p->text.size && p->valid_len >= p->text.size;
	bool is_unfinished = p->depth || kctf_out_of_work(p->ctx);

	return kctf_text_finish(&p->text, is_unfinished && !is_full ? -E2BIG : 0);
}

/* As kctf_print(), for an integer, enum or pointer that has already been read. */
int kctf_print_scalar(struct kctf_type type, u64 value, const struct kctf_format *format,
		      char *buffer, size_t size)
{
	struct printer p;

	start_printer(&p, KCTF_CONTEXT(type.dict), format, buffer, size);
	print_scalar(&p, type, value);
	return finish_printer(&p);
}

static noinline_for_stack int print_root(struct printer *p, u64 address)
{
	struct item item = { p->root, address, .scalar = kctf_scalar_of(p->ctx, p->root) };
	s64 size = __kctf_type_size(p->ctx, p->root);
	u8 first;

	if (size < 0 || (size && kctf_read_memory(&first, address, 1)))
		return kctf_text_finish(&p->text, size < 0 ? size : -EFAULT);
	start_item(p, &item);
	while (p->depth && !kctf_print_must_stop(p->ctx, &p->text)) {
		p->valid_len = p->text.len;
		if (p->format.stop_when_full && p->text.len >= p->text.size)
			return kctf_text_finish(&p->text, 0);
		print_next_part(p, &item);
	}
	return finish_printer(p);
}

int kctf_print(struct kctf_type type, const void *address, const struct kctf_format *format,
	       char *buffer, size_t size)
{
	struct printer p;

	start_printer(&p, KCTF_CONTEXT(type.dict), format, buffer, size);
	p.root = type;
	return print_root(&p, (unsigned long)address);
}
EXPORT_SYMBOL_GPL(kctf_print);
