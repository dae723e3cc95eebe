/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The read stage of the builder: turns BTF, or objects that have CTF, into the model. */
#ifndef CTFTOOL_READ_H
#define CTFTOOL_READ_H

#include "amend.h"
#include "binary.h"
#include "boot_image.h"
#include "btf_reader.h"
#include "dumped_modules.h"
#include "fold.h"
#include "import.h"
#include "kernel_image.h"
#include "merge.h"
#include "randstruct.h"
#include "raw_btf.h"
#include "tree.h"

#endif /* CTFTOOL_READ_H */
