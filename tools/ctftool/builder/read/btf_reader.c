// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads BTF with libbpf, and checks its references, since libbpf checks only that the
 * records fit.
 */

#include <bpf/libbpf.h>
#include <unistd.h>

#include "binary.h"
#include "btf_reader.h"
#include "raw_btf.h"

#define MAX_TAGS 64

/* Split BTF does not say what its base is. On the wrong base, its names start in mid-string. */
static bool name_is_valid(const struct btf *btf, u32 name)
{
	return btf__name_by_offset(btf, name) && (!name || !*btf__name_by_offset(btf, name - 1));
}

static bool id_is_a_type(const struct btf *btf, u32 id)
{
	unsigned int tags;

	for (tags = 0; tags < MAX_TAGS && id < btf__type_cnt(btf); tags++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (!btf_is_type_tag(type))
			return !btf_is_func(type) && !btf_is_var(type) && !btf_is_datasec(type) &&
			       !btf_is_decl_tag(type);
		id = type->type;
	}
	return false;
}

static bool record_is_valid(const struct btf *btf, const struct btf_type *type)
{
	u32 i, value;

	for (i = 0; btf_reference(type, i, &value); i++) {
		if (!id_is_a_type(btf, value))
			return false;
	}
	for (i = 0; btf_part_name(type, i, &value); i++) {
		if (!name_is_valid(btf, value))
			return false;
	}
	return name_is_valid(btf, type->name_off);
}

/* libbpf before 1.4 reads split BTF only from a file. On failure, errno says why. */
static struct btf *parse_split(struct kctf_bytes bytes, struct btf *base)
{
	g_autoptr(GError) failure = NULL;
	g_autofree char *path = NULL;
	struct btf *btf = NULL;
	sigset_t signals;
	int fd, cause;
	bool written;

	hold_signals(&signals);
	fd = g_file_open_tmp("ctftool-XXXXXX", &path, &failure);
	if (fd < 0)
		die("%s", failure->message);
	written = write(fd, bytes.data, bytes.size) == (ssize_t)bytes.size;
	if (written)
		btf = btf__parse_raw_split(path, base);
	cause = errno;
	close(fd);
	unlink(path);
	release_signals(&signals);
	if (!written)
		die("cannot write %s; is that filesystem full?", path);
	errno = cause;
	return btf;
}

/* @base is NULL unless the BTF is split. Return: the types, or NULL. */
struct btf *btf_read(struct kctf_bytes bytes, struct btf *base, struct kctf_error *error)
{
	g_autoptr(GBytes) readable = raw_btf_with_short_header(bytes);
	struct btf *btf;
	u32 id;

	if (raw_btf_check_kinds(bytes, error))
		return NULL;
	bytes = bytes_of(readable);
	libbpf_set_print(NULL);
	btf = base ? parse_split(bytes, base) : btf__new(bytes.data, bytes.size);
	if (!btf) {
		die_if_no_memory(errno);
		kctf_error_set(error, "its BTF is corrupt, or too new for this libbpf");
		return NULL;
	}
	for (id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf); id++) {
		if (record_is_valid(btf, btf__type_by_id(btf, id)))
			continue;
		kctf_error_set(error, "its BTF is corrupt%s (type %u)",
			       base ? ", or was made for another kernel" : "", id);
		btf__free(btf);
		return NULL;
	}
	return btf;
}

bool module_btf_needs_vmlinux(struct kctf_bytes module)
{
	return raw_btf_is_split(binary_section(module, ".BTF")) &&
	       !binary_section(module, ".BTF.base").size;
}

/* Return: 0, -ENODATA if the module has no BTF, or -EBADMSG. */
int module_btf_read(struct module_btf *types, struct kctf_bytes module, struct btf *vmlinux,
		    struct kctf_error *error)
{
	struct kctf_bytes own, distilled;
	struct kctf_elf elf;
	struct btf *base;
	int err;

	*types = (struct module_btf) {};
	if (!kctf_elf_matches(module))
		return kctf_corrupt(error, "not an ELF file");
	err = kctf_elf_open(&elf, module, error);
	if (err)
		return err;
	err = kctf_elf_section(&elf, ".BTF", &own, error);
	if (err)
		return err;
	err = kctf_elf_section(&elf, ".BTF.base", &distilled, error);
	if (err)
		return err;
	if (!own.size)
		return kctf_fail(error, -ENODATA, "it has no BTF");

	base = raw_btf_is_split(own) ? vmlinux : NULL;
	if (distilled.size) {
		base = btf_read(distilled, NULL, error);
		if (!base)
			return -EBADMSG;
		types->distilled_base = base;
	}
	types->btf = btf_read(own, base, error);
	if (types->btf)
		return 0;
	module_btf_free(types);
	return -EBADMSG;
}

void module_btf_free(struct module_btf *types)
{
	btf__free(g_steal_pointer(&types->btf));
	btf__free(g_steal_pointer(&types->distilled_base));
}
