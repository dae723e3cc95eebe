// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads /proc/kcore, an ELF file whose segments are the ranges of kernel memory. */

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include "kcore.h"

#define VMCOREINFO	"VMCOREINFO"
#define MAX_NOTES_SIZE	(1U << 20)
#define NOTE_ALIGNED(size) (((size_t)(size) + 3) & ~(size_t)3)

static bool read_at(const struct kcore *kcore, void *buffer, size_t size, u64 offset)
{
	return pread(kcore->fd, buffer, size, offset) == size;
}

static int take_vmcoreinfo(struct kcore *kcore, struct kctf_bytes notes)
{
	struct kctf_bytes name, text;

	while (notes.size >= sizeof(Elf32_Nhdr)) {
		const Elf32_Nhdr *note = (const void *)notes.data;
		size_t text_at = sizeof(*note) + NOTE_ALIGNED(note->n_namesz);

		if (!kctf_bytes_slice(notes, sizeof(*note), note->n_namesz, &name) ||
		    !kctf_bytes_slice(notes, text_at, note->n_descsz, &text))
			break;
		if (name.size == sizeof(VMCOREINFO) && !memcmp(name.data, VMCOREINFO, name.size)) {
			kcore->vmcoreinfo = strndup((const char *)text.data, text.size);
			return kcore->vmcoreinfo ? 0 : -ENOMEM;
		}
		if (!kctf_bytes_from(notes, text_at + NOTE_ALIGNED(text.size), &notes))
			break;
	}
	return 0;
}

static int read_notes(struct kcore *kcore, u64 offset, size_t size)
{
	u8 *notes = malloc(size);
	int err = -ENOMEM;

	if (notes)
		err = read_at(kcore, notes, size, offset) ?
		      take_vmcoreinfo(kcore, (struct kctf_bytes) { notes, size }) : -ENOEXEC;
	free(notes);
	return err;
}

static int read_segments(struct kcore *kcore)
{
	ElfW(Ehdr) file;
	ElfW(Phdr) part;
	int err = 0;
	size_t i;

	if (!read_at(kcore, &file, sizeof(file), 0) || memcmp(file.e_ident, ELFMAG, SELFMAG) ||
	    file.e_phentsize != sizeof(part) || !file.e_phnum)
		return -ENOEXEC;
	kcore->segments = calloc(file.e_phnum, sizeof(*kcore->segments));
	if (!kcore->segments)
		return -ENOMEM;
	for (i = 0; !err && i < file.e_phnum; i++) {
		if (!read_at(kcore, &part, sizeof(part), file.e_phoff + i * sizeof(part)))
			err = -ENOEXEC;
		else if (part.p_type == PT_NOTE && !kcore->vmcoreinfo)
			err = read_notes(kcore, part.p_offset, min(part.p_filesz, MAX_NOTES_SIZE));
		else if (part.p_type == PT_LOAD)
			kcore->segments[kcore->nr_segments++] = (struct segment) {
				part.p_vaddr, part.p_memsz, part.p_offset, !~part.p_paddr
			};
	}
	return err;
}

/* Call kcore_close() even if it fails. */
int kcore_open(struct kcore *kcore, struct kctf_error *error)
{
	int err;

	*kcore = (struct kcore) { open(KCORE, O_RDONLY | O_CLOEXEC) };
	err = kcore->fd < 0 ? -errno : 0;
	if (err)
		return kctf_fail(error, err, "%m: %s", err == -ENOENT ?
				 "the kernel lacks CONFIG_PROC_KCORE; kctf_values.ko does not need it" :
				 "values are only for root with CAP_SYS_RAWIO, on a kernel that is not locked down");
	err = read_segments(kcore);
	if (err == -ENOEXEC)
		return kctf_fail(error, err, "it is not the kernel's memory; a container may have hidden it, or this program has another word size");
	return err ? kctf_no_memory(error) : 0;
}

void kcore_close(struct kcore *kcore)
{
	if (kcore->fd >= 0)
		close(kcore->fd);
	free(kcore->segments);
	free(kcore->vmcoreinfo);
}

/* On arm64 the kernel's image lies within the vmalloc range, so the smallest segment counts. */
static const struct segment *find_segment(const struct kcore *kcore, u64 address, size_t size)
{
	const struct segment *segment, *found = NULL;

	for (segment = kcore->segments; segment < kcore->segments + kcore->nr_segments; segment++) {
		u64 offset = address - segment->address;

		if (offset < segment->size && size <= segment->size - offset &&
		    (!found || segment->size < found->size))
			found = segment;
	}
	return found;
}

/* /proc/kcore keeps away from devices by itself. Return: 0 or -EFAULT. */
int kcore_read(const struct kcore *kcore, void *buffer, u64 address, size_t size)
{
	const struct segment *segment = find_segment(kcore, address, size);

	if (!segment || !read_at(kcore, buffer, size, segment->offset + (address - segment->address)))
		return -EFAULT;
	return 0;
}

/* In the vmalloc range, /proc/kcore gives zeros for a hole and for a device, and no error. */
bool kcore_may_be_hole(const struct kcore *kcore, u64 page)
{
	const struct segment *segment = find_segment(kcore, page, getpagesize());
	u8 chunk[4096];
	size_t at;

	for (at = 0; segment && segment->is_virtual && at < getpagesize(); at += sizeof(chunk)) {
		if (kcore_read(kcore, chunk, page + at, sizeof(chunk)) ||
		    memchr_inv(chunk, 0, sizeof(chunk)))
			return false;
	}
	return at;
}
