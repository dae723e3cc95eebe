/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the parts of the value printer share. print_value.c goes through structs and arrays,
 * print_scalar.c and print_bytes.c print what they hold, and readable.c knows the kernel's own
 * conventions.
 */
#ifndef KCTF_PRINTER_H
#define KCTF_PRINTER_H

#include "value.h"

/* A struct, union or array that is being printed. */
struct kctf_frame {
	u64 address;
	u32 id;
	u32 next : 29;
	u32 is_anonymous : 1;	/* so its members count as those of the frame before */
	u32 has_output : 1;
	u32 is_on_one_line : 1;
};

struct kctf_printer {
	struct kctf_text text;
	struct kctf_format format;
	const struct kctf_target *target;
	struct kctf_reading *reading;	/* may be NULL */
	struct kctf_context ctx;
	struct kctf_meter meter;
	struct kctf_type root;
	unsigned int depth;
	unsigned int valid_len;	/* of the text at the last moment when there was work left */
	struct kctf_frame frames[KCTF_MAX_DEPTH];
};

static inline void kctf_note_form(struct kctf_printer *p, enum kctf_form form, u64 value, u64 limit)
{
	if (p->reading)
		*p->reading = (struct kctf_reading) { form, value, limit };
}

/* Return: @value without the bits that extend its sign. */
static inline u64 kctf_bits_of(const struct kctf_item *item, u64 value)
{
	return value & (U64_MAX >> (64 - item->scalar.bits));
}

/* print_scalar.c */
int kctf_printer_fetch(struct kctf_printer *p, void *buffer, u64 address, size_t size);
void kctf_print_address(struct kctf_printer *p, u64 address);
void kctf_print_scalar(struct kctf_printer *p, const struct kctf_item *item, u64 value);
void kctf_print_hex(struct kctf_printer *p, u64 address, size_t size);

/* print_bytes.c */
void kctf_print_string(struct kctf_printer *p, u64 address, u64 limit, enum kctf_form form);
bool kctf_print_bytes_at(struct kctf_printer *p, const struct kctf_item *item, u64 address);
bool kctf_print_byte_array(struct kctf_printer *p, const struct kctf_item *item, u64 length);

/* readable.c */
bool kctf_is_one_of(const struct kctf_context *ctx, const char *name, const char *const *names);
bool kctf_print_readable_number(struct kctf_printer *p, const struct kctf_item *item, u64 *value);
bool kctf_print_error_pointer(struct kctf_printer *p, const struct kctf_item *item, u64 value);
bool kctf_print_readable_struct(struct kctf_printer *p, const struct kctf_item *item);
bool kctf_is_lock_or_link(const struct kctf_context *ctx, u32 id);

/* print_value.c */
void kctf_start_printer(struct kctf_printer *p, const struct kctf_format *format, char *buffer,
			size_t size);
int kctf_print_root(struct kctf_printer *p, struct kctf_item *item);
int kctf_finish_printer(struct kctf_printer *p, int err);

#endif /* KCTF_PRINTER_H */
