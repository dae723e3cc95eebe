/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The archive that describes the running kernel. */
#ifndef KCTF_KERNEL_ARCHIVE_H
#define KCTF_KERNEL_ARCHIVE_H

const char *kctf_load_kernel_archive(void);
void kctf_unload_kernel_archive(void);

#endif /* KCTF_KERNEL_ARCHIVE_H */
