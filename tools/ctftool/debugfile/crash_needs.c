// SPDX-License-Identifier: GPL-2.0-or-later
/* crash asks DWARF for the type or length of these variables, and is silently wrong without it. */

#include "outline.h"

/* A test compares this with crash's source. The rest of its list is of kernels without BTF. */
static const char *const needed[] = {
	"__per_cpu_offset", "dmi_ident", "hstates", "irq_desc", "irq_desc_tree", "irq_stack",
	"irq_stack_ptr", "linux_banner", "log_buf", "major_names", "mem_section", "mt_pivots", "mt_slots",
	"node_data", "node_states", "nr_swapper_spaces", "overflow_stack", "pageflag_names",
	"softirq_vec", "sparse_irqs", "swap_info", "swapper_spaces", "sys_call_table", "taint_flags",
	"task_state_array", "vm_node_stat", "vm_numa_stat", "vm_zone_stat", "vmcoreinfo_data", NULL,
};

void warn_of_what_crash_lacks(const struct outline *vmlinux, const struct kctf_dict *view)
{
	g_autoptr(GString) lacking = g_string_new(NULL);
	struct kctf_type type;
	u32 i;

	for (i = 0; i < vmlinux->symbols->len; i++) {
		const char *name = symbol_of(vmlinux, i)->name;

		if (!g_strv_contains(needed, name))
			continue;
		if (kctf_find_symbol(view, name, &type))
			g_string_append_printf(lacking, " %s", name);
		else if (!kctf_array_length(type))
			g_string_append_printf(lacking, " %s[]", name);
	}
	if (lacking->len)
		complain("warning: crash may be wrong where it uses these variables, which lack a type or a length; --declare can add them:%s",
			 lacking->str);
}
