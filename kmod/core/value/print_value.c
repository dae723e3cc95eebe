// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints values from kernel memory, as a debugger would. */

#include <linux/mm.h>

#include "value.h"
#include "core/types/members.h"
#include "core/print/print.h"

#define MAX_DEPTH		12
#define DEFAULT_ELEMENTS	200
#define FAULT			"<fault>"

/* Work, besides that of the text: to hash a pointer, and to find a symbol of vmlinux. */
#define HASH_WORK		24
#define SYMBOL_WORK		200
/* To step to a member or element; more for an element; and more again if it has no record. */
#define PART_WORK		10
#define ELEMENT_WORK		4
#define DERIVED_WORK		24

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
	struct kctf_type root;	/* in a metered view */
	unsigned int depth;
	unsigned int sound_len;	/* of the text, when there was last work left */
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

/* Not through a typedef: u8 is a number, even though it is an unsigned char. */
static bool is_text(struct kctf_type element)
{
	while (kctf_type_kind(element) > KCTF_TYPEDEF)
		kctf_type_target(element, &element);
	return kctf_type_kind(element) == KCTF_INTEGER && kctf_type_encoding(element) & KCTF_CHAR;
}

static int peek(const struct kctf_dict *dict, void *buffer, u64 address, size_t size)
{
	int err = kctf_peek(buffer, address, size);

	kctf_dict_charge(dict, KCTF_PEEK_WORK + size / 3 + (err ? KCTF_FAULT_WORK : 0));
	return err;
}

static int load(const struct item *item, u64 *value)
{
	int err = kctf_scalar_load(item->scalar, item->address, value);

	kctf_dict_charge(item->type.dict, 2 * KCTF_PEEK_WORK + (err ? KCTF_FAULT_WORK : 0));
	return err;
}

