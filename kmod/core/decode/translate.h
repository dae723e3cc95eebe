/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the files that translate a dict share. After the first failure, every read gives 0
 * and every write does nothing, so callers check for failure only where they loop.
 */
#ifndef KCTF_TRANSLATE_H
#define KCTF_TRANSLATE_H

#include "core/yield.h"
#include "dialect.h"

struct kctf_output {
	u8 *data;
	size_t size;
	size_t room;
};

struct kctf_translator {
	const struct kctf_raw_dict *raw;
	const struct kctf_elf_symbols *elf;	/* empty if there is no ELF file */
	struct kctf_output types;
	struct kctf_output symbols;
	struct kctf_output labels;
	struct kctf_output strings;
	u32 nr_types;
	/*
	 * When several dicts are joined into one: where the current one's types and
	 * strings start.
	 */
	u32 first_index;
	u32 first_string;
	bool is_joined;
	bool overlaps_child_ids;
	int err;
	struct kctf_error *error;
};

struct kctf_type_info {
	enum kctf_record_kind kind;
	u32 count;
	bool is_root;
};

#define kctf_translator_fail(t, code, ...) \
	((t)->err = (t)->err ?: kctf_fail((t)->error, code, __VA_ARGS__))

u32 kctf_take(struct kctf_translator *t, struct kctf_bytes *section, size_t width);
u32 kctf_translate_id(const struct kctf_translator *t, u32 id);
u32 kctf_take_id(struct kctf_translator *t, struct kctf_bytes *section);
u32 kctf_take_name(struct kctf_translator *t, struct kctf_bytes *section);
struct kctf_type_info kctf_take_info(struct kctf_translator *t, struct kctf_bytes *section);
void kctf_put(struct kctf_translator *t, struct kctf_output *output, u32 word);
u32 kctf_put_string(struct kctf_translator *t, const char *string);
u32 kctf_translate_function(struct kctf_translator *t, struct kctf_bytes *section, u32 count);

void kctf_translate_symbols(struct kctf_translator *t);

#endif /* KCTF_TRANSLATE_H */
