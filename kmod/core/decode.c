// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns a dict's bytes into a layer's strings, type records and symbols. */

#include "bounds.h"
#include "inflate.h"
#include "layer.h"

static int read_header(struct kctf_header *header, struct kctf_bytes dict,
		       struct kctf_error *error)
{
	if (!dict.size)
		return kctf_corrupt(error, "truncated: the dict lies outside the archive");
	memset(header, 0, sizeof(*header));
	memcpy(header, dict.data, min(dict.size, sizeof(*header)));

	if (header->magic != KCTF_GNU_MAGIC)
		return kctf_corrupt(error, "not CTF: the magic number is %#06x",
				    header->magic);
	if (dict.size < sizeof(*header))
		return kctf_corrupt(error, "truncated: the dict's header is incomplete");
	if (header->version != KCTF_GNU_V3)
		return kctf_corrupt(error, "unknown CTF version byte %u", header->version);
	if (header->flags & ~KCTF_F_KNOWN)
		return kctf_corrupt(error, "unknown CTF flags %#x",
				    header->flags & ~KCTF_F_KNOWN);
	return 0;
}

static int check_sections(const struct kctf_header *header,
			  struct kctf_error *error)
{
	u64 size = (u64)header->start[KCTF_SEC_STRINGS] + header->strings_size;
	unsigned int i;

	for (i = 0; i < KCTF_SEC_STRINGS; i++) {
		if (header->start[i] > header->start[i + 1])
			return kctf_corrupt(error, "the dict's sections are out of order");
		if (header->start[i] % sizeof(u32))
			return kctf_corrupt(error, "a section of the dict is misaligned");
	}
	if (size > KCTF_MAX_DICT_SIZE)
		return kctf_fail(error, -E2BIG, "the dict claims %llu bytes; the limit is %u",
				 size, KCTF_MAX_DICT_SIZE);
	return 0;
}

/* Gives what follows the header, inflated and aligned. */
static int load_body(struct kctf_layer *layer, const struct kctf_header *header,
		     struct kctf_bytes dict, const u8 **body,
		     struct kctf_error *error)
{
	size_t size = header->start[KCTF_SEC_STRINGS] + header->strings_size;
	void **buffer = &layer->buffers[KCTF_BUF_BODY];
	struct kctf_bytes stored = {
		dict.data + sizeof(*header), dict.size - sizeof(*header)
	};
	int err;

	if (header->flags & KCTF_F_COMPRESSED) {
		err = kctf_inflate(stored, size, buffer, error);
		*body = *buffer;
		return err;
	}
	if (stored.size < size)
		return kctf_corrupt(error, "truncated: the dict has %zu of its %zu bytes",
				    stored.size, size);
	*body = stored.data;
	if ((uintptr_t)stored.data % sizeof(u32)) {
		*buffer = kctf_alloc(size + 1, 1);
		if (!*buffer)
			return kctf_no_memory(error);
		*body = memcpy(*buffer, stored.data, size);
	}
	return 0;
}

static u32 section_words(const struct kctf_header *header, enum kctf_section section)
{
	return (header->start[section + 1] - header->start[section]) / sizeof(u32);
}

static void append_symbols(struct kctf_layer *layer, const u32 *names,
			   const u32 *types, u32 count)
{
	struct kctf_symbol *symbols = layer->buffers[KCTF_BUF_SYMBOLS];
	u32 i;

	for (i = 0; i < count; i++)
		symbols[layer->nr_symbols++] = (struct kctf_symbol) { names[i], types[i] };
}

/* Variables, data objects and functions all become one list of symbols. */
static int gather_symbols(struct kctf_layer *layer, const struct kctf_header *header,
			  const u8 *body, struct kctf_error *error)
{
	const u32 *start = header->start;
	u32 nr_objects = section_words(header, KCTF_SEC_OBJECT_NAMES);
	u32 nr_functions = section_words(header, KCTF_SEC_FUNCTION_NAMES);
	struct kctf_symbol *symbols;

	if (!(header->flags & KCTF_F_NEW_FUNC_INFO))
		nr_functions = 0;
	if ((nr_objects && nr_objects != section_words(header, KCTF_SEC_OBJECTS)) ||
	    (nr_functions && nr_functions != section_words(header, KCTF_SEC_FUNCTIONS)))
		return kctf_corrupt(error, "a symbol section and its index differ in length");
	if (section_words(header, KCTF_SEC_VARIABLES) % KCTF_WORDS(*symbols))
		return kctf_corrupt(error, "the variable section ends inside an entry");

	layer->symbols = (const void *)(body + start[KCTF_SEC_VARIABLES]);
	layer->nr_symbols = section_words(header, KCTF_SEC_VARIABLES) / KCTF_WORDS(*symbols);
	if (!nr_objects && !nr_functions)
		return 0;

	symbols = kctf_alloc(layer->nr_symbols + nr_objects + nr_functions,
			     sizeof(*symbols));
	if (!symbols)
		return kctf_no_memory(error);
	memcpy(symbols, layer->symbols, layer->nr_symbols * sizeof(*symbols));
	layer->buffers[KCTF_BUF_SYMBOLS] = symbols;
	layer->symbols = symbols;
	append_symbols(layer, (const void *)(body + start[KCTF_SEC_OBJECT_NAMES]),
		       (const void *)(body + start[KCTF_SEC_OBJECTS]), nr_objects);
	append_symbols(layer, (const void *)(body + start[KCTF_SEC_FUNCTION_NAMES]),
		       (const void *)(body + start[KCTF_SEC_FUNCTIONS]), nr_functions);
	return 0;
}

int kctf_layer_decode(struct kctf_layer *layer, struct kctf_bytes dict,
		      struct kctf_error *error)
{
	struct kctf_header header;
	const u8 *body;
	int err;

	err = read_header(&header, dict, error) ?:
	      check_sections(&header, error) ?:
	      load_body(layer, &header, dict, &body, error);
	if (err)
		return err;

	layer->is_child = header.parent_name;
	if (header.flags & KCTF_F_ARRAYS_IN_ORDER)
		layer->arrays_reversed = false;
	layer->types = (const void *)(body + header.start[KCTF_SEC_TYPES]);
	layer->nr_type_words = section_words(&header, KCTF_SEC_TYPES);
	layer->strings = (const char *)body + header.start[KCTF_SEC_STRINGS];
	layer->strings_size = header.strings_size;
	return gather_symbols(layer, &header, body, error);
}
