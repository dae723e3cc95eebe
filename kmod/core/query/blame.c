// SPDX-License-Identifier: GPL-2.0-or-later
/* The phrases that explain why a query failed. */

#include "query.h"

/* For a name that was sought among @classes, and is missing or ambiguous. */
int kctf_blame_name(struct kctf_scan *scan, int err, struct kctf_span name,
		    unsigned int classes)
{
	static const char *const missing[] = {
		[KCTF_CLASS_TYPEDEF] = "no such typedef",
		[KCTF_CLASS_STRUCT] = "no such struct",
		[KCTF_CLASS_UNION] = "no such union",
		[KCTF_CLASS_ENUM] = "no such enum",
		[KCTF_CLASS_FUNCTION] = "no such function",
		[KCTF_CLASS_VARIABLE] = "no such variable",
		[KCTF_CLASS_ENUMERATOR] = "no such enumerator",
	};
	const char *reason = classes & ~KCTF_ANY_TYPE ? "no such name" : "no such type";
	unsigned int class;

	for (class = 0; class < ARRAY_SIZE(missing); class++) {
		if (classes == BIT(class) && missing[class])
			reason = missing[class];
	}
	if (err == -E2BIG)
		reason = "the name is too costly to look up";
	kctf_scan_fail(scan, err, name, err == -ENOTUNIQ ? "ambiguous name" : reason);
	scan->classes = classes;
	return err;
}

int kctf_blame_incomplete(struct kctf_scan *scan, struct kctf_span culprit)
{
	return kctf_scan_fail(scan, -ENODATA, culprit, "incomplete type");
}

/* For an error that concerns the query as a whole. @out_of_range explains -ERANGE. */
int kctf_blame_query(struct kctf_scan *scan, const char *query, int err, const char *out_of_range)
{
	struct kctf_span whole = { query, strlen(query) };

	if (err == -ENODATA)
		return kctf_blame_incomplete(scan, whole);
	if (err == -EOVERFLOW)
		return kctf_scan_fail(scan, err, whole, KCTF_LOST_LAYOUT);
	if (err == -EDOM)
		return kctf_scan_fail(scan, err, whole, "a bit-field; ask for its bits");
	return kctf_scan_fail(scan, err, whole, err == -ERANGE ? out_of_range :
			      "the answer is too long or too deeply nested");
}
