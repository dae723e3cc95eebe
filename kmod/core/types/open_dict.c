// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Opens and closes dicts. The dict stage does nearly all of it, but to index a dict it must
 * tell which definitions are identical, and comparing types belongs to this stage.
 */

#include "types.h"

static enum kctf_likeness compare_definitions(const struct kctf_ctf_dict *dict,
					      struct kctf_meter *meter, u32 earlier, u32 later)
{
	struct kctf_dict view;
	const struct kctf_context ctx = { &view, meter };
	struct kctf_comparison comparison = { &ctx, &ctx, KCTF_MAX_COMPARE_STEPS };

	/* In the view of a dict and its parent alone, IDs are as they are stored. */
	kctf_view_init(&view, dict, NULL, NULL);
	if (!kctf_ids_identical(&comparison, earlier, later))
		return KCTF_DIFFERENT;
	return comparison.second_is_fuller ? KCTF_IDENTICAL_BUT_FULLER : KCTF_IDENTICAL;
}

/*
 * @parent is used only if the dict turns out to be a child. It and the file's bytes must
 * outlive the dict.
 *
 * Return: 0, -EBADMSG, -E2BIG, -ENOMEM or -EINTR.
 */
int kctf_open_dict(const struct kctf_archive *archive, const struct kctf_entry *entry,
		   const struct kctf_ctf_dict *parent, struct kctf_ctf_dict **opened,
		   struct kctf_error *error)
{
	struct kctf_ctf_dict *dict = kctf_zalloc(1, sizeof(*dict));
	int err;

	if (!dict)
		return kctf_no_memory(error);
	err = kctf_init_dict(dict, archive, entry, parent, compare_definitions, error);
	if (!err && !(archive->flags & KCTF_DETAILS_SOUND_LAYOUTS))
		err = kctf_find_losses(dict, error);
	if (err) {
		kctf_close_dict(dict);
		return err;
	}
	*opened = dict;
	return 0;
}

void kctf_close_dict(struct kctf_ctf_dict *dict)
{
	if (!dict)
		return;
	kctf_destroy_dict(dict);
	kctf_free(dict);
}

/* Checks that a file can be a module's installed types: it is one dict, which needs no parent. */
int kctf_check_installed(const struct kctf_archive *file, struct kctf_error *error)
{
	struct kctf_ctf_dict *dict = NULL;
	int err;

	if (file->nr_entries > 1)
		return kctf_corrupt(error, "the file has several dicts; merge them with ctftool install");
	/*
	 * A child is refused, since nothing would show that it was made for the archive's
	 * parent.
	 */
	err = kctf_open_dict(file, file->entries, NULL, &dict, error);
	kctf_close_dict(dict);
	return err;
}
