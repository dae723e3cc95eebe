// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The kernel's conventions for what a value means, which its types show only by their names.
 * Each function here returns whether it has printed the value.
 */

#include "printer.h"

#define MAX_ERROR_NUMBER	4095
#define IN6_ADDR_SIZE		16
/* The work of comparing a name with those here, and of formatting an IPv6 address. */
#define NAME_WORK		12
#define IN6_ADDR_WORK		60

enum meaning { PLAIN, BIG_ENDIAN_NUMBER, LITTLE_ENDIAN_NUMBER, FILE_MODE };

/* @names ends with NULL, and @name may be NULL. */
bool kctf_is_one_of(const struct kctf_context *ctx, const char *name, const char *const *names)
{
	for (; name && *names; names++) {
		kctf_charge(ctx, *name == **names ? NAME_WORK : 1);
		if (*name == **names && !strcmp(name, *names))
			return true;
	}
	return false;
}

/* Each of these reads best on one line. */
bool kctf_is_lock_or_link(const struct kctf_context *ctx, u32 id)
{
	static const char *const tags[] = {
		"list_head", "hlist_head", "hlist_node", "hlist_nulls_head", "hlist_nulls_node",
		"hlist_bl_head", "hlist_bl_node", "llist_head", "llist_node", "plist_node", "rb_node",
		"rb_root", "rb_root_cached", "callback_head", "mutex", "rt_mutex", "rt_mutex_base",
		"ww_mutex", "semaphore", "rw_semaphore", "spinlock", "raw_spinlock", "qrwlock",
		"lockref", "completion", "wait_queue_head", "swait_queue_head", "seqcount_spinlock",
		NULL
	};

	return kctf_is_one_of(ctx, kctf_id_name(ctx, id), tags);
}

static bool is_sized(const char *name, const char *stem)
{
	size_t len = strlen(stem);

	return !strncmp(name, stem, len) &&
	       (!strcmp(name + len, "16") || !strcmp(name + len, "32") ||
		!strcmp(name + len, "64"));
}

static enum meaning meaning_of(const struct kctf_context *ctx, struct kctf_type type)
{
	u32 id;

	for (id = kctf_type_record_id(type); kctf_kind_is_alias(kctf_id_kind(ctx, id));
	     id = kctf_id_target(ctx, id)) {
		const char *name = kctf_id_name(ctx, id);

		kctf_charge(ctx, NAME_WORK);
		if (is_sized(name, "__be"))
			return BIG_ENDIAN_NUMBER;
		if (is_sized(name, "__le"))
			return LITTLE_ENDIAN_NUMBER;
		if (!strcmp(name, "umode_t") || !strcmp(name, "mode_t"))
			return FILE_MODE;
	}
	return PLAIN;
}

/* A __be32 is as likely to be a sequence number or a key, so only its name can tell. */
static bool names_ip_address(const struct kctf_context *ctx, const char *name)
{
	static const char *const endings[] = {
		"addr", "address", "ip", "ip4", "ipv4", "gw", "gw4", "gateway", "netmask",
		"ifa_local", "ifa_mask", "ifa_broadcast",
	};
	size_t len = strlen(name), i;

	kctf_charge(ctx, 4 * NAME_WORK + 2 * kctf_name_work(len));
	if (strstr(name, "dma") || strstr(name, "phys"))
		return false;
	for (i = 0; i < ARRAY_SIZE(endings); i++) {
		size_t start = len - strlen(endings[i]);

		/* The first two are words even in "saddr"; "ip" is none in "chip". */
		if (start <= len && !strcmp(name + start, endings[i]) &&
		    (i < 2 || !start || name[start - 1] == '_'))
			return true;
	}
	return false;
}

/* A program that asks for a reading is better off with the number. */
static const struct kctf_family_details *family_of(const struct kctf_printer *p,
						   const struct kctf_item *item)
{
	return p->format.hex || p->reading ? NULL :
	       kctf_family_of(&p->ctx, item->holder, item->name, item->type);
}

