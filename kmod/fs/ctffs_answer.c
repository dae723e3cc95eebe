// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The files of ctffs that hold answers, or a module's installed types.
 *
 * Any user can open many of them, and an answer can be megabytes long. So between
 * reads, an open file keeps at most a page of its text, and no view; the query runs
 * again for the rest. seq_file would keep it all.
 */

#include <linux/sizes.h>
#include <linux/uio.h>

#include "ctffs.h"

/* The most that a reader stuck in a page fault can hold. */
#define MAX_WINDOW ((size_t)SZ_64K)

struct open_answer {
	struct mutex lock;
	/* A window on the text, in a buffer of @room bytes. */
	char *window;
	size_t room;
	size_t start;
	/*
	 * Once it has been read: the whole text's length, and the module's generation at
	 * the time.
	 */
	size_t len;
	unsigned long generation;
	bool was_read;
};

/* Adds a comment to the definition of a function or variable, if its name is shared. */
static int warn_if_shared(struct kctf_text *text, const struct kctf_dict *view, const char *name,
			  unsigned int classes)
{
	struct kctf_symbol_counts counts;
	struct kctf_match match;
	int err = kctf_count_symbols_named(KCTF_UNLIMITED_CONTEXT(view), name, classes, &match,
					   &counts);

	/* Without a symbol table, what the types show of namesakes is all there is to say. */
	if (err && err != -ENODATA)
		return err;
	kctf_print_shared_warning(text, &match, counts);
	return 0;
}

/* Runs the query that a file's path spells. Nothing in ctffs is renamed, so the path is stable. */
int kctf_ctffs_query(const struct dentry *dentry, struct kctf_text *text)
{
	const struct dentry *directory = dentry->d_parent;
	struct kctf_dict *view = kctf_module_get_view(d_inode(directory)->i_private);
	const struct kctf_question *question = directory->d_fsdata;
	struct kctf_scan scan;
	int err;

	if (IS_ERR(view))
		return PTR_ERR(view);
	err = kctf_answer(KCTF_SLEEPING_CONTEXT(view), text, question, dentry->d_name.name, &scan);
	if (!err && question->form == KCTF_DEFINITIONS && BIT(question->class) & KCTF_ANY_SYMBOL)
		err = warn_if_shared(text, view, dentry->d_name.name, BIT(question->class));
	kctf_dict_put(view);
	return !err && kctf_text_is_too_long(text) ? -E2BIG : err;
}

static void drop_window(struct open_answer *answer)
{
	kvfree(answer->window);
	answer->window = NULL;
	answer->room = 0;
}

/* Return: -ESTALE if the text might not go with what was read before it. */
static int fill_window(struct file *file, size_t start, size_t wanted)
{
	const struct kctf_module *module = file_inode(file)->i_private;
	unsigned long generation = READ_ONCE(module->generation);
	struct open_answer *answer = file->private_data;
	size_t whole = i_size_read(file_inode(file));
	struct kctf_text text = { .skip = start };
	int err;

	drop_window(answer);
	text.size = max_t(size_t, min3(wanted, whole, MAX_WINDOW), PAGE_SIZE);
	text.buffer = kvmalloc(text.size, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!text.buffer)
		return -ENOMEM;
	if (answer->was_read && start)
		generation = answer->generation;
	/* Only an answer's directory has a question. */
	if (file_dentry(file)->d_parent->d_fsdata)
		err = kctf_ctffs_query(file_dentry(file), &text);
	else
		err = kctf_installed_copy(file_dentry(file), &text);
	if (answer->was_read && start && generation != READ_ONCE(module->generation))
		err = -ESTALE;
	if (err) {
		kvfree(text.buffer);
		return err;
	}
	answer->window = text.buffer;
	answer->room = text.size;
	answer->start = start;
	answer->len = text.len;
	answer->generation = generation;
	answer->was_read = true;
	return 0;
}

/* A read from the start always asks again, as it does in sysfs. */
static bool needs_window(const struct open_answer *answer, size_t position)
{
	return !position || !answer->was_read ||
	       (position < answer->len && position - answer->start >= answer->room);
}

static ssize_t read_window(struct kiocb *iocb, struct iov_iter *to)
{
	struct open_answer *answer = iocb->ki_filp->private_data;
	size_t position = iocb->ki_pos, end, copied;

	if (needs_window(answer, position)) {
		int err = fill_window(iocb->ki_filp, position, iov_iter_count(to));

		if (err)
			return err;
	}
	if (position >= answer->len)
		return 0;
	end = min(answer->len, answer->start + answer->room);
	copied = copy_to_iter(answer->window + position - answer->start, end - position, to);
	iocb->ki_pos += copied;
	return copied ?: -EFAULT;
}

/*
 * Programs such as tar take a short read for the end of the file. So this fills the
 * buffer, and an error on the way fails the whole read.
 */
static ssize_t read_windows(struct kiocb *iocb, struct iov_iter *to)
{
	loff_t start = iocb->ki_pos;
	ssize_t result;

	do
		result = kctf_yield() ? -EINTR : read_window(iocb, to);
	while (result > 0 && iov_iter_count(to));
	if (result >= 0 || result == -EFAULT)
		return iocb->ki_pos - start ?: result;
	iov_iter_revert(to, iocb->ki_pos - start);
	iocb->ki_pos = start;
	return result;
}

static ssize_t answer_read(struct kiocb *iocb, struct iov_iter *to)
{
	struct open_answer *answer = iocb->ki_filp->private_data;
	ssize_t result;

	if (!iov_iter_count(to) || iocb->ki_pos >= KCTF_MAX_ARCHIVE_SIZE)
		return 0;
	if (mutex_lock_killable(&answer->lock))
		return -EINTR;
	result = read_windows(iocb, to);
	if (answer->room > PAGE_SIZE)
		drop_window(answer);
	mutex_unlock(&answer->lock);
	return result;
}

static int answer_open(struct inode *inode, struct file *file)
{
	struct open_answer *answer = kzalloc(sizeof(*answer), GFP_KERNEL_ACCOUNT);

	if (!answer)
		return -ENOMEM;
	mutex_init(&answer->lock);
	file->private_data = answer;
	return 0;
}

static int answer_release(struct inode *inode, struct file *file)
{
	struct open_answer *answer = file->private_data;

	drop_window(answer);
	mutex_destroy(&answer->lock);
	kfree(answer);
	return 0;
}

const struct file_operations kctf_answer_fops = {
	.open = answer_open,
	.read_iter = answer_read,
	.splice_read = kctf_splice_read,
	.llseek = generic_file_llseek,
	.release = answer_release,
};
