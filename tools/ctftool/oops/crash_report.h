/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the text of one oops, warning or such report says. None of it is trusted. */
#ifndef CTFTOOL_CRASH_REPORT_H
#define CTFTOOL_CRASH_REPORT_H

#include "flow/flow.h"

#define MAX_CODE_BYTES	64
#define MAX_FRAMES	256

enum report_kind {
	REPORT_OTHER,
	REPORT_PAGE_FAULT,
	REPORT_PROTECTION_FAULT,
	REPORT_WARNING,
	REPORT_BUG,
	REPORT_KASAN,
	REPORT_HUNG_TASK,
};

struct frame {
	char *symbol;		/* NULL if there is no frame */
	char *module;		/* NULL for vmlinux */
	u64 offset;
	u64 size;		/* 0 if the text has no offset, as for a function that was inlined */
};

/* A number that the text may lack. */
struct given {
	u64 value;
	bool is_given;
};

struct crash_report {
	enum report_kind kind;
	char *title;			/* its first line */
	unsigned int line;		/* and the number of that */
	const struct machine *machine;	/* NULL unless it has registers */
	char *release;
	char *build;			/* such as "#1" */
	char *taint;
	struct given address;
	struct given error_code;	/* x86-64's, or arm64's ESR */
	struct given shadowed;		/* the address whose shadow KASAN could not read */
	unsigned int access_size;	/* as KASAN gives it, with this: */
	bool is_write;

	struct frame place;
	struct given wild_place;	/* where it ran, if that has no symbol */
	struct frame link;		/* arm64's lr */
	struct given registers[NR_REGISTERS];
	u8 code[MAX_CODE_BYTES];
	unsigned int code_size;
	int code_mark;			/* which byte is at the place; or -1 */
	GArray *frames;			/* the reliable ones */
};

/* log.c */
struct log_line {
	char *text;
	unsigned int number;
};

GPtrArray *log_streams(const char *text, size_t size);

/* parse.c */
GPtrArray *reports_in(const char *text, size_t size);

static inline const struct frame *frame_at(const struct crash_report *report, u32 index)
{
	return &g_array_index(report->frames, struct frame, index);
}

#endif /* CTFTOOL_CRASH_REPORT_H */
