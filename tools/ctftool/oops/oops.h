/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The oops stage explains the text of a kernel's report, by the types and the code of that kernel. */
#ifndef CTFTOOL_OOPS_H
#define CTFTOOL_OOPS_H

#include "builder/builder.h"
#include "crash_report.h"

#define NULL_PAGE 4096

/* vmlinux or a module. Either may be NULL, and then @lack says why. */
struct part {
	struct kctf_dict *view;
	struct code *code;
	char *lack;
	bool has_sought_code;
	GBytes *file;
};

/* What is at hand of the kernel that made a report. */
struct crashed_kernel {
	const struct options *options;
	GHashTable *named_modules;	/* in any report */
	char *release;			/* NULL if the report does not say */
	char *image_path;
	char *modules_path;
	struct ctf_file *archive;	/* which vmlinux's view owns */
	struct origin origin;		/* of the image, once it has been read */
	char *refusal;			/* why the files are not of that kernel; or NULL */
	struct part vmlinux;
	GHashTable *modules;
	GPtrArray *module_files;
};

/* A step of a function, and what is known before it runs. */
struct site_flow {
	struct flow *flow;	/* NULL if the code is not at hand or cannot be followed */
	u32 index;
	struct state state;
};

/* kernel.c */
struct crashed_kernel *crashed_kernel_open(const struct options *options, const char *release,
					   GHashTable *named_modules);
void crashed_kernel_close(struct crashed_kernel *kernel);
struct part *crashed_types(struct crashed_kernel *kernel, const char *module);
struct part *crashed_code(struct crashed_kernel *kernel, const char *module);

/* site.c */
enum site_result { SITE_FOUND, SITE_UNKNOWN, SITE_OF_ANOTHER_BUILD };

enum site_result site_of_place(const struct code *code, const struct crash_report *report,
			       struct site_flow *site);
bool site_of_call(const struct code *code, const struct frame *frame, struct site_flow *site);

/* words.c. Each string is for g_free(). */
char *meaning_of_word(u64 value);
char *meaning_of_error_code(const struct crash_report *report);
const char *access_by_error_code(const struct crash_report *report);
const char *meaning_of_taint(char letter);

/* candidates.c */
GPtrArray *find_candidates(const struct kctf_dict *view, const struct flow *flow, const char *function,
			   s64 offset, unsigned int size);

/* fault.c */
void explain_fault(struct crashed_kernel *kernel, const struct crash_report *report, struct site_flow *site,
		   json_object *fault);

/* pointer.c */
u32 first_caller(const struct crash_report *report);
char *text_of_frame(const struct frame *frame);

/* explain.c */
json_object *explain_report(struct crashed_kernel *kernel, const struct crash_report *report, bool *is_refused);

/* print.c */
void print_explanation(json_object *explanation);

#endif /* CTFTOOL_OOPS_H */
