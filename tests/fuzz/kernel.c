// SPDX-License-Identifier: GPL-2.0-or-later
/* A kernel with made-up memory, in which one view is every module but "nosuch". */

#include <assert.h>

#include "core/value/value.h"
#include "fuzz.h"

#define PAGE_BITS 12

const struct kctf_dict *every_module;
long views_held;

struct kctf_dict *kctf_dict_get_again(const struct kctf_dict *held)
{
	views_held++;
	return (struct kctf_dict *)held;
}

struct kctf_dict *kctf_dict_get(const char *module)
{
	return strcmp(module, "nosuch") ? kctf_dict_get_again(every_module) : ERR_PTR(-ENOENT);
}

void kctf_dict_put(struct kctf_dict *view)
{
	assert(views_held-- > 0);
}

u32 kctf_module_symtab_size(const char *name)
{
	return 1000;
}

/* This kernel has no symbols but those that the archive counts. */
int kctf_count_symbols_named(const struct kctf_context *ctx, const char *name, unsigned int classes,
			     struct kctf_match *match, struct kctf_symbol_counts *counts)
{
	struct kctf_key key = kctf_key_of_string(name);
	int err = kctf_look_up(ctx, &key, classes, match);

	if (!err)
		kctf_get_archived_counts(match, counts);
	return err;
}

void *kzalloc(size_t size, int flags)
{
	return calloc(1, size);
}

/* One page holds sound lists of four nodes, wherever a head may lie. */
static u8 byte_of_ring(u64 address)
{
	u64 word = address & ~7ULL, node = word & ~8ULL;
	u64 link = (node & ~0x300ULL) | ((node + (word & 8 ? 0x300 : 0x100)) & 0x300);

	return link >> 8 * (address & 7);
}

/* By the page, the rest of memory is unmapped, zero, text or noise. */
int kctf_read_memory(void *buffer, u64 address, size_t size)
{
	u8 *byte = buffer;

	for (; size--; address++) {
		u8 noise = kctf_hash_mix(0, address);

		if (address >> PAGE_BITS == RING >> PAGE_BITS) {
			*byte++ = byte_of_ring(address);
			continue;
		}
		switch (address >> PAGE_BITS & 3) {
		case 0:
			return -EFAULT;
		case 1:
			*byte++ = 0;
			break;
		case 2:
			*byte++ = noise % 16 ? 'a' + noise % 26 : 0;
			break;
		default:
			*byte++ = noise;
		}
	}
	return 0;
}

bool kctf_hook_may_be_device(u64 address)
{
	return address >> 63;
}

int kstrtouint(const char *text, unsigned int base, unsigned int *number)
{
	char *end;

	*number = strtoul(text, &end, base);
	return isdigit((u8)*text) && !*end ? 0 : -EINVAL;
}

bool kctf_registry_is_ready(void)
{
	return true;
}

const char *kctf_view_module(const struct kctf_dict *view)
{
	return "mod";
}

bool kctf_module_is_builtin(const char *module)
{
	return false;
}

bool kctf_module_is_loaded(const char *module)
{
	return !strcmp(module, "mod");
}

/* Names of one letter are per-CPU, and "own" and "one" are the module's. */
int kctf_find_in_vmlinux(const char *name, struct kctf_variable *found)
{
	found->address = RING;
	found->is_percpu = !name[1];
	return *name == 't' ? -ENOTUNIQ : *name >= 'a' ? 0 : -ENOENT;
}

int kctf_find_in_module(const char *module, const char *name, struct kctf_variable *found)
{
	if (*name != 'o')
		return -ENOENT;
	found->address = 0x3000;
	found->presence = malloc(sizeof(*found->presence));
	found->presence->mod = name[1] == 'w' ? module : NULL;
	return 0;
}

void kctf_presence_free(struct kctf_presence *presence)
{
	free(presence);
}

int kctf_hook_current(u64 *task)
{
	*task = RING;
	return 0;
}

u32 kctf_hook_this_cpu(void)
{
	return 2;
}

/* There is no CPU 1. */
int kctf_hook_next_cpu(u32 cpu)
{
	return cpu > 2 ? -1 : cpu ? 2 : 0;
}

u64 kctf_hook_cpu_offset(u32 cpu)
{
	assert(cpu == 0 || cpu == 2);
	return cpu << PAGE_BITS;
}

int kctf_hook_read_ram(void *buffer, u64 address, size_t size)
{
	return kctf_read_memory(buffer, address, size);
}

int kctf_hook_read_user(u8 *byte, u64 address)
{
	return kctf_read_memory(byte, address, 1);
}
