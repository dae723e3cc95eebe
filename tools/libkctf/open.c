// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens and frees views, and keeps each thread's account of why an open failed. */

#include "source.h"

/* Room for a long path, and then a struct kctf_error. */
static __thread char last_error[1024];

const char *kctf_open_error(void)
{
	return last_error;
}

/* @subject is the file or module at fault, or NULL. Return: @err. */
static int report(int err, const char *subject, const struct kctf_error *error)
{
	char *c;

	snprintf(last_error, sizeof(last_error), "%.700s%s%s", subject ?: "", subject ? ": " : "",
		 error->text);
	for (c = last_error; *c; c++) {
		if ((u8)*c < ' ')
			*c = '?';
	}
	return err;
}

static int refuse(int err, const char *reason)
{
	snprintf(last_error, sizeof(last_error), "%s", reason);
	return err;
}

static int refuse_for_memory(void)
{
	return refuse(-ENOMEM, "out of memory");
}

static void *conclude(int err, void *opened)
{
	if (err)
		errno = -err;
	else
		*last_error = '\0';
	return err ? NULL : opened;
}

/* For the library's other opens. Return: @opened; or NULL, with the error set. */
void *conclude_open(int err, const char *subject, const struct kctf_error *error, void *opened)
{
	return conclude(err ? report(err, subject, error) : 0, opened);
}

static void free_source(struct source *source)
{
	source_free_modules(source);
	ctf_file_free(source->file);
	kernel_destroy(&source->kernel);
	pthread_mutex_destroy(&source->lock);
	free(source);
}

/* The archive is not the installed file's to free. */
static void free_view(struct open_view *open)
{
	if (open->installed)
		open->installed->parent_file = NULL;
	ctf_file_free(open->installed);
	free(open);
}

void kctf_dict_put(struct kctf_dict *view)
{
	struct source *source;
	bool is_last;

	if (!view)
		return;
	source = open_view_of(view)->source;
	free_view((struct open_view *)view);
	pthread_mutex_lock(&source->lock);
	is_last = !--source->nr_views;
	pthread_mutex_unlock(&source->lock);
	if (is_last)
		free_source(source);
}

static int fill_view(struct open_view *open, const struct kctf_entry *entry)
{
	struct source *source = open->source;
	struct ctf_file *file = open->installed ?: source->file;
	struct kctf_error error;
	int err;

	if (!entry)
		return report(kctf_fail(&error, -ENOENT, "it has no parent dict; name one of its dicts"),
			      file->path, &error);
	if (open->installed)
		open->installed->parent_file = source->file;
	open->is_of_module = entry != ctf_file_default(source->file);
	open->module = open->is_of_module ? entry->name : KCTF_VMLINUX_NAME;
	pthread_mutex_lock(&source->lock);
	err = ctf_file_make_view(file, entry, &open->view, &error);
	source->nr_views += !err;
	pthread_mutex_unlock(&source->lock);
	return err ? report(err, file->path, &error) : 0;
}

/* Takes over the installed file, if @types has one. */
static int make_view(struct source *source, const struct module_types *types,
		     struct kctf_dict **view)
{
	struct open_view *open = calloc(1, sizeof(*open));
	int err;

	if (!open) {
		ctf_file_free(types->installed);
		return refuse_for_memory();
	}
	open->source = source;
	open->installed = types->installed;
	err = fill_view(open, types->entry);
	if (err)
		free_view(open);
	else
		*view = &open->view;
	return err;
}

static int open_view(struct source *source, const char *module, const struct loaded_module *loaded,
		     struct kctf_dict **view)
{
	const struct module_question question = {
		.module = module,
		.archive = source->file,
		.kernel = source->has_kernel ? &source->kernel : NULL,
		.loaded = loaded,
		.may_ask_ctffs = source->may_ask_ctffs,
	};
	struct module_types types;
	struct kctf_error error;
	int err = choose_module_types(&question, &types, &error);

