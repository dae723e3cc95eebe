// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints the values that have no parts: numbers and pointers. */

#include "printer.h"

/* The work of hashing a pointer, as %p does. */
#define POINTER_WORK 24

int kctf_printer_fetch(struct kctf_printer *p, void *buffer, u64 address, size_t size)
{
	int err = p->target->read(p->target, &p->meter, buffer, address, size);

	kctf_charge(&p->ctx, KCTF_READ_WORK + size / KCTF_BYTES_PER_UNIT + (err ? KCTF_FAULT_WORK : 0));
	return err;
}

/* %p hashes a pointer, and so does not give it away. */
void kctf_print_address(struct kctf_printer *p, u64 address)
{
	if (!address) {
		kctf_note_form(p, KCTF_FORM_NULL, 0, 0);
		kctf_text_add(&p->text, "NULL");
	} else if (p->format.raw_pointers) {
		/* With 0x, it can be pasted into a cast. */
		kctf_text_format(&p->text, "%s%0*llx", p->format.readable ? "0x" : "",
				 2 * p->ctx.view->pointer_size, address);
	} else {
		kctf_text_format(&p->text, "%p", (void *)(unsigned long)address);
	}
}

static void print_pointer(struct kctf_printer *p, const struct kctf_item *item, u64 address)
{
	struct kctf_type type = __kctf_type_resolve(&p->ctx, item->type), target;
	int err = -ENOENT;
	bool is_code;

	/* What lies at such an address is some other object. */
	if (kctf_type_has_mark(&p->ctx, type, KCTF_MARK_PERCPU)) {
		kctf_print_address(p, address);
		return;
	}
	__kctf_type_target(&p->ctx, type, &target);
	kctf_charge(&p->ctx, address ? POINTER_WORK : 0);
	if (address && kctf_print_bytes_at(p, item, address))
		return;
	is_code = address && __kctf_function_arity(&p->ctx, target, NULL) >= 0;
	if (is_code || (address && p->format.readable))
		err = p->target->print_symbol(p->target, &p->meter, &p->text, address, is_code);
	if (err)
		kctf_print_address(p, address);
	if (err == -E2BIG && is_code)
		kctf_text_add(&p->text, "<unresolved>");
}

static void print_number(struct kctf_printer *p, const struct kctf_item *item, u64 value,
			 bool is_signed)
{
	kctf_note_form(p, is_signed ? KCTF_FORM_SIGNED : KCTF_FORM_UNSIGNED, value, 0);
	if (p->format.hex)
		kctf_text_format(&p->text, "0x%llx", kctf_bits_of(item, value));
	else
		kctf_text_value(&p->text, value, is_signed);
}

/* @value is that of @item, which is an integer, enum or pointer. */
void kctf_print_scalar(struct kctf_printer *p, const struct kctf_item *item, u64 value)
{
	struct kctf_type type = __kctf_type_resolve(&p->ctx, item->type);
	enum kctf_kind kind = __kctf_type_kind(&p->ctx, type);
	int encoding = __kctf_type_encoding(&p->ctx, type);

	if (p->format.readable && (kind == KCTF_POINTER ? kctf_print_error_pointer(p, item, value) :
				   kctf_print_readable_number(p, item, &value)))
		return;
	if (kind == KCTF_POINTER) {
		print_pointer(p, item, value);
	} else if (encoding == KCTF_BOOL && value <= 1) {
		kctf_note_form(p, KCTF_FORM_BOOL, value, 0);
		kctf_text_add(&p->text, value ? "true" : "false");
	} else if (kind != KCTF_ENUM || !kctf_print_enum_value(&p->ctx, &p->text, type, value)) {
		print_number(p, item, value, encoding & KCTF_SIGNED);
	}
}

/* For floats, which the kernel cannot format, integers over 64 bits, and opaque unions. */
void kctf_print_hex(struct kctf_printer *p, u64 address, size_t size)
{
	u8 bytes[32];
	size_t i;

	if (size > sizeof(bytes) || kctf_printer_fetch(p, bytes, address, size)) {
		kctf_text_add(&p->text, size > sizeof(bytes) ? "<unknown>" : KCTF_FAULT);
		return;
	}
	kctf_text_add(&p->text, "0x");
	for (i = 0; i < size; i++)
		kctf_text_hex_byte(&p->text, bytes[KCTF_BIG_ENDIAN ? i : size - 1 - i]);
}
