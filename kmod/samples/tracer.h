/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the sample tracer share. probes.c introduces it. */
#ifndef KCTF_TRACER_H
#define KCTF_TRACER_H

#include <linux/fs.h>
#include <linux/kprobes.h>

/* With the newline. */
#define LINE_SIZE 1024

/* lines.c. The caller keeps reads from running at once. */
void lines_init(void);
void lines_exit(void);
void lines_add(const char *line, size_t len);
void lines_report_lost(unsigned long missed);
int lines_open(struct inode *inode, struct file *file);
ssize_t lines_read(struct file *file, char __user *to, size_t size, loff_t *pos);
int lines_release(struct inode *inode, struct file *file);

/* hazards.c */
int check_hazards(const struct kprobe *kprobe, const char *function, bool waits_for_return);

#endif /* KCTF_TRACER_H */
