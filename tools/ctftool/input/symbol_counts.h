/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether other symbols have the name of a function or variable. */
#ifndef CTFTOOL_SYMBOL_COUNTS_H
#define CTFTOOL_SYMBOL_COUNTS_H

#include "selection.h"
#include "symbol_table.h"

struct symbol_table *symbols_at_hand(const struct selection *selection, const char *module);
struct kctf_symbol_counts count_symbols_named(const struct selection *selection,
					      const struct kctf_match *match);

#endif /* CTFTOOL_SYMBOL_COUNTS_H */
