/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The types stage: what the dicts of a view say about a type, a member or a name.
 *
 * Unless its comment says that it may sleep, every function here works even in an NMI: it
 * takes no lock, allocates nothing and does not recurse. Most take a struct kctf_context,
 * and every ID, type and match that goes with it must be of that context's view.
 *
 * A function named __kctf_foo() is the public kctf_foo(), charged to its caller's meter.
 */
#ifndef KCTF_TYPES_H
#define KCTF_TYPES_H

#include "alignment.h"
#include "context.h"
#include "lookup.h"
#include "losses.h"
#include "macros.h"
#include "member_at.h"
#include "members.h"
#include "shared_names.h"
#include "sites.h"
#include "type.h"
#include "view.h"

/* These may sleep. */
int kctf_open_dict(const struct kctf_archive *archive, const struct kctf_entry *entry,
		   const struct kctf_ctf_dict *parent, struct kctf_ctf_dict **opened,
		   struct kctf_error *error);
void kctf_close_dict(struct kctf_ctf_dict *dict);
int kctf_check_installed(const struct kctf_archive *file, struct kctf_error *error);

#endif /* KCTF_TYPES_H */
