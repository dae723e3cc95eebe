/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of ask.c that the value command uses too. */
#ifndef CTFTOOL_ASK_H
#define CTFTOOL_ASK_H

#include "report/report.h"

enum exit_status ask(const char *command, const struct pasted *pasted);

#endif /* CTFTOOL_ASK_H */
