// SPDX-License-Identifier: GPL-2.0-or-later

#include "view.h"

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
 * Makes the view of @own: itself, @parent, and then @vmlinux, a child of @parent.
 * Both may be NULL. A child brings its own parent.
 */
void kctf_dict_init(struct kctf_dict *dict, const struct kctf_layer *own,
		    const struct kctf_layer *parent, const struct kctf_layer *vmlinux)
{
	*dict = (struct kctf_dict) { .pointer_size = own->pointer_size };
	parent = own->parent ?: parent ?: own;
	if (own != parent)
		add_layer(dict, own->is_child ? KCTF_PLACE_OWN : KCTF_PLACE_STANDALONE, own);
	add_layer(dict, KCTF_PLACE_PARENT, parent);
	if (vmlinux && vmlinux != own && vmlinux->parent == parent)
		add_layer(dict, KCTF_PLACE_VMLINUX, vmlinux);
}
