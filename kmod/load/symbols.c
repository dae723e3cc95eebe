// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Counts the symbols of a name in the running kernel.
 *
 * A module's symbols are in its struct module. For vmlinux's, no search by name is
 * exported, but sprint_symbol() gives each symbol's size, and so leads to the next.
 * That walk is slow, so a worker makes it, and a hash of each name is kept until memory is
 * short. Of several names for one address, it sees only the first.
 */

#include <linux/kallsyms.h>
#include <linux/siphash.h>
#include <linux/sizes.h>

#include "errand.h"
#include "loaded_modules.h"
#include "registry.h"
#include "symbols.h"

#define FIRST_ROOM	8192
/* Without CONFIG_KALLSYMS_ALL, no symbols lie between the text and the init text. */
#define LONGEST_GAP	(IS_ENABLED(CONFIG_KALLSYMS_ALL) ? 0 : SZ_128M)

static DEFINE_MUTEX(vmlinux_lock);
static struct {
	u64 *hashes;	/* sorted */
	size_t count;
	size_t room;
	bool are_kept;	/* until kctf is unloaded, and so can be read without the lock */
} vmlinux_names;

u64 kctf_hash_symbol_name(const char *name)
{
	static const siphash_key_t key;

	return siphash(name, kctf_source_name_length(name), &key);
}

/* sprint_symbol() gives "NAME+0x1c/0x80 [MODULE]". Return: false if no symbol covers @address. */
bool kctf_running_symbol_at(unsigned long address, struct kctf_running_symbol *symbol)
{
	char *place, *module;
	unsigned long offset;

	*symbol->name = '\0';
	sprint_symbol(symbol->name, address);
	place = strrchr(symbol->name, '+');
	if (!place || sscanf(place, "+%lx/%lx", &offset, &symbol->size) != 2 ||
	    offset >= symbol->size)
		return false;
	module = strchr(place, '[');
	symbol->module = module ? strsep(&module, "]") + 1 : KCTF_VMLINUX_NAME;
	*place = '\0';
	symbol->start = address - offset;
	return true;
}

/* Return: false if no symbol of vmlinux covers @address. */
static bool find_symbol_at(unsigned long address, struct kctf_running_symbol *symbol)
{
	return kctf_running_symbol_at(address, symbol) &&
	       !strcmp(symbol->module, KCTF_VMLINUX_NAME);
}

static int add_name(const char *name)
{
	if (vmlinux_names.count == vmlinux_names.room) {
		size_t room = 2 * vmlinux_names.room ?: FIRST_ROOM;
		u64 *hashes = kctf_alloc(room, sizeof(*hashes));

		if (!hashes)
			return -ENOMEM;
		if (vmlinux_names.count)
			memcpy(hashes, vmlinux_names.hashes, vmlinux_names.count * sizeof(*hashes));
		kctf_free(vmlinux_names.hashes);
		vmlinux_names.hashes = hashes;
		WRITE_ONCE(vmlinux_names.room, room);
	}
	vmlinux_names.hashes[vmlinux_names.count++] = kctf_hash_symbol_name(name);
	cond_resched();
	return 0;
}

/* From one function of vmlinux down to the first symbol, and then up to the last. */
static int walk_vmlinux(struct kctf_running_symbol *symbol)
{
	unsigned long address, end;
	int err;

	if (!find_symbol_at((unsigned long)sprint_symbol, symbol))
		return 0;
	end = symbol->start + symbol->size;
	do {
		err = add_name(symbol->name);
		if (err)
			return err;
	} while (find_symbol_at(symbol->start - 1, symbol));

	for (address = end; address - end <= LONGEST_GAP;) {
		if (!find_symbol_at(address, symbol)) {
			address = round_down(address, PAGE_SIZE) + PAGE_SIZE;
			cond_resched();
			continue;
		}
		err = add_name(symbol->name);
		if (err)
			return err;
		end = symbol->start + symbol->size;
		address = end;
	}
	return 0;
}

static void forget_vmlinux(void)
{
	kctf_free(vmlinux_names.hashes);
	vmlinux_names.hashes = NULL;
	vmlinux_names.count = 0;
	WRITE_ONCE(vmlinux_names.room, 0);
}

static int compare_hashes(const void *a, const void *b)
{
	return (*(const u64 *)a > *(const u64 *)b) - (*(const u64 *)a < *(const u64 *)b);
}

static int read_vmlinux(void)
{
	struct kctf_running_symbol *symbol = kmalloc(sizeof(*symbol), GFP_KERNEL);
	int err = symbol ? walk_vmlinux(symbol) : -ENOMEM;

	kfree(symbol);
	if (err)
		forget_vmlinux();
	else
		kctf_sort(vmlinux_names.hashes, vmlinux_names.count, sizeof(u64), compare_hashes);
	return err;
}