/* If it does not print the number, it has put it in this machine's byte order. */
bool kctf_print_readable_number(struct kctf_printer *p, const struct kctf_item *item, u64 *value)
{
	enum meaning meaning = item->is_bitfield ? PLAIN : meaning_of(&p->ctx, item->type);
	const struct kctf_family_details *family = meaning == PLAIN ? family_of(p, item) : NULL;

	if (family) {
		kctf_print_family(&p->ctx, &p->text, family,
				  family->kind == KCTF_FAMILY_SET ? kctf_bits_of(item, *value) : *value);
		return true;
	}
	if (meaning == (KCTF_BIG_ENDIAN ? LITTLE_ENDIAN_NUMBER : BIG_ENDIAN_NUMBER))
		*value = swab64(*value) >> (64 - item->scalar.bits);
	if (meaning == BIG_ENDIAN_NUMBER && item->scalar.bits == 32 && item->name &&
	    names_ip_address(&p->ctx, item->name)) {
		kctf_text_format(&p->text, "%u.%u.%u.%u", (u8)(*value >> 24), (u8)(*value >> 16),
				 (u8)(*value >> 8), (u8)*value);
		return true;
	}
	if (meaning != FILE_MODE || p->format.hex)
		return false;
	kctf_text_format(&p->text, *value ? "0%llo" : "%llo", *value);
	return true;
}

bool kctf_print_error_pointer(struct kctf_printer *p, const struct kctf_item *item, u64 value)
{
	u64 number = kctf_bits_of(item, -value);

	if (!number || number > MAX_ERROR_NUMBER)
		return false;
	kctf_text_add(&p->text, "ERR_PTR(");
	p->target->print_error(&p->text, -(int)number);
	kctf_text_char(&p->text, ')');
	return true;
}

static noinline_for_stack bool print_in6_addr(struct kctf_printer *p, u64 address)
{
	char text[KCTF_IN6_TEXT_SIZE];
	u8 bytes[IN6_ADDR_SIZE] __aligned(4);

	if (kctf_printer_fetch(p, bytes, address, sizeof(bytes)))
		return false;
	kctf_charge(&p->ctx, IN6_ADDR_WORK);
	kctf_format_in6(text, bytes);
	kctf_text_add(&p->text, text);
	return true;
}

/* For a struct of @size bytes that is one number: a lock's owner, flags, or a spinlock. */
static bool print_as_number(struct kctf_printer *p, const struct kctf_item *item, const char *tag,
			    unsigned int size)
{
	static const char *const owned[] = { "mutex", "rw_semaphore", NULL };
	static const char *const spinning[] = { "spinlock", "raw_spinlock", "qspinlock", NULL };
	const struct kctf_family_details *family = KCTF_BIG_ENDIAN ? NULL : family_of(p, item);
	bool is_owner = item->holder && item->name && !strcmp(item->name, "owner") &&
			kctf_is_one_of(&p->ctx, kctf_id_name(&p->ctx, item->holder), owned);
	struct kctf_scalar scalar = {};
	u64 value;

	if (!family && !is_owner &&
	    (p->reading || size != sizeof(u32) || !kctf_is_one_of(&p->ctx, tag, spinning)))
		return false;
	kctf_charge(&p->ctx, KCTF_READ_WORK + NAME_WORK);
	scalar.bits = 8 * size;
	if (kctf_scalar_load(p->target, &p->meter, scalar, item->address, &value))
		return false;
	if (family)
		kctf_print_family(&p->ctx, &p->text, family, value);
	else if (is_owner)
		kctf_print_address(p, value);
	else
		kctf_text_format(&p->text, value > 1 || p->format.hex ? "0x%llx" : "%llu", value);
	return true;
}

bool kctf_print_readable_struct(struct kctf_printer *p, const struct kctf_item *item)
{
	u32 id = kctf_id_resolve(&p->ctx, kctf_type_record_id(item->type));
	const char *tag;
	s64 size;

	if (kctf_id_kind(&p->ctx, id) != KCTF_K_STRUCT)
		return false;
	tag = kctf_id_name(&p->ctx, id);
	size = kctf_id_size(&p->ctx, id);
	if (size == sizeof(u32) || size == sizeof(u64))
		return print_as_number(p, item, tag, size);
	return size == IN6_ADDR_SIZE && !strcmp(tag, "in6_addr") && print_in6_addr(p, item->address);
}
