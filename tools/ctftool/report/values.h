/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Values, as text and as JSON. */
#ifndef CTFTOOL_VALUES_H
#define CTFTOOL_VALUES_H

#include "json_output.h"
#include "libkctf/target/target.h"

int print_item(const struct kctf_target *target, const struct kctf_item *item,
	       const struct options *options);
int print_result(const struct kctf_accessor *accessor, u64 root, bool is_in_sequence,
		 const struct options *options);
void print_fault(const struct options *options);

#endif /* CTFTOOL_VALUES_H */
