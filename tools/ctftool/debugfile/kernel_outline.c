// SPDX-License-Identifier: GPL-2.0-or-later
/* Works out vmlinux's sections from the symbols that bound them, since a dump has no headers. */

#include "outline.h"

#define MAX_PERCPU_SIZE	(64U << 20)

#define CODE		(SHF_ALLOC | SHF_EXECINSTR)
#define CONSTANT	SHF_ALLOC
#define WRITABLE	(SHF_ALLOC | SHF_WRITE)

/* Of two that overlap, the later has the bytes. What none has goes into the last. */
static const struct part {
	const char *name;
	const char *start;
	const char *end;
	u64 flags;
	bool is_gone;	/* once the kernel has run, or because it is all zeros */
} parts[] = {
	{ ".text", "_stext", "_etext", CODE },
	{ ".rodata", "__start_rodata", "__end_rodata", CONSTANT },
	{ ".data", "_sdata", "_edata", WRITABLE },
	{ ".init.data", "__init_begin", "__init_end", WRITABLE, true },
	{ ".init.text", "_sinittext", "_einittext", CODE, true },
	{ PERCPU_SECTION, "__per_cpu_start", "__per_cpu_end", WRITABLE, true },
	{ ".data..ro_after_init", "__start_ro_after_init", "__end_ro_after_init", WRITABLE },
	{ ".BTF", "__start_BTF", "__stop_BTF", CONSTANT },
	{ ".orc_header", "__start_orc_header", "__stop_orc_header", CONSTANT },
	{ ".orc_unwind_ip", "__start_orc_unwind_ip", "__stop_orc_unwind_ip", CONSTANT },
	{ ".orc_unwind", "__start_orc_unwind", "__stop_orc_unwind", CONSTANT },
	{ ".bss", "__bss_start", "__bss_stop", WRITABLE, true },
	{ ".other", .flags = WRITABLE },
};

#define OTHER (ARRAY_SIZE(parts) - 1)

void outline_init(struct outline *outline, const char *name, bool is_module, u16 machine)
{
	*outline = (struct outline) {
		name, is_module, machine,
		.sections = g_array_new(FALSE, FALSE, sizeof(struct outline_section)),
		.symbols = g_array_new(FALSE, FALSE, sizeof(struct outline_symbol)),
		.names = g_string_chunk_new(KCTF_MAX_NAME),
	};
}

void outline_free(struct outline *outline)
{
	g_array_unref(outline->sections);
	g_array_unref(outline->symbols);
	g_string_chunk_free(outline->names);
}

/* Until Linux 6.15, x86-64 has its per-CPU variables at small absolute addresses. */
static u64 as_linked(const struct btf_kernel *kernel, u64 address)
{
	u64 start = symbol_table_linked(kernel->symbols)->start;

	return address < start ? address : address - start + kernel->image.link_address;
}

/* Return: what each CPU's variables began as; from a dump, which has lost that, zeros. */
static const u8 *initial_percpu(struct outline *outline, const struct btf_kernel *kernel, u64 size)
{
	const struct linked_symbols *symbols = symbol_table_linked(kernel->symbols);
	u64 offset = linked_address(symbols, "__per_cpu_load") - symbols->start;
	const GByteArray *bytes = kernel->image.bytes;
	g_autofree char *zeros = NULL;

	if (!kernel->image.has_run && offset < bytes->len && size <= bytes->len - offset)
		return bytes->data + offset;
	zeros = size <= MAX_PERCPU_SIZE ? g_malloc0(size) : NULL;
	return zeros ? (const u8 *)g_string_chunk_insert_len(outline->names, zeros, size) : NULL;
}

