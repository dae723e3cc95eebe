// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Keeps the archive's bytes: as a copy in memory or, with backing=file, as the open file.
 *
 * The file is read whole at load in either case, so that IMA and LoadPin can judge it. What is
 * read later must be those same bytes. Writing to the file is denied while it is open, but that
 * binds neither the block device nor a network filesystem's server. So each chunk has a digest,
 * with a secret key that keeps anyone from making other bytes fit.
 */

#include <linux/file.h>
#include <linux/moduleparam.h>
#include <linux/random.h>
#include <linux/rwsem.h>
#include <linux/siphash.h>
#include <linux/vmalloc.h>

#include "backing.h"
#include "core/symbols/symbols.h"
#include "core/yield.h"
#include "errand.h"
#include "reread.h"

#define CHUNK_SIZE SZ_4K

/*
 * Guards all below. It is held for writing only to load, to unload and to close the file. A reader
 * does not hold it while it waits for the disk, so the digests are kept until the unload.
 */
static DECLARE_RWSEM(backing_lock);
static bool wants_file;
static size_t archive_size;
static struct kctf_range secret;
/* While there is a file, this is there only during the load, and nothing may point into it. */
static const u8 *copy;
static struct file *open_file;
static siphash_key_t digest_key;
static u64 *digests;

/* @bytes is the archive's from @start on, and @chunk is the offset of one chunk in it. */
static u64 digest_of(const u8 *bytes, size_t start, size_t chunk)
{
	return siphash(bytes + (chunk - start), min_t(size_t, archive_size - chunk, CHUNK_SIZE),
		       &digest_key);
}

/*
 * The range is of whole chunks, but for the archive's last.
 *
 * Return: 0, -ENOMEM, -EINTR or -EIO; or -EAGAIN, if @mode says so.
 */
static int read_and_check(struct file *file, enum kctf_read_mode mode, u8 *buffer, size_t start,
			  size_t end)
{
	int err = kctf_reread(file, mode, buffer, start, end - start);
	size_t chunk;

	/* Filesystems have several ways to say that the task was killed. */
	if (kctf_yield())
		return -EINTR;
	if (err == -ENOMEM || (err && mode == KCTF_READ_IF_CACHED))
		return err;
	if (err) {
		pr_warn_ratelimited("cannot read the archive again (%pe)\n", ERR_PTR(err));
		return -EIO;
	}
	for (chunk = start; chunk < end; chunk += CHUNK_SIZE) {
		if (digest_of(buffer, start, chunk) != digests[chunk / CHUNK_SIZE]) {
			pr_warn_ratelimited("the archive has changed on disk, at byte %zu; load kctf again\n",
					    chunk);
			return -EIO;
		}
		cond_resched();
	}
	return 0;
}

/* Takes the bytes from the copy if @file is NULL. */
static int fetch_into_buffer(struct file *file, struct kctf_range range, enum kctf_read_mode mode,
			     struct kctf_fetched *fetched)
{
	size_t start = round_down(range.offset, CHUNK_SIZE);
	size_t end = min_t(size_t, round_up(range.offset + range.size, CHUNK_SIZE), archive_size);
	u8 *buffer = mode == KCTF_READ_AROUND_CACHE ?
		     __vmalloc(end - start, GFP_KERNEL | __GFP_NOWARN) : kctf_alloc(end - start, 1);
	int err = 0;

	if (!buffer)
		return kctf_yield() ? -EINTR : -ENOMEM;
	if (file)
		err = read_and_check(file, mode, buffer, start, end);
	else
		memcpy(buffer, copy + start, end - start);
	if (err) {
		kctf_free(buffer);
		return err;
	}
	*fetched = (struct kctf_fetched) {
		{ buffer + (range.offset - start), range.size }, buffer
	};
	return 0;
}

static int fetch(struct kctf_range range, enum kctf_read_mode mode, struct kctf_fetched *fetched)
{
	struct file *file = NULL;
	int err;

	*fetched = (struct kctf_fetched) {};
	if (WARN_ON_ONCE((u64)range.offset + range.size > archive_size))
		return -EIO;
	if (!range.size)
		return 0;
	err = down_read_killable(&backing_lock);
	if (err)
		return err;
	if (!open_file)
		fetched->bytes = (struct kctf_bytes) { copy + range.offset, range.size };
	else if (copy)
		err = fetch_into_buffer(NULL, range, mode, fetched);
	else
		file = get_file(open_file);
	up_read(&backing_lock);
	if (file) {
		err = fetch_into_buffer(file, range, mode, fetched);
		fput(file);
	}
	return err;
}

/* For an import, which a worker makes. Return: 0, -ENOMEM, -EINTR or -EIO. */
int kctf_backing_fetch(struct kctf_range range, struct kctf_fetched *fetched)
{
	return fetch(range, KCTF_READ_AROUND_CACHE, fetched);
}

struct fetch_errand {
	struct kctf_errand errand;
	struct kctf_range range;
	struct kctf_fetched fetched;
	int err;
};

static void run_fetch(struct kctf_errand *errand)
{
	struct fetch_errand *own = container_of(errand, struct fetch_errand, errand);

	own->err = fetch(own->range, KCTF_READ_THROUGH_CACHE, &own->fetched);
}

static void free_fetch(struct kctf_errand *errand)
{
	struct fetch_errand *own = container_of(errand, struct fetch_errand, errand);

	kctf_free(own->fetched.buffer);
	kfree(own);
}

/*
 * The same for any task, such as ctftool, that reads the whole archive a page at a time. Others
 * would wait for the pages that it brought in, so that is left to a worker.
 */
