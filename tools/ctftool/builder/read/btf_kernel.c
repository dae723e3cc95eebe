// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a kernel's own BTF, and what else its image says of it. */

#include <elf.h>
#include <unistd.h>

#include "boot_image.h"
#include "btf_reader.h"
#include "kernel_image.h"
#include "raw_btf.h"

void btf_kernel_read(struct btf_kernel *kernel, const char *path, bool with_symbols)
{
	g_autoptr(GBytes) contents = boot_image_read(path);
	struct kctf_bytes image = bytes_of(contents), btf = image_btf(image);
	g_autofree char *release = btf.data == image.data ? NULL : image_release(image);
	struct target *target = &kernel->origin.target;
	struct kctf_error error;

	*kernel = (struct btf_kernel) { .origin.is_from_btf = true };
	if (!btf.size)
		die("%s: no BTF found; the kernel needs CONFIG_DEBUG_INFO_BTF, or use --tree", path);
	if (raw_btf_is_split(btf))
		die("%s: this is a module's BTF; name the kernel's, and give modules with --modules",
		    path);
	kernel->btf = btf_read(btf, NULL, &error);
	if (!kernel->btf)
		die("%s: %s", path, error.text);

	target->elf_class = (btf__pointer_size(kernel->btf) ?: sizeof(void *)) == 8 ?
			    ELFCLASS64 : ELFCLASS32;
	target->byte_order = btf__endianness(kernel->btf) == BTF_BIG_ENDIAN ?
			     ELFDATA2MSB : ELFDATA2LSB;
	image_target(image, target);
	image_build_id(image, target->byte_order == ELFDATA2MSB, &kernel->build_id);
	if (with_symbols)
		kernel->symbols = symbol_table_of_elf(image) ?:
				  symbol_table_of_image(image, target->byte_order == ELFDATA2MSB);
	g_strlcpy(kernel->origin.release, release ?: "", sizeof(kernel->origin.release));
}

void btf_kernel_read_running(struct btf_kernel *kernel, bool with_symbols)
{
	if (access(RUNNING_BTF, F_OK))
		die("the running kernel has no " RUNNING_BTF "; name a source with --image, --btf or --tree");
	btf_kernel_read(kernel, RUNNING_BTF, false);
	running_build_id(&kernel->build_id);
	if (with_symbols)
		kernel->symbols = symbol_table_of_running(KCTF_VMLINUX_NAME);
	g_strlcpy(kernel->origin.release, running_release(), sizeof(kernel->origin.release));
}