/* @range is as the symbols have it. */
static void add_section(struct outline *outline, const struct btf_kernel *kernel,
			const struct part *part, struct address_range range)
{
	u64 start = symbol_table_linked(kernel->symbols)->start;
	const GByteArray *bytes = kernel->image.bytes;
	bool has_contents = range.start >= start && range.end - start <= bytes->len &&
			    !(part->is_gone && kernel->image.has_run) && strcmp(part->name, ".bss");
	struct outline_section section = {
		part->name, as_linked(kernel, range.start), range.end - range.start, part->flags,
		has_contents ? bytes->data + (range.start - start) : NULL,
	};

	/* crash takes a symbol for per-CPU only if its section has contents. */
	if (!has_contents && !strcmp(part->name, PERCPU_SECTION))
		section.contents = initial_percpu(outline, kernel, section.size);
	g_array_append_val(outline->sections, section);
}

static u32 part_at(const struct address_range *ranges, u64 address)
{
	u32 i = OTHER;

	while (i--) {
		if (is_within(ranges[i], address))
			return i;
	}
	return OTHER;
}

/* Return: where the part that has @address gives way to another. */
static u64 end_of_part(const struct address_range *ranges, u64 address, u64 end)
{
	u32 i, own = part_at(ranges, address);

	for (i = 0; i < OTHER; i++) {
		if (ranges[i].start > address && ranges[i].start < ranges[i].end &&
		    (own == OTHER || i > own))
			end = min(end, ranges[i].start);
	}
	return own == OTHER ? end : min(end, ranges[own].end);
}

static void add_sections(struct outline *outline, const struct btf_kernel *kernel)
{
	const struct linked_symbols *symbols = symbol_table_linked(kernel->symbols);
	u64 at, next, end = linked_at(symbols, symbols->all->len - 1)->address;
	struct address_range ranges[OTHER];
	u32 i;

	/* Some lie past _end, and crash moves a symbol for KASLR only if a section has it. */
	end = min(end, symbols->start + MAX_IMAGE_SIZE);
	for (i = 0; i < OTHER; i++) {
		ranges[i] = linked_range(symbols, parts[i].start, parts[i].end);
		if (ranges[i].start < ranges[i].end && ranges[i].end < symbols->start)
			add_section(outline, kernel, &parts[i], ranges[i]);
	}
	ranges[0].start = symbols->start;
	for (at = symbols->start; at < end; at = next) {
		next = end_of_part(ranges, at, end);
		add_section(outline, kernel, &parts[part_at(ranges, at)],
			    (struct address_range) { at, next });
	}
}

static bool marks_end_of_code(const char *name)
{
	return !strcmp(name, "_etext") || !strcmp(name, "_einittext");
}

static void add_symbols(struct outline *outline, const struct btf_kernel *kernel)
{
	const struct linked_symbols *symbols = symbol_table_linked(kernel->symbols);
	u32 i, next = 0, section = 0, count = symbols->all->len;

	for (i = 0; i < count; i++) {
		const struct linked_symbol *linked = linked_at(symbols, i);
		struct outline_symbol symbol = {
			linked->name, as_linked(kernel, linked->address), linked->size,
			.info = ELF64_ST_INFO(linked->flags & KCTF_KSYM_WEAK ? STB_WEAK :
					      linked->flags & KCTF_KSYM_GLOBAL ? STB_GLOBAL : STB_LOCAL,
					      linked->flags & KCTF_KSYM_CODE ? STT_FUNC : STT_OBJECT),
		};

		while (next < count && linked_at(symbols, next)->address <= linked->address)
			next++;
		symbol.room = next < count ? linked_at(symbols, next)->address - linked->address : 0;
		symbol.size = symbol.size ?: size_by_room(linked->name, symbol.room);
		while (section + 1 < outline->sections->len &&
		       symbol.value >= section_of(outline, section + 1)->address)
			section++;
		symbol.section = section - (section && marks_end_of_code(symbol.name) &&
					    symbol.value == section_of(outline, section)->address);
		g_array_append_val(outline->symbols, symbol);
	}
}

/* @kernel must have its symbols and its image. */
void outline_of_kernel(struct outline *outline, const struct btf_kernel *kernel)
{
	outline_init(outline, KCTF_VMLINUX_NAME, false, kernel->origin.target.machine);
	outline->build_id = kernel->build_id;
	add_sections(outline, kernel);
	if (outline->sections->len)
		add_symbols(outline, kernel);
}
