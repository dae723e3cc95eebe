/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What show and find share: the name that the user asked for, and its definitions. */
#ifndef CTFTOOL_NAME_REQUEST_H
#define CTFTOOL_NAME_REQUEST_H

#include "report/report.h"

#define CLONE_REMARK "is a compiler's clone, so its arguments may differ from the source's"

struct request {
	struct pasted pasted;
	char *clone;	/* the symbol as it was typed, if it is a clone such as foo.isra.0 */
	char *name;
	struct kctf_specifier specifier;
	struct kctf_bytes symbol_table;	/* of the archive that is asked */
};

bool is_path(const struct selection *selection, const struct pasted *pasted);
enum exit_status request_parse(const struct selection *selection, struct request *request);
void request_free(struct request *request);

GArray *request_look_up(const struct kctf_dict *view, const struct request *request);
bool request_find_macro(const struct selection *selection, const struct request *request,
			struct kctf_macro *macro);
enum exit_status request_explain_miss(const struct selection *selection,
				      const struct request *request);
json_object *request_add_json(json_object *array, const struct kctf_match *match,
			      const struct request *request, struct kctf_symbol_counts counts,
			      bool in_full);

#endif /* CTFTOOL_NAME_REQUEST_H */