static int count_hashes(u64 hash)
{
	size_t low = 0, high = vmlinux_names.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (vmlinux_names.hashes[middle] < hash)
			low = middle + 1;
		else
			high = middle;
	}
	while (high < vmlinux_names.count && vmlinux_names.hashes[high] == hash)
		high++;
	return high - low;
}

struct count_errand {
	struct kctf_errand errand;
	u64 hash;
	bool keeps_names;
	int result;
};

static void run_count(struct kctf_errand *errand)
{
	struct count_errand *own = container_of(errand, struct count_errand, errand);
	int err;

	mutex_lock(&vmlinux_lock);
	err = vmlinux_names.count || vmlinux_names.are_kept ? 0 : read_vmlinux();
	own->result = err ?: count_hashes(own->hash);
	if (!err && own->keeps_names) {
		/* Pairs with the acquire in count_by_hash(). */
		smp_store_release(&vmlinux_names.are_kept, true);
	}
	mutex_unlock(&vmlinux_lock);
}

static void free_count(struct kctf_errand *errand)
{
	kfree(container_of(errand, struct count_errand, errand));
}

/* Sleeps, unless the names are kept. */
static int count_by_hash(u64 hash, bool keeps_names)
{
	struct count_errand *own;
	int result;

	/* Pairs with the release in run_count(). */
	if (smp_load_acquire(&vmlinux_names.are_kept))
		return count_hashes(hash);
	own = kmalloc(sizeof(*own), GFP_KERNEL);
	if (!own)
		return -ENOMEM;
	*own = (struct count_errand) { { run_count, free_count }, hash, keeps_names };
	result = kctf_errand_run(&own->errand, KCTF_FOR_LOOKUPS) ?: own->result;
	kctf_errand_put(&own->errand);
	return result;
}

static int count_in_vmlinux(const char *name)
{
	return count_by_hash(kctf_hash_symbol_name(name), false);
}

/* After this, kctf_count_symbols_named() works in any context for @view. */
int kctf_prepare_counts(const struct kctf_dict *view)
{
	return kctf_view_has_vmlinux_counts(view) ? 0 : min(count_by_hash(0, true), 0);
}

int kctf_count_symbols(const char *module, const char *name)
{
	int count = 0;

	might_sleep();
	if (!name || !*name)
		return -EINVAL;
	if (!kctf_registry_is_ready())
		return -ENOENT;
	if (!module || !strcmp(module, KCTF_VMLINUX_NAME))
		count = count_in_vmlinux(name);
	return count < 0 ? count : count + kctf_count_in_modules(module, name);
}
EXPORT_SYMBOL_GPL(kctf_count_symbols);

/*
 * Looks up a function or variable, and counts the symbols that have its name. It takes what
 * the archive records and, if that may be too little, asks the running kernel.
 */
int kctf_count_symbols_named(const struct kctf_context *ctx, const char *name, unsigned int classes,
			     struct kctf_match *match, struct kctf_symbol_counts *counts)
{
	struct kctf_key key = kctf_key_of(name, kctf_source_name_length(name));
	int count, err = kctf_look_up(ctx, &key, classes, match);

	if (err || kctf_get_archived_counts(match, counts))
		return err;
	name = kctf_match_name(match);
	count = kctf_module_count_symbols(kctf_view_module(ctx->view), name, ctx->meter);
	counts->in_module = max_t(u32, counts->in_module, count);
	if (!kctf_match_is_modules_own(match) && !kctf_view_has_vmlinux_counts(ctx->view)) {
		count = count_in_vmlinux(name);
		if (count < 0)
			return count;
		counts->in_vmlinux = max_t(u32, counts->in_vmlinux, count);
	}
	return kctf_result_or_e2big(ctx, 0);
}

int kctf_symbol_is_shared(const struct kctf_dict *view, const char *name)
{
	struct kctf_symbol_counts counts;
	struct kctf_match match;
	int err;

	might_sleep();
	if (!name)
		return -EINVAL;
	err = kctf_count_symbols_named(KCTF_UNLIMITED_CONTEXT(view), name, KCTF_ANY_SYMBOL, &match,
				       &counts);
	if (err)
		return err;
	return match.count > 1 || kctf_nr_symbols_sharing(&match, counts) > 1;
}
EXPORT_SYMBOL_GPL(kctf_symbol_is_shared);

unsigned long kctf_symbols_pages(void)
{
	if (READ_ONCE(vmlinux_names.are_kept))
		return 0;
	return READ_ONCE(vmlinux_names.room) * sizeof(u64) / PAGE_SIZE;
}

/* Return: pages freed. */
unsigned long kctf_symbols_try_reclaim(void)
{
	unsigned long pages;

	/* The holder may be the one that ran short of memory. */
	if (!mutex_trylock(&vmlinux_lock))
		return 0;
	pages = kctf_symbols_pages();
	if (!vmlinux_names.are_kept)
		forget_vmlinux();
	mutex_unlock(&vmlinux_lock);
	return pages;
}

void kctf_symbols_exit(void)
{
	vmlinux_names.are_kept = false;
	forget_vmlinux();
}
