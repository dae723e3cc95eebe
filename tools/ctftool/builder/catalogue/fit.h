/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How well a type fits a variable's room and its initial bytes. */
#ifndef CTFTOOL_FIT_H
#define CTFTOOL_FIT_H

#include "objects.h"

/* From worst to best. */
enum snugness {
	FITS_NOT,
	FITS_LOOSELY,	/* more is left over than padding explains */
	FITS_PADDED,
	FITS_EXACTLY,
};

struct fit {
	enum snugness snugness;
	u32 nr_pointers;	/* that the type has just where the bytes have them */
};

struct fit fit_of(const struct objects *objects, const struct object *object, const struct btf *btf,
		  u32 type, u32 count);
const struct btf_type *btf_resolved(const struct btf *btf, u32 id);

#endif /* CTFTOOL_FIT_H */
