// SPDX-License-Identifier: GPL-2.0-or-later
/* What the targets share: the fixture, and the exercise of accessors and arguments. */

#include <assert.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

#define WALK_LIMIT 20

static unsigned long inputs, accepted;

/* Not atexit(), which allocates: libFuzzer would suspect a leak, and run the input twice. */
static void __attribute__((destructor)) report(void)
{
	fprintf(stderr, "kctf: %lu inputs, %lu accepted\n", inputs, accepted);
}

/* Shows whether a run gets past the first checks. */
void count_input(bool is_accepted)
{
	inputs++;
	accepted += is_accepted;
}

/* Return: the view of module "mod" of the archive that $KCTF_FIXTURE names. */
const struct kctf_dict *fixture_view(void)
{
	static struct kctf_ctf_dict *parent, *own;
	static struct kctf_archive archive;
	static struct kctf_dict view;
	struct kctf_error error;
	struct kctf_bytes file;
	int fd;

	if (own)
		return &view;
	fd = open(getenv("KCTF_FIXTURE") ?: "", O_RDONLY);
	assert(fd >= 0);
	file.size = lseek(fd, 0, SEEK_END);
	file.data = mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, fd, 0);
	assert(!kctf_archive_open(&archive, file, &error));
	assert(!kctf_open_dict(&archive, archive.parent, NULL, &parent, &error));
	assert(!kctf_open_dict(&archive, kctf_archive_find(&archive, "mod"), parent, &own, &error));
	kctf_view_init(&view, own, parent, NULL);
	return &view;
}

static void read_item(const struct kctf_accessor *accessor, u64 root, u32 choice)
{
	struct kctf_format format = {
		.indent = choice & 1, .skip_zeros = choice & 2, .raw_pointers = choice & 4,
		.stop_when_full = choice & 8, .max_depth = choice >> 4 & 15,
		.max_elements = choice >> 8 & 7, .readable = choice & 0x800, .hex = choice & 0x1000,
	};
	char buffer[40];
	ssize_t len;
	u64 value;

	kctf_read(accessor, root, &value);
	assert(kctf_read_bytes(accessor, root, buffer, sizeof(buffer)) <= (ssize_t)sizeof(buffer));
	len = kctf_read_string(accessor, root, buffer, sizeof(buffer));
	assert(len < 0 || len == strlen(buffer));
	allow_work(USUAL_WORK);
	len = kctf_read_text(accessor, root, &format, buffer, sizeof(buffer));
	assert(strlen(buffer) == (len < 0 ? 0 : min((size_t)len, sizeof(buffer) - 1)));
}

/* Each root is in a different sort of page; the last runs into an unmapped one. */
static void run_accessor(const struct kctf_accessor *accessor, u32 choice)
{
	static const u64 roots[] = { RING, 0x1000, 0x2000, 0x3000, 0x3ffc };
	struct kctf_walk walk = {
		roots[(choice >> 16) % ARRAY_SIZE(roots)], { choice >> 13 & 3, 2 }, WALK_LIMIT
	};
	unsigned int calls = 0;
	int status;

	while ((status = kctf_walk_next(accessor, &walk))) {
		assert(calls++ <= WALK_LIMIT + 1);
		if (status > 0)
			read_item(walk.accessor, walk.item, choice);
	}
	if (kctf_accessor_is_sequence(accessor))
		read_item(accessor, walk.root, choice);
}

static int try_accessor(struct kctf_accessor *accessor, const char *expression,
			const struct kctf_blame *blame, u32 salt)
{
	if (IS_ERR(accessor))
		assert(blame->reason && (u64)blame->start + blame->length <= strlen(expression));
	else
		run_accessor(accessor, kctf_hash_mix(kctf_key_of_string(expression).hash, salt));
	kctf_accessor_free(accessor);
	assert(!views_held);
	allow_work(USUAL_WORK);
	return IS_ERR(accessor) ? PTR_ERR(accessor) : 0;
}

/* @root may be zeroed, if every_module has been set. */
int exercise_accessor(struct kctf_type root, const char *expression)
{
	const struct kctf_scope scope = { "mod", root, 2 };
	struct kctf_blame blame;

	every_module = root.dict ?: every_module;
	allow_work(USUAL_WORK);
	return try_accessor(kctf_accessor_compile_in(&scope, expression, &blame), expression, &blame,
			    root.id);
}

static void exercise_arguments(const struct kctf_dict *view, const char *function)
{
	static const char *const which[] = { "1", "2", "7", "retval", "count" };
	const struct pt_regs regs = { .sp = 0x3000 };
	struct kctf_arg_copy copy;
	struct kctf_arg arg;
	unsigned int i;
	u64 root;

	for (i = 0; i < ARRAY_SIZE(which); i++) {
		allow_work(USUAL_WORK);
		if (!kctf_find_arg(view, function, which[i], &arg))
			kctf_arg_read(&arg, &regs, &copy, &root);
	}
}

static void exercise_sites(const struct kctf_dict *view, const char *name)
{
	const struct kctf_context *ctx = KCTF_CONTEXT_WITH(view, USUAL_WORK, false);
	struct kctf_site site;
	struct kctf_arg arg;

	kctf_seek_sites(ctx, kctf_nearest_role(view), name, strlen(name), &site);
	while (kctf_next_site(ctx, name, strlen(name), true, &site)) {
		assert(strlen(kctf_symbol_source(kctf_site_type(&site))) < KCTF_MAX_NAME);
		kctf_find_arg_of(kctf_site_type(&site), "1", &arg, NULL);
		exercise_arguments(view, kctf_site_text(&site, site.details->name));
	}
}

/* The core, and then the parts of kctf.ko that read values. */
void exercise_all(const struct kctf_dict *view)
{
	struct kctf_iter types = {}, symbols = {};
	struct kctf_type type;
	const char *name;

	exercise_core(view);
	while (kctf_next_type(view, &types, &type)) {
		struct kctf_iter members = { .flatten = true };
		struct kctf_member member;
		unsigned int i;

		exercise_accessor(type, "$");
		exercise_accessor(type, "*$");
		for (i = 0; i < 4 && kctf_next_member(type, &members, &member) > 0; i++)
			exercise_accessor(type, member.name);
	}
	while (kctf_next_symbol(view, &symbols, &name, &type)) {
		exercise_arguments(view, name);
		exercise_sites(view, name);
		exercise_accessor(type, "$[1]");
	}
}
