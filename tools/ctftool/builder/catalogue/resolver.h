/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the types that a declaration names in a model, and adds those that it derives. */
#ifndef CTFTOOL_RESOLVER_H
#define CTFTOOL_RESOLVER_H

#include "builder/read/read.h"

/* What stands for a type that the model lacks, or has more than one of. */
#define NO_TYPE U32_MAX

struct resolver {
	struct dict_model *model;
	const struct resolver *base;	/* vmlinux's, if the model is a module's */
	u32 first_id;			/* of the model's own types */
	struct btf_index *index;
	GHashTable *derived;		/* pointers, qualifiers and arrays, by what they are made of */
	GHashTable *unnamed;		/* a list of IDs, by the names of their parts */
	u32 spellings[KCTF_NR_SPELLINGS];
};

void resolver_init(struct resolver *resolver, struct dict_model *model, const struct resolver *base);
void resolver_destroy(struct resolver *resolver);

char *names_of_parts(const struct btf *btf, u32 id);
u32 resolve_spelling(const struct resolver *resolver, int spelling);
u32 resolve_name(const struct resolver *resolver, u16 kind, const char *name, const char *parts);
u32 resolve_variable(const struct resolver *resolver, const char *name);
bool resolve_constant(const struct resolver *resolver, const char *name, u64 *value);
u32 derive(struct resolver *resolver, u16 kind, u32 target, u32 length);
bool are_alike(const struct resolver *resolver, u32 a, u32 b);

#endif /* CTFTOOL_RESOLVER_H */
