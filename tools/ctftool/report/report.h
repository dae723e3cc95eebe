/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The report stage: all that the commands share in telling the user things. That is text and
 * JSON, warnings about an answer, and the explanation when there is none.
 */
#ifndef CTFTOOL_REPORT_H
#define CTFTOOL_REPORT_H

#include "definitions.h"
#include "each_dict.h"
#include "explain.h"
#include "bad_layouts.h"
#include "families.h"
#include "flags.h"
#include "gaps.h"
#include "json_output.h"
#include "macros.h"
#include "output.h"
#include "paths.h"
#include "suggestions.h"
#include "values.h"
#include "warnings.h"

#endif /* CTFTOOL_REPORT_H */
