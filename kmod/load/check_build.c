// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Checks that types describe the code that is running: by build ID where there is one, and by
 * comparing a few layouts with those that kctf.ko was compiled with. The ID is not enough, since
 * a build's own debug information can be false, as with GCC's RANDSTRUCT plugin.
 */

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/kasan.h>
#include <linux/mm_types.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/skbuff.h>
#include <linux/utsname.h>

#include "check_build.h"

#define LANDMARK(tag, member) { "struct " #tag, #member, offsetof(struct tag, member) }

struct landmark {
	const char *type;
	const char *member;
	size_t offset;
};

/*
 * Members that lie far into structs whose layout depends on many options. Each has had its name
 * on every machine since Linux 2.6, since a name that changes would break the build.
 */
static const struct landmark landmarks[] = {
	LANDMARK(task_struct, pid),
	LANDMARK(task_struct, comm),
	LANDMARK(task_struct, thread),
	LANDMARK(signal_struct, rlim),
	LANDMARK(mm_struct, flags),
	LANDMARK(mm_struct, context),
	LANDMARK(vm_area_struct, vm_private_data),
	LANDMARK(inode, i_private),
	LANDMARK(dentry, d_fsdata),
	LANDMARK(file, private_data),
	LANDMARK(super_block, s_inodes),
	LANDMARK(sk_buff, users),
	LANDMARK(device, release),
#ifdef CONFIG_MODULES
	LANDMARK(module, taints),
#endif
};

/* A small configuration, or a name that is ambiguous, may hide a few. */
#define MIN_LANDMARKS 10

#define FALSE_LAYOUTS \
	"it has this kernel's build ID but not its layouts, as with GCC's RANDSTRUCT plugin: it describes a kernel whose"

#ifdef MODULE
/* No exported symbol leads to the kernel's notes. This leaves @id unknown if sysfs is not mounted. */
static int read_kernel_build_id(struct kctf_build_id *id)
{
	struct file *file = filp_open("/sys/kernel/notes", O_RDONLY | O_NONBLOCK, 0);
	ssize_t size = -ENOMEM;
	loff_t position = 0;
	u8 *notes;

	*id = (struct kctf_build_id) {};
	if (IS_ERR(file))
		return PTR_ERR(file) == -ENOMEM ? -ENOMEM : 0;
	notes = kmalloc(PAGE_SIZE, GFP_KERNEL);
	if (notes)
		size = kernel_read(file, notes, PAGE_SIZE, &position);
	if (size > 0)
		kctf_build_id_of_notes((struct kctf_bytes) { notes, size }, KCTF_BIG_ENDIAN, id);
	kfree(notes);
	fput(file);
	return size == -ENOMEM ? -ENOMEM : 0;
}
#else
extern const u8 __start_notes[], __stop_notes[];

/* At boot, nothing has mounted sysfs yet. */
static int read_kernel_build_id(struct kctf_build_id *id)
{
	const struct kctf_bytes notes = { __start_notes, __stop_notes - __start_notes };

	kctf_build_id_of_notes(notes, KCTF_BIG_ENDIAN, id);
	return 0;
}
#endif

/* With @is_same_build, the archive need not also show that it is a kernel's. */
static int compare_landmarks(const struct kctf_dict *view, bool is_same_build,
			     struct kctf_error *error)
{
	const char *verdict = is_same_build ? FALSE_LAYOUTS : "it describes another kernel, whose";
	const struct landmark *landmark;
	struct kctf_member member;
	unsigned int matches = 0;
	struct kctf_type type;

	for (landmark = landmarks; landmark < landmarks + ARRAY_SIZE(landmarks); landmark++) {
		if (kctf_find_type(view, landmark->type, &type) || kctf_type_size(type) < 0)
			continue;
		if (kctf_find_member(type, landmark->member, &member))
			return kctf_fail(error, -ESTALE, "%s %s has no %s, not Linux %s", verdict,
					 landmark->type, landmark->member, init_utsname()->release);
		if (member.bit_offset != landmark->offset * 8)
			return kctf_fail(error, -ESTALE, "%s %s has %s at %llu, not Linux %s, which has it at %zu",
					 verdict, landmark->type, landmark->member,
					 member.bit_offset / 8, init_utsname()->release,
					 landmark->offset);
		matches++;
	}
	if (matches < MIN_LANDMARKS && !is_same_build)
		return kctf_fail(error, -ESTALE, "it does not describe a kernel: it has only %u of the %zu members of core structs that are compared with Linux %s",
				 matches, ARRAY_SIZE(landmarks), init_utsname()->release);
	return 0;
}

static int check_layouts(struct kctf_module_types *vmlinux, bool is_same_build,
			 struct kctf_error *error)
{
	struct kctf_dict *view = kctf_module_types_pin(vmlinux);
	int err;

	/* A corrupt child does not stop the load, so the parent alone must then pass. */
	if (view == ERR_PTR(-EBADMSG))
		view = kctf_pin_parent();
	if (IS_ERR(view))
		return kctf_fail(error, PTR_ERR(view), "cannot check it (%pe)", view);
	err = compare_landmarks(view, is_same_build, error);
	kctf_view_unpin(view);
	kctf_module_types_unimport(vmlinux);
	return err;
}

/* Return: 0, -ESTALE if the archive was made for another kernel, or another errno. */
int kctf_check_kernel(const struct kctf_archive *archive, struct kctf_module_types *vmlinux,
		      struct kctf_error *error)
{
	const struct kctf_build_id *recorded = kctf_entry_build_id(archive->parent);
	const char *release = init_utsname()->release;
	struct kctf_build_id running;

	if (read_kernel_build_id(&running))
		return kctf_no_memory(error);
	return kctf_archive_check_kernel(archive, release, &running, error) ?:
	       check_layouts(vmlinux, recorded->size && running.size, error);
}

/*
 * A module's notes reach sysfs too late to ask there: its init function must not
 * be answered from another build's types. But they are among its read-only data
 * from the start.
 */
static bool has_build_id(struct kctf_bytes rodata, const struct kctf_build_id *id)
{
	bool is_noted;

	/* The search passes over the red zones between the module's constants. */
	kasan_disable_current();
	is_noted = kctf_build_id_is_noted_in(id, rodata);
	kasan_enable_current();
	return is_noted;
}

/* @types may be NULL. @rodata is that of the module of that name, or empty if none is loaded. */
struct kctf_candidate kctf_describe_candidate(const struct kctf_module_types *types,
					      struct kctf_bytes rodata)
{
	const struct kctf_build_id *id = types ? &types->build_id : kctf_entry_build_id(NULL);

	return (struct kctf_candidate) {
		.exists = types,
		.has_build_id = id->size,
		.is_loaded_build = rodata.size && id->size && has_build_id(rodata, id),
	};
}
