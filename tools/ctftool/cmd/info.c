// SPDX-License-Identifier: GPL-2.0-or-later
/* ctftool info: the container, and the dialect and size of each dict. */

#include "builder/builder.h"
#include "cmd.h"
#include "report/report.h"

static void set_build_id(json_object *object, const struct kctf_entry *entry)
{
	const struct kctf_build_id *id = kctf_entry_build_id(entry);
	char text[KCTF_BUILD_ID_TEXT_SIZE];

	if (id->size)
		json_set_string(object, "build_id", kctf_build_id_text(id, text));
}

/* An archive that names no source was made from a -gctf build. */
static void set_sources(json_object *file, u32 flags)
{
	json_object *sources = json_add_array(file, "sources");

	if (flags & KCTF_DETAILS_FROM_DWARF)
		json_append_string(sources, "dwarf");
	if (flags & KCTF_DETAILS_FROM_BTF)
		json_append_string(sources, "btf");
	if (!json_object_array_length(sources))
		json_append_string(sources, "gctf");
	if (flags & KCTF_DETAILS_FROM_HEADERS)
		json_append_string(sources, "headers");
	if (flags & KCTF_DETAILS_FROM_CATALOGUE)
		json_append_string(sources, "catalogue");
	if (flags & KCTF_DETAILS_FROM_DECLARED)
		json_append_string(sources, "declared");
}

static void describe_file(json_object *file, const struct ctf_file *input)
{
	const struct kctf_archive *archive = &input->archive;
	g_autofree char *path = escaped_path(input->path);
	g_autofree char *release = escaped_path(archive->release);
	g_autofree char *container =
		g_strconcat(archive->is_archive ? "archive" : "dict",
			    kctf_elf_matches(input->contents.bytes) ? " in an ELF file" : "",
			    NULL);

	json_set_string(file, "file", path);
	json_set_string(file, "container", container);
	json_set_number(file, "size", input->contents.bytes.size);
	if (*release)
		json_set_string(file, "release", release);
	set_build_id(file, archive->parent);
	if (archive->symbol_table.size)
		json_set_number(file, "kernel_symbols",
				get_unaligned_le32(kctf_trailer_of(archive->symbol_table)->count));
	if (!archive->format)
		return;
	json_set_number(file, "format", archive->format);
	set_sources(file, archive->flags);
	json_set_string(file, "storage", has_plain_parent(archive) ? "uncompressed" : "compressed");
}

static void print_field(const char *key, json_object *value)
{
	size_t i;

	printf("%s:", key);
	if (!json_object_is_type(value, json_type_array)) {
		printf(" %s\n", json_object_get_string(value));
		return;
	}
	for (i = 0; i < json_object_array_length(value); i++)
		printf(" %s", json_object_get_string(json_object_array_get_idx(value, i)));
	putchar('\n');
}

static void print_file(json_object *file)
{
	json_object_object_foreach(file, key, value)
		print_field(key, value);
	printf("\n%-24s %-16s %-6s %8s %8s %9s %9s\n", "dict", "dialect", "role", "types",
	       "symbols", "stored", "decoded");
}

static enum exit_status describe(json_object *dict, const struct selection *selection,
				 const struct kctf_entry *entry)
{
	struct kctf_dict_summary summary = kctf_summarise_own_dict(&selection->view);

	json_set_string(dict, "dialect", summary.dialect);
	json_set_string(dict, "role", summary.is_child ? "child" : "parent");
	json_set_number(dict, "pointer_size", summary.pointer_size);
	json_set_number(dict, "types", summary.nr_types);
	json_set_number(dict, "symbols", summary.nr_symbols);
	json_set_number(dict, "stored_size", entry->dict.size);
	json_set_number(dict, "decoded_size", summary.decoded_size);
	set_build_id(dict, entry);
	return EXIT_ANSWERED;
}

static void print(json_object *dict)
{
	printf("%-24s %-16s %-6s %8s %8s %9s %9s\n", json_text(dict, "name"),
	       json_text(dict, "dialect"), json_text(dict, "role"), json_text(dict, "types"),
	       json_text(dict, "symbols"), json_text(dict, "stored_size"),
	       json_text(dict, "decoded_size"));
}

enum exit_status command_info(const struct invocation *invocation)
{
	return report_each_dict(&invocation->options,
				&(struct reporter) { describe_file, print_file, describe, print });
}
