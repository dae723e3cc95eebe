// SPDX-License-Identifier: GPL-2.0-or-later
/* Collects the dicts and their details, and lays them out as the two sections of an archive. */

#include <elf.h>

#include "append.h"
#include "dict_writer.h"
#include "elf_writer.h"
#include "write.h"

struct archive_writer {
	const struct origin *origin;
	struct dict_writer *parent;
	struct kctf_ctf_dict *parent_dict;
	/* Each maps a name to bytes. libctf searches the names by strcmp(). */
	GTree *dicts;
	GTree *details;
	bool lacks_symbols;	/* some dict's symbol table was not at hand */
	bool has_losses;
};

static struct archive_writer *new_empty_writer(const struct origin *origin)
{
	struct archive_writer *writer = g_new0(struct archive_writer, 1);

	writer->origin = origin;
	writer->dicts = g_tree_new_full(compare_keys, NULL, g_free, (GDestroyNotify)g_bytes_unref);
	writer->details = g_tree_new_full(compare_keys, NULL, g_free,
					  (GDestroyNotify)g_bytes_unref);
	return writer;
}

/* Pads @dict's details, and ends them with the checksum of both. */
static GBytes *seal_details(GByteArray *details, GBytes *dict)
{
	g_autoptr(GByteArray) stored = g_byte_array_new();

	append_stored(stored, dict);
	while ((details->len + sizeof(u32)) % ARCHIVE_ALIGNMENT)
		append_byte(details, 0);
	append_le32(details, kctf_sum_dict((struct kctf_bytes) { stored->data, stored->len },
					   (struct kctf_bytes) { details->data, details->len }));
	return g_byte_array_free_to_bytes(details);
}

/* Opens the dict as kctf.ko will, so that no archive is written that it would refuse. */
static int add_dict(struct archive_writer *writer, const char *name, struct dict_writer *types,
		    const struct dict_model *model, bool compress, struct kctf_ctf_dict **opened,
		    struct kctf_error *error)
{
	g_autoptr(GBytes) dict = dict_writer_dict(types, name, compress);
	g_autoptr(GByteArray) details = dict_writer_details(types, &model->build_id, compress);
	/* With no checksums yet, the zlib streams' own are checked. */
	struct kctf_archive archive = {
		.format = KCTF_DETAILS_VERSION,
		.flags = KCTF_DETAILS_WIDE_ENUMS | writer->origin->sources,
	};
	struct kctf_entry entry = { name, bytes_of(dict), { details->data, details->len } };
	int err = kctf_open_dict(&archive, &entry, writer->parent_dict, opened, error);

	die_if_no_memory(err);
	if (err)
		return err;
	writer->lacks_symbols |= model->btf && !model->symbols;
	writer->has_losses |= !!(*opened)->losses;
	g_tree_insert(writer->details, g_strdup(name),
		      seal_details(g_steal_pointer(&details), dict));
	g_tree_insert(writer->dicts, g_strdup(name), g_steal_pointer(&dict));
	return 0;
}

static void add_parent(struct archive_writer *writer, const char *name,
		       const struct dict_model *model, bool compress)
{
	struct kctf_error error;

	writer->parent = dict_writer_new(model, NULL);
	if (add_dict(writer, name, writer->parent, model, compress, &writer->parent_dict, &error))
		die("%s%sthe types are unusable: %s", writer->origin->path ?: "",
		    writer->origin->path ? ": " : "", error.text);
}

/* vmlinux's BTF and @origin must outlive the writer. */
struct archive_writer *archive_writer_new(const struct dict_model *vmlinux,
					  const struct origin *origin, bool compress_parent)
{
	struct archive_writer *writer = new_empty_writer(origin);

	add_parent(writer, KCTF_PARENT_NAME, vmlinux, compress_parent);
	/* All of vmlinux is in the parent, but readers expect this child. */
	archive_writer_add_builtin(writer, KCTF_VMLINUX_NAME);
	return writer;
}

bool archive_writer_has(const struct archive_writer *writer, const char *module)
{
	return g_tree_lookup(writer->dicts, module);
}

/* If the BTF is split, its base is vmlinux's or a distilled one. The name must be free. */
int archive_writer_add(struct archive_writer *writer, const char *module,
		       const struct dict_model *model, struct kctf_error *error)
{
	bool is_child = !model->btf || (btf__base_btf(model->btf) && !model->has_distilled_base);
	struct dict_writer *types = dict_writer_new(model, is_child ? writer->parent : NULL);
	struct kctf_ctf_dict *opened = NULL;
	int err = add_dict(writer, module, types, model, true, &opened, error);

	kctf_close_dict(opened);
	dict_writer_free(types);
	return err;
}

