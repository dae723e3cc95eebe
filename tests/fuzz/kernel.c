// SPDX-License-Identifier: GPL-2.0-or-later
/* A kernel with made-up memory, in which one view is every module but "nosuch". */

#include <assert.h>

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

void *kzalloc(size_t size, int flags)
{
	return calloc(1, size);
}

/* By the page, memory is unmapped, zero, text or noise. */
int kctf_read_memory(void *buffer, u64 address, size_t size)
{
	u8 *byte = buffer;

	for (; size--; address++) {
		u8 noise = kctf_hash_mix(0, address);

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

bool is_vmalloc_addr(const void *pointer)
{
	return (uintptr_t)pointer >> 63;
}

int kstrtouint(const char *text, unsigned int base, unsigned int *number)
{
	char *end;

	*number = strtoul(text, &end, base);
	return isdigit((u8)*text) && !*end ? 0 : -EINVAL;
}
