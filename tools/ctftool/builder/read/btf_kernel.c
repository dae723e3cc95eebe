// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a kernel's own BTF, and what else its image says of it. */

#include <elf.h>
#include <unistd.h>

#include "boot_image.h"
#include "btf_reader.h"
#include "kernel_image.h"
#include "randstruct.h"
#include "raw_btf.h"

static void read_btf(struct btf_kernel *kernel, const char *path, struct kctf_bytes btf)
{
	struct target *target = &kernel->origin.target;
	struct kctf_error error;

	if (raw_btf_is_split(btf))
		die("%s: this is a module's BTF; name the kernel's, and give modules with --modules",
		    path);
	kernel->btf = btf_read(btf, NULL, &error);
	if (!kernel->btf)
		die("%s: %s", path, error.text);
	if (btf__pointer_size(kernel->btf))
		target->elf_class = btf__pointer_size(kernel->btf) == 8 ? ELFCLASS64 : ELFCLASS32;
	target->byte_order = btf__endianness(kernel->btf) == BTF_BIG_ENDIAN ?
			     ELFDATA2MSB : ELFDATA2LSB;
}

static const struct btf_kernel like_this_machine = {
	.origin.sources = KCTF_DETAILS_FROM_BTF,
	.origin.target.elf_class = sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32,
	.origin.target.byte_order = KCTF_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB,
};

/* @needs is a mask of enum kernel_need. */
void btf_kernel_read(struct btf_kernel *kernel, const char *path, unsigned int needs)
{
	g_autoptr(GBytes) contents = boot_image_read(path);
	struct kctf_bytes image = bytes_of(contents), btf = image_btf(image);
	struct target *target = &kernel->origin.target;

	if (kernel_is_shuffled(image))
		die("%s: " SHUFFLED_BY_GCC, path);
	*kernel = like_this_machine;
	if (btf.size)
		read_btf(kernel, path, btf);
	if (btf.data != image.data)
		image_banner(image, &kernel->origin);
	if (!btf.size && (needs & NEEDS_BTF || !*kernel->origin.release))
		die("%s: no BTF found; the kernel needs CONFIG_DEBUG_INFO_BTF, or use --dwarf or --tree",
		    path);
	image_target(image, target);
	image_build_id(image, target->byte_order == ELFDATA2MSB, &kernel->build_id);
	if (needs & NEEDS_SYMBOLS)
		kernel->symbols = symbol_table_of_elf(image) ?:
				  symbol_table_of_image(image, target->byte_order == ELFDATA2MSB);
}

void btf_kernel_read_running(struct btf_kernel *kernel, unsigned int needs)
{
	*kernel = like_this_machine;
	if (!access(RUNNING_BTF, F_OK))
		btf_kernel_read(kernel, RUNNING_BTF, NEEDS_BTF);
	else if (needs & NEEDS_BTF)
		die("the running kernel has no " RUNNING_BTF "; name its image with --image");
	kernel->build_id = running_kernel()->build_id;
	if (needs & NEEDS_SYMBOLS)
		kernel->symbols = symbol_table_of_running(KCTF_VMLINUX_NAME);
	g_strlcpy(kernel->origin.release, running_release(), sizeof(kernel->origin.release));
	g_strlcpy(kernel->origin.version, running_version(), sizeof(kernel->origin.version));
	g_strchomp(kernel->origin.version);
}

void btf_kernel_free(struct btf_kernel *kernel)
{
	symbol_table_free(kernel->symbols);
	btf__free(kernel->btf);
}
