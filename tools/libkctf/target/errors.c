// SPDX-License-Identifier: GPL-2.0-or-later
/* Names an error as the kernel's %pe does. */

#include "kernel.h"

#define FIRST_KERNEL_ERROR 512

void print_error(struct kctf_text *text, int err)
{
	/* Those that never reach user space, and so are unknown to libc. */
	static const char *const kernel_errors[] = {
		"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD",
		"ERESTART_RESTARTBLOCK", "EPROBE_DEFER", "EOPENSTALE", "ENOPARAM", NULL,
		"EBADHANDLE", "ENOTSYNC", "EBADCOOKIE", "ENOTSUPP", "ETOOSMALL", "ESERVERFAULT",
		"EBADTYPE", "EJUKEBOX", "EIOCBQUEUED", "ERECALLCONFLICT",
	};
	unsigned int index = -err - FIRST_KERNEL_ERROR;
	const char *name = index < ARRAY_SIZE(kernel_errors) ? kernel_errors[index] :
							       strerrorname_np(-err);

	if (name)
		kctf_text_format(text, "-%s", name);
	else
		kctf_text_format(text, "%d", err);
}
