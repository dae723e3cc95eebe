// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds vmlinux's symbols, BTF and variables in a dump. Only the parts of its image that stay in
 * use are read: the kernel has given the rest away, and anybody's data may be there.
 */

#include <elf.h>

#include "btf_reader.h"
#include "kernel_image.h"
#include "randstruct.h"
#include "raw_btf.h"

/* With more than enough for the offsets, which may follow the last table that VMCOREINFO names. */
#define OFFSETS_ROOM	(4U << 20)

/* Return: 0, or why the first page that is missing is. Those are left as zeros. */
static int read_pages(struct dump *dump, u8 *buffer, struct address_range range)
{
	u64 at, size;
	int err, first = 0;

	for (at = range.start; at < range.end; at += size) {
		size = min(range.end - at, SMALLEST_PAGE - at % SMALLEST_PAGE);
		err = dump_read(dump, buffer + (at - range.start), at, size);
		if (err)
			memset(buffer + (at - range.start), 0, size);
		first = first ?: err;
	}
	return first;
}

/* Before Linux 6.0, VMCOREINFO shows only that kallsyms lies between the code and the data. */
static struct address_range place_of_kallsyms(const struct dump *dump)
{
	static const char *const keys[] = {
		"SYMBOL(kallsyms_names)", "SYMBOL(kallsyms_num_syms)", "SYMBOL(kallsyms_offsets)",
		"SYMBOL(kallsyms_token_index)",
	};
	struct address_range whole = {
		dump_fact(dump, "SYMBOL(_stext)"), dump_fact(dump, "SYMBOL(init_uts_ns)"),
	};
	struct address_range range = { U64_MAX };
	unsigned int i;

	if (!whole.start || whole.end < whole.start || whole.end - whole.start > MAX_IMAGE_SIZE / 4)
		die("%s: its VMCOREINFO is damaged: it does not say where the kernel is", dump->path);
	for (i = 0; i < ARRAY_SIZE(keys); i++) {
		if (!is_within(whole, dump_fact(dump, keys[i])))
			return whole;
		range.start = min(range.start, dump_fact(dump, keys[i]));
		range.end = max(range.end, dump_fact(dump, keys[i]));
	}
	range.end += min(whole.end - range.end, (u64)OFFSETS_ROOM);
	return range;
}

static void read_symbols(struct btf_kernel *kernel, struct dump *dump)
{
	u64 text = dump_fact(dump, "SYMBOL(_stext)") - dump_fact(dump, "KERNELOFFSET");
	struct address_range range = place_of_kallsyms(dump);
	struct kctf_bytes bytes = { g_malloc(range.end - range.start), range.end - range.start };
	int err = read_pages(dump, (u8 *)bytes.data, range);

	kernel->symbols = symbol_table_of_image(bytes, false, sizeof(u64), text);
	g_free((void *)bytes.data);
	if (symbol_table_linked(kernel->symbols))
		return;
	if (err)
		die("%s: cannot read the kernel's symbols: %s; --image can supply them", dump->path,
		    dump_explain(err));
	die("%s: cannot find the kernel's symbols in it; name the kernel's image with --image",
	    dump->path);
}

/* Return: how far the dump's addresses are from the symbols'. */
static u64 find_distance(const struct linked_symbols *symbols, const struct dump *dump)
{
	u64 distance = dump_fact(dump, "SYMBOL(_stext)") - linked_address(symbols, "_stext");
	u64 witness = linked_address(symbols, "init_uts_ns");

	if (witness && witness + distance != dump_fact(dump, "SYMBOL(init_uts_ns)"))
		die("%s: the symbols are not where its VMCOREINFO has them", dump->path);
	return distance;
}

/* The range is as the symbols have it. Return: as read_pages(). */
static int load(struct btf_kernel *kernel, struct dump *dump, struct address_range range)
{
	u64 start = symbol_table_linked(kernel->symbols)->start, address = kernel->image.address;
	GByteArray *bytes = kernel->image.bytes;
	guint len = bytes->len;

	if (range.start < start || range.end <= range.start || range.end - start > MAX_IMAGE_SIZE)
		return 0;
	if (range.end - start > len)
		memset(g_byte_array_set_size(bytes, range.end - start)->data + len, 0,
		       range.end - start - len);
	return read_pages(dump, bytes->data + (range.start - start), (struct address_range) {
				  address + (range.start - start), address + (range.end - start) });
}

static void must_load(struct btf_kernel *kernel, struct dump *dump, struct address_range range,
		      const char *what)
{
	int err = load(kernel, dump, range);

	if (err)
		die("%s: cannot read the kernel's %s: %s", dump->path, what, dump_explain(err));
}

