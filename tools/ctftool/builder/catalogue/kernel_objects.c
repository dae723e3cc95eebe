// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists vmlinux's variables from its symbols, with their initial bytes from its image. */

#include <elf.h>

#include "objects.h"

static struct address_range moved(struct address_range range, u64 distance)
{
	return (struct address_range) { range.start + distance, range.end + distance };
}

static bool is_in_image(const struct object *object, const struct loaded_image *image)
{
	if (image->has_run)
		return object->storage == STORED_CONSTANT || object->storage == STORED_WRITABLE;
	return object->storage != STORED_ZEROED;
}

void objects_of_kernel(struct objects *objects, const struct linked_symbols *symbols,
		       const struct loaded_image *image, const struct target *target)
{
	struct address_range constant = linked_range(symbols, "__start_rodata", "__end_rodata");
	struct address_range sealed = linked_range(symbols, "__start_ro_after_init", "__end_ro_after_init");
	struct address_range zeroed = linked_range(symbols, "__bss_start", "__bss_stop");
	u32 i, next = 0, count = symbols->all->len;
	u64 start = image->address, size = image->bytes ? image->bytes->len : 0;

	*objects = (struct objects) {
		g_array_new(FALSE, FALSE, sizeof(struct object)),
		.is_big_endian = target->byte_order == ELFDATA2MSB,
	};
	objects->whole = (struct address_range) {
		start, start + linked_at(symbols, count - 1)->address - symbols->start
	};
	objects->code = moved(linked_range(symbols, "_stext", "_etext"), start - symbols->start);
	objects->mixed = moved(linked_range(symbols, "__init_begin", "__init_end"), start - symbols->start);

	for (i = 0; i < count; i++) {
		const struct linked_symbol *symbol = linked_at(symbols, i);
		u64 offset = symbol->address - symbols->start;
		struct object object = {
			symbol->name, start + offset, symbol->size, .storage = STORED_WRITABLE,
			.is_sized = symbol->size, .is_global = symbol->flags & KCTF_KSYM_GLOBAL,
		};

		while (next < count && linked_at(symbols, next)->address == symbol->address)
			next++;
		if (!object.is_sized && next < count)
			object.room = linked_at(symbols, next)->address - symbol->address;
		if (symbol->flags & KCTF_KSYM_CODE)
			object.storage = STORED_IN_CODE;
		else if (symbol->flags & KCTF_KSYM_PERCPU)
			object.storage = STORED_PERCPU;
		else if (symbol->flags & KCTF_KSYM_FREED)
			object.storage = STORED_FOR_INIT;
		else if (is_within(zeroed, symbol->address))
			object.storage = STORED_ZEROED;
		else if (is_within(constant, symbol->address) && !is_within(sealed, symbol->address))
			object.storage = STORED_CONSTANT;
		object.has_changed = image->has_run && object.storage != STORED_CONSTANT;
		if (is_in_image(&object, image) && offset < size && object.room <= size - offset)
			object.initial = image->bytes->data + offset;
		g_array_append_val(objects->all, object);
	}
}

void objects_free(struct objects *objects)
{
	g_array_unref(objects->all);
	g_clear_pointer(&objects->bytes, g_byte_array_unref);
	g_clear_pointer(&objects->names, g_string_chunk_free);
}

/* Return: how many of an array's elements there are, up to the last one that is not zero. */
u32 count_filled(const struct object *object, u64 element_size, u32 length)
{
	if (!object->initial || (element_size && length > object->room / element_size))
		return 0;
	while (length && !memchr_inv(object->initial + (length - 1) * element_size, 0, element_size))
		length--;
	return length;
}
