/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef CTFTOOL_FAULTS_H
#define CTFTOOL_FAULTS_H

#include "output.h"

void find_faults(json_object *faults, const struct kctf_dict *dict, u32 id);

#endif /* CTFTOOL_FAULTS_H */
