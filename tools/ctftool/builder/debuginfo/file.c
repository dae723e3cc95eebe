// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens an ELF file with libdwfl, which relocates and inflates its DWARF, and reads each unit. */

#include <sys/stat.h>
#include <unistd.h>

#include "builder/read/read.h"
#include "file.h"
#include "open_elf.h"

#define MAX_NAMED_LOSSES 10

/* libdw's handles are not safe to share, so each thread has its own. */
struct worker {
	struct debug_file *file;
	Dwarf *dwarf;
	Dwarf *alternate;	/* what dwz has moved to another file, or NULL */
	GThread *thread;	/* NULL for the caller's */
	int *next_unit;
	bool shows_progress;
	struct unit_reader reader;
};

/* Only the file that was named is read. libdwfl's own search could go to the network. */
static int find_no_other_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			      const char *path, const char *link, GElf_Word checksum, char **found)
{
	return -1;
}

static Dwfl_Module *open_module(Dwfl *session, const char *path, struct kctf_error *error)
{
	int fd = open_unpacked(path, error);
	Dwfl_Module *module = fd < 0 ? NULL : dwfl_report_offline(session, path, path, fd);

	if (module) {
		dwfl_report_end(session, NULL, NULL);
	} else if (fd >= 0) {
		kctf_error_set(error, "it is damaged: %s", dwfl_errmsg(-1));
		close(fd);
	}
	return module;
}

static int list_units(struct debug_file *file, Dwarf *dwarf, struct kctf_error *error)
{
	Dwarf_CU *current = NULL;
	Dwarf_Half version;
	Dwarf_Die die;
	int status;
	u8 type;

	while (!(status = dwarf_get_units(dwarf, current, &current, &version, &type, &die, NULL))) {
		struct debug_unit *unit;

		if (!die.cu)
			return kctf_corrupt(error, "its DWARF is damaged, or is of version %u, which is unknown",
					    version);
		if (type == DW_UT_partial)
			continue;
		unit = g_new0(struct debug_unit, 1);
		unit->offset = dwarf_dieoffset(&die);
		file->is_split |= type == DW_UT_skeleton;
		unit->is_in_debug_types = type == DW_UT_type && version < 5;
		g_ptr_array_add(file->units, unit);
	}
	if (status < 0 || !file->units->len)
		return kctf_corrupt(error, "its DWARF is damaged: %s",
				    status < 0 ? dwarf_errmsg(-1) : "it has no units");
	return 0;
}

static void *work(void *data)
{
	struct worker *worker = data;
	GPtrArray *units = worker->file->units;
	u32 position;

	while (!worker->reader.has_failed &&
	       (position = g_atomic_int_add(worker->next_unit, 1)) < units->len) {
		if (worker->shows_progress)
			show_progress("units", position, units->len);
		read_unit(&worker->reader, worker->dwarf, units->pdata[position]);
	}
	return NULL;
}

static int read_units(struct debug_file *file, struct graph *graph, Dwfl_Module *module,
		      unsigned int nr_threads, struct kctf_error *error)
{
	g_autofree struct worker *workers = g_new0(struct worker, nr_threads);
	const struct worker *failed = NULL;
	struct worker *worker;
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
	int alternate = open_alternate(dwarf, file->path, error), next_unit = 0, err = 0;

	if (alternate == -EBADMSG)
		return alternate;
	for (worker = workers; worker < workers + nr_threads; worker++) {
		*worker = (struct worker) { file, dwarf, .next_unit = &next_unit };
		if (worker != workers)
			worker->dwarf = dwarf_begin_elf(dwarf_getelf(dwarf), DWARF_C_READ, NULL);
		if (!worker->dwarf)
			die_of_no_memory();
		worker->alternate = alternate < 0 ? NULL : dwarf_begin(alternate, DWARF_C_READ);
		if (worker->alternate)
			dwarf_setalt(worker->dwarf, worker->alternate);
		reader_init(&worker->reader, graph, file->identity.origin.target);
	}
	for (worker = workers + 1; worker < workers + nr_threads; worker++)
		worker->thread = g_thread_try_new("units", work, worker, NULL);
	workers->shows_progress = nr_threads > 1;
	work(workers);

	/* Units are taken in order, so the first failure in the file is always among these. */
	for (worker = workers; worker < workers + nr_threads; worker++) {
		if (worker->thread)
			g_thread_join(worker->thread);
		if (worker->reader.has_failed &&
		    (!failed || worker->reader.unit->offset < failed->reader.unit->offset))
			failed = worker;
	}
	if (failed) {
		*error = failed->reader.error;
		err = failed->reader.unit->is_shuffled ? -EOPNOTSUPP : -EBADMSG;
	} else {
		type_symbols(file, module);
	}
	for (worker = workers; worker < workers + nr_threads; worker++) {
		reader_destroy(&worker->reader);
		if (worker != workers)
			dwarf_end(worker->dwarf);
		dwarf_end(worker->alternate);
	}
	if (alternate >= 0)
		close(alternate);
	return err;
}

static void identify(struct debug_identity *identity, struct kctf_bytes elf)
{
	g_autofree char *release = module_release(elf);

	identity->origin.sources = KCTF_DETAILS_FROM_DWARF;
	binary_target(elf, &identity->origin.target);
	binary_build_id(elf, &identity->build_id);
	identity->symbols = symbol_table_of_elf(elf);
	if (release)
		g_strlcpy(identity->origin.release, release, sizeof(identity->origin.release));
	else
		image_banner(binary_section(elf, ".rodata"), &identity->origin);
}

