/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a linked kernel or module shows of its variables without any debug information. */
#ifndef CTFTOOL_OBJECTS_H
#define CTFTOOL_OBJECTS_H

#include "builder/read/read.h"

/* The catalogue writes these as letters, in upper case for a global. */
enum storage {
	STORED_ZEROED = 'b',
	STORED_WRITABLE = 'd',
	STORED_CONSTANT = 'r',
	STORED_PERCPU = 'p',
	STORED_FOR_INIT = 'i',
	STORED_IN_CODE = 't',	/* as _stext is */
};

struct object {
	const char *name;
	u64 address;
	u64 room;		/* its size if @is_sized; else the way to the next symbol */
	const u8 *initial;	/* its first @room bytes, or NULL if they are not known */
	char storage;
	int sign;		/* of a module's parameter: -1 signed, 1 unsigned; else 0 */
	bool is_sized;
	bool is_global;
	bool has_changed;	/* @initial is from a dump, and the variable can be written */
};

/* Without the error numbers at its end. */
#define KERNELS_HALF ((struct address_range) { 0xff00000000000000ULL, -4096ULL })

struct objects {
	GArray *all;		/* in order of address */
	GStringChunk *names;
	GByteArray *bytes;	/* that a module's initial values point into; or NULL */
	bool is_big_endian;
	struct address_range whole;
	struct address_range code;
	struct address_range mixed;	/* may be code or data */
};

void objects_of_kernel(struct objects *objects, const struct linked_symbols *symbols,
		       const struct loaded_image *image, const struct target *target);
void objects_of_loaded_module(struct objects *objects, const struct dumped_module *module);
void objects_of_module(struct objects *objects, struct kctf_bytes module);
void objects_free(struct objects *objects);
u32 count_filled(const struct object *object, u64 element_size, u32 length);

static inline const struct object *object_at(const struct objects *objects, u32 position)
{
	return &g_array_index(objects->all, struct object, position);
}

#endif /* CTFTOOL_OBJECTS_H */
