/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel that --core and --image name, or else the running one, together with its types. */
#ifndef CTFTOOL_SUBJECT_H
#define CTFTOOL_SUBJECT_H

#include "builder/read/read.h"

struct subject {
	struct dump *dump;		/* NULL unless --core is given */
	struct btf_kernel kernel;
	struct selection selection;	/* its file is the view's */
	struct kctf_dict *view;		/* of vmlinux */
	bool has_made_types;		/* so that they are surely those of its modules */
};

void subject_open(struct subject *subject, const struct options *options, unsigned int needs);
void subject_close(struct subject *subject);

#endif /* CTFTOOL_SUBJECT_H */
