// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Tells RAM from the rest of what is mapped. CTF does not record __iomem, and reading a
 * device's register can have effects, or hang the machine.
 */

#include <linux/memory_hotplug.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "core/value/value.h"

#define NO_PFN ULONG_MAX

/* Each cached_pfn() gives the page that is mapped at @address as normal memory, or NO_PFN. */
#ifdef CONFIG_ARM64
#define PAR_TYPE_SHIFT	56
#define PAR_ADDRESS	GENMASK_ULL(51, 12)

/*
 * Devices share the vmalloc range with the kernel's image and its modules, so this asks the MMU
 * how the address is mapped. Unlike a walk of the page tables, that cannot race with unmapping.
 */
static unsigned long cached_pfn(unsigned long address)
{
	u64 saved_par, par, type;
	unsigned long flags;

	local_irq_save(flags);
	saved_par = read_sysreg_par();
	asm volatile("at s1e1r, %0" : : "r" (address));
	isb();
	par = read_sysreg_par();
	write_sysreg(saved_par, par_el1);
	local_irq_restore(flags);

	type = par >> PAR_TYPE_SHIFT;
	if (par & SYS_PAR_EL1_F || (type != MAIR_ATTR_NORMAL && type != MAIR_ATTR_NORMAL_TAGGED))
		return NO_PFN;
	return PHYS_PFN(par & PAR_ADDRESS);
}
#elif defined(CONFIG_X86)
#include <asm/e820/types.h>

/* Interrupts are off, which holds up the TLB flush that comes before a page table is freed. */
static unsigned long cached_pfn(unsigned long address)
{
	unsigned int level;
	pte_t *entry = lookup_address(address, &level);
	pte_t pte = entry ? ptep_get(entry) : __pte(0);
	unsigned long pfn;

	if ((pte_flags(pte) & (_PAGE_PRESENT | _PAGE_PCD | _PAGE_PWT)) != _PAGE_PRESENT)
		return NO_PFN;
	pfn = (pte_pfn(pte) & (page_level_mask(level) >> PAGE_SHIFT)) |
	      PHYS_PFN(address & ~page_level_mask(level));
	/* The direct map takes in the legacy video memory and ROMs. */
	return pfn >= PHYS_PFN(ISA_START_ADDRESS) && pfn < PHYS_PFN(ISA_END_ADDRESS) ? NO_PFN : pfn;
}
#else
static unsigned long cached_pfn(unsigned long address)
{
	const void *pointer = (const void *)address;
	struct page *page = NULL;

	if (is_vmalloc_addr(pointer))
		page = vmalloc_to_page(pointer);
	else if (virt_addr_valid(pointer))
		page = virt_to_page(pointer);
	return page ? page_to_pfn(page) : NO_PFN;
}
#endif

bool kctf_hook_may_be_device(u64 address)
{
	if (IS_ENABLED(CONFIG_ARM64))
		return cached_pfn(address) == NO_PFN;
	/* ioremap() maps devices into the vmalloc range. */
	return is_vmalloc_addr((const void *)(unsigned long)address);
}

/* Not a page that is broken, or that a hypervisor may have taken away. */
static bool is_ram(unsigned long address)
{
	unsigned long pfn = cached_pfn(address);
	struct page *page = pfn == NO_PFN ? NULL : pfn_to_online_page(pfn);

	return page && !PageOffline(page) && !is_page_hwpoison(page) &&
	       !kctf_pfn_is_unaccepted(pfn);
}

int kctf_hook_read_ram(void *buffer, u64 address, size_t size)
{
	int err = 0;

	while (size && !err) {
		size_t len = min_t(size_t, size, PAGE_SIZE - offset_in_page(address));
		unsigned long flags;

		local_irq_save(flags);
		err = is_ram(address) ? kctf_read_memory(buffer, address, len) : -EFAULT;
		local_irq_restore(flags);
		buffer += len;
		address += len;
		size -= len;
	}
	return err;
}

/*
 * A task may have mapped a device, which the fast lookup refuses; perf uses it even in an NMI. A
 * kernel thread runs on the page tables of whichever task ran last.
 */
int kctf_hook_read_user(u8 *byte, u64 address)
{
	struct page *page;
	int err;

	if (!current->mm || !get_user_page_fast_only(address & PAGE_MASK, 0, &page))
		return -EFAULT;
	err = copy_from_user_nofault(byte, u64_to_user_ptr(address), 1);
	put_page(page);
	return err ? -EFAULT : 0;
}
