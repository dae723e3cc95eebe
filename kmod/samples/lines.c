// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The lines that wait to be read. Each line that is made is either read whole by one
 * reader, or counted in the kernel's log as lost. So is each call that kprobes say they
 * missed, though they can count two misses at the same instant as one.
 */

#include <linux/kfifo.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "tracer.h"

#define BUFFER_SIZE	65536
#define LOCK_ATTEMPTS	10000

struct reader {
	unsigned int backlog;	/* bytes of the buffer that this open may still take */
	/* A line that has left the buffer, and how much of it the user has had. */
	unsigned int len;
	unsigned int given;
	char line[LINE_SIZE];
};

static DEFINE_RAW_SPINLOCK(writers_lock);
static STRUCT_KFIFO_REC_2(BUFFER_SIZE) lines;
static atomic_long_t lost;

void lines_init(void)
{
	INIT_KFIFO(lines);
}

/* Never waits for long: the handler may have interrupted anything. */
void lines_add(const char *line, size_t len)
{
	unsigned int attempts = 0;
	unsigned long flags;

	while (!raw_spin_trylock_irqsave(&writers_lock, flags)) {
		if (++attempts == LOCK_ATTEMPTS) {
			atomic_long_inc(&lost);
			return;
		}
		cpu_relax();
	}
	if (!kfifo_in(&lines, line, len))
		atomic_long_inc(&lost);
	raw_spin_unlock_irqrestore(&writers_lock, flags);
}

/* With no limit on the rate, which would lose the count. Only root can bring it about. */
void lines_report_lost(unsigned long missed)
{
	unsigned long count = missed + atomic_long_xchg(&lost, 0);

	if (count)
		pr_warn("%lu lines were lost\n", count);
}

/* Call once no probe is left. */
void lines_exit(void)
{
	unsigned long unread;

	for (unread = 0; !kfifo_is_empty(&lines); unread++)
		kfifo_skip(&lines);
	lines_report_lost(unread);
}

int lines_open(struct inode *inode, struct file *file)
{
	file->private_data = kzalloc(sizeof(struct reader), GFP_KERNEL);
	return file->private_data ? nonseekable_open(inode, file) : -ENOMEM;
}

/* Return: false if there is no line, or the next is longer than @room. */
static bool take_line(struct reader *reader, size_t room)
{
	if (!reader->backlog || kfifo_is_empty(&lines))
		return false;
	/* Pairs with the barrier in kfifo_in(): the line was written before it was counted. */
	smp_rmb();
	if (kfifo_peek_len(&lines) > room)
		return false;
	reader->len = kfifo_out(&lines, reader->line, sizeof(reader->line));
	reader->given = 0;
	reader->backlog -= min_t(unsigned int, reader->backlog, reader->len + kfifo_recsize(&lines));
	return true;
}

/*
 * A read ends at the end of a line, unless even one does not fit. One open takes only what
 * had gathered by its first read. Otherwise, tracing vfs_read would keep cat busy with its
 * own reads for ever.
 */
ssize_t lines_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	struct reader *reader = file->private_data;
	size_t copied = 0;

	if (!*pos)
		reader->backlog = kfifo_len(&lines);
	while (copied < size &&
	       (reader->given < reader->len || take_line(reader, copied ? size - copied : LINE_SIZE))) {
		size_t len = min_t(size_t, size - copied, reader->len - reader->given);

		if (copy_to_user(to + copied, reader->line + reader->given, len))
			return copied ?: -EFAULT;
		reader->given += len;
		copied += len;
		*pos += len;
	}
	return copied;
}

int lines_release(struct inode *inode, struct file *file)
{
	struct reader *reader = file->private_data;

	if (reader->given < reader->len)
		lines_report_lost(1);
	kfree(reader);
	return 0;
}
