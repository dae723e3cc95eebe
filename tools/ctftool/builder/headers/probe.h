/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The probe: a C file that includes the headers, and has a line for each question about them. */
#ifndef CTFTOOL_PROBE_H
#define CTFTOOL_PROBE_H

#include "builder/model.h"

/* How the names of the probe's answers start. Each goes on with the name that was asked. */
#define PROBE_VALUE	"kctf_value_"	/* an enumerator with the macro's value */
#define PROBE_FORM	"kctf_form_"	/* one with its form */
#define PROBE_SYMBOL	"kctf_symbol_"	/* a pointer to the symbol's type */

/* A macro's form is its size, shifted past its flags. */
#define PROBE_FORM_SHIFT 2

/* What __percpu stands for while the headers are only preprocessed. */
#define PROBE_PERCPU	"kctf_percpu"

/* header_list.c */
GPtrArray *list_headers(void);

/* kbuild.c */
struct kbuild {
	char *kdir;
	char *directory;
	sigset_t signals;
};

int kbuild_start(struct kbuild *kbuild, const char *kdir, struct kctf_error *error);
int kbuild_make(const struct kbuild *kbuild, const char *source, const char *target,
		char **messages, struct kctf_error *error);
char *kbuild_path(const struct kbuild *kbuild, const char *name);
void kbuild_finish(struct kbuild *kbuild);

/* survey.c */
struct survey {
	GTree *macros;		/* those without parameters: from name to definition */
	GHashTable *words;	/* the set of the identifiers and keywords in the code */
	GHashTable *percpu;	/* the set of the per-CPU variables' names */
	GPtrArray *percpu_pointers;	/* pairs: a struct's tag, or "" for a variable; and a name */
};

void survey_read(struct survey *survey, char *preprocessed);
void survey_free(struct survey *survey);
bool survey_could_be_constant(const struct survey *survey, const char *expansion);
bool text_has_operand(const char *text, const char *name);

/* percpu_pointers.c */
GPtrArray *find_percpu_pointers(const char *preprocessed);

/* probe.c */
struct probe {
	struct kbuild kbuild;
	GPtrArray *headers;
	struct survey survey;
	bool (*wants_symbol)(const char *name, void *data);
	void *data;
};

int probe_compile(struct probe *probe, char **object, struct kctf_error *error);

#endif /* CTFTOOL_PROBE_H */
