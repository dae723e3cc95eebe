/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The flow stage follows types through a function's machine code. It starts from the prototypes of the
 * function and of what it calls, and from the types of variables.
 */
#ifndef CTFTOOL_FLOW_H
#define CTFTOOL_FLOW_H

#include "layouts.h"
#include "values.h"

#define MAX_FACTS	8
#define MAX_STRIDES	2

/* A number is the address of a @type, plus @offset, plus unknown multiples of @strides. */
struct fact {
	u32 type;
	u32 strides[MAX_STRIDES];
	s64 offset;
	const struct code_symbol *variable;	/* that the @type is, or NULL */
};

/* None lies within another. A pointer to private data after a struct has one for each. */
struct facts {
	struct fact all[MAX_FACTS];
	u32 count;
};

/* What is known of a node. */
struct knowledge {
	struct kctf_type declared;	/* of its parameter, member or result; or zeroed */
	const char *name;		/* of its parameter */
	struct facts facts;
	struct facts hints;		/* from where it goes: to a call, to a member, or back to the caller */
	u32 strides[MAX_STRIDES];	/* of a sum of indexes */
	bool is_cpu_offset;
	bool is_disputed;
	GArray *touches;		/* each is a struct touch; or NULL */
};

struct touch {
	s64 offset;
	u8 size;
};

struct flow {
	const struct code *code;
	struct graph graph;
	struct values values;
	struct knowledge *known;	/* of each node */
	GArray *uses;
};

/* What an address is of. */
struct access {
	struct fact fact;
	const struct spot *spot;
};

/* Where a parameter is passed. */
struct passing {
	struct kctf_type type;
	const char *name;
	u8 reg;			/* NO_REGISTER if it is on the stack */
	s64 stack_offset;
};

/* facts.c */
bool facts_add(struct layouts *layouts, struct facts *facts, struct fact fact);
struct facts flow_facts_of(const struct flow *flow, struct value value);
bool flow_is_cpu_offset(const struct flow *flow, struct value value);
bool add_stride(u32 strides[MAX_STRIDES], s64 stride);
bool flow_locate(const struct flow *flow, struct value address, s64 displacement, struct access *access);
bool flow_suits(const struct flow *flow, const struct knowledge *known, const struct fact *fact);
bool flow_find_access(struct flow *flow, u32 index, const struct state *before, struct access *access);
u32 flow_pointee(const struct flow *flow, struct value value);

/* passing.c */
GArray *passings_of(const struct code *code, struct kctf_type function, const struct code_symbol *symbol);

/* infer.c */
struct flow *flow_new(const struct code *code, const struct code_symbol *function);
void flow_free(struct flow *flow);
struct kctf_type flow_prototype_of(const struct flow *flow, struct value callee,
				   const struct code_symbol **symbol);

/* describe.c. Each string is for g_free(), and is escaped. */
char *escaped_member(const char *path, bool is_indexed);
GPtrArray *flow_members(const struct flow *flow, const struct access *access, unsigned int size);
struct value flow_source_of(const struct flow *flow, struct value value);
char *flow_describe(const struct flow *flow, struct value value);
char *flow_declare(const struct flow *flow, struct value value);

#endif /* CTFTOOL_FLOW_H */
