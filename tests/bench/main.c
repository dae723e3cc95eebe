// SPDX-License-Identifier: GPL-2.0-or-later
/* in-process ARCHIVE BTF TENFOLD-ARCHIVE: measures the core beside libctf and libbpf. */

#include "bench.h"

static struct ctf_file *open_view(const char *path, struct kctf_dict *view)
{
	struct kctf_error error;
	struct ctf_file *file;
	int failure;

	file = ctf_file_open(path, file_read(path), &failure, &error);
	if (!file || ctf_file_view(file, file->archive.vmlinux, view, &error))
		errx(2, "%s: %s", path, error.text);
	return file;
}

int main(int argc, char **argv)
{
	const struct kctf_archive *archive;
	struct kctf_dict tenfold;
	struct readers readers;
	struct ctf_file *large;

	if (argc != 4)
		errx(2, "usage: in-process ARCHIVE BTF TENFOLD-ARCHIVE");
	readers.file = open_view(argv[1], &readers.kctf);
	archive = &readers.file->archive;
	readers.libctf = open_with_libctf(archive->parent);
	readers.btf = btf__parse_raw(argv[2]);
	if (!readers.btf)
		err(2, "%s", argv[2]);
	measure_lookups(&readers);
	measure_opening("open", archive, archive->parent, NULL);
	measure_opening("import", archive, kctf_archive_find(archive, "xfs"), &readers);

	large = open_view(argv[3], &tenfold);
	measure_scaling(&tenfold);
	measure_opening("open-tenfold", &large->archive, large->archive.parent, NULL);
	return 0;
}
