/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the flow needs to know of a machine. Its file turns each instruction into a *step*, which says
 * where control goes, what memory is touched, and how a pointer could move. Registers have DWARF's numbers.
 */
#ifndef CTFTOOL_MACHINE_H
#define CTFTOOL_MACHINE_H

#include "ctftool.h"

#define NR_REGISTERS	34
/* These two are no machine's. The first holds what an instruction loads and then uses. */
#define SCRATCH		32
#define NO_REGISTER	33
#define MAX_ARGUMENTS	8
#define WORD		8

/* base + index * scale + offset */
struct formula {
	u8 base;
	u8 index;
	s64 scale;
	s64 offset;
};

enum effect_kind {
	EFFECT_ASSIGN,
	EFFECT_NARROW,		/* as that, but only 32 bits or fewer are kept */
	EFFECT_MULTIPLY,	/* base + index * the register that offset numbers */
	EFFECT_CHOOSE,		/* base or index */
	EFFECT_SHADOW,		/* base / 8, as KASAN works it out */
	EFFECT_LOAD,		/* from offset bytes past the step's address */
	EFFECT_STORE,		/* the same, to memory */
	EFFECT_CURRENT,
	EFFECT_CPU_OFFSET,
};

struct effect {
	enum effect_kind kind;
	u8 reg;
	u8 size;		/* of a load or a store */
	struct formula from;
};

enum control { GOES_ON, BRANCHES, JUMPS, CALLS, RETURNS, STOPS };

struct step {
	u64 address;
	u8 size;
	enum control control;
	u64 target;		/* of a branch, a jump or a call; 0 if a register has it */
	u8 target_register;
	u8 tested;		/* the register that it compares with 0, or NO_REGISTER */
	bool sets_flags;
	enum { ON_OTHER, ON_ZERO, ON_NOT_ZERO } condition;	/* of a branch, or of choosing the index */

	struct formula memory;
	u8 access_size;		/* 0 if it touches no memory */
	bool writes;
	bool is_percpu;		/* the CPU's offset is added to the address */
	bool is_repeated;	/* so its registers move while it runs */

	u8 nr_effects;
	struct effect effects[4];
	u64 clobbers;		/* a bit for each register that gets something unknown, after the effects */

	bool is_padding;
	bool is_changeable;	/* the kernel rewrites such instructions without an alternative */
};

struct machine {
	u16 elf_machine;
	const char *const *register_names;	/* as an oops has them */
	u8 nr_registers;
	u8 stack_pointer;
	u8 arguments[MAX_ARGUMENTS];
	u8 nr_arguments;
	u8 results[2];
	u64 call_clobbers;
	u8 first_stack_argument;	/* its distance from the stack pointer, on entry */
	/* Else a large struct goes on the stack, and a large result's address is the first argument. */
	bool passes_by_reference;
	/* Return: false if the bytes are no instruction. @text may be NULL. */
	bool (*decode)(const u8 *bytes, size_t size, u64 address, struct step *step, char **text);
	/* Return: the register whose value a thunk of that name jumps to, or NO_REGISTER. */
	u8 (*thunk_register)(const char *name);
	/* @place has a word's room. Return: how many bytes of it are relocated. */
	u32 (*relocate)(u32 type, u8 *place, u64 address, u64 value);
};

extern const struct machine x86_64_machine, arm64_machine;

static inline void add_effect(struct step *step, enum effect_kind kind, u8 reg, struct formula from)
{
	step->effects[step->nr_effects++] = (struct effect) { kind, reg, WORD, from };
}

static inline void add_transfer(struct step *step, enum effect_kind kind, u8 reg, u8 size, s64 offset)
{
	step->effects[step->nr_effects++] = (struct effect) { kind, reg, size, { .offset = offset } };
}

static inline struct formula plus(u8 base, s64 offset)
{
	return (struct formula) { base, NO_REGISTER, 0, offset };
}

#endif /* CTFTOOL_MACHINE_H */
