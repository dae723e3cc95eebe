// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens an ELF file with libdwfl, which relocates and inflates its DWARF, and reads each unit. */

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "builder/read/read.h"
#include "file.h"

/* libdw's handles are not safe to share, so each thread has its own. */
struct worker {
	struct debug_file *file;
	Dwarf *dwarf;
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

/* libdwfl writes to what it reads, and so needs a file that it can map. Return: -1 on failure. */
static int open_unpacked(const char *path, struct kctf_error *error)
{
	g_autoptr(GBytes) packed = file_try_read_regular(path, error);
	g_autoptr(GBytes) contents = packed ? unpack(packed, error) : NULL;
	struct kctf_bytes bytes;
	struct kctf_elf elf;
	int fd;

	if (!contents)
		return -1;
	bytes = bytes_of(contents);
	if (!kctf_elf_matches(bytes))
		return kctf_fail(error, -1, "not an ELF file");
	if (kctf_elf_open(&elf, bytes, error))
		return -1;
	fd = contents == packed ? open(path, O_RDONLY | O_CLOEXEC) :
				  memfd_create("dwarf", MFD_CLOEXEC);
	if (fd >= 0 &&
	    (contents == packed || write(fd, bytes.data, bytes.size) == (ssize_t)bytes.size))
		return fd;
	kctf_error_set(error, "%s", strerror(errno));
	if (fd >= 0)
		close(fd);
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
	int next_unit = 0;

	for (worker = workers; worker < workers + nr_threads; worker++) {
		*worker = (struct worker) { file, dwarf, .next_unit = &next_unit };
		if (worker != workers)
			worker->dwarf = dwarf_begin_elf(dwarf_getelf(dwarf), DWARF_C_READ, NULL);
		if (!worker->dwarf)
			die_of_no_memory();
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
	if (failed)
		*error = failed->reader.error;
	else
		type_symbols(file, module);
	for (worker = workers; worker < workers + nr_threads; worker++) {
		reader_destroy(&worker->reader);
		if (worker != workers)
			dwarf_end(worker->dwarf);
	}
	return failed ? -EBADMSG : 0;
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
	if (!dwarf && !binary_has_dwarf(bytes))
		return kctf_fail(error, -ENODATA, "it has no DWARF");
	if (!dwarf)
		return kctf_corrupt(error, "its DWARF is damaged, or is compressed in a way that this libdw does not know: %s",
				    cause);
	identify(&file->identity, bytes);
	file->identity.origin.path = file->path;
	err = list_units(file, dwarf, error);
	return err ?: read_units(file, graph, module, min(nr_threads, file->units->len), error);
}

/* Return: the file; or NULL, with -ENODATA in @err if it is sound but has no DWARF. */
struct debug_file *debug_file_read(struct graph *graph, const char *path, unsigned int nr_threads,
				   int *err, struct kctf_error *error)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_no_other_file,
		.section_address = dwfl_offline_section_address,
	};
	struct debug_file *file = g_new0(struct debug_file, 1);
	Dwfl *session = dwfl_begin(&callbacks);
	Dwfl_Module *module;
	u32 i;

	if (!session)
		die_of_no_memory();
	file->path = g_strdup(path);
	file->units = g_ptr_array_new_with_free_func(unit_free);
	file->typed_symbols = g_array_new(FALSE, FALSE, sizeof(struct typed_symbol));
	file->sites = g_ptr_array_new_with_free_func(site_free);
	file->strings = g_string_chunk_new(KCTF_MAX_NAME);
	module = open_module(session, path, error);
	*err = module ? read_module(file, graph, module, nr_threads, error) : -EBADMSG;
	dwfl_end(session);
	if (*err) {
		debug_file_free(file);
		return NULL;
	}
	for (i = 0; i < file->units->len; i++) {
		struct debug_unit *unit = file->units->pdata[i];

		file->identity.nr_foreign_units += unit->is_foreign;
		g_clear_pointer(&unit->entities, g_array_unref);
	}
	return file;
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

void remark_on_foreign_units(u32 count)
{
	if (count)
		complain("skipped %u unit%s in Rust or another language that is not C", count,
			 count == 1 ? "" : "s");
}
