// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds a variable by name, and a symbol by address, as kctf.ko and %pS would. */

#include "addresses.h"
#include "input/input.h"

/* A module's per-CPU variables come after vmlinux's, in a reserve that is no larger than this. */
#define PERCPU_MODULE_RESERVE (64 << 10)

static char *text;
static GArray *symbols;		/* in order of address, and then as the kernel listed them */
static struct kctf_landmarks landmarks;

static const struct kctf_symbol_line *symbol_at(unsigned int i)
{
	return &g_array_index(symbols, struct kctf_symbol_line, i);
}

static int compare_addresses(const void *a, const void *b)
{
	const struct kctf_symbol_line *one = a, *other = b;

	return (one->address > other->address) - (one->address < other->address);
}

/* A module keeps the assembler's local labels and mapping symbols, which %pS passes over. */
static bool is_marker(const struct kctf_symbol_line *symbol)
{
	return *symbol->name == '$' || g_str_has_prefix(symbol->name, ".L");
}

void addresses_read(void)
{
	g_autoptr(GBytes) contents = file_read_regular("/proc/kallsyms");
	struct kctf_symbol_line symbol;
	char *rest, *line;

	text = text_of(contents);
	symbols = g_array_new(FALSE, FALSE, sizeof(symbol));
	for (rest = text; (line = strsep(&rest, "\n"));) {
		if (kctf_parse_symbol_line(&landmarks, line, &symbol) && !is_marker(&symbol))
			g_array_append_val(symbols, symbol);
	}
	g_array_sort(symbols, compare_addresses);
}

static bool is_in(const struct kctf_symbol_line *symbol, const char *module)
{
	return symbol->module && module ? !kctf_module_name_cmp(symbol->module, module) :
					  symbol->module == module;
}

/* Return: as kctf_hook_find_variable(). */
int addresses_find(const char *module, const char *name, struct kctf_variable *found)
{
	int err = kctf_check_landmarks(&landmarks);
	unsigned int i, count = 0;

	if (err)
		return err;
	for (i = 0; i < symbols->len; i++) {
		const struct kctf_symbol_line *symbol = symbol_at(i);

		if (!symbol->is_code && !strcmp(symbol->name, name) && is_in(symbol, module)) {
			found->address = symbol->address;
			count++;
		}
	}
	if (count != 1)
		return count ? -ENOTUNIQ : -ENOENT;
	if (!module)
		return kctf_place_variable(&landmarks, found->address, &found->is_percpu);
	found->is_percpu = found->address - landmarks.percpu_end < PERCPU_MODULE_RESERVE;
	return 0;
}

/* Return: how many symbols are at or below @address. */
static unsigned int count_up_to(u64 address)
{
	unsigned int low = 0, high = symbols->len;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;

		if (symbol_at(middle)->address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Return: the symbol that covers @address, by the rule of kctf_hook_print_symbol(); or NULL. */
const struct kctf_symbol_line *addresses_symbol_at(u64 address, bool is_code)
{
	unsigned int above = count_up_to(address);
	const struct kctf_symbol_line *symbol;

	if (!above || !symbol_at(above - 1)->address)
		return NULL;
	/* Of several names for one address, the kernel gives the first. */
	symbol = symbol_at(count_up_to(symbol_at(above - 1)->address - 1));
	if (!symbol->module)
		return address >= landmarks.text_start && address < landmarks.end ? symbol : NULL;
	if (symbol->address == address)
		return address - landmarks.percpu_end < PERCPU_MODULE_RESERVE ? NULL : symbol;
	return is_code && symbol->is_code && above < symbols->len &&
	       is_in(symbol_at(above), symbol->module) && symbol_at(above)->is_code ? symbol : NULL;
}
