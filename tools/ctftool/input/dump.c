// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a dump by virtual address, through libkdumpfile. */

#include <elf.h>
#include <libkdumpfile/kdumpfile.h>
#include <unistd.h>

#include "dump.h"
#include "read_file.h"

/* Enough for the largest kernel, with two million symbols in its modules. */
#define MAX_WORK	(2ULL << 30)
#define LEAST_WORK	256UL

/* Return: what follows "KEY=" up to the end of VMCOREINFO, or NULL. */
static const char *value_of(const struct dump *dump, const char *key)
{
	const char *line;

	for (line = dump->vmcoreinfo; line; line = strchr(line, '\n')) {
		line += *line == '\n';
		if (g_str_has_prefix(line, key) && line[strlen(key)] == '=')
			return line + strlen(key) + 1;
	}
	return NULL;
}

/* Return: a hexadecimal value of VMCOREINFO, such as "SYMBOL(_stext)"; or 0. */
u64 dump_fact(const struct dump *dump, const char *key)
{
	return strtoull(value_of(dump, key) ?: "", NULL, 16);
}

static void read_identity(struct dump *dump)
{
	const char *release = value_of(dump, "OSRELEASE") ?: "", *id = value_of(dump, "BUILD-ID") ?: "";
	size_t len = strspn(release, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".+-_~");
	struct kctf_build_id *own = &dump->build_id;

	/* It goes into paths and messages. */
	if (!g_ascii_isdigit(*release) || len >= sizeof(dump->release) || !strchr("\n", release[len]))
		die("%s: its VMCOREINFO is damaged: it gives no proper release", dump->path);
	memcpy(dump->release, release, len);
	for (; own->size < sizeof(own->bytes) && g_ascii_isxdigit(*id) && g_ascii_isxdigit(id[1]); id += 2)
		own->bytes[own->size++] = g_ascii_xdigit_value(id[0]) << 4 | g_ascii_xdigit_value(id[1]);
	if (!memchr_inv(own->bytes, 0, own->size))
		own->size = 0;
}

static void read_machine(struct dump *dump)
{
	kdump_num_t order = KDUMP_LITTLE_ENDIAN;
	const char *name = "an unknown machine";

	kdump_get_string_attr(dump->reader, KDUMP_ATTR_ARCH_NAME, &name);
	kdump_get_number_attr(dump->reader, KDUMP_ATTR_BYTE_ORDER, &order);
	dump->machine = !strcmp(name, "x86_64") ? EM_X86_64 : !strcmp(name, "aarch64") ? EM_AARCH64 : 0;
	if (!dump->machine || order != KDUMP_LITTLE_ENDIAN)
		die("%s: it is a dump of %s; only x86-64 and little-endian arm64 are read", dump->path,
		    name);
}

static kdump_status start_reader(struct dump *dump)
{
	dump->reader = kdump_new();
	if (!dump->reader)
		die_of_no_memory();
	/* What is mapped counts as this process's memory, and is lost if the file shrinks. */
	kdump_set_number_attr(dump->reader, KDUMP_ATTR_FILE_MMAP_POLICY, KDUMP_MMAP_NEVER);
	return kdump_open_fd(dump->reader, dump->fd);
}

/* Exits on failure. */
struct dump *dump_open(const char *path)
{
	struct dump *dump = g_new0(struct dump, 1);
	kdump_status status;
	int plain;

	*dump = (struct dump) { path, .fd = dump_file_open(path), .is_private = !file_is_public(path) };
	dump->work_left = MAX_WORK;
	dump_file_check_length(path, dump->fd);
	status = start_reader(dump);
	/* Debian 12's libkdumpfile is too old for a flattened dump. */
	plain = status ? dump_file_unflatten(path, dump->fd) : -1;
	if (plain >= 0) {
		kdump_free(dump->reader);
		close(dump->fd);
		dump->fd = plain;
		dump_file_check_length(path, dump->fd);
		status = start_reader(dump);
	}
	if (status)
		die("%s: it is no dump of a kernel, or a damaged one: %s", path,
		    kdump_get_err(dump->reader));
	read_machine(dump);
	status = kdump_set_string_attr(dump->reader, KDUMP_ATTR_OSTYPE, "linux");
	if (kdump_vmcoreinfo_raw(dump->reader, &dump->vmcoreinfo))
		die("%s: it has no VMCOREINFO, as a kernel's dump must; QEMU needs -device vmcoreinfo, and its guest the module qemu_fw_cfg",
		    path);
	read_identity(dump);
	if (status || kdump_get_addrxlat(dump->reader, &dump->translator, &dump->mappings))
		die("%s: cannot translate its addresses: %s", path, kdump_get_err(dump->reader));
	return dump;
}

void dump_close(struct dump *dump)
{
	if (!dump)
		return;
	addrxlat_sys_decref(dump->mappings);
	addrxlat_ctx_decref(dump->translator);
	kdump_free(dump->reader);
	close(dump->fd);
	free(dump->vmcoreinfo);
	g_free(dump);
}

/* By the kernel's page tables, since the virtual addresses in QEMU's ELF headers can be wrong. */
static int read_within_page(struct dump *dump, void *buffer, u64 address, size_t size)
{
	addrxlat_fulladdr_t place = { address, ADDRXLAT_KVADDR };
	addrxlat_status status = addrxlat_fulladdr_conv(&place, ADDRXLAT_KPHYSADDR, dump->translator,
							dump->mappings);

	if (status)
		return status == ADDRXLAT_ERR_NODATA ? -ENODATA : -EFAULT;
	switch (kdump_read(dump->reader, KDUMP_KPHYSADDR, place.addr, buffer, &size)) {
	case KDUMP_OK:
		return 0;
	case KDUMP_ERR_NODATA:
		return -ENODATA;
	case KDUMP_ERR_ADDRXLAT:
	case KDUMP_ERR_INVALID:
		return -EFAULT;
	case KDUMP_ERR_NOTIMPL:
		return -EOPNOTSUPP;
	case KDUMP_ERR_SYSTEM:
		return -EIO;
	default:
		return -EBADMSG;
	}
}

/* Return: 0, or an errno for dump_explain(). */
int dump_read(struct dump *dump, void *buffer, u64 address, size_t size)
{
	size_t at, part;
	int err = 0;

	if (max(size, LEAST_WORK) > dump->work_left)
		return -E2BIG;
	dump->work_left -= max(size, LEAST_WORK);
	for (at = 0; !err && at < size; at += part) {
		part = min(size - at, (size_t)(SMALLEST_PAGE - (address + at) % SMALLEST_PAGE));
		err = read_within_page(dump, buffer + at, address + at, part);
	}
	return err;
}

const char *dump_explain(int err)
{
	switch (err) {
	case -ENODATA:
		return "the dump was filtered too hard, and lacks that page";
	case -EFAULT:
		return "its address is not mapped; the dump is damaged, or was filtered too hard to have the page tables";
	case -EOPNOTSUPP:
		return "the dump is compressed in a way that this libkdumpfile cannot read";
	case -E2BIG:
		return "the dump is damaged: its tables are larger than any kernel's";
	case -EIO:
		return "the file cannot be read";
	default:
		return "the dump is damaged, or was cut short while it was written";
	}
}
