// SPDX-License-Identifier: GPL-2.0-or-later
/* Undoes the compression of modules and kernel images. */

#include <archive.h>
#include <archive_entry.h>

#include "read_file.h"

#define MAX_UNPACKED_SIZE (1U << 30)

static struct archive *new_zstd_reader(void)
{
	struct archive *reader = archive_read_new();

	if (!reader)
		die_of_no_memory();
	archive_read_support_filter_zstd(reader);
	archive_read_support_format_raw(reader);
	return reader;
}

static GBytes *read_all(struct archive *reader, struct kctf_error *error)
{
	g_autoptr(GByteArray) unpacked = g_byte_array_new();
	const void *block;
	la_int64_t offset;
	size_t size;
	int status;

	while ((status = archive_read_data_block(reader, &block, &size, &offset)) == ARCHIVE_OK) {
		if (size > MAX_UNPACKED_SIZE - unpacked->len) {
			kctf_error_set(error, "it decompresses to more than 1 GiB");
			return NULL;
		}
		g_byte_array_append(unpacked, block, size);
	}
	if (status == ARCHIVE_EOF)
		return g_byte_array_free_to_bytes(g_steal_pointer(&unpacked));
	kctf_error_set(error, "the compressed data is corrupt or truncated");
	return NULL;
}

/* Frees @reader. */
static GBytes *unpack_with(struct archive *reader, GBytes *bytes, struct kctf_error *error)
{
	struct kctf_bytes packed = bytes_of(bytes);
	struct archive_entry *entry;
	GBytes *unpacked = NULL;

	errno = 0;
	if (archive_read_open_memory(reader, packed.data, packed.size) != ARCHIVE_OK ||
	    archive_read_next_header(reader, &entry) != ARCHIVE_OK)
		kctf_error_set(error, "the compressed data is corrupt or truncated");
	else if (archive_filter_code(reader, 0) == ARCHIVE_FILTER_NONE)
		unpacked = g_bytes_ref(bytes);
	else
		unpacked = read_all(reader, error);
	die_if_no_memory(unpacked ? 0 : errno);
	archive_read_free(reader);
	return unpacked;
}

/* Return: @bytes decompressed, or as they are if they are not compressed; or NULL. */
GBytes *unpack(GBytes *bytes, struct kctf_error *error)
{
	struct kctf_bytes packed = bytes_of(bytes);
	struct archive *reader;

	/* These are known by their first bytes, and are spared libarchive's guesses. */
	if (!packed.size || kctf_elf_matches(packed) || kctf_starts_archive(packed) ||
	    kctf_starts_gnu_dict(packed))
		return g_bytes_ref(bytes);
	reader = new_zstd_reader();
	/* Not every filter: for some, libarchive would run an outside program. */
	archive_read_support_filter_gzip(reader);
	archive_read_support_filter_bzip2(reader);
	archive_read_support_filter_xz(reader);
	archive_read_support_filter_lzma(reader);
	archive_read_support_filter_lz4(reader);
	return unpack_with(reader, bytes, error);
}

/* libarchive guesses again at what comes out, and would take some DWARF for LZMA. */
GBytes *unpack_zstd(GBytes *bytes, struct kctf_error *error)
{
	return unpack_with(new_zstd_reader(), bytes, error);
}

GBytes *file_unpack(const char *path)
{
	g_autoptr(GBytes) packed = file_read(path);
	struct kctf_error error;
	GBytes *contents = unpack(packed, &error);

	if (!contents)
		die("%s: %s", path, error.text);
	return contents;
}