int kctf_backing_fetch_for_reader(struct kctf_range range, struct kctf_fetched *fetched)
{
	int err = fetch(range, KCTF_READ_IF_CACHED, fetched);
	struct fetch_errand *own;

	if (err != -EAGAIN)
		return err;
	own = kmalloc(sizeof(*own), GFP_KERNEL);
	if (!own)
		return -ENOMEM;
	*own = (struct fetch_errand) { { run_fetch, free_fetch }, range };
	err = kctf_errand_run(&own->errand, KCTF_FOR_READERS) ?: own->err;
	if (!err)
		swap(*fetched, own->fetched);
	kctf_errand_put(&own->errand);
	return err;
}

/* Only before kctf_backing_settle(). @bytes is empty, or is a part of the file that was loaded. */
struct kctf_range kctf_backing_locate(struct kctf_bytes bytes)
{
	return (struct kctf_range) { bytes.size ? bytes.data - copy : 0, bytes.size };
}

size_t kctf_backing_size(void)
{
	return archive_size;
}

/* Return: the bytes that hold addresses, unless any user may read the archive's file anyway. */
struct kctf_range kctf_backing_secret(void)
{
	return secret;
}

static bool has_elf_symbols(const struct kctf_archive *archive)
{
	return archive->symtab.table.size || archive->symtab.strings.size ||
	       archive->dynsym.table.size || archive->dynsym.strings.size;
}

static struct kctf_bytes find_secret(const struct kctf_loaded_file *file)
{
	struct kctf_bytes table = file->archive.symbol_table;

	if (file->is_public)
		return (struct kctf_bytes) {};
	/* It may be the kernel's image itself. */
	if (has_elf_symbols(&file->archive))
		return file->bytes;
	/* Without a symbol table, an archive from DWARF has its sites' addresses among its types. */
	if (!table.size)
		return file->archive.flags & KCTF_DETAILS_FROM_DWARF ? file->bytes : table;
	/* A damaged trailer may not say where the table starts. */
	if (!kctf_symbol_table_is_intact(table))
		return file->bytes;
	return (struct kctf_bytes) { table.data, table.size - sizeof(struct kctf_symbols_trailer) };
}

static int keep_file(struct file *handle)
{
	size_t chunk;
	int err;

	digests = kctf_alloc(DIV_ROUND_UP(archive_size, CHUNK_SIZE), sizeof(*digests));
	if (!digests)
		return -ENOMEM;
	err = deny_write_access(handle);
	if (err)
		return err;
	get_random_bytes(&digest_key, sizeof(digest_key));
	for (chunk = 0; chunk < archive_size; chunk += CHUNK_SIZE) {
		digests[chunk / CHUNK_SIZE] = digest_of(copy, 0, chunk);
		cond_resched();
	}
	open_file = get_file(handle);
	return 0;
}

static void close_file(void)
{
	if (open_file) {
		allow_write_access(open_file);
		fput(open_file);
	}
	open_file = NULL;
}

/*
 * Takes over @file's bytes, which @handle was read into, even if it fails. They stay where they
 * are until kctf_backing_settle().
 *
 * Return: 0, -ENOMEM, or -ETXTBSY if the file has since been opened for writing.
 */
int kctf_backing_init(struct kctf_loaded_file *file, struct file *handle)
{
	int err = 0;

	down_write(&backing_lock);
	copy = file->bytes.data;
	archive_size = file->bytes.size;
	secret = kctf_backing_locate(find_secret(file));
	file->bytes = (struct kctf_bytes) {};
	/* Any dict of such a file may take names from the table. ctftool writes none. */
	if (wants_file && has_elf_symbols(&file->archive))
		pr_info("the archive has an ELF symbol table, so it is kept in memory\n");
	else if (wants_file)
		err = keep_file(handle);
	up_write(&backing_lock);
	return err;
}

/* Ends the load. */
void kctf_backing_settle(void)
{
	down_write(&backing_lock);
	if (open_file) {
		vfree(copy);
		copy = NULL;
	}
	up_write(&backing_lock);
}

void kctf_backing_exit(void)
{
	down_write(&backing_lock);
	close_file();
	kctf_free(digests);
	digests = NULL;
	vfree(copy);
	copy = NULL;
	up_write(&backing_lock);
}

/* An open file keeps its filesystem from being unmounted or, once deleted, made read-only. */
static int move_to_memory(void)
{
	if (!copy) {
		u8 *bytes = vmalloc(archive_size);
		int err = -ENOMEM;

		if (bytes)
			err = read_and_check(open_file, KCTF_READ_AROUND_CACHE, bytes, 0,
					     archive_size);
		if (err) {
			vfree(bytes);
			return err;
		}
		copy = bytes;
	}
	close_file();
	return 0;
}

static int set_backing(const char *value, const struct kernel_param *param)
{
	bool is_file = sysfs_streq(value, "file");
	int err;

	if (!is_file && !sysfs_streq(value, "memory"))
		return -EINVAL;
	err = down_write_killable(&backing_lock);
	if (err)
		return err;
	if (open_file && !is_file)
		err = move_to_memory();
	else if (!open_file && copy && is_file)
		err = -EOPNOTSUPP;	/* dicts point into the copy */
	if (!err)
		wants_file = is_file;
	up_write(&backing_lock);
	return err;
}

static int get_backing(char *buffer, const struct kernel_param *param)
{
	bool is_file;
	int err = down_read_killable(&backing_lock);

	if (err)
		return err;
	is_file = open_file || (!copy && wants_file);
	up_read(&backing_lock);
	return sysfs_emit(buffer, "%s\n", is_file ? "file" : "memory");
}

static const struct kernel_param_ops backing_ops = { .set = set_backing, .get = get_backing };

module_param_cb(backing, &backing_ops, NULL, 0644);
MODULE_PARM_DESC(backing, "memory (default) keeps a copy of the archive; file keeps its file open");
