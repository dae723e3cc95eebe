/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A target is the system whose values are read: its memory, symbols, CPUs and modules. kctf.ko
 * has the running kernel, in trace/. libkctf has the other kinds, in target/.
 */
#ifndef KCTF_TARGET_H
#define KCTF_TARGET_H

#include "core/print/print.h"
#include "core/symbols/symbols.h"

/* Tells whether one load of a module is still there. Each kind of target defines it. */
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

/* A target that only prints, and compiles nothing, needs only the last three. */
struct kctf_target {
	/* These four are for compiling, and may sleep. */

	/* Holds a module's view, for the accessor's owner to release. Return: 0 or an errno. */
	int (*get_view)(const struct kctf_target *target, const char *module,
			struct kctf_dict **view);
	enum kctf_module_state (*module_state)(const struct kctf_target *target, const char *module);
	/*
	 * Looks in a loaded module or, if @module is NULL, in vmlinux.
	 *
	 * Return: 0; -ENODEV if the module has gone; or an error of the symbols stage.
	 */
	int (*find_variable)(const struct kctf_target *target, const char *module, const char *name,
			     struct kctf_variable *found);
	/* It is NULL if a presence needs no releasing. */
	void (*release)(struct kctf_presence *presence);

	bool (*is_gone)(const struct kctf_target *target, const struct kctf_presence *presence);
	/* These two are NULL for the dump of a kernel that did not crash. */
	int (*running_task)(const struct kctf_target *target, u64 *task);
	u32 (*this_cpu)(const struct kctf_target *target);
	/* Return: the first possible CPU from @cpu on, or a negative number. */
	int (*next_cpu)(const struct kctf_target *target, u32 cpu);
	u64 (*cpu_offset)(const struct kctf_target *target, u32 cpu);
	/* Reads the running task's own memory. */
	int (*read_user)(const struct kctf_target *target, u8 *byte, u64 address);

	/*
	 * Reads RAM, and never a device. Unless @meter is NULL, it is charged for any long search
	 * for the page. Return: 0 or -EFAULT.
	 */
	int (*read)(const struct kctf_target *target, struct kctf_meter *meter, void *buffer,
		    u64 address, size_t size);
	/* Prints a negative errno by name, as -ENOENT, or else as a number. */
	void (*print_error)(struct kctf_text *text, int err);
	/*
	 * Prints NAME or NAME+0x10. A module's data has gaps that no symbol table shows, so unless
	 * @is_code, only the start of a module's symbol counts.
	 *
	 * Return: 0; -ENOENT; or -E2BIG if too little work is left to search.
	 */
	int (*print_symbol)(const struct kctf_target *target, struct kctf_meter *meter,
			    struct kctf_text *text, u64 address, bool is_code);
};

#endif /* KCTF_TARGET_H */