static void read_image(struct btf_kernel *kernel, struct dump *dump, unsigned int needs)
{
	const struct linked_symbols *symbols = symbol_table_linked(kernel->symbols);
	struct address_range constants = linked_range(symbols, "__start_rodata", "__end_rodata");
	struct address_range data = linked_range(symbols, "_sdata", "__init_begin");
	u64 distance = find_distance(symbols, dump);

	kernel->image = (struct loaded_image) {
		g_byte_array_new(), symbols->link_address, symbols->start + distance, true,
	};
	if (needs & NEEDS_CODE)
		must_load(kernel, dump, linked_range(symbols, "_stext", "_etext"), "code");
	/* Without CONFIG_KALLSYMS_ALL, nothing shows where the constants end. */
	if (!constants.end) {
		load(kernel, dump, (struct address_range) {
			linked_address(symbols, "_etext"), dump_fact(dump, "SYMBOL(init_uts_ns)") - distance });
		return;
	}
	must_load(kernel, dump, constants, "constants and BTF");
	/* arm64 has the part that is freed before the data. */
	if (data.end < data.start)
		data.end = linked_address(symbols, "_edata");
	must_load(kernel, dump, data, "variables");
}

/* Return: the loaded bytes between two symbols; or all of them, if either is missing. */
static struct kctf_bytes bytes_between(const struct btf_kernel *kernel, const char *start,
				       const char *end)
{
	const struct linked_symbols *symbols = symbol_table_linked(kernel->symbols);
	struct kctf_bytes all = { kernel->image.bytes->data, kernel->image.bytes->len }, part;
	struct address_range range = linked_range(symbols, start, end);

	return range.end && kctf_bytes_slice(all, range.start - symbols->start,
					     range.end - range.start, &part) ? part : all;
}

static void read_types(struct btf_kernel *kernel, const struct dump *dump, unsigned int needs)
{
	struct kctf_bytes constants = bytes_between(kernel, "__start_rodata", "__end_rodata");
	struct kctf_bytes btf = image_btf(bytes_between(kernel, "__start_BTF", "__stop_BTF"));
	struct kctf_error error;

	if (kernel_is_shuffled(constants))
		die("%s: " SHUFFLED_BY_GCC, dump->path);
	image_banner(constants, &kernel->origin);
	if (!kernel->build_id.size)
		image_build_id(constants, false, &kernel->build_id);
	/* Some kernels without BTF of their own have that of a BPF program. */
	if (btf.size && !raw_btf_is_split(btf))
		kernel->btf = btf_read(btf, NULL, &error);
	if (btf.size && !raw_btf_is_split(btf) && !kernel->btf)
		die("%s: %s", dump->path, error.text);
	if (kernel->btf && btf__find_by_name_kind(kernel->btf, "task_struct", BTF_KIND_STRUCT) < 0)
		btf__free(g_steal_pointer(&kernel->btf));
	if (!kernel->btf && needs & NEEDS_BTF)
		die("%s: Linux %s was built without BTF (CONFIG_DEBUG_INFO_BTF), so only its debug package has its types; use --dwarf",
		    dump->path, dump->release);
	btf_kernel_restore_signs(kernel);
}

static void read_named_image(struct btf_kernel *kernel, const struct dump *dump, const char *path,
			     unsigned int needs)
{
	char ours[KCTF_BUILD_ID_TEXT_SIZE], theirs[KCTF_BUILD_ID_TEXT_SIZE];

	btf_kernel_read(kernel, path, needs | NEEDS_SYMBOLS);
	if (strcmp(kernel->origin.release, dump->release))
		die("%s: it is Linux %s, but the dump is of %s", path,
		    *kernel->origin.release ? kernel->origin.release : "of unknown release",
		    dump->release);
	if (kernel->build_id.size && dump->build_id.size &&
	    !kctf_build_ids_equal(&kernel->build_id, &dump->build_id))
		die("%s: it is another build: its ID is %s, and the dump's is %s", path,
		    kctf_build_id_text(&kernel->build_id, ours),
		    kctf_build_id_text(&dump->build_id, theirs));
	if (!symbol_table_linked(kernel->symbols))
		die("%s: cannot find the kernel's symbols in it", path);
	find_distance(symbol_table_linked(kernel->symbols), dump);
}

/* If @image is not NULL, vmlinux is read from that file, which must be of the dump's build. */
void btf_kernel_read_dump(struct btf_kernel *kernel, struct dump *dump, const char *image,
			  unsigned int needs)
{
	if (image) {
		read_named_image(kernel, dump, image, needs);
	} else {
		*kernel = (struct btf_kernel) {
			.origin.sources = KCTF_DETAILS_FROM_BTF,
			.origin.target = { dump->machine, ELFCLASS64, ELFDATA2LSB },
			.build_id = dump->build_id,
		};
		g_strlcpy(kernel->origin.release, dump->release, sizeof(kernel->origin.release));
		read_symbols(kernel, dump);
		read_image(kernel, dump, needs);
		read_types(kernel, dump, needs);
	}
	kernel->origin.is_private |= dump->is_private;
}
