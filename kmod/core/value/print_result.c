// SPDX-License-Identifier: GPL-2.0-or-later
/* Prints what an accessor reads: one value, or the fields of one. */

#include "printer.h"

/* For a result that is a number. If it has no place in memory, @item's address is its value. */
static int print_read_value(struct kctf_printer *p, const struct kctf_accessor *accessor,
			    const struct kctf_item *item)
{
	u64 value = kctf_narrow(item->scalar, item->address);
	u8 first;

	if (accessor->result.is_place &&
	    kctf_scalar_load(p->target, NULL, item->scalar, item->address, &value))
		return -EFAULT;
	if (accessor->is_user_string && value) {
		if (p->target->read_user(p->target, &first, value))
			return -EFAULT;
		kctf_print_string(p, value, U64_MAX, KCTF_FORM_USER_STRING);
	} else if (accessor->is_user_string ||
		   (accessor->result.is_address && p->format.readable)) {
		/* Whoever asks for &init_task does not want to hear "init_task". */
		kctf_print_address(p, value);
	} else {
		kctf_print_scalar(p, item, value);
	}
	return 0;
}

/* Adds nothing to the text if it fails. */
static noinline_for_stack int print_result(struct kctf_printer *p,
					   const struct kctf_accessor *accessor, u64 root)
{
	const struct kctf_operand *result = &accessor->result;
	struct kctf_item item = {
		.type = result->type,
		.name = result->name,
		.holder = result->holder,
		.scalar = result->scalar,
		.is_bitfield = result->is_bitfield,
	};

	p->ctx.view = result->type.dict;
	if (kctf_run_hops(accessor, root, &item.address))
		return -EFAULT;
	return result->scalar.bits ? print_read_value(p, accessor, &item) : kctf_print_root(p, &item);
}

static int print_fields(struct kctf_printer *p, const struct kctf_accessor *whole, u64 root)
{
	const struct kctf_accessor *field;

	if (kctf_run_hops(whole, root, &root))
		return -EFAULT;
	p->format.indent = false;
	for (field = whole->fields; field; field = field->next_field) {
		int err;

		kctf_text_add(&p->text, field == whole->fields ? "{." : ", .");
		kctf_text_add(&p->text, field->label);
		kctf_text_add(&p->text, " = ");
		kctf_charge(&p->ctx, (field->nr_hops + 1) * (KCTF_READ_WORK + KCTF_CHECK_WORK));
		err = print_result(p, field, root);
		if (err) {
			kctf_charge(&p->ctx, KCTF_FAULT_WORK);
			kctf_text_add(&p->text, err == -EFAULT ? KCTF_FAULT : "<unknown>");
		}
		/* Either of these means that the printer has had to stop. */
		if (p->depth || kctf_print_must_stop(&p->ctx, &p->text))
			return 0;
		p->valid_len = p->text.len;
	}
	kctf_text_char(&p->text, '}');
	return 0;
}

int kctf_print_result(const struct kctf_accessor *accessor, u64 root,
		      const struct kctf_format *format, struct kctf_reading *reading, char *buffer,
		      size_t size)
{
	struct kctf_printer p;
	int err;

	kctf_start_printer(&p, format, buffer, size);
	p.target = accessor->target;
	p.reading = reading;
	if (accessor->next)
		err = -EINVAL;
	else if (accessor->fields)
		err = print_fields(&p, accessor, root);
	else
		err = print_result(&p, accessor, root);
	return kctf_finish_printer(&p, kctf_accessor_is_stale(accessor) ? -ESTALE : err);
}

int kctf_read_text(const struct kctf_accessor *accessor, u64 root,
		   const struct kctf_format *format, char *buffer, size_t size)
{
	return kctf_print_result(accessor, root, format, NULL, buffer, size);
}
EXPORT_SYMBOL_GPL(kctf_read_text);
