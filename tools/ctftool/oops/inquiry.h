/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The work on one fault, which fault.c and pointer.c share. */
#ifndef CTFTOOL_INQUIRY_H
#define CTFTOOL_INQUIRY_H

#include "oops.h"

struct inquiry {
	struct crashed_kernel *kernel;
	const struct crash_report *report;
	struct site_flow *site;
	json_object *fault;
	struct step step;	/* as it ran; it has no size if the report does not give it */
};

const struct frame *next_caller(const struct crash_report *report, u32 *next);
bool open_call(struct inquiry *inquiry, const struct frame *frame, struct site_flow *call);
void explain_pointer(struct inquiry *inquiry, struct value value, u8 reg, struct given number);

/* Takes over @text, which may be NULL. */
static inline void set_text(json_object *object, const char *key, char *text)
{
	if (text)
		json_set_string(object, key, text);
	g_free(text);
}

static inline void set_word(json_object *object, const char *key, u64 value)
{
	set_text(object, key, g_strdup_printf("%#llx", value));
}

#endif /* CTFTOOL_INQUIRY_H */
