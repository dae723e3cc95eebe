// SPDX-License-Identifier: GPL-2.0-or-later
/* The value stage's hooks for memory, and for showing addresses. */

#include <sys/uio.h>
#include <unistd.h>

#include "addresses.h"
#include "kcore.h"
#include "memory.h"

#define FIRST_KERNEL_ERROR 512

static bool is_running_kernel;
static struct kctf_bytes users_bytes;

void memory_use_running_kernel(void)
{
	is_running_kernel = true;
	kcore_open();
	addresses_read();
}

void memory_use_bytes(struct kctf_bytes bytes)
{
	users_bytes = bytes;
}

int kctf_read_memory(void *buffer, u64 address, size_t size)
{
	struct kctf_bytes part;

	if (is_running_kernel)
		return kcore_read(buffer, address, size);
	if (!kctf_bytes_slice(users_bytes, address - ADDRESS_OF_BYTES, size, &part))
		return -EFAULT;
	memcpy(buffer, part.data, size);
	return 0;
}

/* /proc/kcore keeps away from devices by itself. */
int kctf_hook_read_ram(void *buffer, u64 address, size_t size)
{
	return kctf_read_memory(buffer, address, size);
}

bool kctf_hook_may_be_device(u64 address)
{
	return false;
}

int kctf_hook_read_user(u8 *byte, u64 address)
{
	struct iovec to = { byte, 1 }, from = { (void *)(uintptr_t)address, 1 };

	return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 ? 0 : -EFAULT;
}

void kctf_hook_print_address(struct kctf_text *text, u64 address, bool is_raw)
{
	kctf_text_format(text, "%0*llx", (int)(2 * sizeof(long)), address);
}

void kctf_hook_print_error(struct kctf_text *text, int err)
{
	/* Those that never reach user space, and so are unknown to libc. */
	static const char *const kernel_errors[] = {
		"ERESTARTSYS", "ERESTARTNOINTR", "ERESTARTNOHAND", "ENOIOCTLCMD",
		"ERESTART_RESTARTBLOCK", "EPROBE_DEFER", "EOPENSTALE", "ENOPARAM", NULL,
		"EBADHANDLE", "ENOTSYNC", "EBADCOOKIE", "ENOTSUPP", "ETOOSMALL", "ESERVERFAULT",
		"EBADTYPE", "EJUKEBOX", "EIOCBQUEUED", "ERECALLCONFLICT",
	};
	unsigned int index = -err - FIRST_KERNEL_ERROR;
	const char *name = index < ARRAY_SIZE(kernel_errors) ? kernel_errors[index] :
							       strerrorname_np(-err);

	if (name)
		kctf_text_format(text, "-%s", name);
	else
		kctf_text_format(text, "%d", err);
}

/* The user's bytes may be from another boot, whose symbols were elsewhere. */
int kctf_hook_print_symbol(struct kctf_meter *meter, struct kctf_text *text, u64 address,
			   bool is_code)
{
	const struct kctf_symbol_line *symbol = is_running_kernel ?
						addresses_symbol_at(address, is_code) : NULL;

	if (!symbol)
		return -ENOENT;
	kctf_text_add(text, symbol->name);
	if (address != symbol->address)
		kctf_text_format(text, "+%#llx", address - symbol->address);
	return 0;
}
