// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool adopt: puts another machine's archive in place, if it is sound and of the same build. */

#include <unistd.h>

#include "builder/builder.h"
#include "cmd.h"

static void check_dicts(struct ctf_file *file)
{
	struct kctf_error error;
	struct kctf_dict view;
	u32 i;

	for (i = 0; i < file->archive.nr_entries; i++) {
		if (ctf_file_view(file, &file->archive.entries[i], &view, &error))
			die("%s: %s", file->path, error.text);
	}
}

/* The archive may be for a kernel that is installed, but is not the one that is running. */
static void identify_kernel(struct btf_kernel *kernel, const char *named, const char *release)
{
	g_autofree char *image = g_strconcat("/boot/vmlinuz-", release, NULL);

	if (named)
		btf_kernel_read(kernel, named, 0);
	else if (strcmp(release, running_release()) && !strchr(release, '/') &&
		 !access(image, F_OK))
		btf_kernel_read(kernel, image, 0);
	else
		btf_kernel_read_running(kernel, 0);
	if (!kernel->build_id.size)
		die("%s gives no build ID to compare with the archive's", named ?: "the kernel");
}

/* Return: false if the archive is for another kernel. */
static bool adopt(struct ctf_file *file, bool is_plain, const struct btf_kernel *kernel,
		  const char *output)
{
	const char *release = kernel->origin.release;
	g_autofree char *default_path = NULL;
	struct kctf_error error;

	if (kctf_archive_check_kernel(&file->archive, release, &kernel->build_id, &error)) {
		complain("%s: %s", file->path, error.text);
		return false;
	}
	check_dicts(file);
	if (!output && (!*release || strchr(release, '/')))
		die("the image does not give its release; say where to write with -o");
	default_path = output ? NULL : prepare_archive_path(release);
	/* One that is in place is only checked, which works on a full disk too. */
	if (is_plain && file_is_same(file->path, output ?: default_path))
		return true;
	write_atomically(output ?: default_path, file->contents.bytes);
	if (!output && !strcmp(release, running_release()))
		remark_if_loaded();
	return true;
}

enum exit_status command_adopt(const struct invocation *invocation)
{
	const char *path = invocation->args[0];
	g_autoptr(GBytes) stored = file_read(path);
	g_autoptr(GBytes) contents = NULL;
	struct btf_kernel kernel;
	struct kctf_error error;
	struct ctf_file *file;
	bool is_adopted;
	int err;

	contents = unpack(stored, &error);
	file = contents ? ctf_file_open(path, contents, &err, &error) : NULL;
	if (!file)
		die("%s: %s", path, error.text);
	if (!file->archive.vmlinux)
		die("%s: not a kernel's archive; make one with ctftool build", path);
	if (!kctf_entry_build_id(file->archive.parent)->size)
		die("%s: it records no build ID, so nothing can show that it is for this kernel",
		    path);
	file_reserve_for_output(invocation->options.output);
	identify_kernel(&kernel, invocation->options.image, file->archive.release);
	is_adopted = adopt(file, contents == stored, &kernel, invocation->options.output);
	btf_kernel_free(&kernel);
	ctf_file_free(file);
	return is_adopted ? EXIT_ANSWERED : EXIT_NO_ANSWER;
}
