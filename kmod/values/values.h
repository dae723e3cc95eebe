/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of kctf_values.ko share. filesystem.c introduces it. */
#ifndef KCTF_VALUES_H
#define KCTF_VALUES_H

#include <linux/capability.h>
#include <linux/kctf.h>
#include <linux/security.h>

#include "compat.h"

/* The rule of /proc/kcore. It applies to whoever makes the call, and not who opened the file. */
static inline int ctfvalues_check_access(void)
{
	return capable(CAP_SYS_RAWIO) ? security_locked_down(LOCKDOWN_KCORE) : -EPERM;
}

/* value_file.c */
extern const struct file_operations ctfvalues_value_fops;
struct kctf_accessor *ctfvalues_compile(const struct dentry *dentry);

/* error_log.c */
extern const struct file_operations ctfvalues_error_log_fops;
void ctfvalues_log_error(const char *module, const char *expression,
			 const struct kctf_blame *blame);

#endif /* KCTF_VALUES_H */
