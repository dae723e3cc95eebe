/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The headers stage of the builder: compiles a kernel's headers, and adds their variables,
 * prototypes and macros to the model of vmlinux, with the rows of its arrays and its __percpu marks.
 */
#ifndef CTFTOOL_HEADERS_H
#define CTFTOOL_HEADERS_H

#include "builder/model.h"

int headers_add(const char *kdir, struct dict_model *vmlinux, struct origin *origin,
		struct kctf_error *error);

#endif /* CTFTOOL_HEADERS_H */
