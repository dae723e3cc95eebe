// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The files that hold values. Opening one makes its whole text, so that the text does not change
 * between reads, and a reader that is slow holds no view and no place in a list.
 */

#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/uio.h>

#include "values.h"

#define MAX_TEXT	((size_t)SZ_16M)
#define MAX_ELEMENTS	4096
/* Kept free after the last value, for the line that says why there are no more. */
#define REMARK_ROOM	128
/* A busy list is seldom changed under several walks in a row. */
#define WALK_ATTEMPTS	4

struct value_text {
	char *buffer;
	size_t len;
	size_t size;
	int err;	/* why it ends early */
};

static void log_error(const struct dentry *dentry, const struct kctf_blame *blame)
{
	ctfvalues_log_error(dentry->d_parent->d_name.name, dentry->d_name.name, blame);
}

/* kptr_restrict is not exported, but %pK gives zeros to a caller from whom it hides addresses. */
static int check_addresses_shown(void)
{
	char text[2 * sizeof(void *) + 1];

	snprintf(text, sizeof(text), "%pK", text);
	return text[strspn(text, "0")] ? 0 : -EACCES;
}

/* Compiles the expression that a file's path spells. */
struct kctf_accessor *ctfvalues_compile(const struct dentry *dentry)
{
	const struct kctf_scope scope = { .module = dentry->d_parent->d_name.name };
	struct kctf_accessor *accessor;
	struct kctf_blame blame = {
		0, dentry->d_name.len, "the kernel hides its addresses (kernel.kptr_restrict)"
	};

	accessor = ERR_PTR(check_addresses_shown()) ?:
		   kctf_accessor_compile_in(&scope, dentry->d_name.name, &blame);
	if (IS_ERR(accessor))
		log_error(dentry, &blame);
	return accessor;
}

/* Makes room for @len more bytes, and a remark after them. */
static int make_room(struct value_text *text, size_t len)
{
	size_t size = roundup_pow_of_two(max_t(size_t, text->len + len + REMARK_ROOM, SZ_1K));
	char *buffer;

	if (size <= text->size)
		return 0;
	if (size > MAX_TEXT)
		return -E2BIG;
	buffer = kvmalloc(size, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!buffer)
		return -ENOMEM;
	if (text->len)
		memcpy(buffer, text->buffer, text->len);
	kvfree(text->buffer);
	text->buffer = buffer;
	text->size = size;
	return 0;
}

/* The value may have grown by the time that there is room for it, so this tries until it fits. */
static int add_value(struct value_text *text, const struct kctf_walk *walk, bool is_sequence)
{
	const struct kctf_format format = {
		.indent = !is_sequence, .raw_pointers = true, .max_elements = MAX_ELEMENTS,
		.readable = true, .may_sleep = true,
	};
	size_t room = 0;
	int len = 0;

	while (len >= room) {
		int err = make_room(text, len + 1);

		if (err)
			return err;
		room = text->size - text->len - REMARK_ROOM;
		len = kctf_read_text(walk->accessor, walk->item, &format, text->buffer + text->len,
				     room);
		if (len < 0)
			return len;
	}
	text->len += len;
	text->buffer[text->len++] = '\n';
	return 0;
}

static void add_remark(struct value_text *text, const char *remark)
{
	text->len += scnprintf(text->buffer + text->len, REMARK_ROOM, "<%s>\n", remark);
}

static int add_fault(struct value_text *text)
{
	int err = make_room(text, REMARK_ROOM);

	if (!err)
		add_remark(text, "fault");
	return err;
}

static int add_values(struct value_text *text, const struct kctf_accessor *accessor)
{
	bool is_sequence = kctf_accessor_is_sequence(accessor);
	struct kctf_walk walk = {};
	int status;

	while ((status = kctf_walk_next(accessor, &walk))) {
		if (status > 0)
			status = add_value(text, &walk, is_sequence);
		if (status == -EFAULT && is_sequence)
			status = add_fault(text);
		if (status && status != -EAGAIN)
			return status;
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}
	return 0;
}

/* If a sequence fails part of the way, the lines so far are worth having. */
static int make_text(struct value_text *text, const struct dentry *dentry)
{
	struct kctf_accessor *accessor = ctfvalues_compile(dentry);
	int err = -EUCLEAN, attempt;

	if (IS_ERR(accessor))
		return PTR_ERR(accessor);
	for (attempt = 0; attempt < WALK_ATTEMPTS && err == -EUCLEAN; attempt++) {
		text->len = 0;
		err = add_values(text, accessor);
	}
	kctf_accessor_free(accessor);
	if (!err)
		return 0;
	log_error(dentry, &(struct kctf_blame) { 0, dentry->d_name.len, kctf_explain_read(err) });
	if (!text->len || err == -EINTR)
		return err;
	add_remark(text, kctf_explain_read(err));
	text->err = err;
	return 0;
}

static int value_release(struct inode *inode, struct file *file)
{
	struct value_text *text = file->private_data;

	kvfree(text->buffer);
	kfree(text);
	return 0;
}

static int value_open(struct inode *inode, struct file *file)
{
	int err = ctfvalues_check_access();

	if (err)
		return err;
	file->private_data = kzalloc(sizeof(struct value_text), GFP_KERNEL_ACCOUNT);
	if (!file->private_data)
		return -ENOMEM;
	err = make_text(file->private_data, file_dentry(file));
	if (err)
		value_release(inode, file);
	return err;
}

static ssize_t value_read(struct kiocb *iocb, struct iov_iter *to)
{
	const struct value_text *text = iocb->ki_filp->private_data;
	int err = ctfvalues_check_access() ?: check_addresses_shown();
	size_t copied;

	if (err || !iov_iter_count(to))
		return err;
	if (iocb->ki_pos >= text->len)
		return text->err;
	copied = copy_to_iter(text->buffer + iocb->ki_pos, text->len - iocb->ki_pos, to);
	iocb->ki_pos += copied;
	return copied ?: -EFAULT;
}

const struct file_operations ctfvalues_value_fops = {
	.open = value_open,
	.read_iter = value_read,
	.splice_read = kctf_splice_read,
	.llseek = default_llseek,
	.release = value_release,
};
