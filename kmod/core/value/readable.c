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

/* If it does not print the number, it has put it in this machine's byte order. */
bool kctf_print_readable_number(struct kctf_printer *p, const struct kctf_item *item, u64 *value)
{
	enum meaning meaning = item->is_bitfield ? PLAIN : meaning_of(&p->ctx, item->type);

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
	u64 number = -value & (U64_MAX >> (64 - item->scalar.bits));

	if (!number || number > MAX_ERROR_NUMBER)
		return false;
	kctf_text_add(&p->text, "ERR_PTR(");
	p->target->print_error(&p->text, -(int)number);
	kctf_text_char(&p->text, ')');
	return true;
}

bool kctf_print_readable_struct(struct kctf_printer *p, const struct kctf_item *item)
{
	u32 id = kctf_id_resolve(&p->ctx, kctf_type_record_id(item->type));
	char text[KCTF_IN6_TEXT_SIZE];
	u8 bytes[IN6_ADDR_SIZE] __aligned(4);

	if (kctf_id_kind(&p->ctx, id) != KCTF_K_STRUCT ||
	    strcmp(kctf_id_name(&p->ctx, id), "in6_addr") ||
	    kctf_id_size(&p->ctx, id) != sizeof(bytes) ||
	    kctf_printer_fetch(p, bytes, item->address, sizeof(bytes)))
		return false;
	kctf_charge(&p->ctx, IN6_ADDR_WORK);
	kctf_format_in6(text, bytes);
	kctf_text_add(&p->text, text);
	return true;
}
