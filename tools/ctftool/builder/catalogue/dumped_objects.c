// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the variables of a module in a dump. Its pointers may lead anywhere in the kernel. */

#include <elf.h>

#include "objects.h"

#define MAX_DATA_SIZE (16U << 20)

static char storage_of(const struct dumped_symbol *symbol)
{
	if (symbol->is_percpu)
		return STORED_PERCPU;
	switch (g_ascii_tolower(symbol->letter)) {
	case 'b':
		return STORED_ZEROED;
	case 'r':
		return STORED_CONSTANT;
	default:
		return STORED_WRITABLE;
	}
}

static bool has_bytes(const struct object *object)
{
	return object->storage == STORED_WRITABLE || object->storage == STORED_CONSTANT;
}

void objects_of_loaded_module(struct objects *objects, const struct dumped_module *module)
{
	u64 total = 0;
	u32 i;

	*objects = (struct objects) {
		g_array_new(FALSE, FALSE, sizeof(struct object)), .whole = KERNELS_HALF,
		.mixed = KERNELS_HALF,
	};
	for (i = 0; i < module->symbols->len; i++) {
		const struct dumped_symbol *symbol =
			&g_array_index(module->symbols, struct dumped_symbol, i);
		struct object object = {
			symbol->name, symbol->address, symbol->size, .storage = storage_of(symbol),
			.sign = symbol->sign, .is_sized = true, .has_changed = true,
			.is_global = ELF64_ST_BIND(symbol->info) != STB_LOCAL,
		};

		if (ELF64_ST_TYPE(symbol->info) != STT_OBJECT)
			continue;
		g_array_append_val(objects->all, object);
		if (has_bytes(&object) && object.room <= MAX_DATA_SIZE - total)
			total += object.room;
	}
	/* The objects point into it, so it must never move. */
	objects->bytes = g_byte_array_set_size(g_byte_array_new(), total);
	for (i = 0; i < objects->all->len; i++) {
		struct object *object = &g_array_index(objects->all, struct object, i);

		if (!has_bytes(object) || !object->room || object->room > total)
			continue;
		total -= object->room;
		if (!dump_read(module->dump, objects->bytes->data + total, object->address, object->room))
			object->initial = objects->bytes->data + total;
	}
}
