// SPDX-License-Identifier: GPL-2.0-or-later
/* Unwraps a file down to its dicts, without looking inside them. */

#include "checksums.h"
#include "core/search.h"
#include "core/yield.h"
#include "module_name.h"

/* What ld calls the parent; a bare dict gets the same name. */
#define LD_PARENT_NAME	".ctf"
#define SUN_SECTION	".SUNW_ctf"
#define CORRUPT_DETAILS	"the " KCTF_DETAILS_SECTION " section is corrupt"
#define FIRST_GCC_WITH_ARRAYS_IN_ORDER 14

static int compare_entries(const void *a, const void *b)
{
	const struct kctf_entry *left = a, *right = b;
	int order = kctf_module_name_cmp(left->name, right->name);

	/* Sorting the most and the longest names that are allowed takes seconds. */
	kctf_yield();
	if (order)
		return order;
	/* ld can use a name twice; keep those in the order of the file. */
	return (left->dict.data > right->dict.data) -
	       (left->dict.data < right->dict.data);
}

const struct kctf_entry *kctf_archive_find(const struct kctf_archive *archive, const char *name)
{
	const struct kctf_entry *entries = archive->entries;
	u32 i = kctf_count_before(at, archive->nr_entries,
				  kctf_module_name_cmp(entries[at].name, name) < 0);

	return i < archive->nr_entries && !kctf_module_name_cmp(entries[i].name, name) ? &entries[i] :
											 NULL;
}

static int read_entry(struct kctf_bytes table, u32 index,
		      struct kctf_entry *entry, struct kctf_error *error)
{
	const u8 *stored = table.data + sizeof(struct kctf_archive_header) +
			   index * sizeof(struct kctf_archive_entry);
	u64 names_at = get_unaligned_le64(table.data + offsetof(struct kctf_archive_header, names));
	u64 dicts_at = get_unaligned_le64(table.data + offsetof(struct kctf_archive_header, dicts));
	struct kctf_bytes rest;
	u64 size;

	if (kctf_bytes_from(table, names_at, &rest))
		entry->name = kctf_bytes_name(rest, get_unaligned_le64(stored));
	if (!entry->name)
		return kctf_corrupt(error, "truncated or corrupt: the name of dict %u lies outside the archive",
				    index);

	if (!kctf_bytes_from(table, dicts_at, &rest) ||
	    !kctf_bytes_from(rest, get_unaligned_le64(stored + sizeof(u64)), &rest) ||
	    rest.size < sizeof(size))
		size = 0;
	else
		size = get_unaligned_le64(rest.data);
	/* A dict that is out of bounds stays empty, and fails alone when opened. */
	if (size >= sizeof(size) &&
	    kctf_bytes_slice(rest, sizeof(size), size - sizeof(size), &entry->dict))
		kctf_bytes_slice(rest, 0, size + (-size & (sizeof(size) - 1)), &entry->stored);
	return 0;
}

static int read_table(struct kctf_archive *archive, struct kctf_bytes table,
		      struct kctf_error *error)
{
	u64 model, count;
	int err;
	u32 i;

	if (table.size < sizeof(struct kctf_archive_header))
		return kctf_corrupt(error, "truncated: the archive header is incomplete");
	model = get_unaligned_le64(table.data + offsetof(struct kctf_archive_header, model));
	count = get_unaligned_le64(table.data + offsetof(struct kctf_archive_header, nr_dicts));
	if (!count)
		return kctf_corrupt(error, "the archive holds no dicts");
	if (count > KCTF_MAX_DICTS)
		return kctf_fail(error, -E2BIG, "the archive claims %llu dicts; the limit is %u",
				 count, KCTF_MAX_DICTS);
	if (count * sizeof(struct kctf_archive_entry) >
	    table.size - sizeof(struct kctf_archive_header))
		return kctf_corrupt(error, "truncated: the archive's table of dicts is incomplete");

	archive->is_archive = true;
	archive->claims_ilp32 = model == KCTF_MODEL_ILP32;

	archive->entries = kctf_zalloc(count, sizeof(*archive->entries));
	if (!archive->entries)
		return kctf_no_memory(error);
	archive->nr_entries = count;
	for (i = 0; i < count; i++) {
		err = read_entry(table, i, &archive->entries[i], error);
		if (err)
			return err;
		kctf_yield_periodically(i);
	}
	kctf_sort(archive->entries, count, sizeof(*archive->entries), compare_entries);
	return 0;
}

