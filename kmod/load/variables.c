// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the address of a variable of vmlinux.
 *
 * No search by name is exported. Stepping with sprint_symbol(), as symbols.c does, is not enough
 * here: it misses aliases, such as jiffies, and x86's per-CPU variables, which lie at 0. So this
 * reads /proc/kallsyms, and keeps what it needs until memory is short.
 */

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/mount.h>
#include <linux/sched/task.h>
#include <linux/seq_file.h>
#include <linux/sizes.h>
#include <linux/uio.h>

#include "symbols.h"
#include "variables.h"

#define FIRST_ROOM	8192
#define CHUNK_SIZE	SZ_4K

static_assert(CHUNK_SIZE > 2 * KSYM_SYMBOL_LEN, "a chunk must hold a whole line");

struct entry {
	u64 hash;
	u64 address;
};

static DEFINE_MUTEX(table_lock);
static struct {
	struct entry *entries;
	size_t count;
	size_t room;
	struct kctf_landmarks landmarks;
} table;

/* From a mount of its own, so that what the caller has at /proc does not matter. */
static struct file *open_kallsyms(void)
{
	struct file_system_type *type = get_fs_type("proc");
	const struct cred *own, *init;
	struct vfsmount *mount;
	struct file *file;

	if (!type)
		return ERR_PTR(-EOPNOTSUPP);
	/* The table serves every caller, so it must not depend on who happened to be first. */
	init = get_task_cred(&init_task);
	own = override_creds(init);
	mount = kern_mount(type);
	if (IS_ERR(mount)) {
		file = ERR_CAST(mount);
	} else {
		file = file_open_root_mnt(mount, "kallsyms", O_RDONLY, 0);
		kern_unmount(mount);
	}
	revert_creds(own);
	put_cred(init);
	return file == ERR_PTR(-ENOENT) ? ERR_PTR(-EOPNOTSUPP) : file;
}

/* kernel_read() refuses this file, which has only the old kind of read method. */
static ssize_t read_kallsyms(struct file *file, char *buffer, size_t size)
{
	struct kvec vector = { buffer, size };
	struct iov_iter iter;
	struct kiocb kiocb;
	ssize_t len;

	init_sync_kiocb(&kiocb, file);
	kiocb.ki_pos = file->f_pos;
	iov_iter_kvec(&iter, READ, &vector, 1, size);
	len = seq_read_iter(&kiocb, &iter);
	file->f_pos = kiocb.ki_pos;
	return len;
}

static int add_entry(const struct kctf_symbol_line *symbol)
{
	if (table.count == table.room) {
		size_t room = 2 * table.room ?: FIRST_ROOM;
		struct entry *entries = kctf_alloc(room, sizeof(*entries));

		if (!entries)
			return -ENOMEM;
		if (table.count)
			memcpy(entries, table.entries, table.count * sizeof(*entries));
		kctf_free(table.entries);
		table.entries = entries;
		WRITE_ONCE(table.room, room);
	}
	table.entries[table.count++] = (struct entry) {
		kctf_hash_symbol_name(symbol->name), symbol->address
	};
	return 0;
}

/* Takes the whole lines in @chunk, and moves the rest to its start. Return: 1 past vmlinux. */
static int take_lines(char *chunk)
{
	char *line = chunk, *end;

	for (; (end = strchr(line, '\n')); line = end + 1) {
		struct kctf_symbol_line symbol;

		*end = '\0';
		if (!kctf_parse_symbol_line(&table.landmarks, line, &symbol))
			continue;
		if (symbol.module)
			return 1;
		if (!symbol.is_code && add_entry(&symbol))
			return -ENOMEM;
	}
	memmove(chunk, line, strlen(line) + 1);
	return 0;
}

static int take_file(struct file *file, char *chunk)
{
	int status = 0;

	while (!status) {
		size_t kept = strlen(chunk);
		ssize_t len = read_kallsyms(file, chunk + kept, CHUNK_SIZE - 1 - kept);

		if (len <= 0)
			return len;
		chunk[kept + len] = '\0';
		status = kctf_yield() ? -EINTR : take_lines(chunk);
	}
	return min(status, 0);
}

static void forget_table(void)
{
	kctf_free(table.entries);
	table.entries = NULL;
	table.count = 0;
	table.landmarks = (struct kctf_landmarks) {};
	WRITE_ONCE(table.room, 0);
}

static int fill_table(void)
{
	struct file *file = open_kallsyms();
	char *chunk;
	int err;

	if (IS_ERR(file))
		return PTR_ERR(file);
	chunk = kzalloc(CHUNK_SIZE, GFP_KERNEL);
	err = chunk ? take_file(file, chunk) : -ENOMEM;
	kfree(chunk);
	fput(file);
	if (!err)
		err = kctf_check_landmarks(&table.landmarks);
	if (err)
		forget_table();
	return err;
}

static int search_table(u64 hash, struct kctf_variable *found)
{
	const struct entry *entry, *match = NULL;

	for (entry = table.entries; entry < table.entries + table.count; entry++) {
		if (entry->hash != hash)
			continue;
		if (match)
			return -ENOTUNIQ;
		match = entry;
	}
	if (!match)
		return -ENOENT;
	found->address = match->address;
	return kctf_place_variable(&table.landmarks, match->address, &found->is_percpu);
}

/* Return: as kctf_hook_find_variable(). */
int kctf_find_in_vmlinux(const char *name, struct kctf_variable *found)
{
	int err;

	if (mutex_lock_killable(&table_lock))
		return -EINTR;
	err = table.count ? 0 : fill_table();
	if (!err)
		err = search_table(kctf_hash_symbol_name(name), found);
	mutex_unlock(&table_lock);
	return err;
}

unsigned long kctf_variables_pages(void)
{
	return READ_ONCE(table.room) * sizeof(struct entry) / PAGE_SIZE;
}

/* Return: pages freed. */
unsigned long kctf_variables_try_reclaim(void)
{
	unsigned long pages;

	/* The holder may be the one that ran short of memory. */
	if (!mutex_trylock(&table_lock))
		return 0;
	pages = kctf_variables_pages();
	forget_table();
	mutex_unlock(&table_lock);
	return pages;
}
