/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recognises code whose structs GCC's RANDSTRUCT plugin has shuffled. */
#ifndef CTFTOOL_RANDSTRUCT_H
#define CTFTOOL_RANDSTRUCT_H

#include "builder/model.h"

#define SHUFFLED_BY_GCC \
	"it was built with GCC's RANDSTRUCT plugin, which shuffles structs after their types are recorded, so their layouts would be wrong; Clang's RANDSTRUCT records the true ones"

bool producer_shuffles(const char *producer);
bool kernel_is_shuffled(struct kctf_bytes rodata);
bool module_is_shuffled(struct kctf_bytes module);
bool tree_is_shuffled(const char *directory);

#endif /* CTFTOOL_RANDSTRUCT_H */