	return err ? report(err, module, &error) : make_view(source, &types, view);
}

static int copy_build_id(const struct kctf_build *build, struct kctf_build_id *id)
{
	if (build->id_size > sizeof(id->bytes) || (build->id_size && !build->id))
		return refuse(-EINVAL, "the build ID is missing or too long");
	*id = (struct kctf_build_id) { .size = build->id_size };
	if (id->size)
		memcpy(id->bytes, build->id, id->size);
	return 0;
}

static int describe_kernel(struct source *source, const struct kctf_build *build)
{
	struct kctf_build_id id;
	int err;

	source->has_kernel = true;
	if (!build)
		return kernel_init_running(&source->kernel) ? refuse_for_memory() : 0;
	/* It may come from a dump, and goes into paths. */
	if (!build->release || strchr(".", *build->release) || strchr(build->release, '/') ||
	    strlen(build->release) >= sizeof(source->kernel.release))
		return refuse(-EINVAL, "the kernel's release is missing or malformed");
	err = copy_build_id(build, &id);
	if (err)
		return err;
	return kernel_init(&source->kernel, build->release, &id) ? refuse_for_memory() : 0;
}

/* By gzip, xz or zstd, as modules are. ctftool would read it, so the refusal needs its reason. */
static bool is_compressed(struct kctf_bytes bytes)
{
	return bytes.size >= 4 && (!memcmp(bytes.data, "\x1f\x8b", 2) ||
				   !memcmp(bytes.data, "\3757zX", 4) ||
				   !memcmp(bytes.data, "\x28\xb5\x2f\xfd", 4));
}

static int open_file(const char *path, struct ctf_file **file, struct kctf_error *error)
{
	struct contents contents;
	int err = contents_read(path, &contents, error);

	if (err)
		return err == -EFBIG ? -E2BIG : err;
	if (!is_compressed(contents.bytes))
		return ctf_file_create(path, &contents, file, error);
	contents_release(&contents);
	return kctf_corrupt(error, "the file is compressed; decompress it first");
}

/* Where it was put vouches for a kernel's own archive. One that is named must prove itself. */
static int check_kernel(const struct source *source, bool is_named, struct kctf_error *error)
{
	const struct kctf_archive *archive = &source->file->archive;
	const struct kernel_facts *kernel = &source->kernel;
	int err = kctf_archive_check_kernel(archive, kernel->release, &kernel->build_id, error);

	if (err || !is_named || kctf_entry_build_id(archive->parent)->size ||
	    (!kernel->build_id.size && *archive->release))
		return err;
	return kctf_fail(error, -ESTALE, "it records no build ID, so nothing shows that it describes this Linux %s; make it from the kernel's image or DWARF",
			 kernel->release);
}

/* A NULL @file is the kernel's own archive. */
static int read_file(struct source *source, const char *file)
{
	const struct kernel_facts *kernel = &source->kernel;
	bool needs_check = source->has_kernel;
	struct kctf_error error;
	struct path path;
	int err;

	if (!file) {
		err = kernel_find_archive(kernel, &path, &error);
		if (err < 0)
			return report(err, NULL, &error);
		needs_check = !err;
		source->may_ask_ctffs = kernel->is_running;
		file = path.text;
	}
	err = open_file(file, &source->file, &error);
	if (!err && needs_check)
		err = check_kernel(source, file != path.text, &error);
	if (err)
		return report(err, file, &error);
	return source_list_modules(source) ? refuse_for_memory() : 0;
}

static struct kctf_dict *open_first_view(const char *file, const char *module, bool has_kernel,
					 const struct kctf_build *kernel)
{
	struct source *source = calloc(1, sizeof(*source));
	struct kctf_dict *view = NULL;
	int err;

	if (!source)
		return conclude(refuse_for_memory(), NULL);
	pthread_mutex_init(&source->lock, NULL);
	err = (has_kernel ? describe_kernel(source, kernel) : 0) ?: read_file(source, file) ?:
	      open_view(source, module, NULL, &view);
	if (err)
		free_source(source);
	return conclude(err, view);
}

