// SPDX-License-Identifier: GPL-2.0-or-later
/* Types of another build would give answers that look right, and are not. So they are checked. */

#include "builder.h"
#include "libkctf/source.h"

static void read_kernel(struct subject *subject, const struct options *options, unsigned int needs)
{
	if (options->core) {
		subject->dump = dump_open(options->core);
		btf_kernel_read_dump(&subject->kernel, subject->dump, options->image, needs);
	} else if (options->image) {
		btf_kernel_read(&subject->kernel, options->image, needs | NEEDS_SYMBOLS);
	} else {
		btf_kernel_read_running(&subject->kernel, needs | NEEDS_SYMBOLS);
	}
}

/* Unless -f names the types, those of a dump or an image are made here. Exits on failure. */
void subject_open(struct subject *subject, const struct options *options, unsigned int needs)
{
	bool is_named = options->core || options->image, makes_types = is_named && !options->file;
	const struct btf_kernel *kernel = &subject->kernel;
	struct selection *selection = &subject->selection;
	struct options of_vmlinux = *options;
	struct kctf_error error;

	if (options->declare && !makes_types)
		die("--declare needs --core or --image, and no -f; an archive gets declarations from ctftool build");
	*subject = (struct subject) { .has_made_types = makes_types };
	read_kernel(subject, options, needs | (makes_types ? NEEDS_BTF : 0));
	of_vmlinux.module = NULL;
	if (makes_types)
		selection_adopt(selection, build_in_memory(&subject->kernel, subject->dump, options, NULL));
	else
		selection_open(selection, &of_vmlinux);
	if (kctf_archive_check_kernel(&selection->file->archive, kernel->origin.release,
				      &kernel->build_id, &error))
		die("%s: %s", selection->file->path, error.text);
	if (!selection->file->archive.vmlinux)
		die("%s: it is no archive of a kernel", selection->file->path);
	subject->view = open_file_of_kernel(selection->file, !is_named, selection->is_live);
	if (!subject->view)
		die("%s", kctf_open_error());
}

void subject_close(struct subject *subject)
{
	kctf_dict_put(subject->view);
	btf_kernel_free(&subject->kernel);
	dump_close(subject->dump);
}
