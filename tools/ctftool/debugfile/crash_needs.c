// SPDX-License-Identifier: GPL-2.0-or-later
/* crash asks DWARF for the type or length of some variables, and is silently wrong without it. */

#include "outline.h"

#define NANOSECONDS 1000000000U

enum need {
	A_TYPE,
	A_LENGTH,
	A_BOUND,	/* a length, which may be too great if the rest is zeros */
};

/* A test compares this with crash's source, which also has those of kernels that are too old. */
static const struct {
	const char *name;
	enum need need;
} needs[] = {
	{ "__per_cpu_offset", A_BOUND }, { "dmi_ident", A_BOUND }, { "hstates", A_LENGTH },
	{ "irq_desc", A_LENGTH }, { "irq_desc_tree", A_TYPE }, { "irq_stack", A_LENGTH },
	{ "irq_stack_ptr", A_TYPE }, { "linux_banner", A_TYPE }, { "log_buf", A_TYPE },
	{ "major_names", A_LENGTH }, { "mem_section", A_LENGTH }, { "mt_pivots", A_LENGTH },
	{ "mt_slots", A_LENGTH }, { "node_data", A_TYPE }, { "node_states", A_LENGTH },
	{ "nr_swapper_spaces", A_BOUND }, { "overflow_stack", A_LENGTH }, { "pageflag_names", A_LENGTH },
	{ "softirq_vec", A_LENGTH }, { "sparse_irqs", A_TYPE }, { "swap_info", A_BOUND },
	{ "swapper_spaces", A_BOUND }, { "sys_call_table", A_LENGTH }, { "taint_flags", A_LENGTH },
	{ "task_state_array", A_LENGTH }, { "vm_node_stat", A_LENGTH }, { "vm_numa_stat", A_LENGTH },
	{ "vm_zone_stat", A_LENGTH }, { "vmcoreinfo_data", A_TYPE },
};

/* Return: an enum need, or -1. */
static int need_of(const char *name)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(needs); i++) {
		if (!strcmp(needs[i].name, name))
			return needs[i].need;
	}
	return -1;
}

/* Return: how many elements fit before the next symbol, if crash needs that of the array; or 0. */
u64 bound_for_crash(const struct outline_symbol *symbol, struct kctf_type type)
{
	if (kctf_array_length(type) || need_of(symbol->name) != A_BOUND ||
	    kctf_type_target(kctf_type_resolve(type), &type) || kctf_type_size(type) <= 0)
		return 0;
	return symbol->room / kctf_type_size(type);
}

static const struct outline_symbol *symbol_named(const struct outline *outline, const char *name)
{
	u32 i;

	for (i = 0; i < outline->symbols->len; i++) {
		if (!strcmp(symbol_of(outline, i)->name, name))
			return symbol_of(outline, i);
	}
	return NULL;
}

/* Return: a 32-bit member of the clock that counts jiffies; 0 if it is not known. */
static u32 of_jiffies_clock(const struct outline *vmlinux, const struct kctf_dict *view, const char *name)
{
	const struct outline_symbol *clock = symbol_named(vmlinux, "clocksource_jiffies");
	const struct outline_section *section = clock ? section_of(vmlinux, clock->section) : NULL;
	struct kctf_member member;
	struct kctf_bytes bytes;
	struct kctf_type type;

	if (!section || !section->contents || kctf_find_type(view, "struct clocksource", &type) ||
	    kctf_find_member(type, name, &member) || member.bit_size != 32 ||
	    !kctf_bytes_slice((struct kctf_bytes) { section->contents, section->size },
			      clock->value - section->address + member.bit_offset / 8, sizeof(u32), &bytes))
		return 0;
	return get_unaligned_le32(bytes.data);
}

/*
 * crash takes HZ from mq-deadline's "static const int write_expire = 5 * HZ", which has no symbol.
 * Without it, its uptime and timers are wrong. Return: that value, or 0 if there is none.
 */
u32 write_expire_for_crash(const struct outline *vmlinux, const struct kctf_dict *view)
{
	u32 shift = of_jiffies_clock(vmlinux, view, "shift");
	u32 tick = shift < 32 ? of_jiffies_clock(vmlinux, view, "mult") >> shift : 0;

	if (!tick || symbol_named(vmlinux, "write_expire") ||
	    !(symbol_named(vmlinux, "dd_init_sched") || symbol_named(vmlinux, "dd_init_queue")))
		return 0;
	return 5 * ((NANOSECONDS + tick / 2) / tick);
}

void warn_of_what_crash_lacks(const struct outline *vmlinux, const struct kctf_dict *view)
{
	g_autoptr(GString) lacking = g_string_new(NULL);
	struct kctf_type type;
	u32 i;

	for (i = 0; i < vmlinux->symbols->len; i++) {
		const struct outline_symbol *symbol = symbol_of(vmlinux, i);
		int need = ELF64_ST_TYPE(symbol->info) == STT_FUNC ? -1 : need_of(symbol->name);

		if (need >= 0 && kctf_find_symbol(view, symbol->name, &type))
			g_string_append_printf(lacking, " %s", symbol->name);
		else if (need > A_TYPE && !kctf_array_length(type) && !bound_for_crash(symbol, type))
			g_string_append_printf(lacking, " %s[]", symbol->name);
	}
	if (lacking->len)
		complain("warning: crash may be wrong where it uses these variables, which lack a type or a length; --declare can add them:%s",
			 lacking->str);
}