static void print_string(struct printer *p, u64 address, u64 limit)
{
	const char *ending = "\"";
	u64 len;
	u8 c;

	kctf_text_char(&p->text, '"');
	for (len = 0; len < limit && !kctf_print_must_stop(&p->text, p->root.dict); len++) {
		p->sound_len = p->text.len;
		kctf_dict_charge(p->root.dict, 1);
		if (peek(p->root.dict, &c, address + len, 1)) {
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

/* The kernel goes through all of a module's symbols to find one. */
static u32 module_search_work(char *symbol, bool is_cut_short)
{
	char *module = strchr(symbol, '[');
	u32 work;

	if (is_cut_short || !module)
		return is_cut_short ? kctf_module_symtab_size(NULL) : 0;
	symbol[strlen(symbol) - 1] = '\0';
	work = kctf_module_symtab_size(module + 1);
	strcat(symbol, "]");
	return work;
}

/* Which module has an address is known only after the search, so this assumes the largest. */
static bool can_afford_symbol(const struct printer *p, const void *pointer)
{
	return virt_addr_valid(pointer) || kctf_work_left(p->root.dict) >= kctf_module_symtab_size(NULL);
}

/* Return: false if no symbol covers @pointer, since %pS would then give it away. */
static noinline_for_stack bool print_symbol(struct printer *p, const void *pointer)
{
	char symbol[160], *offset;
	int len = snprintf(symbol, sizeof(symbol), "%pS", pointer);

	kctf_dict_charge(p->root.dict, SYMBOL_WORK + module_search_work(symbol, len >= sizeof(symbol)));
	if (isdigit(*symbol) || !IS_ENABLED(CONFIG_KALLSYMS))
		return false;
	offset = strstr(symbol, "+0x0/") ?: strchrnul(symbol, '/');
	*offset = '\0';
	kctf_text_add(&p->text, symbol);
	return true;
}

/*
 * CTF does not record __iomem, and reading a device's register can have effects.
 * So a pointer that was not asked for by name is not followed to where ioremap() maps.
 */
static bool may_follow(const struct printer *p, const void *pointer)
{
	char first;

	return !(p->depth && is_vmalloc_addr(pointer)) &&
	       !peek(p->root.dict, &first, (unsigned long)pointer, 1);
}

static void print_address(struct printer *p, const void *pointer)
{
	if (p->format.raw_pointers)
		kctf_text_format(&p->text, "%0*lx", (int)(2 * sizeof(long)), (unsigned long)pointer);
	else
		kctf_text_format(&p->text, "%p", pointer);
}

static void print_function(struct printer *p, const void *pointer)
{
	if (!can_afford_symbol(p, pointer)) {
		print_address(p, pointer);
		kctf_text_add(&p->text, "<unresolved>");
	} else if (!print_symbol(p, pointer)) {
		print_address(p, pointer);
	}
}

static void print_pointer(struct printer *p, struct kctf_type type, u64 value)
{
	const void *pointer = (const void *)(unsigned long)value;
	struct kctf_type target;

	kctf_type_target(type, &target);
	kctf_dict_charge(type.dict, pointer ? HASH_WORK : 0);
	if (!pointer)
		kctf_text_add(&p->text, "NULL");
	else if (is_text(target) && may_follow(p, pointer))
		print_string(p, value, U64_MAX);
	else if (kctf_function_arity(target, NULL) >= 0)
		print_function(p, pointer);
	else
		print_address(p, pointer);
}

static noinline_for_stack void print_scalar(struct printer *p, struct kctf_type type, u64 value)
{
	int encoding = kctf_type_encoding(type);

	type = kctf_type_resolve(type);
	if (kctf_type_kind(type) == KCTF_POINTER)
		print_pointer(p, type, value);
	else if (encoding == KCTF_BOOL && value <= 1)
		kctf_text_add(&p->text, value ? "true" : "false");
	else if (kctf_type_kind(type) != KCTF_ENUM || !kctf_print_enum_value(&p->text, type, value))
		kctf_text_value(&p->text, value, encoding & KCTF_SIGNED);
}

/* For floats, which the kernel cannot format, integers over 64 bits, and opaque unions. */
static void print_hex(struct printer *p, u64 address, size_t size)
{
	u8 bytes[32];
	size_t i;

	if (size > sizeof(bytes) || peek(p->root.dict, bytes, address, size)) {
		kctf_text_add(&p->text, size > sizeof(bytes) ? "<unknown>" : FAULT);
		return;
	}
	kctf_text_add(&p->text, "0x");
	for (i = 0; i < size; i++)
		kctf_text_hex_byte(&p->text, bytes[KCTF_BIG_ENDIAN ? i : size - 1 - i]);
}

/* Arrays of unsigned char hold addresses and keys as often as they hold names. */
static bool looks_like_string(const struct item *item, s64 length)
{
	struct kctf_type element;
	s64 at;
	u8 c;

	kctf_type_target(kctf_type_resolve(item->type), &element);
	if (!is_text(element))
		return false;
	if (!strcmp(kctf_type_name(kctf_type_resolve(element)), "char"))
		return true;
	for (at = 0; at < min_t(s64, length, DEFAULT_ELEMENTS); at++) {
		if (peek(element.dict, &c, item->address + at, 1) || (c && (c < ' ' || c > '~')))
			return false;
		if (!c)
			return at > 1;
	}
	return false;
}

/* Prints @item, or only opens it if it has parts. */
static noinline_for_stack void start_item(struct printer *p, const struct item *item)
{
	struct kctf_type type = kctf_type_resolve(item->type);
	enum kctf_kind kind = kctf_type_kind(type);
	s64 length = kctf_array_length(type), size = kctf_type_size(type);
	u64 value;

	if (item->scalar.bits) {
		if (load(item, &value))
			kctf_text_add(&p->text, FAULT);
		else
			print_scalar(p, type, value);
	} else if (size < 0 || item->is_bitfield) {
		kctf_text_add(&p->text, "<unknown>");
	} else if ((kind != KCTF_STRUCT && kind != KCTF_UNION && kind != KCTF_ARRAY) ||
		   kctf_type_is_opaque_union(type)) {
		print_hex(p, item->address, size);
	} else if (length > 0 && looks_like_string(item, length)) {
		print_string(p, item->address, length);
	} else if (p->depth == p->format.max_depth) {
		kctf_text_add(&p->text, "{...}");
	} else {
		kctf_text_char(&p->text, '{');
		p->frames[p->depth++] = (struct frame) { item->address, type.id };
	}
}

/* The dimensions that a query put on the root have no IDs for a frame to hold. */
static struct kctf_type type_of_top(const struct printer *p)
{
	struct kctf_type type = p->root;
	unsigned int level;

	if (p->depth > type.rank)
		return kctf_type_of(type.dict, p->frames[p->depth - 1].id);
	for (level = 1; level < p->depth; level++)
		kctf_type_target(type, &type);
	return type;
}

/* Return: false if the innermost frame has no more parts. An element has no name. */
static noinline_for_stack bool take_part(struct printer *p, struct item *item)
{
	struct frame *frame = &p->frames[p->depth - 1];
	struct kctf_type whole = type_of_top(p);
	struct kctf_cursor at = { whole.id, frame->next };
	struct kctf_placement placement;
	u64 length;

	*item = (struct item) { .type = whole, .address = frame->address };
	kctf_dict_charge(whole.dict, PART_WORK + (kctf_type_is_derived(&whole) ? DERIVED_WORK : 0));
	if (kctf_type_enter_array(&item->type, &length)) {
		kctf_dict_charge(whole.dict, ELEMENT_WORK);
		item->type = kctf_type_resolve(item->type);
		item->address += frame->next * (u64)kctf_type_size(item->type);
		item->scalar = kctf_scalar_of(item->type);
		return frame->next++ < length;
	}
	if (frame->next++ == kctf_field_count(whole.dict, whole.id))
		return false;

	placement = kctf_field_place(whole.dict, at);
	item->type = kctf_type_of(whole.dict, kctf_id_resolve(whole.dict, placement.type));
	item->name = kctf_field_name(whole.dict, at);
	item->address += placement.bit_offset / 8;
	item->scalar = kctf_scalar_of(item->type);
	item->is_bitfield = placement.is_bitfield || placement.bit_offset % 8;
	if (item->is_bitfield) {
		item->scalar.bit_offset = placement.bit_offset % 8;
		item->scalar.bits = item->scalar.bits && placement.bits <= 64 ? placement.bits : 0;
	}
	return true;
}

static noinline_for_stack bool is_zero(const struct item *item)
{
	s64 size = kctf_type_size(item->type), at;
	u64 value;
	u8 chunk[64];

	if (item->scalar.bits)
		return !load(item, &value) && !value;
	for (at = 0; at < size; at += sizeof(chunk)) {
		size_t len = min_t(s64, size - at, sizeof(chunk));

		if (kctf_dict_is_spent(item->type.dict) ||
		    peek(item->type.dict, chunk, item->address + at, len) || memchr_inv(chunk, 0, len))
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
	if (p->format.skip_zeros && is_zero(item))
		return;

	separate_part(p, frame);
	if (item->name && *item->name) {
		kctf_text_char(&p->text, '.');
		kctf_text_name(&p->text, item->name);
		kctf_text_add(&p->text, " = ");
	} else if (!item->name && p->format.skip_zeros) {
		kctf_dict_charge(p->root.dict, PART_WORK);
		kctf_text_format(&p->text, "[%u] = ", frame->next - 1);
	}
	start_item(p, item);
}

static void start_printer(struct printer *p, const struct kctf_type *root,
			  const struct kctf_format *format, char *buffer, size_t size)
{
	p->text = kctf_text_for(buffer, size);
	p->format = format ? *format : (struct kctf_format) {};
	if (!p->format.max_depth || p->format.max_depth > MAX_DEPTH)
		p->format.max_depth = MAX_DEPTH;
	if (!p->format.max_elements)
		p->format.max_elements = DEFAULT_ELEMENTS;
	p->root = *root;
	p->depth = 0;
	p->sound_len = 0;
}

/*
 * The step in which the work runs out may write nonsense. But if the bytes
 * before that step fill the buffer, only the measuring of the rest is lost.
 */
static int finish_printer(struct printer *p)
{
	bool is_full = p->text.size && p->sound_len >= p->text.size;
	bool is_unfinished = p->depth || kctf_work_left(p->root.dict) < 0;

	return kctf_text_finish(&p->text, is_unfinished && !is_full ? -E2BIG : 0);
}

int kctf_print_scalar(struct kctf_type type, u64 value, const struct kctf_format *format,
		      char *buffer, size_t size)
{
	struct kctf_meter meter;
	struct printer p;

	type.dict = kctf_meter_start(&meter, type.dict);
	start_printer(&p, &type, format, buffer, size);
	print_scalar(&p, type, value);
	return finish_printer(&p);
}

static noinline_for_stack int print_whole(const struct kctf_type *type, const void *address,
					  const struct kctf_format *format, char *buffer, size_t size)
{
	struct item item = { *type, (unsigned long)address, .scalar = kctf_scalar_of(*type) };
	s64 type_size = kctf_type_size(*type);
	struct printer p;
	u8 first;

	start_printer(&p, type, format, buffer, size);
	if (type_size < 0 || (type_size && kctf_peek(&first, item.address, 1)))
		return kctf_text_finish(&p.text, type_size < 0 ? type_size : -EFAULT);
	start_item(&p, &item);
	while (p.depth && !kctf_print_must_stop(&p.text, p.root.dict)) {
		p.sound_len = p.text.len;
		if (p.format.stop_when_full && p.text.len >= size)
			return kctf_text_finish(&p.text, 0);
		print_next_part(&p, &item);
	}
	return finish_printer(&p);
}

int kctf_print(struct kctf_type type, const void *address, const struct kctf_format *format,
	       char *buffer, size_t size)
{
	struct kctf_meter meter;

	type.dict = kctf_meter_start(&meter, type.dict);
	return print_whole(&type, address, format, buffer, size);
}
EXPORT_SYMBOL_GPL(kctf_print);
