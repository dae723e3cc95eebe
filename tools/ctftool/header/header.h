/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The header stage: writes types as a C header that compiles, and in which every struct has the
 * layout that the dict gives it.
 */
#ifndef CTFTOOL_HEADER_H
#define CTFTOOL_HEADER_H

#include "report/report.h"

/* Prints the definitions of @names and all that they need; or of every type, if there are none. */
enum exit_status write_header(const struct selection *selection, char **names,
			      const struct options *options);

#endif /* CTFTOOL_HEADER_H */
