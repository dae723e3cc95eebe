// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells the value printer about kernel addresses: how to show them, and which not to follow. */

#include <linux/mm.h>

#include "core/value/value.h"
#include "load/load.h"

/* The work of finding a symbol of vmlinux. A module's costs a unit for each symbol that it has. */
#define SYMBOL_WORK 200

static const void *to_pointer(u64 address)
{
	return (const void *)(unsigned long)address;
}

#ifdef CONFIG_ARM64
#define PAR_TYPE_SHIFT 56

/*
 * Devices share the vmalloc range with the kernel's image and its modules, so this asks the MMU
 * how the address is mapped. Unlike a walk of the page tables, that cannot race with unmapping.
 */
bool kctf_hook_may_be_device(u64 address)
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
	return par & SYS_PAR_EL1_F || (type != MAIR_ATTR_NORMAL && type != MAIR_ATTR_NORMAL_TAGGED);
}
#else
/* ioremap() maps devices into the vmalloc range. */
bool kctf_hook_may_be_device(u64 address)
{
	return is_vmalloc_addr(to_pointer(address));
}
#endif

void kctf_hook_print_address(struct kctf_text *text, u64 address, bool is_raw)
{
	if (is_raw)
		kctf_text_format(text, "%0*lx", (int)(2 * sizeof(long)), (unsigned long)address);
	else
		kctf_text_format(text, "%p", to_pointer(address));
}

/* Return: the work that the kernel did in a module to give @symbol, "NAME+0x0/0x10 [MODULE]". */
static u32 module_search_work(char *symbol, bool is_cut_short)
{
	char *module = strchr(symbol, '[');
	u32 work;

	if (is_cut_short)
		return kctf_module_symtab_size(NULL);
	if (!module)
		return 0;
	symbol[strlen(symbol) - 1] = '\0';
	work = kctf_module_symtab_size(module + 1);
	strcat(symbol, "]");
	return work;
}

/* Which module has an address is known only after the search, so this assumes the largest. */
static bool can_afford_symbol(const struct kctf_meter *meter, const void *pointer)
{
	return virt_addr_valid(pointer) || meter->work_left >= kctf_module_symtab_size(NULL);
}

/* Return: false if no symbol covers @pointer, since %pS would then give it away. */
static noinline_for_stack bool print_symbol(struct kctf_meter *meter, struct kctf_text *text,
					    const void *pointer)
{
	char symbol[160], *offset;
	int len = snprintf(symbol, sizeof(symbol), "%pS", pointer);

	meter->work_left -= SYMBOL_WORK + module_search_work(symbol, len >= sizeof(symbol));
	if (isdigit(*symbol) || !IS_ENABLED(CONFIG_KALLSYMS))
		return false;
	offset = strstr(symbol, "+0x0/") ?: strchrnul(symbol, '/');
	*offset = '\0';
	kctf_text_add(text, symbol);
	return true;
}

void kctf_hook_print_function(struct kctf_meter *meter, struct kctf_text *text, u64 address,
			      bool is_raw)
{
	if (!can_afford_symbol(meter, to_pointer(address))) {
		kctf_hook_print_address(text, address, is_raw);
		kctf_text_add(text, "<unresolved>");
	} else if (!print_symbol(meter, text, to_pointer(address))) {
		kctf_hook_print_address(text, address, is_raw);
	}
}
