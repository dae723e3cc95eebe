// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The file error_log, which explains the latest failures, since open() can give only an errno.
 * They do not go to the kernel's log, which more users may read.
 */

#include <linux/ctype.h>
#include <linux/seq_file.h>

#include "values.h"

#define NR_ENTRIES 8

struct entry {
	char module[NAME_MAX + 1];
	char expression[NAME_MAX + 1];
	struct kctf_blame blame;
};

static DEFINE_MUTEX(log_lock);
static struct entry entries[NR_ENTRIES];
static unsigned long nr_logged;

/* Byte for byte, so that the blame still points to the right place. */
static void copy_printable(char to[NAME_MAX + 1], const char *from)
{
	for (strscpy_pad(to, from, NAME_MAX + 1); *to; to++) {
		if (!isascii(*to) || !isprint(*to))
			*to = '?';
	}
}

/* @expression is NULL if the module itself was refused. */
void ctfvalues_log_error(const char *module, const char *expression, const struct kctf_blame *blame)
{
	struct entry *entry;

	mutex_lock(&log_lock);
	entry = &entries[nr_logged++ % NR_ENTRIES];
	copy_printable(entry->module, module);
	copy_printable(entry->expression, expression ?: "");
	entry->blame = *blame;
	mutex_unlock(&log_lock);
}

static void show_entry(struct seq_file *seq, const struct entry *entry)
{
	unsigned int i;

	seq_printf(seq, "%s: %s\n", entry->module, entry->blame.reason);
	if (!*entry->expression)
		return;
	seq_printf(seq, "  %s\n  %*s", entry->expression, entry->blame.start, "");
	for (i = 0; i < max(entry->blame.length, 1U); i++)
		seq_putc(seq, '^');
	seq_putc(seq, '\n');
}

static int error_log_show(struct seq_file *seq, void *unused)
{
	unsigned long i;

	mutex_lock(&log_lock);
	for (i = nr_logged - min_t(unsigned long, nr_logged, NR_ENTRIES); i < nr_logged; i++)
		show_entry(seq, &entries[i % NR_ENTRIES]);
	mutex_unlock(&log_lock);
	return 0;
}

static int error_log_open(struct inode *inode, struct file *file)
{
	return ctfvalues_check_access() ?: single_open(file, error_log_show, NULL);
}

static ssize_t error_log_read(struct kiocb *iocb, struct iov_iter *to)
{
	return ctfvalues_check_access() ?: seq_read_iter(iocb, to);
}

const struct file_operations ctfvalues_error_log_fops = {
	.open = error_log_open,
	.read_iter = error_log_read,
	.splice_read = kctf_splice_read,
	.llseek = seq_lseek,
	.release = single_release,
};
