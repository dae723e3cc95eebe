// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What libkdumpfile leaves to its caller: it reads zeros past the end of a file that is cut short,
 * and its older releases read no flattened dump.
 */

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dump.h"
#include "read_file.h"

/* After its header, a flattened dump is a row of chunks. Each starts with its offset and size. */
#define FLAT_MAGIC		"makedumpfile"
#define FLAT_HEADER_SIZE	4096

/* A compressed dump has a header, a sub-header, two bitmaps, a row of descriptors, and its pages. */
#define KDUMP_MAGIC		"KDUMP   "
#define KDUMP_INCOMPLETE	0x8

struct kdump_header {
	u8 start[424];
	u8 status[4];
	u8 block_size[4];
	u8 sub_header_blocks[4];
	u8 bitmap_blocks[4];
};

struct page_descriptor {
	u8 offset[8];
	u8 size[4];
	u8 rest[12];
};

/* Pages of zeros share one copy, so the last descriptors need not be of the file's last bytes. */
#define MAX_SHARED_PAGES	(1U << 20)
#define MAX_BITMAPS_SIZE	(4ULL << 30)
#define CHUNK_SIZE		(1U << 16)

static G_GNUC_NORETURN void die_cut_short(const char *path)
{
	die("%s: the dump is cut short; copy all of it again", path);
}

static void read_whole(const char *path, int fd, void *buffer, size_t size, u64 offset)
{
	ssize_t got = offset <= S64_MAX - size ? pread(fd, buffer, size, offset) : 0;

	if (got < 0)
		die("%s: %s", path, strerror(errno));
	if (got != size)
		die_cut_short(path);
}

static bool starts_with(int fd, const char *magic)
{
	char start[16] = "";

	return pread(fd, start, sizeof(start) - 1, 0) > 0 && g_str_has_prefix(start, magic);
}

bool looks_like_dump(struct kctf_bytes start)
{
	const char *text = (const char *)start.data;

	if (start.size < sizeof(Elf64_Ehdr))
		return false;
	return !memcmp(text, FLAT_MAGIC, strlen(FLAT_MAGIC)) ||
	       !memcmp(text, KDUMP_MAGIC, strlen(KDUMP_MAGIC)) ||
	       (kctf_elf_matches(start) &&
		get_unaligned_le16(start.data + offsetof(Elf64_Ehdr, e_type)) == ET_CORE);
}

int dump_file_open(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		die("%s: %s", path, strerror(errno));
	file_refuse_if_output(path, &status);
	if (!S_ISREG(status.st_mode))
		die("%s: a dump must be a regular file", path);
	if (starts_with(fd, "\x1f\x8b") || starts_with(fd, "\3757zX") ||
	    starts_with(fd, "\x28\xb5\x2f\xfd"))
		die("%s: the whole file is compressed; decompress it first", path);
	return fd;
}

/* With a @plain of -1, it only checks that the chunks lead to their end mark. */
static void copy_chunks(const char *path, int fd, int plain)
{
	g_autofree u8 *buffer = g_malloc(CHUNK_SIZE);
	u64 at = FLAT_HEADER_SIZE, offset, size, header[2];

	for (;;) {
		read_whole(path, fd, header, sizeof(header), at);
		at += sizeof(header);
		offset = be64toh(header[0]);
		size = be64toh(header[1]);
		if (offset == U64_MAX)
			return;
		if (!size || size > S64_MAX - at || offset > S64_MAX - size)
			die("%s: the dump is damaged, or was cut short while it was written", path);
		while (plain >= 0 && size) {
			size_t part = min_t(u64, size, CHUNK_SIZE);

			read_whole(path, fd, buffer, part, at);
			if (pwrite(plain, buffer, part, offset) != part)
				die("%s: cannot rearrange this flattened dump in %s; is that filesystem full?",
				    path, g_get_tmp_dir());
			at += part;
			offset += part;
			size -= part;
		}
		at += size;
	}
}

/* Return: a file in TMPDIR that only this user can read, and that goes when it is closed. */
static int open_unnamed(void)
{
	g_autoptr(GError) failure = NULL;
	g_autofree char *path = NULL;
	sigset_t signals;
	int fd;

	hold_signals(&signals);
	fd = g_file_open_tmp("ctftool-XXXXXX", &path, &failure);
	if (fd < 0)
		die("%s", failure->message);
	unlink(path);
	release_signals(&signals);
	return fd;
}

/* Return: a file without a name that has the dump in order; or -1 if @fd is not flattened. */
int dump_file_unflatten(const char *path, int fd)
{
	int plain;

	if (!starts_with(fd, FLAT_MAGIC))
		return -1;
	plain = open_unnamed();
	copy_chunks(path, fd, plain);
	return plain;
}

static void check_elf(const char *path, int fd, u64 size)
{
	GElf_Phdr segment;
	GElf_Ehdr header;
	Elf *elf;
	int i;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (gelf_getehdr(elf, &header) && header.e_type != ET_CORE)
		die("%s: this ELF file is no dump; name a kernel with --image or --dwarf", path);
	for (i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_filesz && (segment.p_filesz > size || segment.p_offset > size - segment.p_filesz))
			die_cut_short(path);
	}
	elf_end(elf);
}

static u64 count_bits(const char *path, int fd, u64 start, u64 size)
{
	g_autofree u64 *words = g_malloc(CHUNK_SIZE);
	u64 count = 0, at, i;

	for (at = 0; at < size; at += CHUNK_SIZE) {
		size_t part = min(size - at, (u64)CHUNK_SIZE);

		read_whole(path, fd, words, part, start + at);
		for (i = 0; i < part / sizeof(*words); i++)
			count += words[i] ? __builtin_popcountll(words[i]) : 0;
	}
	return count;
}

static void check_compressed(const char *path, int fd, u64 size)
{
	u64 block, bitmaps, descriptors, count, offset, last = 0, i;
	struct page_descriptor page;
	struct kdump_header header;

	read_whole(path, fd, &header, sizeof(header), 0);
	if (get_unaligned_le32(header.status) & KDUMP_INCOMPLETE)
		die("%s: the dump was cut short while it was written, as by a full disk", path);
	block = get_unaligned_le32(header.block_size);
	/* Any other is a machine's that is not read, as libkdumpfile will tell. */
	if (block < 4096 || block > CHUNK_SIZE || block & (block - 1))
		return;
	bitmaps = block * get_unaligned_le32(header.bitmap_blocks);
	if (bitmaps > MAX_BITMAPS_SIZE)
		die("%s: the dump is damaged, or is of more than 64 TB", path);
	descriptors = block * (1ULL + get_unaligned_le32(header.sub_header_blocks)) + bitmaps;
	count = count_bits(path, fd, descriptors - bitmaps / 2, bitmaps / 2);
	for (i = count; i-- && count - i < MAX_SHARED_PAGES; last = offset) {
		read_whole(path, fd, &page, sizeof(page), descriptors + i * sizeof(page));
		offset = get_unaligned_le64(page.offset);
		if (offset > size || get_unaligned_le32(page.size) > size - offset)
			die_cut_short(path);
		if (last && offset != last)
			return;
	}
}

void dump_file_check_length(const char *path, int fd)
{
	u64 size = lseek(fd, 0, SEEK_END);

	if (starts_with(fd, ELFMAG))
		check_elf(path, fd, size);
	else if (starts_with(fd, KDUMP_MAGIC))
		check_compressed(path, fd, size);
	else if (starts_with(fd, FLAT_MAGIC))
		copy_chunks(path, fd, -1);
}
