// SPDX-License-Identifier: GPL-2.0-or-later
/* Collects the dicts of an archive and their details, checking each. */

#include "dict_writer.h"
#include "layout.h"
#include "write.h"

struct archive_writer {
	const struct origin *origin;
	struct dict_writer *parent;
	struct kctf_ctf_dict *parent_dict;
	struct layout layout;
	bool lacks_symbols;	/* some dict's symbol table was not at hand */
	bool has_losses;
};

static struct archive_writer *new_empty_writer(const struct origin *origin)
{
	struct archive_writer *writer = g_new0(struct archive_writer, 1);

	writer->origin = origin;
	layout_init(&writer->layout);
	return writer;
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
	layout_add(&writer->layout, name, g_bytes_ref(dict),
		   seal_details(g_steal_pointer(&details), dict));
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
	if (symbol_table_linked(vmlinux->symbols))
		append_symbol_table(writer->layout.symbol_table,
				    symbol_table_linked(vmlinux->symbols), &vmlinux->build_id,
				    compress_parent);
	/* All of vmlinux is in the parent, but readers expect this child. */
	archive_writer_add_builtin(writer, KCTF_VMLINUX_NAME);
	return writer;
}

bool archive_writer_has(const struct archive_writer *writer, const char *module)
{
	return g_tree_lookup(writer->layout.dicts, module);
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

/* Writes the file and frees the writer. */
/* If @path is NULL, it writes nothing. Return: the archive then, and otherwise NULL. */
GBytes *archive_writer_finish(struct archive_writer *writer, const char *path)
{
	const struct origin *origin = writer->origin;
	bool is_private = origin->is_private && writer->layout.symbol_table->len;
	u32 flags = origin->sources | KCTF_DETAILS_WIDE_ENUMS |
		    (writer->lacks_symbols ? 0 : KCTF_DETAILS_SYMBOL_COUNTS) |
		    (writer->has_losses ? 0 : KCTF_DETAILS_SOUND_LAYOUTS);
	g_autoptr(GByteArray) file = layout_finish(&writer->layout, &origin->target,
						   origin->release, flags);

	if (path)
		write_atomically(path, (struct kctf_bytes) { file->data, file->len }, is_private);
	kctf_close_dict(writer->parent_dict);
	dict_writer_free(writer->parent);
	g_free(writer);
	return path ? NULL : g_byte_array_free_to_bytes(g_steal_pointer(&file));
}

/* Writes one module's types, with all that they refer to, as a file with one dict. */
void archive_write_module(const char *module, const struct dict_model *model,
			  const struct origin *origin, const char *path)
{
	struct archive_writer *writer = new_empty_writer(origin);

	add_parent(writer, module, model, true);
	archive_writer_finish(writer, path);
}