bool kctf_starts_archive(struct kctf_bytes bytes)
{
	return bytes.size >= sizeof(u64) && get_unaligned_le64(bytes.data) == KCTF_ARCHIVE_MAGIC;
}

bool kctf_starts_gnu_dict(struct kctf_bytes bytes)
{
	return kctf_bytes_start_with(bytes, sizeof(u16), KCTF_GNU_MAGIC);
}

/* Whether more CTF comes after the archive, which ends with the names of its dicts. */
static bool is_followed_by_ctf(const struct kctf_archive *archive, struct kctf_bytes ctf)
{
	size_t end = 0;
	u32 i;

	for (i = 0; i < archive->nr_entries; i++) {
		const char *name = archive->entries[i].name;
		size_t name_end = (const u8 *)name + strlen(name) + 1 - ctf.data;

		end = max(end, name_end);
		kctf_yield_periodically(i);
	}
	kctf_bytes_from(ctf, end, &ctf);
	return kctf_starts_archive(ctf) || kctf_starts_gnu_dict(ctf);
}

static int read_dicts(struct kctf_archive *archive, struct kctf_bytes ctf,
		      struct kctf_error *error)
{
	if (kctf_starts_archive(ctf)) {
		int err = read_table(archive, ctf, error);

		if (!err && is_followed_by_ctf(archive, ctf))
			return kctf_corrupt(error, KCTF_JOINED_ARCHIVE);
		return err;
	}

	archive->entries = kctf_zalloc(1, sizeof(*archive->entries));
	if (!archive->entries)
		return kctf_no_memory(error);
	archive->entries->name = LD_PARENT_NAME;
	archive->entries->dict = ctf;
	archive->nr_entries = 1;
	return 0;
}

/*
 * When libctf is asked to keep modules that have no types, it writes an empty dict for
 * every module, and puts a module's types in a second dict, named MODULE#0. That name
 * sorts straight after MODULE, so this gives its bytes to the entry before it.
 */
static void merge_placeholders(struct kctf_archive *archive)
{
	struct kctf_entry *entries = archive->entries;
	u32 i, kept = 1;

	for (i = 1; i < archive->nr_entries; i++) {
		struct kctf_entry *last = &entries[kept - 1];
		size_t len = strlen(last->name);

		if (!strncmp(entries[i].name, last->name, len) &&
		    !strcmp(entries[i].name + len, "#0"))
			last->dict = entries[i].dict;
		else
			entries[kept++] = entries[i];
		kctf_yield_periodically(i);
	}
	archive->nr_entries = kept;
}

static void find_special_entries(struct kctf_archive *archive)
{
	if (kctf_archive_find(archive, KCTF_PARENT_NAME))
		merge_placeholders(archive);
	archive->parent = kctf_archive_find(archive, KCTF_PARENT_NAME);
	if (!archive->parent)
		archive->parent = kctf_archive_find(archive, LD_PARENT_NAME);
	if (!archive->parent && archive->nr_entries == 1)
		archive->parent = archive->entries;

	archive->vmlinux = kctf_archive_find(archive, KCTF_VMLINUX_NAME);
	if (archive->vmlinux == archive->parent)
		archive->vmlinux = NULL;
}

/* Return: 12 for "GCC: (Debian 12.2.0-14) 12.2.0"; 0 for another tool. */
static unsigned int gcc_major_version(const char *comment)
{
	const char *digit = strchr(comment, '(');
	unsigned int major = 0, open = 1;

	if (strncmp(comment, "GCC: (", strlen("GCC: (")))
		return 0;
	/* Some vendors' names have parentheses of their own. */
	while (open && *++digit)
		open += (*digit == '(') - (*digit == ')');
	if (open || digit[1] != ' ')
		return 0;
	for (digit += 2; isdigit((u8)*digit) && major < 1000; digit++)
		major = major * 10 + *digit - '0';
	return major;
}

/*
 * A link lists the compiler of every input, and does not say which of them wrote CTF.
 * So the order is known only if they all agree on it.
 */
static enum kctf_array_order array_order_of(struct kctf_bytes comments)
{
	bool has_old = false, has_new = false;
	const char *comment;
	size_t at = 0;

