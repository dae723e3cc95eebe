// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads /proc/kcore, an ELF file whose segments are the ranges of kernel memory. */

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "kcore.h"

#define KCORE "/proc/kcore"

static int fd;
static GArray *segments;
static u64 trusted_page;

static u64 page_of(u64 address)
{
	return address & -(u64)getpagesize();
}

static const char *cause_of_refusal(int cause)
{
	if (cause == ENOENT)
		return "the kernel lacks CONFIG_PROC_KCORE; kctf_values.ko does not need it";
	return "values are only for root with CAP_SYS_RAWIO, on a kernel that is not locked down";
}

/* Exits if it cannot. */
void kcore_open(void)
{
	GElf_Phdr segment;
	size_t count, i;
	Elf *elf;

	fd = open(KCORE, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		die("%s: %s: %s", KCORE, strerror(errno), cause_of_refusal(errno));
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (!elf || elf_getphdrnum(elf, &count))
		die("%s is not the kernel's memory; a container may have hidden it", KCORE);
	segments = g_array_new(FALSE, FALSE, sizeof(segment));
	for (i = 0; i < count; i++) {
		if (gelf_getphdr(elf, i, &segment) && segment.p_type == PT_LOAD)
			g_array_append_val(segments, segment);
	}
	elf_end(elf);
}

/* Says that a variable is at @address, so that zeros there are real. */
void kcore_trust(u64 address)
{
	trusted_page = page_of(address);
}

static bool read_segment(const GElf_Phdr *segment, void *buffer, u64 address, size_t size)
{
	return pread(fd, buffer, size, segment->p_offset + (address - segment->p_vaddr)) == size;
}

/* In the vmalloc range, /proc/kcore gives zeros for a hole and for a device, and no error. */
static void warn_if_hole(const GElf_Phdr *segment, u64 address)
{
	static bool has_warned;
	g_autofree u8 *page = NULL;

	if (has_warned || segment->p_paddr != U64_MAX || page_of(address) == trusted_page)
		return;
	page = g_malloc(getpagesize());
	if (!read_segment(segment, page, page_of(address), getpagesize()) ||
	    memchr_inv(page, 0, getpagesize()))
		return;
	has_warned = true;
	complain("warning: the page at %#llx is all zeros, which is also how %s shows one that is not RAM",
		 page_of(address), KCORE);
}

/* On arm64 the kernel's image lies within the vmalloc range, so the smallest segment counts. */
static const GElf_Phdr *find_segment(u64 address, size_t size)
{
	const GElf_Phdr *found = NULL;
	unsigned int i;

	for (i = 0; i < segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(segments, GElf_Phdr, i);
		u64 offset = address - segment->p_vaddr;

		if (offset < segment->p_memsz && size <= segment->p_memsz - offset &&
		    (!found || segment->p_memsz < found->p_memsz))
			found = segment;
	}
	return found;
}

/* Return: 0 or -EFAULT. */
int kcore_read(void *buffer, u64 address, size_t size)
{
	const GElf_Phdr *segment = find_segment(address, size);

	if (!segment || !read_segment(segment, buffer, address, size))
		return -EFAULT;
	if (!memchr_inv(buffer, 0, size))
		warn_if_hole(segment, address);
	return 0;
}
