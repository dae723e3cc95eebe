// SPDX-License-Identifier: GPL-2.0-or-later

#include "dict.h"

const struct kctf_record kctf_no_record = {};

static void add_layer(struct kctf_dict *dict, enum kctf_place place,
		      const struct kctf_layer *layer)
{
	dict->layers[place] = layer;
	/* Built-in modules have empty children, not worth a probe. */
	if (layer->nr_types || layer->nr_symbols)
		dict->nearest[dict->nr_layers++] = place;
}

/*
 * Makes the view of @own: itself, its parent if it has one, and then @vmlinux,
 * if that is another child of the same parent. @vmlinux may be NULL.
 */
void kctf_dict_init(struct kctf_dict *dict, const struct kctf_layer *own,
		    const struct kctf_layer *vmlinux)
{
	const struct kctf_layer *parent = own->is_child ? own->parent : own;

	*dict = (struct kctf_dict) { .pointer_size = own->pointer_size };
	if (own->is_child)
		add_layer(dict, KCTF_PLACE_OWN, own);
	add_layer(dict, KCTF_PLACE_PARENT, parent);
	if (vmlinux && vmlinux != own && vmlinux->parent == parent)
		add_layer(dict, KCTF_PLACE_VMLINUX, vmlinux);
}
