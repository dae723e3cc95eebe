/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the value stage needs to know about the system whose memory it reads. Whatever links
 * the stage defines these: kctf.ko in trace/, and ctftool in memory/.
 */
#ifndef KCTF_HOOKS_H
#define KCTF_HOOKS_H

#include "core/print/print.h"

/* Tells whether one load of a module is still there. */
struct kctf_presence;

enum kctf_module_state {
	KCTF_MODULE_ABSENT,
	KCTF_MODULE_BUILT_IN,	/* as vmlinux itself is */
	KCTF_MODULE_LOADED,
};

struct kctf_variable {
	u64 address;
	bool is_percpu;
	struct kctf_presence *presence;	/* for the accessor's owner to release; may be NULL */
};

/* The first three are for compiling, and may sleep. */

/* Holds a module's view, for the accessor's owner to release. Return: 0 or an errno. */
int kctf_hook_get_view(const char *module, struct kctf_dict **view);
enum kctf_module_state kctf_hook_module_state(const char *module);
/*
 * Looks in a loaded module or, if @module is NULL, in vmlinux.
 *
 * Return: 0; -ENOENT; -ENOTUNIQ; -ENODEV if the module has gone; an error of the functions in
 * kallsyms.c; -ENOMEM or -EINTR.
 */
int kctf_hook_find_variable(const char *module, const char *name, struct kctf_variable *found);

bool kctf_hook_is_gone(const struct kctf_presence *presence);
int kctf_hook_current(u64 *task);
u32 kctf_hook_this_cpu(void);
/* Return: the first possible CPU from @cpu on, or a negative number. */
int kctf_hook_next_cpu(u32 cpu);
u64 kctf_hook_cpu_offset(u32 cpu);

/* As kctf_read_memory(), but from RAM alone, and from the running task's own memory. */
int kctf_hook_read_ram(void *buffer, u64 address, size_t size);
int kctf_hook_read_user(u8 *byte, u64 address);
/* Whether reading @address could touch a device's registers. */
bool kctf_hook_may_be_device(u64 address);

/* Prints a pointer that is not NULL. Unless @is_raw, it must not give the value away. */
void kctf_hook_print_address(struct kctf_text *text, u64 address, bool is_raw);
/* Prints a negative errno by name, as -ENOENT, or else as a number. */
void kctf_hook_print_error(struct kctf_text *text, int err);
/*
 * Prints NAME or NAME+0x10. A module's data has gaps that no symbol table shows, so unless
 * @is_code, only the start of a module's symbol counts.
 *
 * Return: 0; -ENOENT; or -E2BIG if too little work is left to search.
 */
int kctf_hook_print_symbol(struct kctf_meter *meter, struct kctf_text *text, u64 address,
			   bool is_code);

#endif /* KCTF_HOOKS_H */
