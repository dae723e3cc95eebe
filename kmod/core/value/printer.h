/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the parts of the value printer share. print_value.c goes through structs and arrays,
 * print_scalar.c prints what they hold, and readable.c knows the kernel's own conventions.
 */
#ifndef KCTF_PRINTER_H
#define KCTF_PRINTER_H

#include "value.h"

/* A struct, union or array that is being printed. */
struct kctf_frame {
	u64 address;
	u32 id;
	u32 next : 30;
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

/* print_scalar.c */
int kctf_printer_fetch(struct kctf_printer *p, void *buffer, u64 address, size_t size);
bool kctf_is_text(const struct kctf_printer *p, struct kctf_type element);
void kctf_print_string(struct kctf_printer *p, u64 address, u64 limit, bool is_users);
void kctf_print_address(struct kctf_printer *p, u64 address);
void kctf_print_scalar(struct kctf_printer *p, const struct kctf_item *item, u64 value);
void kctf_print_hex(struct kctf_printer *p, u64 address, size_t size);

/* readable.c */
bool kctf_print_readable_number(struct kctf_printer *p, const struct kctf_item *item, u64 *value);
bool kctf_print_error_pointer(struct kctf_printer *p, const struct kctf_item *item, u64 value);
bool kctf_print_readable_struct(struct kctf_printer *p, const struct kctf_item *item);

/* print_value.c */
void kctf_start_printer(struct kctf_printer *p, const struct kctf_format *format, char *buffer,
			size_t size);
int kctf_print_root(struct kctf_printer *p, struct kctf_item *item);
int kctf_finish_printer(struct kctf_printer *p, int err);

#endif /* KCTF_PRINTER_H */
