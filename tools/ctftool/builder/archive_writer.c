// SPDX-License-Identifier: GPL-2.0-or-later

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive_writer.h"
#include "dict_writer.h"
#include "core/format.h"
#include "core/notes.h"

#define ALIGNMENT 8

struct archive_writer {
	struct dict_writer *parent;
	GTree *dicts;	/* name to bytes; libctf searches the names by strcmp() */
};

struct section {
	const char *name;
	GBytes *contents;
};

static int compare_names(const void *a, const void *b, void *unused)
{
	return strcmp(a, b);
}

/* @vmlinux must outlive the writer. */
struct archive_writer *archive_writer_new(const struct btf *vmlinux)
{
	struct archive_writer *writer = g_new0(struct archive_writer, 1);

	writer->dicts = g_tree_new_full(compare_names, NULL, g_free,
					(GDestroyNotify)g_bytes_unref);
	writer->parent = dict_writer_new(vmlinux, NULL);
	g_tree_insert(writer->dicts, g_strdup(KCTF_PARENT_NAME),
		      dict_writer_finish(writer->parent, KCTF_PARENT_NAME));
	/* All of vmlinux is in the parent, but readers expect this child. */
	archive_writer_add(writer, KCTF_VMLINUX_NAME, NULL);
	return writer;
}

/*
 * Adds a module, with no types of its own if @split is NULL.
 * Return: false if the name is taken.
 */
bool archive_writer_add(struct archive_writer *writer, const char *module,
			const struct btf *split)
{
	struct dict_writer *child;

	if (g_tree_lookup(writer->dicts, module))
		return false;
	child = dict_writer_new(split, writer->parent);
	g_tree_insert(writer->dicts, g_strdup(module), dict_writer_finish(child, module));
	dict_writer_free(child);
	return true;
}

static void append_le64(GByteArray *bytes, u64 value)
{
	value = htole64(value);
	g_byte_array_append(bytes, (const u8 *)&value, sizeof(value));
}

static void append_padding(GByteArray *bytes)
{
	static const u8 zeros[ALIGNMENT];

	g_byte_array_append(bytes, zeros, -bytes->len % ALIGNMENT);
}

static GBytes *pack_members(GTree *members, u64 model)
{
	g_autoptr(GByteArray) entries = g_byte_array_new();
	g_autoptr(GByteArray) bodies = g_byte_array_new();
	g_autoptr(GByteArray) names = g_byte_array_new();
	GByteArray *archive = g_byte_array_new();
	GTreeNode *node;
	u64 bodies_at;

	for (node = g_tree_node_first(members); node; node = g_tree_node_next(node)) {
		const char *name = g_tree_node_key(node);
		GBytes *body = g_tree_node_value(node);

		append_le64(entries, names->len);
		append_le64(entries, bodies->len);
		g_byte_array_append(names, (const u8 *)name, strlen(name) + 1);
		append_le64(bodies, sizeof(u64) + g_bytes_get_size(body));
		g_byte_array_append(bodies, g_bytes_get_data(body, NULL), g_bytes_get_size(body));
		append_padding(bodies);
	}

	bodies_at = sizeof(struct kctf_archive_header) + entries->len;
	append_le64(archive, KCTF_ARCHIVE_MAGIC);
	append_le64(archive, model);
	append_le64(archive, g_tree_nnodes(members));
	append_le64(archive, bodies_at + bodies->len);
	append_le64(archive, bodies_at);
	g_byte_array_append(archive, entries->data, entries->len);
	g_byte_array_append(archive, bodies->data, bodies->len);
	g_byte_array_append(archive, names->data, names->len);
	return g_byte_array_free_to_bytes(archive);
}

static GBytes *pack_notes(void)
{
	GByteArray *notes = g_byte_array_new();
	u32 version = htole32(KCTF_NOTES_VERSION);

	g_byte_array_append(notes, (const u8 *)KCTF_NOTES_MAGIC, strlen(KCTF_NOTES_MAGIC));
	g_byte_array_append(notes, (const u8 *)&version, sizeof(version));
	return g_byte_array_free_to_bytes(notes);
}

/* Return: the section's index, or 0. */
static size_t add_section(Elf *elf, size_t name, u32 type, const void *contents, size_t size)
{
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);
	GElf_Shdr header = { .sh_name = name, .sh_type = type };

	if (!data)
		return 0;
	data->d_buf = (void *)contents;
	data->d_size = size;
	data->d_align = ALIGNMENT;
	return gelf_update_shdr(section, &header) ? elf_ndxscn(section) : 0;
}

static bool fill_elf(Elf *elf, const struct target *target,
		     const struct section *sections, size_t count)
{
	g_autoptr(GString) names = g_string_new_len("\0.shstrtab", sizeof("\0.shstrtab"));
	GElf_Ehdr header;
	size_t i;

	if (!gelf_newehdr(elf, target->elf_class) || !gelf_getehdr(elf, &header))
		return false;
	for (i = 0; i < count; i++) {
		if (!add_section(elf, names->len, SHT_PROGBITS,
				 g_bytes_get_data(sections[i].contents, NULL),
				 g_bytes_get_size(sections[i].contents)))
			return false;
		g_string_append_len(names, sections[i].name, strlen(sections[i].name) + 1);
	}
	header.e_ident[EI_DATA] = target->byte_order;
	header.e_type = ET_REL;
	header.e_machine = target->machine;
	header.e_version = EV_CURRENT;
	header.e_shstrndx = add_section(elf, 1, SHT_STRTAB, names->str, names->len);
	return header.e_shstrndx && gelf_update_ehdr(elf, &header) &&
	       elf_update(elf, ELF_C_WRITE) >= 0;
}

/* A reader sees the old file or the whole new one, even after a crash. */
static void write_elf(const char *path, const struct target *target,
		      const struct section *sections, size_t count)
{
	g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
	struct stat existing;
	int fd, cause;
	bool filled;
	Elf *elf;

	if (!stat(path, &existing) && !S_ISREG(existing.st_mode))
		die("cannot write %s: it is not a regular file", path);
	fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0666);
	if (fd < 0)
		die("cannot write %s: %s", path, strerror(errno));

	errno = 0;
	elf = elf_begin(fd, ELF_C_WRITE, NULL);
	filled = elf && fill_elf(elf, target, sections, count);
	cause = errno;
	elf_end(elf);
	if (filled && !fsync(fd) && !close(fd) && !rename(temporary, path))
		return;

	cause = filled ? errno : cause;
	unlink(temporary);
	die("cannot write %s: %s", path, cause ? strerror(cause) : elf_errmsg(-1));
}

/* Writes the file and frees the writer. */
void archive_writer_finish(struct archive_writer *writer, const struct target *target,
			   const char *path)
{
	u64 model = target->elf_class == ELFCLASS64 ? KCTF_MODEL_LP64 : KCTF_MODEL_ILP32;
	g_autoptr(GBytes) dicts = pack_members(writer->dicts, model);
	g_autoptr(GBytes) notes = pack_notes();
	const struct section sections[] = {
		{ ".ctf", dicts },
		{ KCTF_NOTES_SECTION, notes },
	};

	write_elf(path, target, sections, ARRAY_SIZE(sections));
	dict_writer_free(writer->parent);
	g_tree_unref(writer->dicts);
	g_free(writer);
}
