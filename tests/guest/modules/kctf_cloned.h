/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the files from clones.py give kctf_cloned.c. It needs none of the kernel's headers. */
#ifndef KCTF_CLONED_H
#define KCTF_CLONED_H

#define MAX_PARAMETERS 11

struct known_call {
	void (*call)(void);
	const char *source;
	unsigned int nr_parameters;
	unsigned long values[MAX_PARAMETERS];
};

extern const struct known_call calls_of_first[], calls_of_second[], calls_of_untracked[],
	calls_of_viewless[], calls_of_clang[];

#endif /* KCTF_CLONED_H */
