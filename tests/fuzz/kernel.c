// SPDX-License-Identifier: GPL-2.0-or-later
/* A kernel with made-up memory, in which one view is every module but "nosuch". */

#include <assert.h>

#include "fuzz.h"
#include "trace/target.h"

#define PAGE_BITS 12

const struct kctf_dict *every_module;
long views_held;

struct kctf_dict *kctf_dict_get_again(const struct kctf_dict *held)
{
	views_held++;
	return (struct kctf_dict *)held;
}

static int get_view(const struct kctf_target *target, const char *module, struct kctf_dict **view)
{
	if (!strcmp(module, "nosuch"))
		return -ENOENT;
	*view = kctf_dict_get_again(every_module);
	return 0;
}

void kctf_dict_put(struct kctf_dict *view)
{
	assert(views_held-- > 0);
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

/* One page holds sound lists of four nodes, wherever a head may lie. */
static u8 byte_of_ring(u64 address)
{
	u64 word = address & ~7ULL, node = word & ~8ULL;
	u64 link = (node & ~0x300ULL) | ((node + (word & 8 ? 0x300 : 0x100)) & 0x300);

	return link >> 8 * (address & 7);
}

/* By the page, the rest of memory is unmapped, zero, text or noise. */
static int read_memory(const struct kctf_target *target, struct kctf_meter *meter, void *buffer,
		       u64 address, size_t size)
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

int kstrtouint(const char *text, unsigned int base, unsigned int *number)
{
	char *end;

	*number = strtoul(text, &end, base);
	return isdigit((u8)*text) && !*end ? 0 : -EINVAL;
}

const char *kctf_view_module(const struct kctf_dict *view)
{
	return "mod";
}

static enum kctf_module_state module_state(const struct kctf_target *target, const char *module)
{
	if (!strcmp(module, KCTF_VMLINUX_NAME))
		return KCTF_MODULE_BUILT_IN;
	return strcmp(module, "mod") ? KCTF_MODULE_ABSENT : KCTF_MODULE_LOADED;
}

/* Names of one letter are per-CPU, and "own" and "one" are the module's. */
static int find_variable(const struct kctf_target *target, const char *module, const char *name,
			 struct kctf_variable *found)
{
	if (!module) {
		found->address = RING;
		found->is_percpu = !name[1];
		return *name == 't' ? -ENOTUNIQ : *name >= 'a' ? 0 : -ENOENT;
	}
	if (*name != 'o')
		return -ENOENT;
	found->address = 0x3000;
	found->presence = malloc(sizeof(*found->presence));
	found->presence->is_gone = name[1] != 'w';
	return 0;
}

static bool is_gone(const struct kctf_target *target, const struct kctf_presence *presence)
{
	return presence->is_gone;
}

void kctf_presence_free(struct kctf_presence *presence)
{
	free(presence);
}

static int running_task(const struct kctf_target *target, u64 *task)
{
	*task = RING;
	return 0;
}

static u32 this_cpu(const struct kctf_target *target)
{
	return 2;
}

/* There is no CPU 1. */
static int next_cpu(const struct kctf_target *target, u32 cpu)
{
	return cpu > 2 ? -1 : cpu ? 2 : 0;
}

static u64 cpu_offset(const struct kctf_target *target, u32 cpu)
{
	assert(cpu == 0 || cpu == 2);
	return cpu << PAGE_BITS;
}

static int read_user(const struct kctf_target *target, u8 *byte, u64 address)
{
	return read_memory(target, NULL, byte, address, 1);
}

static void print_error(struct kctf_text *text, int err)
{
	kctf_text_format(text, "%d", err);
}

static int print_symbol(const struct kctf_target *target, struct kctf_meter *meter,
			struct kctf_text *text, u64 address, bool is_code)
{
	if (address & 3)
		return address & 1 ? -ENOENT : -E2BIG;
	kctf_text_add(text, "symbol");
	return 0;
}

const struct kctf_target kctf_running_kernel = {
	get_view, module_state, find_variable, kctf_presence_free, is_gone, running_task, this_cpu,
	next_cpu, cpu_offset, read_user, read_memory, print_error, print_symbol,
};