	while ((comment = kctf_bytes_name(comments, at))) {
		unsigned int major = gcc_major_version(comment);

		has_old |= major && major < FIRST_GCC_WITH_ARRAYS_IN_ORDER;
		has_new |= major >= FIRST_GCC_WITH_ARRAYS_IN_ORDER;
		at += strlen(comment) + 1;
		kctf_yield();
	}
	if (has_old == has_new)
		return KCTF_ARRAYS_UNKNOWN;
	return has_old ? KCTF_ARRAYS_REVERSED : KCTF_ARRAYS_IN_ORDER;
}

/* Gives each dict its details. Both tables have the same names, and so sort alike. */
static int attach_details(struct kctf_archive *archive, struct kctf_bytes table,
			  struct kctf_error *error)
{
	struct kctf_archive details = {};
	int err = read_table(&details, table, error);
	u32 i;

	if (!err && details.nr_entries != archive->nr_entries)
		err = -EBADMSG;
	for (i = 0; !err && i < details.nr_entries; i++) {
		if (strcmp(details.entries[i].name, archive->entries[i].name))
			err = -EBADMSG;
		archive->entries[i].details = details.entries[i].dict;
		kctf_yield_periodically(i);
	}
	kctf_archive_close(&details);
	return err;
}

/* Reads the header of the .kctf section, and gives the archive that follows it. */
static int read_details_header(struct kctf_archive *archive, struct kctf_bytes section,
			       struct kctf_bytes *table, struct kctf_error *error)
{
	const struct kctf_details_section_header *header = (const void *)section.data;
	u32 version;

	if (section.size < offsetof(struct kctf_details_section_header, flags) ||
	    memcmp(header->magic, KCTF_DETAILS_MAGIC, sizeof(header->magic)))
		return kctf_corrupt(error, CORRUPT_DETAILS);
	version = get_unaligned_le32(header->version);
	if (!version || version > KCTF_DETAILS_VERSION)
		return kctf_corrupt(error, "archive format %u is unknown to this kctf, which reads formats 1 to %u",
				    version, KCTF_DETAILS_VERSION);
	archive->has_checksums = version > 1;
	if (!kctf_bytes_from(section, sizeof(*header) -
			     (archive->has_checksums ? 0 : sizeof(header->checksum)), table) ||
	    header->release[sizeof(header->release) - 1])
		return kctf_corrupt(error, CORRUPT_DETAILS);

	archive->format = version;
	archive->flags = get_unaligned_le32(header->flags);
	archive->array_order = KCTF_ARRAYS_IN_ORDER;
	archive->release = header->release;
	return 0;
}

/* Return: the symbol table that ends @bytes, or nothing. */
static struct kctf_bytes find_symbol_table(struct kctf_bytes bytes)
{
	const struct kctf_symbols_trailer *trailer;
	struct kctf_bytes table = {};

	if (bytes.size < sizeof(*trailer))
		return table;
	trailer = kctf_trailer_of(bytes);
	if (!memcmp(trailer->tag, KCTF_SYMBOLS_TAG, sizeof(trailer->tag)) &&
	    trailer->build_id.size <= KCTF_BUILD_ID_MAX)
		kctf_bytes_from(bytes, (u64)bytes.size - sizeof(*trailer) -
				get_unaligned_le32(trailer->stored_size), &table);
	return table;
}

static int read_dicts_and_details(struct kctf_archive *archive, struct kctf_bytes file,
				  struct kctf_bytes ctf, struct kctf_bytes details,
				  struct kctf_error *error)
{
	struct kctf_bytes table;
	int err;

	err = read_details_header(archive, details, &table, error);
	if (!err && archive->has_checksums)
		err = kctf_check_frame(file, ctf, details, error);
	if (!err)
		err = read_dicts(archive, ctf, error);
	if (err)
		return err;
	if (archive->flags & KCTF_DETAILS_SYMBOL_TABLE) {
		archive->symbol_table = find_symbol_table(kctf_entries_of(table));
		if (!archive->symbol_table.size)
			return kctf_corrupt(error, CORRUPT_DETAILS);
	}
	err = attach_details(archive, table, error);
	return !err || err == -ENOMEM ? err : kctf_corrupt(error, CORRUPT_DETAILS);
}

