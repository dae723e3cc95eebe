/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the lines of /proc/kallsyms say about variables. */
#ifndef KCTF_KALLSYMS_H
#define KCTF_KALLSYMS_H

#include "core/port.h"

struct kctf_symbol_line {
	u64 address;
	const char *name;
	const char *module;	/* NULL for vmlinux */
	bool is_code;
};

/* The symbols that bound parts of vmlinux. Start with it zeroed. */
struct kctf_landmarks {
	u64 text_start;
	u64 init_start;
	u64 init_end;
	u64 percpu_start;
	u64 percpu_end;
	u64 end;
	bool has_variables;
	bool is_past_text;	/* as of the latest line */
};

bool kctf_parse_symbol_line(struct kctf_landmarks *landmarks, char *line,
			    struct kctf_symbol_line *symbol);
int kctf_check_landmarks(const struct kctf_landmarks *landmarks);
int kctf_place_variable(const struct kctf_landmarks *landmarks, u64 address, bool *is_percpu);

#endif /* KCTF_KALLSYMS_H */