/*
 * For ctftool, which reads more kinds of file, and has checked this one. Takes over @file.
 * Unless it @is_running, modules' types are sought in @file alone. @is_its_own says that it is the
 * archive that kctf.ko would use.
 */
struct kctf_dict *open_file_of_kernel(struct ctf_file *file, bool is_running, bool is_its_own)
{
	struct source *source = calloc(1, sizeof(*source));
	struct kctf_dict *view = NULL;
	int err;

	if (!source) {
		ctf_file_free(file);
		return conclude(refuse_for_memory(), NULL);
	}
	pthread_mutex_init(&source->lock, NULL);
	source->file = file;
	source->may_ask_ctffs = is_its_own;
	err = (is_running ? describe_kernel(source, NULL) : 0) ?: open_view(source, NULL, NULL, &view);
	if (err)
		free_source(source);
	return conclude(err, view);
}

struct kctf_dict *kctf_dict_open(const char *file, const char *module)
{
	return open_first_view(file, module, !file, NULL);
}

struct kctf_dict *kctf_dict_open_kernel(const char *file, const struct kctf_build *kernel)
{
	return open_first_view(file, NULL, true, kernel);
}

struct kctf_dict *kctf_dict_open_module(const struct kctf_dict *view, const char *module,
					const struct kctf_build *loaded)
{
	struct loaded_module described = { .is_out_of_tree = loaded && loaded->is_out_of_tree };
	struct kctf_dict *opened = NULL;
	int err;

	if (!view)
		return conclude(refuse(-EINVAL, "no view was given"), NULL);
	err = (loaded ? copy_build_id(loaded, &described.build_id) : 0) ?:
	      open_view(open_view_of(view)->source, module, loaded ? &described : NULL, &opened);
	return conclude(err, opened);
}

/* As with an archive, a file that is named must prove itself. A NULL @loaded asks no proof. */
static int check_module(const struct ctf_file *file, const struct kctf_build_id *loaded,
			struct kctf_error *error)
{
	char ours[KCTF_BUILD_ID_TEXT_SIZE], theirs[KCTF_BUILD_ID_TEXT_SIZE];
	const struct kctf_build_id *recorded;
	int err = kctf_check_installed(&file->archive, error);

	if (err || !loaded)
		return err;
	recorded = kctf_entry_build_id(file->archive.entries);
	if (!recorded->size || !loaded->size)
		return kctf_fail(error, -ESTALE, "%s no build ID, so nothing shows that the two match",
				 loaded->size ? "unlike the loaded module, it records" :
						"the loaded module has");
	if (kctf_build_ids_equal(recorded, loaded))
		return 0;
	return kctf_fail(error, -ESTALE, "stale: it describes build ID %s, but the loaded module has %s",
			 kctf_build_id_text(recorded, ours), kctf_build_id_text(loaded, theirs));
}

static int open_module_file(struct source *source, const char *path,
			    const struct kctf_build_id *loaded, struct kctf_dict **view)
{
	struct ctf_file *file = NULL;
	struct kctf_error error;
	int err = open_file(path, &file, &error) ?: check_module(file, loaded, &error);

	if (!err)
		return make_view(source, &(struct module_types) { file->archive.entries, file }, view);
	ctf_file_free(file);
	return report(err, path, &error);
}

struct kctf_dict *kctf_dict_open_module_file(const struct kctf_dict *view, const char *file,
					     const struct kctf_build *loaded)
{
	struct kctf_dict *opened = NULL;
	struct kctf_build_id id;
	int err;

	if (!view || !file)
		return conclude(refuse(-EINVAL, "no view or no file was given"), NULL);
	err = (loaded ? copy_build_id(loaded, &id) : 0) ?:
	      open_module_file(open_view_of(view)->source, file, loaded ? &id : NULL, &opened);
	return conclude(err, opened);
}