/* @entry may be NULL. Return: an ID of size 0 if none was recorded. */
const struct kctf_build_id *kctf_entry_build_id(const struct kctf_entry *entry)
{
	static const struct kctf_build_id unknown;
	const struct kctf_dict_details_header *details;

	if (!entry || entry->details.size < sizeof(*details))
		return &unknown;
	details = (const void *)entry->details.data;
	return details->build_id.size <= KCTF_BUILD_ID_MAX ? &details->build_id : &unknown;
}

/* Return: -ESTALE if what the archive records of its kernel shows another one. */
int kctf_archive_check_kernel(const struct kctf_archive *archive, const char *release,
			      const struct kctf_build_id *running, struct kctf_error *error)
{
	const struct kctf_build_id *recorded = kctf_entry_build_id(archive->parent);
	char ids[2][KCTF_BUILD_ID_TEXT_SIZE];
	bool matches;

	if (!recorded->size && archive->symbol_table.size)
		recorded = &kctf_trailer_of(archive->symbol_table)->build_id;
	if (recorded->size && running->size)
		matches = kctf_build_ids_equal(recorded, running);
	else
		matches = !*archive->release || !strcmp(archive->release, release);
	if (matches)
		return 0;
	return kctf_fail(error, -ESTALE, "it describes Linux %s (build ID %s), but this is Linux %s (build ID %s)",
			 *archive->release ? archive->release : "of unknown release",
			 kctf_build_id_text(recorded, ids[0]), release,
			 kctf_build_id_text(running, ids[1]));
}

static int refuse_elf(const struct kctf_elf *elf, struct kctf_error *error)
{
	struct kctf_bytes btf;

	if (!kctf_elf_section(elf, ".BTF", &btf, error) && btf.size)
		return kctf_fail(error, -ENODATA, "this ELF file has BTF but no CTF; convert a kernel with ctftool build --btf, or a module with ctftool install");
	return kctf_fail(error, -ENODATA, "this ELF file has no CTF; compile it with -gctf");
}

static int read_elf(struct kctf_archive *archive, struct kctf_bytes file,
		    struct kctf_error *error)
{
	struct kctf_bytes ctf, details, comments;
	struct kctf_elf elf;
	int err;

	err = kctf_elf_open(&elf, file, error);
	if (err)
		return err;
	err = kctf_elf_section(&elf, ".ctf", &ctf, error);
	if (err)
		return err;
	err = kctf_elf_section(&elf, ".comment", &comments, error);
	if (err)
		return err;
	err = kctf_elf_section(&elf, KCTF_DETAILS_SECTION, &details, error);
	if (err)
		return err;
	if (!ctf.size) {
		err = kctf_elf_section(&elf, SUN_SECTION, &ctf, error);
		if (err)
			return err;
	}
	if (!ctf.size)
		return refuse_elf(&elf, error);

	kctf_elf_symbols(&elf, false, &archive->symtab);
	kctf_elf_symbols(&elf, true, &archive->dynsym);
	/* The section's sh_link is unreliable, so .symtab is used unless it points to .dynsym. */
	archive->prefers_dynsym = kctf_elf_links_to_dynsym(&elf, SUN_SECTION);
	archive->pointer_size = elf.word_size;
	archive->array_order = array_order_of(comments);
	if (details.data)
		return read_dicts_and_details(archive, file, ctf, details, error);
	if (!memcmp(file.data + KCTF_ELF_MARK_OFFSET, KCTF_DETAILS_MAGIC,
		    strlen(KCTF_DETAILS_MAGIC)))
		return kctf_corrupt(error, "corrupt: ctftool wrote it, but it has no %s section",
				    KCTF_DETAILS_SECTION);
	return read_dicts(archive, ctf, error);
}

/* Return: 0, -ENODATA for an ELF file without CTF, or another negative errno. */
int kctf_archive_open(struct kctf_archive *archive, struct kctf_bytes file,
		      struct kctf_error *error)
{
	int err;

	*archive = (struct kctf_archive) { .release = "", .symbol_table = find_symbol_table(file) };
	file.size -= archive->symbol_table.size;
	if (!file.size)
		return kctf_corrupt(error, "the file is empty");
	if (kctf_elf_matches(file))
		err = read_elf(archive, file, error);
	else
		err = read_dicts(archive, file, error);
	if (err) {
		kctf_archive_close(archive);
		return err;
	}
	find_special_entries(archive);
	return 0;
}

void kctf_archive_close(struct kctf_archive *archive)
{
	kctf_free(archive->entries);
	*archive = (struct kctf_archive) {};
}
