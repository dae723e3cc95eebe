// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes a header into a vmlinux.h: one that BPF programs can include in place of bpftool's, and
 * from which Clang and GCC make CO-RE relocations.
 */

#include "writer.h"

#define VA_LIST		"__builtin_va_list"
#define VA_LIST_TAG	"__va_list_tag"

/*
 * libbpf's bpf_tracing.h goes by this very guard when it names the members of pt_regs. GCC has no
 * pragma that gives every struct an attribute, so each has the macro.
 */
static const char opening[] =
	"#ifndef __VMLINUX_H__\n"
	"#define __VMLINUX_H__\n\n"
	"#if !defined(BPF_NO_PRESERVE_ACCESS_INDEX) && __has_attribute(preserve_access_index)\n"
	"#define " RELOCATED_MACRO ATTRIBUTE_TEXT("preserve_access_index") "\n"
	"#else\n"
	"#define " RELOCATED_MACRO "\n"
	"#endif\n\n";

/*
 * GCC 16 silently relocates no member of a struct that is packed by attribute, but does if it is
 * packed by pragma. It goes by the pragma that is in force at the closing brace, so one just
 * before that leaves the structs within alone.
 */
static const char packing_macros[] =
	"#ifdef __clang__\n"
	"#define " PACK_MACRO "\n"
	"#define " PACKED_MACRO ATTRIBUTE_TEXT("packed") "\n"
	"#define " UNPACK_MACRO "\n"
	"#else\n"
	"#define " PACK_MACRO " _Pragma(\"pack(push, 1)\")\n"
	"#define " PACKED_MACRO "\n"
	"#define " UNPACK_MACRO " _Pragma(\"pack(pop)\")\n"
	"#pragma GCC diagnostic push\n"
	"#pragma GCC diagnostic ignored \"-Wpacked-not-aligned\"\n"
	"#endif\n\n";

static const char closing[] =
	"#ifndef __clang__\n"
	"#pragma GCC diagnostic pop\n"
	"#endif\n\n"
	"#endif /* __VMLINUX_H__ */\n\n";

void bpf_open(struct header *h)
{
	if (h->ctx->view->pointer_size != sizeof(u64))
		complain("warning: BPF's pointers and longs are wider than this machine's, so offsets are right only once they are relocated");
	g_string_append(h->text, opening);
	g_string_append(h->text, packing_macros);
}

void bpf_close(struct header *h)
{
	g_string_append(h->text, closing);
}

static bool is_typedef_named(struct header *h, u32 id, const char *name)
{
	return kctf_id_kind(h->ctx, id) == KCTF_K_TYPEDEF &&
	       !strcmp(kctf_id_name(h->ctx, id), name);
}

/*
 * BPF's va_list is a pointer, and the kernel's is larger. The name must mean BPF's, to agree with
 * <stdarg.h>. But a member must have the kernel's, or those after it would be out of place.
 *
 * Return: the kernel's __builtin_va_list, if this is for BPF and @id is a typedef of that; or 0.
 */
u32 bpf_builtin_behind(struct header *h, u32 id)
{
	while (h->for_bpf && kctf_id_kind(h->ctx, id) == KCTF_K_TYPEDEF) {
		id = kctf_id_target(h->ctx, id);
		if (is_typedef_named(h, id, VA_LIST))
			return id;
	}
	return 0;
}

/* Return: for a name that compilers reserve, one that libbpf still finds in the kernel; or NULL. */
const char *bpf_special_identifier(struct header *h, u32 id)
{
	if (is_typedef_named(h, id, VA_LIST))
		return name_space_claim(&h->ordinary, VA_LIST KCTF_NUMBER_MARK "kernel");
	/* This one is free on BPF. */
	if (kctf_id_kind(h->ctx, id) == KCTF_K_STRUCT &&
	    !strcmp(kctf_id_name(h->ctx, id), VA_LIST_TAG) &&
	    name_space_add(&h->tags, VA_LIST_TAG))
		return VA_LIST_TAG;
	return NULL;
}

static void mark_used_by(struct header *h, u32 id)
{
	enum kctf_record_kind kind = kctf_id_kind(h->ctx, id);
	struct kctf_cursor at = { .id = id };

	if (kctf_kind_is_alias(kind) || kind == KCTF_K_POINTER || kind == KCTF_K_ARRAY)
		facts_of(h, kctf_id_target(h->ctx, id))->has_user = true;
	if (!kctf_kind_is_aggregate(kind))
		return;
	for (; at.position < kctf_id_count(h->ctx, id); at.position++)
		facts_of(h, kctf_member_placement(h->ctx, at).type)->has_user = true;
}

static void add_type(struct header *h, u32 id)
{
	enum kctf_record_kind kind = kctf_id_kind(h->ctx, id);

	if (!*kctf_id_name(h->ctx, id)) {
		/* One that has a user is written there. */
		if (kind == KCTF_K_ENUM && !facts_of(h, id)->has_user)
			emit_enumerators(h, id);
	} else if (kind == KCTF_K_FORWARD) {
		/* Only a function may use it, but a program that traces that one needs the tag. */
		if (canonical_id(h, id) == id)
			emit_tag(h, id);
	} else if (kind == KCTF_K_TYPEDEF || kctf_keyword_of(kctf_id_record(h->ctx, id))) {
		emit_dependencies(h, id);
		emit_definition(h, id);
	}
	header_flush_if_full(h);
}

/* The kernel's types go before a module's, so that they keep their names in every header. */
void bpf_add_every_type(struct header *h)
{
	static const enum kctf_role roles[] = {
		KCTF_ROLE_PARENT, KCTF_ROLE_VMLINUX, KCTF_ROLE_CHILD, KCTF_ROLE_STANDALONE
	};
	const struct kctf_dict *view = h->ctx->view;
	u32 id, i;

	kctf_for_each_id(id, view)
		mark_used_by(h, id);
	for (i = 0; i < ARRAY_SIZE(roles); i++) {
		kctf_for_each_id(id, view) {
			if (kctf_id_role(id) == roles[i])
				add_type(h, id);
		}
	}
	/* An enum's only user may be the type of a variable, which was not written. */
	kctf_for_each_id(id, view) {
		if (kctf_id_kind(h->ctx, id) == KCTF_K_ENUM)
			emit_enumerators(h, id);
	}
}