/* An empty dict gives the module vmlinux's view. */
void archive_writer_add_builtin(struct archive_writer *writer, const char *module)
{
	struct kctf_error error;

	if (!archive_writer_has(writer, module) &&
	    archive_writer_add(writer, module, &(struct dict_model) {}, &error))
		die("%s: %s", module, error.text);
}

static void append_archive(GByteArray *archive, GTree *contents, const struct target *target)
{
	g_autoptr(GByteArray) entries = g_byte_array_new();
	g_autoptr(GByteArray) bodies = g_byte_array_new();
	g_autoptr(GByteArray) names = g_byte_array_new();
	GTreeNode *node;
	u64 bodies_at;

	for (node = g_tree_node_first(contents); node; node = g_tree_node_next(node)) {
		append_le64(entries, names->len);
		append_le64(entries, bodies->len);
		append_string(names, g_tree_node_key(node));
		append_stored(bodies, g_tree_node_value(node));
	}

	bodies_at = sizeof(struct kctf_archive_header) + entries->len;
	append_le64(archive, KCTF_ARCHIVE_MAGIC);
	append_le64(archive, target->elf_class == ELFCLASS64 ? KCTF_MODEL_LP64 : KCTF_MODEL_ILP32);
	append_le64(archive, g_tree_nnodes(contents));
	append_le64(archive, bodies_at + bodies->len);
	append_le64(archive, bodies_at);
	append_array(archive, entries);
	append_array(archive, bodies);
	append_array(archive, names);
}

/* Adds the mark and the checksum, which cover the ELF file's own bytes too. */
static void seal(GByteArray *file)
{
	struct kctf_bytes whole = { file->data, file->len }, ctf, details;
	struct kctf_error error;
	struct kctf_elf elf;
	u32 sum;

	memcpy(file->data + KCTF_ELF_MARK_OFFSET, KCTF_DETAILS_MAGIC, strlen(KCTF_DETAILS_MAGIC));
	if (kctf_elf_open(&elf, whole, &error) || kctf_elf_section(&elf, ".ctf", &ctf, &error) ||
	    kctf_elf_section(&elf, KCTF_DETAILS_SECTION, &details, &error) ||
	    !kctf_sum_frame(whole, ctf, details, &sum))
		die("libelf has laid the sections out in a way that kctf cannot read");
	sum = htole32(sum);
	memcpy((u8 *)details.data + offsetof(struct kctf_details_section_header, checksum), &sum,
	       sizeof(sum));
}

/* Writes the file and frees the writer. */
void archive_writer_finish(struct archive_writer *writer, const char *path)
{
	const struct origin *origin = writer->origin;
	g_autoptr(GByteArray) dicts = g_byte_array_new();
	g_autoptr(GByteArray) details = g_byte_array_new();
	g_autoptr(GByteArray) file = NULL;
	const struct section sections[] = {
		{ ".ctf", dicts },
		{ KCTF_DETAILS_SECTION, details },
	};

	append_archive(dicts, writer->dicts, &origin->target);
	g_byte_array_append(details, (const u8 *)KCTF_DETAILS_MAGIC, strlen(KCTF_DETAILS_MAGIC));
	append_le32(details, KCTF_DETAILS_VERSION);
	append_le32(details, origin->sources | KCTF_DETAILS_WIDE_ENUMS |
		    (writer->lacks_symbols ? 0 : KCTF_DETAILS_SYMBOL_COUNTS) |
		    (writer->has_losses ? 0 : KCTF_DETAILS_SOUND_LAYOUTS));
	g_byte_array_append(details, (const u8 *)origin->release, sizeof(origin->release));
	append_le32(details, 0);
	append_archive(details, writer->details, &origin->target);
	file = make_elf(&origin->target, sections, ARRAY_SIZE(sections));
	seal(file);
	write_atomically(path, (struct kctf_bytes) { file->data, file->len });

	kctf_close_dict(writer->parent_dict);
	dict_writer_free(writer->parent);
	g_tree_unref(writer->dicts);
	g_tree_unref(writer->details);
	g_free(writer);
}

/* Writes one module's types, with all that they refer to, as a file with one dict. */
void archive_write_module(const char *module, const struct dict_model *model,
			  const struct origin *origin, const char *path)
{
	struct archive_writer *writer = new_empty_writer(origin);

	add_parent(writer, module, model, true);
	archive_writer_finish(writer, path);
}