static int read_module(struct debug_file *file, struct graph *graph, Dwfl_Module *module,
		       unsigned int nr_threads, struct kctf_error *error)
{
	struct kctf_bytes bytes;
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
	const char *cause = dwarf ? NULL : dwfl_errmsg(-1);
	Elf *elf = dwfl_module_getelf(module, &bias);
	int err;

	bytes.data = elf ? (const u8 *)elf_rawfile(elf, &bytes.size) : NULL;
	if (!bytes.data)
		return kctf_corrupt(error, "%s", cause ?: elf_errmsg(-1));
	if (binary_is_stand_in(bytes))
		return kctf_fail(error, -ENODATA,
				 "ctftool debuginfo made it from an archive; it is not the kernel's own debug file");
	if (!dwarf && !binary_has_dwarf(bytes))
		return kctf_fail(error, -ENODATA, "it has no DWARF");
	if (!dwarf)
		return kctf_corrupt(error, "its DWARF is damaged, or is compressed in a way that this libdw does not know: %s",
				    cause);
	if (module_is_shuffled(bytes) || kernel_is_shuffled(binary_section(bytes, ".rodata")))
		return kctf_fail(error, -EOPNOTSUPP, SHUFFLED_BY_GCC);
	identify(&file->identity, bytes);
	file->identity.origin.path = file->path;
	err = list_units(file, dwarf, error);
	/* Only libdwfl's own handle knows the directory that .dwo files may be relative to. */
	nr_threads = file->is_split ? 1 : min(nr_threads, file->units->len);
	return err ?: read_units(file, graph, module, nr_threads, error);
}

static int sum_up_units(struct debug_file *file, struct kctf_error *error)
{
	bool has_types = false, is_reduced = false;
	u32 i;

	for (i = 0; i < file->units->len; i++) {
		struct debug_unit *unit = file->units->pdata[i];

		file->identity.nr_foreign_units += unit->is_foreign;
		has_types |= unit->types->len;
		is_reduced |= unit->is_reduced;
		g_clear_pointer(&unit->entities, g_array_unref);
	}
	if (is_reduced && !has_types)
		return kctf_corrupt(error, "its DWARF has no types and no prototypes, as with -g1");
	if (is_reduced)
		file->identity.origin.sources |= KCTF_DETAILS_REDUCED_DWARF;
	return 0;
}

/* libdw maps the file, and so would have read a mixture. */
static bool was_rewritten(const char *path, const struct stat *before)
{
	struct stat now;

	return !stat(path, &now) && now.st_ino == before->st_ino &&
	       memcmp(&now.st_mtim, &before->st_mtim, sizeof(now.st_mtim));
}

/*
 * Return: the file; or NULL, with -ENODATA in @err if it is sound but has no DWARF, and
 * -EOPNOTSUPP if no source can describe it.
 */
struct debug_file *debug_file_read(struct graph *graph, const char *path, unsigned int nr_threads,
				   int *err, struct kctf_error *error)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_no_other_file,
		.section_address = dwfl_offline_section_address,
	};
	struct debug_file *file = g_new0(struct debug_file, 1);
	Dwfl *session = dwfl_begin(&callbacks);
	struct stat before = {};
	Dwfl_Module *module;

	if (!session)
		die_of_no_memory();
	file->path = g_strdup(path);
	file->units = g_ptr_array_new_with_free_func(unit_free);
	file->typed_symbols = g_array_new(FALSE, FALSE, sizeof(struct typed_symbol));
	file->sites = g_ptr_array_new_with_free_func(site_free);
	file->strings = g_string_chunk_new(KCTF_MAX_NAME);
	stat(path, &before);
	module = open_module(session, path, error);
	*err = module ? read_module(file, graph, module, nr_threads, error) : -EBADMSG;
	dwfl_end(session);
	if (was_rewritten(path, &before))
		die("%s: it was rewritten while it was being read", path);
	*err = *err ?: sum_up_units(file, error);
	if (!*err)
		return file;
	debug_file_free(file);
	return NULL;
}

const struct debug_identity *debug_file_identity(const struct debug_file *file)
{
	return &file->identity;
}

void debug_file_free(struct debug_file *file)
{
	if (!file)
		return;
	symbol_table_free(file->identity.symbols);
	g_string_chunk_free(file->strings);
	g_ptr_array_unref(file->sites);
	g_array_unref(file->typed_symbols);
	g_ptr_array_unref(file->units);
	g_free(file->path);
	g_free(file);
}

/* Names the types that are past a limit, and so are unknown in the archive. */
void debug_file_warn_of_limits(const struct debug_file *file)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	u32 i, j;

	for (i = 0; i < file->units->len; i++) {
		const struct debug_unit *unit = file->units->pdata[i];

		for (j = 0; unit->excesses && j < unit->excesses->len; j++) {
			if (g_hash_table_add(seen, unit->excesses->pdata[j]) &&
			    g_hash_table_size(seen) <= MAX_NAMED_LOSSES)
				complain("warning: %s: left out %s, in %s", file->path,
					 (char *)unit->excesses->pdata[j], unit->source);
		}
	}
	if (g_hash_table_size(seen) > MAX_NAMED_LOSSES)
		complain("warning: %s: left out %u more such types", file->path,
			 g_hash_table_size(seen) - MAX_NAMED_LOSSES);
}

void remark_on_reduced_dwarf(const struct origin *origin)
{
	if (origin->sources & KCTF_DETAILS_REDUCED_DWARF)
		complain("warning: %s has " REDUCED_DWARF, origin->path);
}

void remark_on_foreign_units(u32 count)
{
	if (count)
		complain("skipped %u unit%s in Rust or another language that is not C", count,
			 count == 1 ? "" : "s");
}
