// SPDX-License-Identifier: GPL-2.0-or-later
/* Shows kernel addresses for the value printer: as numbers, symbols or errors. */

#include <linux/mm.h>

#include "core/value/value.h"
#include "load/load.h"

/* The work of finding a symbol of vmlinux. A module's costs a unit for each symbol that it has. */
#define SYMBOL_WORK 200

static const void *to_pointer(u64 address)
{
	return (const void *)(unsigned long)address;
}

void kctf_hook_print_address(struct kctf_text *text, u64 address, bool is_raw)
{
	if (is_raw)
		kctf_text_format(text, "%0*lx", (int)(2 * sizeof(long)), (unsigned long)address);
	else
		kctf_text_format(text, "%p", to_pointer(address));
}

void kctf_hook_print_error(struct kctf_text *text, int err)
{
	kctf_text_format(text, "%pe", ERR_PTR(err));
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

/* Where no symbol covers the address, %pS would give it away. */
int kctf_hook_print_symbol(struct kctf_meter *meter, struct kctf_text *text, u64 address,
			   bool is_code)
{
	char symbol[160], *start;
	int len;

	if (!can_afford_symbol(meter, to_pointer(address)))
		return -E2BIG;
	len = snprintf(symbol, sizeof(symbol), "%pS", to_pointer(address));
	meter->work_left -= SYMBOL_WORK + module_search_work(symbol, len >= sizeof(symbol));
	start = strstr(symbol, "+0x0/");
	if (isdigit(*symbol) || !IS_ENABLED(CONFIG_KALLSYMS) ||
	    (!is_code && !start && (len >= sizeof(symbol) || strchr(symbol, '['))))
		return -ENOENT;
	*(start ?: strchrnul(symbol, '/')) = '\0';
	kctf_text_add(text, symbol);
	return 0;
}
