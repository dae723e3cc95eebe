/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef CTFTOOL_NAMESAKES_H
#define CTFTOOL_NAMESAKES_H

#include "selection.h"
#include "symbol_table.h"
#include "core/types/shared_names.h"

struct symbol_table *symbols_at_hand(const struct source *source, const char *module);
struct kctf_symbol_counts count_namesakes(const struct source *source, const struct kctf_match *match);
void warn_if_shared(const struct source *source, const struct kctf_match *match);

#endif /* CTFTOOL_NAMESAKES_H */
