// SPDX-License-Identifier: GPL-2.0-or-later
/* What the kernel's numbers and letters in a report mean. */

#include "oops.h"
#include "libkctf/target/target.h"

#define MAX_ERRNO	4095
#define POISON_BASE	0xdead000000000000
#define EACH_BYTE	0x0101010101010101ULL

/* x86-64's error code. */
#define X86_PRESENT	0x01
#define X86_WRITE	0x02
#define X86_RESERVED	0x08
#define X86_FETCH	0x10
#define X86_KEY		0x20

/* arm64's ESR. */
#define ESR_CLASS(esr)		((esr) >> 26 & 0x3f)
#define ESR_STATUS(esr)		((esr) & 0x3f)
#define ESR_WRITE		0x40
#define CLASS_FETCH_ABORT	0x21
#define CLASS_DATA_ABORT	0x25

static const struct {
	u64 value;
	const char *meaning;
} poisons[] = {
	{ POISON_BASE + 0x100, "LIST_POISON1: the next of an entry that was deleted from its list" },
	{ POISON_BASE + 0x122, "LIST_POISON2: the prev of an entry that was deleted from its list" },
	{ POISON_BASE + 0x300, "TIMER_ENTRY_STATIC" },
	{ POISON_BASE + 0x400, "TAIL_MAPPING: the mapping of a tail page" },
	{ 0x6b * EACH_BYTE, "POISON_FREE: read from slab memory that was freed" },
	{ 0xa56b6b6b6b6b6b6b, "POISON_FREE and POISON_END: read from the end of a slab object that was freed" },
	{ 0x6b6b6b6b, "POISON_FREE: read from slab memory that was freed" },
	{ 0x5a * EACH_BYTE, "POISON_INUSE: read from slab memory that was never set" },
	{ 0x5a5a5a5a, "POISON_INUSE: read from slab memory that was never set" },
	{ 0xbb * EACH_BYTE, "SLUB_RED_INACTIVE: read from beside a slab object that was freed" },
	{ 0xcc * EACH_BYTE, "SLUB_RED_ACTIVE or POISON_FREE_INITMEM: read from beside a slab object, or from __init memory" },
	{ 0xaa * EACH_BYTE, "PAGE_POISON: read from a page that was freed" },
};

/* Return: NULL unless it is an error pointer or a poison. */
char *meaning_of_word(u64 value)
{
	char name[64];
	struct kctf_text text = kctf_text_for(name, sizeof(name));
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(poisons); i++) {
		if (value == poisons[i].value)
			return g_strdup(poisons[i].meaning);
	}
	if (!value || -value > MAX_ERRNO)
		return NULL;
	print_error(&text, (int)value);
	kctf_text_finish(&text, 0);
	return g_ascii_isdigit(name[1]) ? NULL : g_strdup_printf("ERR_PTR(%s)", name);
}

static bool is_of_arm64(const struct crash_report *report)
{
	return report->machine ? report->machine == &arm64_machine : report->error_code.value > U16_MAX;
}

/* Return: "read", "write" or "fetch"; or NULL. */
const char *access_by_error_code(const struct crash_report *report)
{
	u64 code = report->error_code.value;

	if (!report->error_code.is_given)
		return NULL;
	if (!is_of_arm64(report))
		return code & X86_FETCH ? "fetch" : code & X86_WRITE ? "write" : "read";
	if (ESR_CLASS(code) == CLASS_DATA_ABORT)
		return code & ESR_WRITE ? "write" : "read";
	return ESR_CLASS(code) == CLASS_FETCH_ABORT ? "fetch" : NULL;
}

static const char *cause_by_esr(u64 esr)
{
	static const char *const by_level[] = {
		"at an address that is too large", "of a page that is not mapped",
		"of a page whose access flag is clear", "that the page does not permit",
	};

	if (ESR_STATUS(esr) < 4 * ARRAY_SIZE(by_level))
		return by_level[ESR_STATUS(esr) / 4];
	switch (ESR_STATUS(esr)) {
	case 0x10:
		return "that the memory system aborted";
	case 0x11:
		return "with the wrong memory tag";
	case 0x21:
		return "that is not aligned";
	case 0x2b:
		return by_level[1];
	default:
		return "that failed";
	}
}

/* Return: NULL if the report has none. */
char *meaning_of_error_code(const struct crash_report *report)
{
	const char *access = access_by_error_code(report);
	u64 code = report->error_code.value;

	if (!access)
		return NULL;
	if (is_of_arm64(report))
		return g_strdup_printf("ESR %#llx: a %s %s", code, access, cause_by_esr(code));
	return g_strdup_printf("error code %#llx: a %s %s", code, access,
			       code & X86_RESERVED ? "through a page table that is corrupt" :
			       code & X86_KEY ? "that a protection key does not permit" :
			       code & X86_PRESENT ? "that the page does not permit" : "of a page that is not mapped");
}

/* Return: NULL for a letter that stands for no taint. */
const char *meaning_of_taint(char letter)
{
	static const char *const meanings['Z' - 'A' + 1] = {
		['A' - 'A'] = "an ACPI table was overridden",
		['B' - 'A'] = "a bad page was found",
		['C' - 'A'] = "a staging driver was loaded",
		['D' - 'A'] = "the kernel has oopsed before",
		['E' - 'A'] = "an unsigned module was loaded",
		['F' - 'A'] = "a module was loaded by force",
		['I' - 'A'] = "a firmware bug was worked around",
		['J' - 'A'] = "fwctl's debug interface was used",
		['K' - 'A'] = "the kernel has been live-patched",
		['L' - 'A'] = "there has been a soft lockup",
		['M' - 'A'] = "there has been a machine check",
		['N' - 'A'] = "a test has run in the kernel",
		['O' - 'A'] = "an out-of-tree module was loaded",
		['P' - 'A'] = "a proprietary module was loaded",
		['R' - 'A'] = "a module was unloaded by force",
		['S' - 'A'] = "the system is outside its specification",
		['T' - 'A'] = "structs were laid out at random",
		['U' - 'A'] = "user space asked for a taint",
		['W' - 'A'] = "the kernel has warned",
		['X' - 'A'] = "the distribution has a taint of its own",
	};

	return g_ascii_isupper(letter) ? meanings[letter - 'A'] : NULL;
}
